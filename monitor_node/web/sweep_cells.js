// A sweep as cells of sums: one for each combination of its keys' values and each method.
"use strict";

// Puts a key's values in order, if they are numbers, and gives it an axis title.
function orderedKey({ name, labels, numbers, unit, indices }) {
  const order = labels.map((_, i) => i);
  if (numbers) order.sort((a, b) => numbers[a] - numbers[b]);
  const rank = [];
  order.forEach((index, position) => (rank[index] = position));
  return {
    name,
    title: unit ? `${name} (${unit})` : name,
    values: order.map((i) => labels[i]),
    labels: order.map((i) => (numbers ? formatNumber(numbers[i], 12) : labels[i])),
    numbers: numbers && order.map((i) => numbers[i]),
    indices: indices.map((index) => rank[index]),
  };
}

class SweepCells {
  constructor({ keys, method, sums }) {
    Object.assign(this, { keys: keys.map(orderedKey), method, sums });
  }

  // Adds up one method's cells that have the `fixed` values, a list of [key, index], into groups
  // that differ in the keys `by`. Gives a function from an index of each of those to the group's
  // sums, or to null if it has no cells.
  pool(methodIndex, by, fixed = []) {
    const idOf = (indexOf) => by.reduce((id, key, i) => id * key.values.length + indexOf(key, i), 0);
    // Each group is a chain of cells, which are added up only if the group is drawn.
    const lastCell = new Map();
    const cellBefore = new Int32Array(this.method.indices.length);
    this.method.indices.forEach((method, cell) => {
      if (method !== methodIndex || fixed.some(([key, index]) => key.indices[cell] !== index)) return;
      const id = idOf((key) => key.indices[cell]);
      cellBefore[cell] = lastCell.get(id) ?? -1;
      lastCell.set(id, cell);
    });
    const columns = Object.entries(this.sums);
    return (...at) => {
      const last = lastCell.get(idOf((_, i) => at[i]));
      if (last === undefined) return null;
      const sums = {};
      for (const [name, column] of columns) {
        let sum = 0;
        for (let cell = last; cell >= 0; cell = cellBefore[cell]) sum += column[cell];
        sums[name] = sum;
      }
      return sums;
    };
  }
}

function shareMeasure(sum, title, note) {
  return {
    title,
    note,
    of: (sums) => (100 * sums[sum]) / sums.rows,
    axis: () => linearAxis("share of windows (%)", { range: [0, 100] }),
    scale: { low: "0%", high: "100%", share: (value) => value / 100, format: (value) => formatPercent(value / 100) },
  };
}

const MEASURES = [
  {
    ...shareMeasure("unstable", "Unstable", "The gain would destabilise the real plant. Blank where there is no gain."),
    of: (sums) => (sums.stable + sums.unstable > 0 ? (100 * sums.unstable) / sums.rows : null),
  },
  shareMeasure("optimal", "Optimal", "The gain is stable, and within 1% of the optimum."),
  shareMeasure("accepted", "Accepted", "The gate accepts the gain, from the data alone."),
  {
    title: "Gain error",
    note: "Distance from the optimal gain K*, as a geometric mean.",
    of: (sums) => (sums.scored > 0 ? 10 ** (sums.log_error / sums.scored) : null),
    axis: gainErrorAxis,
    scale: { low: "≤ 0.0001", high: "≥ 10", share: (value) => (Math.log10(value) + 4) / 5, format: formatNumber },
  },
];
