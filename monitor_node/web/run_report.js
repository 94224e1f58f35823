// The report of a run folder.
"use strict";

const report = JSON.parse(byId("data").textContent);
const { start, windows, response, signals } = report;
const { methods } = start;

function showHeader() {
  showTitle(start.name, start.description);
  const { stop } = report;
  byId("progress").textContent = [
    ...(stop ? [formatTime(stop.at_s), countOf(stop.steps, "sample")] : ["not finished"]),
    countOf(report.window_count, "window"),
    `seed ${start.seed}`,
  ].join(" · ");
  const notes = [
    windows.length < report.window_count &&
      `The plots show ${formatCount(windows.length)} windows: the worst of each stretch of the run, and the last.`,
    signals.stride > 1 &&
      `States and inputs are drawn as the extremes of every ${formatCount(signals.stride)} samples.`,
  ].filter(Boolean);
  Object.assign(byId("thinned"), { textContent: notes.join(" "), hidden: notes.length === 0 });
}

function showTallies() {
  const counts = {
    windows: "windows",
    stable: "stable gains",
    unstable: "unstable gains",
    accepted: "accepted by the gate",
    unstable_accepted: "unstable, yet accepted",
  };
  const rows = Object.entries(counts).map(([key, label]) => [
    label,
    ...methods.map((method) => formatCount(report.tallies[method]?.[key] ?? 0)),
  ]);
  byId("tallies").append(table(["", ...methods], rows));
}

function showWholeRun() {
  const marks = [...report.events, ...windows].flatMap(marksOf).sort((a, b) => a.at_s - b.at_s);
  showMarkLegend(byId("mark-legend"));
  const lines = [];
  marks.forEach((mark) => addToJournal(lines, mark));
  showJournal(byId("journal"), lines, windows.length === report.window_count);
  const end = Math.max(signals.rows.at(-1)?.[0] ?? 0, windows.at(-1)?.end_s ?? 0);
  const view = { xRange: [0, end || 1], underlay: markUnderlay(marks) };
  const parent = byId("charts");
  gainErrorChart(parent, methods).show(windows, view);
  new OffsetChart(parent, start.sample_period_s).show(runOffsets(), view);
  costChart(parent, methods).show(windows, view);
  radiusChart(parent, methods).show(windows, { ...view, level: 1 });
  new SignalChart(parent, "States", "x", 1, signals.states, start.states).show(signals.rows, view);
  new SignalChart(parent, "Inputs", "u", 1 + signals.states, signals.inputs, start.inputs).show(signals.rows, view);
}

// The clocks are known at each window's end. A step between two of them is put where it was made.
function runOffsets() {
  const known = windows.map((event) => ({ at_s: event.end_s, event }));
  const steps = report.events.filter((event) => event.event === "injection" && event.clock);
  const rows = [];
  let clocks = null;
  for (const entry of [...known, ...steps].sort((a, b) => a.at_s - b.at_s)) {
    if (!entry.clock) {
      rows.push(windowOffsets(entry.event));
      clocks = entry.event.clocks;
    } else if (clocks) {
      for (const reading of [entry.before, entry.after]) {
        clocks = { ...clocks, [entry.clock]: reading };
        rows.push(offsetRow(entry.at_s, clocks.controller.offset_s - clocks.plant.offset_s, null, clocks));
      }
    }
  }
  return rows;
}

// The gains that a window's plots compare: {label, colour, K} and how to draw each.
function gainsOf(event) {
  const optimal = start.nominal ? "robust optimum" : "optimum";
  return [
    { label: optimal, colour: "#b9c1ca", width: 5, K: start.optimal?.K },
    ...(start.nominal ? [{ label: "nominal LQR", colour: COLOURS.ink, dash: DOTTED, width: 2, K: start.nominal.K }] : []),
    // A dashed line goes last, so that a solid one does not hide it.
    ...[...methods].sort().map((method) => ({
      label: method,
      colour: methodStyle(method).colour,
      width: 2,
      dash: method === "naive" ? DASHED : null,
      K: event.results[method]?.K,
    })),
  ];
}

