// The report of a sweep.
"use strict";

const report = JSON.parse(byId("data").textContent);
const cells = new SweepCells(report);
// A run without a learner has a row with no method.
const methods = report.method.labels.map((name, index) => ({ name: name || "no method", index }));
const varied = cells.keys.filter((key) => key.values.length > 1);
const keys = varied.length > 0 ? varied : cells.keys.slice(0, 1);

function showHeader() {
  const describe = ({ name, values }) =>
    values.length > 3
      ? `${name}: ${countOf(values.length, "value")} from ${values[0]} to ${values.at(-1)}`
      : `${name}: ${values.join(", ")}`;
  showTitle(report.name, cells.keys.map(describe).join(" · "));
  byId("progress").textContent = countOf(report.sums.rows.reduce((a, b) => a + b), "result");
}

function showTallies() {
  const shares = {
    optimal: "optimal",
    stable: "stable",
    unstable: "unstable",
    none: "no gain",
    accepted: "accepted by the gate",
    unstable_accepted: "unstable, yet accepted",
    failed: "run failed",
  };
  const totals = methods.map(({ index }) => cells.pool(index, [])());
  totals.forEach((sums) => (sums.none = sums.rows - sums.stable - sums.unstable));
  const rows = Object.entries(shares).map(([sum, label]) => [
    label,
    ...totals.map((sums) => `${formatPercent(sums[sum] / sums.rows)} (${formatCount(sums[sum])})`),
  ]);
  byId("tallies").append(table(["", ...methods.map(({ name }) => name)], rows));
}

// Offers a key for each of `axes`, a value for each key that is left, and a choice from each list
// in `more`. Calls `draw(keys on the axes, fixed values, indices chosen in more)` on every change.
function offerViews(parent, axes, more, draw) {
  const choice = (title, labels, first) => {
    const select = element("select");
    fillChoices(select, labels, first);
    parent.append(element("label", title, " ", select));
    return select;
  };
  const others = Object.entries(more).map(([title, labels]) => choice(title, labels));
  const onAxes = axes.map((title, i) => choice(title, keys.map((key) => key.name), i));
  const filters = keys.map((key) => choice(key.name, ["all, pooled", ...key.values.slice(0, 1000)]));
  let previous = [];
  parent.onchange = (event) => {
    // A key that moves to another axis changes places with the one that was there.
    const rival = onAxes.find((select) => onAxes.includes(event?.target) && select !== event.target && select.selectedIndex === event.target.selectedIndex);
    if (rival) rival.selectedIndex = previous[onAxes.indexOf(event.target)];
    previous = onAxes.map((select) => select.selectedIndex);
    filters.forEach((select, i) => (select.parentElement.hidden = previous.includes(i)));
    const fixed = keys
      .map((key, i) => [key, filters[i].selectedIndex - 1])
      .filter(([, index], i) => index >= 0 && !previous.includes(i));
    draw(previous.map((i) => keys[i]), fixed, others.map((select) => select.selectedIndex));
  };
  parent.onchange();
}

// Values that crowd together, as 1, 10, 100 and 1000 do, are spaced evenly instead.
function suitsLinearAxis({ numbers }) {
  if (!numbers || numbers.length < 2) return false;
  const gaps = numbers.slice(1).map((number, i) => number - numbers[i]);
  return smallest(gaps) * 15 >= largest(gaps) && smallest(gaps) > 0;
}

function showCurves() {
  let charts = [];
  offerViews(byId("curve-choices"), ["Across"], {}, ([key], fixed) => {
    const linear = suitsLinearAxis(key);
    const x = linear ? linearAxis(key.title) : categoryAxis(key.title, key.labels);
    const pooled = methods.map(({ index }) => cells.pool(index, [key], fixed));
    const groups = key.values.map((_, i) => pooled.map((sumsAt) => sumsAt(i)));
    charts.forEach((chart) => chart.remove());
    charts = MEASURES.map(({ title, note, of, axis }) => {
      const series = methods.map(({ name }) => methodStyle(name));
      const chart = new Chart(byId("curves"), { title, note, x, y: axis(), series });
      const row = (group, i) => [linear ? key.numbers[i] : i, ...group.map((sums) => sums && of(sums))];
      chart.draw(groups.map(row), { xRange: linear ? null : [-0.5, key.values.length - 0.5] });
      return chart;
    });
  });
}

function showMaps() {
  let maps = [];
  const more = { Show: MEASURES.map(({ title }) => title) };
  offerViews(byId("map-choices"), ["Across", "Up"], more, ([across, up], fixed, [measure]) => {
    const { title, note, of, scale } = MEASURES[measure];
    maps.forEach((map) => map.remove());
    maps = methods.map(({ name, index }) => {
      const map = new HeatMap(byId("maps"), { title: `${title}: ${name}`, note, across, up, scale });
      const sumsAt = cells.pool(index, [across, up], fixed);
      map.show((x, y) => {
        const sums = sumsAt(x, y);
        return sums && of(sums);
      });
      return map;
    });
  });
}

showHeader();
showTallies();
showCurves();
byId("map-part").hidden = keys.length < 2;
if (keys.length >= 2) showMaps();
