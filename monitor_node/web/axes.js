// The kinds of axis. Each says where a value is drawn, how a drawn position reads, and how dygraphs
// is to label it.
"use strict";

// Math.max(...list) overflows the stack on a long list.
const largest = (list) => list.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (list) => list.reduce((a, b) => Math.min(a, b), Infinity);

function linearAxis(label, { format = (value) => formatNumber(value, 6), range } = {}) {
  return {
    label,
    range,
    place: (value) => value,
    read: (position) => formatNumber(position, 4),
    options: { axisLabelFormatter: format },
  };
}

function timeAxis(label = "time (s)") {
  return { ...linearAxis(label), read: formatTime };
}

function powerOfTen(exponent) {
  if (exponent >= -2 && exponent <= 3) return `${10 ** exponent}`;
  return `10<sup>${formatNumber(exponent)}</sup>`;
}

// A value below `floor`, zero included, is drawn at the floor.
function logAxis(label, floor, { range } = {}) {
  const lowest = Math.log10(floor);
  const ticker = (low, high, pixels) => {
    const step = Math.max(1, Math.ceil(((high - low) * 28) / pixels));
    const ticks = [];
    for (let v = Math.ceil(low / step) * step; v <= high; v += step) {
      ticks.push({ v, label: powerOfTen(v) });
    }
    return ticks;
  };
  return {
    label,
    // Whole decades that hold the data and `range`.
    fit(positions) {
      const all = [...positions, ...(range ?? []).map(Math.log10)];
      if (all.length === 0) return [lowest, 0];
      const low = Math.floor(smallest(all));
      return [low, Math.max(low + 1, Math.ceil(largest(all)))];
    },
    place: (value) => Math.max(lowest, Math.log10(Math.max(value, 0))),
    read: (position) => (position <= lowest ? `≤ ${formatNumber(floor)}` : formatNumber(10 ** position)),
    options: { ticker },
  };
}

const gainErrorAxis = () => logAxis("‖K − K*‖ / ‖K*‖", 1e-12, { range: [1e-3, 1] });

// The indices of as many of `count` labels as fit, evenly spaced.
function spacedIndices(count, pixels, pixelsEach) {
  const needed = (count * pixelsEach) / pixels;
  const step = [1, 2, 5, 10, 20, 50, 100].find((round) => round >= needed) ?? Math.ceil(needed);
  return Array.from({ length: Math.ceil(count / step) }, (_, i) => i * step);
}

const labelPixels = (labels) => 16 + 7 * Math.min(14, largest(labels.map((text) => text.length)));

// Positions 0, 1, 2 and so on, each with its own text.
function categoryAxis(label, names, upright = false) {
  const width = labelPixels(names);
  // dygraphs takes a tick's label as markup.
  const ticker = (_low, _high, pixels) =>
    spacedIndices(names.length, pixels, upright ? 22 : width).map((v) => ({
      v,
      label: element("span", names[v]).innerHTML,
    }));
  return {
    ...linearAxis(label),
    read: (position) => names[position],
    options: { ticker, axisLabelWidth: width },
  };
}