function showGains(gains) {
  const most = 12;
  const columns = Array.from({ length: Math.min(start.states, most) }, (_, i) => `x${i + 1}`);
  const rows = gains.flatMap(({ label, K }) =>
    (K ?? [[]]).slice(0, most).map((row, i) => [
      start.inputs > 1 && K ? `${label}, u${i + 1}` : label,
      ...columns.map((_, column) => formatNumber(row[column], 6)),
    ]),
  );
  const cut = Math.max(start.states, start.inputs) > most ? `, up to ${most} × ${most}` : "";
  byId("gains").replaceChildren(table([`K in u = −Kx${cut}`, ...columns], rows));
}

function showBox(event) {
  const boxes = methods.map((method) => [method, event.results[method]?.truth?.box]).filter(([, box]) => box);
  byId("box-card").hidden = boxes.length === 0;
  const scores = [["nominal LQR", boxes[0]?.[1].nominal], ...boxes.map(([method, box]) => [method, box.learned])];
  const rows = scores
    .filter(([, score]) => score)
    .map(([label, score]) => [
      label,
      score.stable ? "yes" : element("span.bad", "no"),
      formatNumber(score.worst_margin, 4),
      formatNumber(score.worst_cost, 4),
    ]);
  byId("box").replaceChildren(table(["gain", "stable", "worst margin (1/s)", "worst cost"], rows));
}

class WindowDetail {
  constructor(parent) {
    const styles = gainsOf(windows[0]);
    const stages = start.nominal ? " It jumps where the uncertainty is grown." : "";
    const change = `Its change at each step of policy iteration.${stages}`;
    this.convergence = ["P", "K"].map(
      (matrix) => new ConvergenceChart(parent, methods, [matrix], `Convergence of ${matrix}`, change),
    );
    this.responses = response.plants.map(({ eta }, i) => {
      const where = i === 0 ? "" : " at the worst corner";
      const note = i === 0 ? "The real plant from its first state, with no probe or noise."
        : `Where the nominal gain has the least margin${eta.length > 8 ? "" : `: η = [${eta.map((entry) => formatNumber(entry)).join(" ")}]`}.`;
      return ["State", "Input"].map(
        (signal) => new ResponseChart(parent, `${signal} under each gain${where}`, note, styles, start.sample_period_s),
      );
    });
  }

  show(event, state, input) {
    const gains = gainsOf(event);
    const loop = { ...response, hold: start.hold, delay: event.loop_delay[1] };
    showVerdicts(byId("verdicts"), start, event, event.true_offset_s);
    showGains(gains);
    showBox(event);
    this.convergence.forEach((chart) => chart.show(event));
    response.plants.forEach((plant, i) => {
      const responses = gains.map(({ K }) => (K ? respond(plant, K, loop) : null));
      this.responses[i][0].show(responses, "x", state);
      this.responses[i][1].show(responses, "u", input);
    });
  }
}

function showWindows() {
  const detail = new WindowDetail(byId("window-charts"));
  const chosen = (id) => byId(id).selectedIndex;
  const numbered = (letter, count) => Array.from({ length: count }, (_, i) => `${letter}${i + 1}`);
  const label = (event) =>
    `to ${formatTime(event.end_s)}: ${methods.map((method) => `${method} ${judge(event.results[method]).headline}`).join(", ")}`;
  const withGains = windows.map((event) => methods.filter((method) => event.results[method]?.K).length);
  fillChoices(byId("window"), windows.map(label), withGains.lastIndexOf(largest(withGains)));
  fillChoices(byId("state"), numbered("x", start.states));
  fillChoices(byId("input"), numbered("u", start.inputs));
  byId("detail").onchange = () => detail.show(windows[chosen("window")], chosen("state"), chosen("input"));
  byId("detail").onchange();
}

showHeader();
showTallies();
showWholeRun();
byId("detail").hidden = windows.length === 0 || methods.length === 0;
if (!byId("detail").hidden) showWindows();
