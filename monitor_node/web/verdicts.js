// The cards at the top of a run's page: what the clocks did, and how each method fared.
"use strict";

const METHOD_SUMMARIES = {
  naive: "trusts the timestamps",
  aligned: "finds the offset from the data",
};

// A gain counts as optimal when both its cost and its entries are this close to the optimum's.
const NEAR = 0.01;

// {tone, headline, detail} for one method's result.
function judge(result) {
  if (!result) return { tone: "idle", headline: "Collecting data", detail: "No window has closed yet." };
  if (!result.K) return { tone: "idle", headline: "No gain", detail: formatStatus(result.status) };
  const { truth } = result;
  if (!truth) return { tone: "idle", headline: "Not scored", detail: formatStatus(result.status) };
  if (!truth.stable) {
    const radius = formatNumber(truth.spectral_radius, 5);
    return { tone: "bad", headline: "✕ Unstable", detail: `spectral radius ${radius}` };
  }
  if (truth.gain_error == null) {
    return { tone: "idle", headline: "Stable", detail: "There is no optimum to compare it with." };
  }
  const negligible = (value) => Math.abs(value) < 1e-5;
  const share = (value) => (negligible(value) ? "<\u00a00.001%" : formatPercent(value));
  const excess = (truth.cost_ratio ?? NaN) - 1;
  const detail = [truth.gain_error, excess].every(negligible)
    ? "gain and cost within 0.001%"
    : `gain error ${share(truth.gain_error)}, extra cost ${share(excess)}`;
  if (excess >= NEAR) return { tone: "bad", headline: "✕ Wrong gain", detail };
  return truth.gain_error < NEAR
    ? { tone: "good", headline: "✓ Optimal", detail }
    : { tone: "idle", headline: "≈ Inexact gain", detail };
}

function verdictCard(id, title, summary, { tone, headline, detail }, ...lines) {
  const card = element(
    `article.card.verdict.${id}`,
    element("h2", title, " ", element("span.note", summary)),
    element(`p.headline.${tone}`, headline),
    element("p", detail),
    ...lines.filter(Boolean).map((line) => element("p.note", line)),
  );
  card.id = `verdict-${id}`;
  return card;
}

function methodCard(method, result) {
  const gate = result?.accepted ? "The gate accepts it as stable." : `Rejected: ${result?.reason}`;
  return verdictCard(
    method === "naive" ? "naive" : "aligned",
    method,
    METHOD_SUMMARIES[method],
    judge(result),
    result?.K && formatGain(result.K),
    result && (result.K ? gate : result.reason),
  );
}

// `latest` is a window event, if there is one, and `trueOffset` is in seconds.
function showVerdicts(parent, start, latest, trueOffset) {
  const estimate = latest?.results.aligned?.offset_s;
  const samples = formatNumber(Math.round((trueOffset / start.sample_period_s) * 100) / 100, 6);
  const skew = verdictCard(
    "skew",
    "Clock skew",
    "controller minus plant",
    {
      tone: "plain",
      headline: formatOffset(trueOffset),
      detail: estimate == null ? "no estimate" : `aligned estimates ${formatOffset(estimate)}`,
    },
    Number.isFinite(trueOffset) && `${samples} × the sample period of ${formatSeconds(start.sample_period_s)}`,
    latest && `Results from ${formatTime(latest.start_s)} to ${formatTime(latest.end_s)}.`,
  );
  update(parent, skew, ...start.methods.map((method) => methodCard(method, latest?.results[method])));
}
