// How the plant answers a first state under a gain, with no probe and no noise.
"use strict";

const RESPONSE_POINTS = 1000;

const dot = (row, vector) => row.reduce((sum, entry, i) => sum + entry * vector[i], 0);

// The loop as it runs: u = -Kx at every `hold`-th sample, which acts `delay` samples later.
// Gives {step, x, u} at evenly spaced samples.
function respond({ A, B }, K, { x0, steps, hold, delay }) {
  const stride = Math.ceil(steps / RESPONSE_POINTS);
  const commands = [];
  const points = [];
  let x = x0;
  for (let step = 0; step <= steps; step++) {
    if (step % hold === 0) commands.push(K.map((row) => -dot(row, x)));
    const u = commands[Math.floor((step - delay) / hold)] ?? K.map(() => 0);
    if (step % stride === 0) points.push({ step, x, u });
    x = A.map((row, i) => dot(row, x) + dot(B[i], u));
  }
  return points;
}

// One state or input under each of several gains.
class ResponseChart extends Chart {
  // `styles` has one entry for each gain.
  constructor(parent, title, note, styles, period) {
    const y = linearAxis("", { format: (value) => formatNumber(value, 4) });
    super(parent, { title, note, x: timeAxis(), y, series: styles });
    this.period = period;
  }

  // `responses` has an entry for each gain, which is null where there is no gain.
  show(responses, letter, index) {
    const lines = responses.map((points) => points?.map((point) => point[letter][index]));
    const times = (responses.find(Boolean) ?? []).map(({ step }) => step * this.period);
    // A response that runs away leaves the plot, so that the others can still be read.
    const peak = (line) => largest(line.map((value) => (Number.isFinite(value) ? Math.abs(value) : Infinity)));
    const settles = (line) => peak(line.slice(line.length / 2)) < peak(line.slice(0, line.length / 2));
    const drawn = lines.filter(Boolean);
    const bound = 3 * Math.max(0, ...drawn.filter(settles).map(peak)) || Infinity;
    const clip = (limit) => (value) => Math.max(-limit, Math.min(limit, value));
    const shown = lines.flat().filter(Number.isFinite).map(clip(bound));
    this.draw(
      times.map((time, i) => [time, ...lines.map((line) => clip(100 * bound)(line?.[i]))]),
      {
        yLabel: `${letter}${index + 1} (model units)`,
        yRange: drawn.some((line) => peak(line) > bound) ? [smallest(shown), largest(shown)] : null,
      },
    );
  }
}
