// Colours and point shapes. The colours are Okabe and Ito's, which stay apart for colour-blind
// readers, and series that are compared also differ in shape or dash.
"use strict";

const COLOURS = {
  ink: "#1c2530",
  grey: "#7b8794",
  blue: "#0072b2",
  vermilion: "#d55e00",
  green: "#009e73",
  orange: "#e69f00",
  purple: "#cc79a7",
  sky: "#56b4e9",
};

const CHANNEL_COLOURS = ["ink", "orange", "sky", "green", "purple", "blue", "vermilion", "grey"].map(
  (name) => COLOURS[name],
);

const DASHED = [6, 4];
const DOTTED = [2, 3];

// Where the two agree, the square shows from behind the circle.
function methodStyle(method) {
  return method === "naive"
    ? { label: method, colour: COLOURS.vermilion, shape: "square", size: 1.3 }
    : { label: method, colour: COLOURS.blue, shape: "circle" };
}

// Corners on a circle of radius 1. A "hollow" symbol is white inside.
const CORNERS = {
  square: [[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]],
  diamond: [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]],
  up: [[0, -1.1], [1.1, 0.9], [-1.1, 0.9]],
  down: [[0, 1.1], [1.1, -0.9], [-1.1, -0.9]],
};

function drawSymbol(context, { shape, colour, hollow }, x, y, radius) {
  context.save();
  context.setLineDash([]);
  context.lineWidth = 1.5;
  context.strokeStyle = colour;
  context.fillStyle = hollow ? "#fff" : colour;
  context.beginPath();
  if (shape === "circle") {
    context.arc(x, y, radius, 0, 2 * Math.PI);
  } else if (shape === "cross") {
    context.lineWidth = 2;
    for (const slope of [-1, 1]) {
      context.moveTo(x - radius, y - slope * radius);
      context.lineTo(x + radius, y + slope * radius);
    }
  } else {
    for (const [dx, dy] of CORNERS[shape]) context.lineTo(x + dx * radius, y + dy * radius);
    context.closePath();
  }
  context.fill();
  context.stroke();
  context.restore();
}

// A sample of a series' line and symbol, followed by its label.
function legendEntry(style, ...more) {
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [48, 24];
  const context = canvas.getContext("2d");
  context.scale(2, 2);
  if (style.width !== 0) {
    context.strokeStyle = style.colour;
    context.lineWidth = style.width ?? 1.5;
    context.setLineDash(style.dash ?? []);
    context.moveTo(0, 6);
    context.lineTo(24, 6);
    context.stroke();
  }
  if (style.shape) drawSymbol(context, style, 12, 6, 3.5);
  return element("li", canvas, style.label, ...more);
}
