// The dashboard's tables of nodes and links, from /api/status.
"use strict";

function showNodes(parent, { nodes, clocks }) {
  const rows = NODES.map((name) => [
    name,
    nodes[name]?.connected ? "connected" : element("span.bad", "away"),
    formatOffset(clocks[name]?.offset_s),
    formatDrift(clocks[name]?.drift_ppm),
    formatCount(nodes[name]?.missed_deadlines ?? 0),
  ]);
  update(parent, table(["node", "state", "offset", "drift", "missed deadlines"], rows));
}

function showLinks(parent, { links }) {
  const counters = ["sent", "lost", "late", "repeated", "malformed"];
  const rows = Object.entries(links).map(([name, link]) => [
    name,
    formatSeconds(link.delay_s),
    link.down ? element("span.bad", "down") : formatPercent(link.loss),
    ...counters.map((counter) => formatCount(link[counter])),
  ]);
  update(parent, table(["link", "delay", "loss", ...counters], rows));
}
