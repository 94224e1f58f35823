// A grid of coloured cells over two axes of labels.
"use strict";

// Points along viridis, whose lightness rises evenly, so that it reads in grey too.
const HEAT_COLOURS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

// `share` runs from 0 to 1.
function heatColour(share) {
  const position = Math.max(0, Math.min(1, share)) * (HEAT_COLOURS.length - 1);
  const below = Math.min(Math.floor(position), HEAT_COLOURS.length - 2);
  const mix = (low, i) => Math.round(low + (position - below) * (HEAT_COLOURS[below + 1][i] - low));
  return `rgb(${HEAT_COLOURS[below].map(mix)})`;
}

function heatScale(low, high) {
  const canvas = element("canvas.scale");
  [canvas.width, canvas.height] = [100, 1];
  const context = canvas.getContext("2d");
  for (let x = 0; x < canvas.width; x++) {
    context.fillStyle = heatColour(x / (canvas.width - 1));
    context.fillRect(x, 0, 1, 1);
  }
  return element("li", low, canvas, high);
}

// The pixels that each of `count` cells covers along an axis, on a grid of two pixels. Cells that
// are too thin to have any are left out.
function visibleBands(count, toPixels) {
  const edge = (index) => 2 * Math.round(toPixels(index - 0.5) / 2);
  const band = (_, index) => ({ index, from: edge(index), size: edge(index + 1) - edge(index) });
  return Array.from({ length: count }, band).filter(({ size }) => size !== 0);
}

class HeatMap extends Chart {
  // `across` and `up` are {title, labels}. `scale` is {share, format, low, high}: a value's place
  // among the colours, its text, and the labels of the two ends.
  constructor(parent, { title, note, across, up, scale }) {
    const [x, y] = [categoryAxis(across.title, across.labels), categoryAxis(up.title, up.labels, true)];
    const options = { xRangePad: 0, yRangePad: 0, drawGrid: false, highlightCallback: null };
    super(parent, { title, note, x, y, series: [{ label: "", width: 0 }], options });
    Object.assign(this, { across, up, scale, reading: element("b") });
    this.parts.legend.replaceChildren(heatScale(scale.low, scale.high), element("li", this.reading));
    this.parts.plot.parentElement.classList.add("tall");
  }

  // `valueAt` takes an index along each axis, and gives null for a blank cell.
  show(valueAt) {
    const { across, up, scale } = this;
    const ends = ({ labels }) => [-0.5, labels.length - 0.5];
    const underlay = (context, _area, graph) => {
      const rows = visibleBands(up.labels.length, (at) => graph.toDomYCoord(at));
      for (const column of visibleBands(across.labels.length, (at) => graph.toDomXCoord(at))) {
        for (const row of rows) {
          const value = valueAt(column.index, row.index);
          if (value === null) continue;
          context.fillStyle = heatColour(scale.share(value));
          context.fillRect(column.from, row.from, column.size, row.size);
        }
      }
    };
    this.draw([], { xRange: ends(across), yRange: ends(up), underlay });
    this.empty.hidden = true;
    this.parts.plot.onpointermove = this.parts.plot.onclick = (event) => {
      const [x, y] = this.graph.toDataCoords(...this.graph.eventToDomCoords(event)).map(Math.round);
      const value = x in across.labels && y in up.labels ? valueAt(x, y) : null;
      this.reading.textContent =
        value === null ? "" : `${scale.format(value)} at ${across.labels[x]}, ${up.labels[y]}`;
    };
  }
}
