// The plots of a run, shared by the dashboard and the report.
"use strict";

const NODES = ["plant", "controller", "learner"];

// Offsets at one moment: [time, controller minus plant, each node's own, aligned's estimate].
function offsetRow(time, trueOffset, estimate, clocks) {
  return [time, trueOffset, ...NODES.map((node) => clocks?.[node]?.offset_s), estimate];
}

const windowOffsets = (event) =>
  offsetRow(event.end_s, event.true_offset_s, event.results.aligned?.offset_s, event.clocks);

class OffsetChart extends Chart {
  constructor(parent, period) {
    super(parent, {
      title: "Clock offsets",
      note: "The truth, and what aligned finds from the data alone.",
      x: timeAxis(),
      y: linearAxis("offset (ms)"),
      series: [
        { label: "controller − plant", colour: COLOURS.ink, width: 2 },
        { label: "plant", colour: COLOURS.green, dash: DASHED },
        { label: "controller", colour: COLOURS.orange, dash: [10, 4] },
        { label: "learner", colour: COLOURS.purple, dash: DOTTED },
        { ...methodStyle("aligned"), label: "estimate", width: 0 },
      ],
    });
    // Offsets far below a sample period do no harm, and should look small.
    this.least = period / 10;
  }

  show(rows, view) {
    const offsets = [0, this.least, ...rows.flatMap((row) => row.slice(1)).filter(Number.isFinite)];
    const [low, high] = [smallest(offsets), largest(offsets)];
    const unit = timeUnit(Math.max(-low, high));
    const scale = (value) => (value == null ? null : value * unit.perSecond);
    this.draw(rows.map(([time, ...values]) => [time, ...values.map(scale)]), {
      ...view,
      yRange: [low, high].map(scale),
      yLabel: `offset (${unit.name})`,
      // The points of the estimate are few, however many rows the lines have.
      points: rows.filter((row) => row.at(-1) != null).length,
    });
  }
}

// One number of the monitor's score, for each window and method.
class ScoreChart extends Chart {
  // `measure` takes a result's truth. Where it gives null the gain is unstable, and is drawn on top.
  constructor(parent, methods, measure, settings) {
    const rejected = { label: "rejected", colour: COLOURS.grey, shape: "circle", hollow: true };
    super(parent, {
      ...settings,
      x: timeAxis("end of window (s)"),
      series: methods.map(methodStyle),
      key: [rejected, { label: "unstable", colour: COLOURS.grey, shape: "diamond" }],
    });
    Object.assign(this, { methods, measure });
  }

  show(windows, view) {
    const results = windows.map((event) => this.methods.map((method) => event.results[method]));
    const values = results.map((row) => row.map((result) => result?.truth && this.measure(result.truth)));
    const top = 10 ** this.y.fit?.(values.flat().filter(Number.isFinite).map(this.y.place))[1];
    const unstable = (row, column) => results[row][column]?.truth?.stable === false;
    this.draw(
      values.map((row, i) => [
        windows[i].end_s,
        ...row.map((value, column) => value ?? (unstable(i, column) ? top : null)),
      ]),
      {
        ...view,
        symbol: (row, column) => ({
          hollow: !results[row][column].accepted,
          ...(unstable(row, column) ? { shape: "diamond" } : {}),
        }),
      },
    );
  }
}

// How much one matrix changed at each iteration of one window.
class ConvergenceChart extends Chart {
  constructor(parent, methods, matrices, title, note) {
    const lines = methods.flatMap((method) => matrices.map((matrix) => ({ method, matrix })));
    super(parent, {
      title,
      note,
      x: linearAxis("iteration", { format: (value) => (Number.isInteger(value) ? value : "") }),
      y: logAxis(`change in ${matrices.join(", ")} (norm)`, 1e-16),
      series: lines.map(({ method, matrix }) =>
        matrix === matrices[0]
          ? { ...methodStyle(method), label: `${method} ${matrix}` }
          : { colour: methodStyle(method).colour, label: `${method} ${matrix}`, dash: DASHED },
      ),
    });
    this.lines = lines;
  }

  show(event) {
    const columns = this.lines.map(({ method, matrix }) =>
      (event?.results[method]?.history ?? []).map((step) => step[`${matrix}_change`]),
    );
    const length = Math.max(0, ...columns.map((column) => column.length));
    this.draw(
      Array.from({ length }, (_, i) => [i + 1, ...columns.map((column) => column[i])]),
      { xRange: [1, Math.max(2, length)] },
    );
  }
}

// The states or the inputs. `first` is their first column in a row of samples.
class SignalChart extends Chart {
  constructor(parent, title, letter, first, count, total = count) {
    const colours = CHANNEL_COLOURS.slice(0, count);
    super(parent, {
      title,
      note: total > colours.length ? `The first ${colours.length} of ${total}.` : null,
      x: timeAxis(),
      y: linearAxis(`${letter} (model units)`, { format: (value) => formatNumber(value, 4) }),
      series: colours.map((colour, i) => ({ label: `${letter}${i + 1}`, colour, width: 1.2 })),
    });
    this.first = first;
  }

  show(samples, view) {
    const end = this.first + this.series.length;
    this.draw(samples.map((row) => [row[0], ...row.slice(this.first, end)]), view);
  }
}

function gainErrorChart(parent, methods) {
  return new ScoreChart(parent, methods, (truth) => truth.gain_error, {
    title: "Gain error",
    note: "Distance from the optimal gain K*. Lower is better.",
    y: gainErrorAxis(),
  });
}

function costChart(parent, methods) {
  const excess = (truth) => (truth.cost_ratio == null ? null : 100 * (truth.cost_ratio - 1));
  return new ScoreChart(parent, methods, excess, {
    title: "Cost",
    note: "What each gain would cost on the real plant.",
    y: logAxis("above the optimum (%)", 1e-4, { range: [1e-2, 100] }),
  });
}

function radiusChart(parent, methods) {
  return new ScoreChart(parent, methods, (truth) => Math.min(truth.spectral_radius ?? 2, 2), {
    title: "Stability",
    note: "Growth of the loop's slowest mode per sample, up to 2. Below 1 is stable.",
    y: linearAxis("spectral radius", { format: (value) => formatNumber(value, 5) }),
  });
}
