// One plot in a card, with its title, axis labels and a legend that shows values under the pointer.
"use strict";

// dygraphs' own legend and titles write markup and inline styles, which the pages forbid.
Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];

const X_PAD_PIXELS = 8;

// A frame for a plot: the title, a legend, the plot itself and a label for each axis.
function figure(title, note, xLabel, yLabel) {
  const parts = {
    legend: element("ul.legend"),
    plot: element("div.plot"),
    xLabel: element("div.x-label", xLabel),
    yLabel: element("div.y-label", yLabel),
  };
  parts.plot.setAttribute("role", "img");
  parts.plot.setAttribute("aria-label", `${title}: ${yLabel} against ${xLabel}`);
  parts.card = element(
    "figure.card",
    element("figcaption", element("h2", title), note && element("p.note", note)),
    parts.legend,
    element("div.frame", parts.yLabel, parts.plot, parts.xLabel),
  );
  return parts;
}

// Null leaves the range to dygraphs.
function rangeWith(values, level) {
  if (level == null) return null;
  const [low, high] = [Math.min(level, smallest(values)), Math.max(level, largest(values))];
  return low < high ? [low, high] : [level - 1, level + 1];
}

class Chart {
  // A series is {label, colour, width?, dash?, shape?, size?}; width 0 draws symbols alone.
  // `key` adds entries to the legend for symbols that `draw`'s `symbol` may return.
  // `options` overrides those of dygraphs.
  constructor(parent, { title, note, x, y, series, key = [], options }) {
    Object.assign(this, { x, y, series, options, parts: figure(title, note, x.label, y.label), view: {} });
    this.readings = series.map(() => element("b"));
    this.empty = element("p.empty", "No data");
    this.parts.legend.append(
      ...series.map((style, i) => legendEntry(style, this.readings[i])),
      ...key.map((style) => legendEntry({ width: 0, ...style })),
    );
    this.parts.plot.after(this.empty);
    parent.append(this.parts.card);
  }

  // Each row is [x, a value or null for each series]. In `view`, all optional:
  //   xRange, yRange   what to show; a drag across the plot zooms in and a double click returns
  //   level            a value to mark with a line, and to keep in sight
  //   yLabel           in place of the axis's own
  //   underlay         (context, area, graph) draws behind the series
  //   symbol           (row, series) gives changes to the style of one point
  //   points           how many symbols a series has, if not one in every row
  draw(rows, view = {}) {
    this.view = view;
    const place = (value) => (Number.isFinite(value) ? this.y.place(value) : null);
    const placed = rows.map(([x, ...values]) => [x, ...values.map(place)]);
    const drawn = placed.flatMap((row) => row.slice(1)).filter((value) => value !== null);
    this.empty.hidden = drawn.length > 0;
    this.parts.yLabel.textContent = view.yLabel ?? this.y.label;
    this.file = placed.length > 0 ? placed : [[view.xRange?.[0] ?? 0, ...this.series.map(() => null)]];
    const options = {
      valueRange: view.yRange ?? this.y.range ?? this.y.fit?.(drawn) ?? rangeWith(drawn, view.level),
      ...(this.zoomed ? {} : { dateWindow: this.#window() }),
    };
    if (this.graph) {
      this.graph.updateOptions({ file: this.file, ...options });
    } else {
      this.graph = new Dygraph(this.parts.plot, this.file, { ...this.#options(), ...this.options, ...options });
    }
  }

  remove() {
    this.graph?.destroy();
    this.parts.card.remove();
  }

  #options() {
    const names = this.series.map((_, i) => `${i}`);
    const axis = { axisLineColor: "#aab3bd", gridLineColor: "#d9dee4", axisLabelFontSize: 12 };
    return {
      labels: ["x", ...names],
      series: Object.fromEntries(names.map((name, i) => [name, this.#seriesOptions(i)])),
      axes: {
        x: { ...axis, drawGrid: false, pixelsPerLabel: 60, ...this.x.options },
        y: { ...axis, axisLabelWidth: 46, pixelsPerLabel: 28, ...this.y.options },
      },
      xRangePad: X_PAD_PIXELS,
      yRangePad: 14,
      rightGap: 10,
      highlightCircleSize: 3,
      resizable: "passive",
      // Without dygraphs' touch handlers, a swipe over a plot scrolls the page.
      interactionModel: {
        mousedown: Dygraph.defaultInteractionModel.mousedown,
        willDestroyContextMyself: true,
        dblclick: () => this.#unzoom(),
      },
      zoomCallback: () => (this.zoomed = true),
      underlayCallback: (...canvas) => this.#drawUnderlay(...canvas),
      highlightCallback: (_event, _x, _points, row) => this.#showReadings(this.file[row]),
      unhighlightCallback: () => this.#showReadings(null),
    };
  }

  #drawUnderlay(context, area, graph) {
    if (this.view.level != null) {
      context.fillStyle = COLOURS.grey;
      context.fillRect(area.x, graph.toDomYCoord(this.view.level) - 0.5, area.w, 1);
    }
    this.view.underlay?.(context, area, graph);
  }

  #seriesOptions(index) {
    const style = this.series[index];
    const drawPoint = (graph, _name, context, x, y, _colour, _size, row) => {
      const crowded = (this.view.points ?? graph.numRows()) > graph.getArea().w / 8;
      const radius = crowded && !this.zoomed ? 1.5 : 3.5;
      drawSymbol(context, { ...style, ...this.view.symbol?.(row, index) }, x, y, radius * (style.size ?? 1));
    };
    return {
      color: style.colour,
      strokeWidth: style.width ?? 1.5,
      strokePattern: style.dash ?? null,
      ...(style.shape ? { drawPoints: true, drawPointCallback: drawPoint } : {}),
    };
  }

  // dygraphs pads only a range that it chose itself, and would cut the symbols at the ends.
  #window() {
    if (!this.view.xRange) return null;
    const [low, high] = this.view.xRange;
    const pad = ((high - low) * (this.options?.xRangePad ?? X_PAD_PIXELS)) / (this.parts.plot.clientWidth || 500);
    return [low - pad, high + pad];
  }

  #unzoom() {
    this.zoomed = false;
    this.graph.updateOptions({ dateWindow: this.#window() });
  }

  #showReadings(row) {
    this.parts.xLabel.textContent = row ? `${this.x.label}: ${this.x.read(row[0])}` : this.x.label;
    this.readings.forEach((reading, i) => {
      reading.textContent = row?.[i + 1] == null ? "" : this.y.read(row[i + 1]);
    });
  }
}
