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

  // `cells` is a list of {across, up, value}, by index along each axis.
  show(cells) {
    const ends = ({ labels }) => [-0.5, labels.length - 0.5];
    const underlay = (context, _area, graph) => {
      for (const { across, up, value } of cells) {
        const [left, top] = graph.toDomCoords(across - 0.5, up + 0.5).map(Math.round);
        const [right, bottom] = graph.toDomCoords(across + 0.5, up - 0.5).map(Math.round);
        context.fillStyle = heatColour(this.scale.share(value));
        context.fillRect(left, top, right - left, bottom - top);
      }
    };
    this.draw([], { xRange: ends(this.across), yRange: ends(this.up), underlay });
    this.empty.hidden = cells.length > 0;
    this.parts.plot.onpointermove = this.parts.plot.onclick = (event) => {
      const [x, y] = this.graph.toDataCoords(...this.graph.eventToDomCoords(event)).map(Math.round);
      const cell = cells.find(({ across, up }) => across === x && up === y);
      this.reading.textContent = cell
        ? `${this.scale.format(cell.value)} at ${this.across.labels[x]}, ${this.up.labels[y]}`
        : "";
    };
  }
}
