// The run's events, as marks on a time axis and as lines of text.
"use strict";

const MARKS = {
  injection: { label: "injection", colour: COLOURS.ink, shape: "down" },
  rejection: { label: "gain rejected", colour: COLOURS.vermilion, shape: "cross" },
  deployment: { label: "gain deployed", colour: COLOURS.green, shape: "up" },
  fallback: { label: "fallback", colour: COLOURS.purple, shape: "diamond" },
};

function showMarkLegend(list) {
  list.replaceChildren(...Object.values(MARKS).map((mark) => legendEntry({ ...mark, width: 0 })));
}

// What an event of the journal has to tell: a list of {kind, at_s, text}.
function marksOf(event) {
  const mark = (text, kind = event.event) => ({ kind, at_s: event.at_s, text });
  switch (event.event) {
    case "injection":
      return [mark(event.text.replace(/(\d) /g, "$1\u00a0"))];
    case "deployment":
      return [mark(`${event.method} gain deployed`)];
    case "fallback":
      return [mark("the state ran away: back to the last good gain")];
    case "diverged":
      return [mark("the plant diverged")];
    case "node":
      return [mark(`${event.node} ${event.connected ? "connected" : "disconnected"}`)];
    case "window":
      return Object.entries(event.results)
        .filter(([, result]) => result.K && !result.accepted)
        .map(([method]) => ({ ...mark(`${method} gain rejected`, "rejection"), at_s: event.end_s }));
    default:
      return [];
  }
}

// A chart's underlay. An injection is a line through the plot; the rest sit on the time axis.
function markUnderlay(marks) {
  return (context, area, graph) => {
    const lastDrawn = {};
    for (const { kind, at_s } of marks) {
      const x = graph.toDomXCoord(at_s);
      const crowded = Math.abs(x - lastDrawn[kind]) < 5;
      if (!MARKS[kind] || crowded || x < area.x || x > area.x + area.w) continue;
      lastDrawn[kind] = x;
      if (kind === "injection") {
        context.fillStyle = "#1c253066";
        context.fillRect(x - 0.5, area.y, 1, area.h);
      }
      drawSymbol(context, MARKS[kind], x, kind === "injection" ? area.y + 4 : area.y + area.h - 5, 3);
    }
  };
}

// Nearly every window has one of these.
const isRoutine = ({ kind }) => kind === "deployment" || kind === "rejection";

// Adds a mark to the lines of a journal. A routine one that has a line since the last other event
// is only counted there, so that it cannot bury the rest.
function addToJournal(lines, mark) {
  const recent = isRoutine(mark) ? lines.slice(lines.findLastIndex((line) => !isRoutine(line)) + 1) : [];
  const earlier = recent.find(({ text }) => text === mark.text);
  if (earlier) earlier.count++;
  else lines.push({ ...mark, count: 1 });
}

function showJournal(list, lines, withCounts = true) {
  const item = ({ kind, at_s, text, count }) =>
    element(
      kind === "injection" ? "li.strong" : "li",
      element("time", formatTime(at_s)),
      count === 1 ? text : `${text}, ${withCounts ? `${formatCount(count)} times` : "repeatedly"}`,
    );
  update(list, ...lines.map(item));
}
