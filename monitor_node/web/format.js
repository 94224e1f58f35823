// Values as people read them: rounded, and with their units.
"use strict";

const NOTHING = "–";

function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return NOTHING;
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const text = size !== 0 && (size < 1e-4 || size >= 1e6) ? rounded.toExponential() : `${rounded}`;
  return text.replace("e+", "e").replace(/^-/, "−");
}

const formatCount = (count) => count.toLocaleString("en-US");

const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

const formatPercent = (share) =>
  Number.isFinite(share) ? `${formatNumber(100 * share)}%` : NOTHING;

const withSign = (value, text) => (value > 0 ? `+${text}` : text);

// The unit that suits a time of this size, and how many of it make a second.
function timeUnit(seconds) {
  const size = Math.abs(seconds);
  if (size >= 1) return { name: "s", perSecond: 1 };
  if (size > 0 && size < 1e-4) return { name: "µs", perSecond: 1e6 };
  return { name: "ms", perSecond: 1e3 };
}

function formatSeconds(seconds) {
  if (!Number.isFinite(seconds)) return NOTHING;
  const whole = Math.round(seconds * 1e9) / 1e9;
  const unit = timeUnit(whole);
  return `${formatNumber(whole * unit.perSecond, Math.abs(whole) < 1e3 ? 4 : 6)}\u00a0${unit.name}`;
}

const formatOffset = (seconds) => withSign(seconds, formatSeconds(seconds));

const formatDrift = (ppm) =>
  Number.isFinite(ppm) ? withSign(ppm, `${formatNumber(Math.round(ppm * 10) / 10, 5)}\u00a0ppm`) : NOTHING;

// A moment of the run.
const formatTime = (seconds) => `${Number(seconds < 1 ? seconds.toPrecision(3) : seconds.toFixed(2))} s`;

function formatGain(K) {
  const entries = K.flat();
  if (entries.length > 12) return `K is ${K.length} × ${K[0].length}`;
  return `K = [${K.map((row) => row.map((entry) => formatNumber(entry)).join(" ")).join("; ")}]`;
}

const formatStatus = (status) => status.replaceAll("_", " ");
