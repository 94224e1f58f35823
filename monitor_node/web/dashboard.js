// The live page: polls the monitor, keeps a bounded history, and redraws.
"use strict";

const POLL_MS = 400;
const RETRY_MS = 1000;
const FULL_FEED = 1000; // events in one answer
// What the page remembers, so that its work per poll does not grow with the run.
const KEPT = { windows: 1000, marks: 3000, offsets: 3000, samples: 6000, journal: 40 };

function keepLast(list, most) {
  list.splice(0, Math.max(0, list.length - most));
}

class LiveRun {
  constructor(id, start) {
    Object.assign(this, { id, start, nextEvent: 0, nextSample: 0 });
    Object.assign(this, { windows: [], marks: [], offsets: [], samples: [], journal: [] });
    showTitle(start.name, start.description);
    suggestStep(start);
    const parent = byId("charts");
    const { methods, states, inputs } = start;
    this.charts = {
      error: gainErrorChart(parent, methods),
      offsets: new OffsetChart(parent, start.sample_period_s),
      cost: costChart(parent, methods),
      convergence: new ConvergenceChart(parent, methods, ["K", "P"], "Convergence",
        "Policy iteration on the latest window."),
      states: new SignalChart(parent, "States", "x", 1, states),
      inputs: new SignalChart(parent, "Inputs", "u", 1 + states, inputs),
    };
  }

  close() {
    Object.values(this.charts).forEach((chart) => chart.remove());
  }

  absorb(feed) {
    for (const event of feed.events) {
      for (const mark of marksOf(event)) {
        this.marks.push(mark);
        addToJournal(this.journal, mark);
      }
      if (event.event === "window") {
        // P is most of a large plant's result, and is not shown.
        Object.values(event.results).forEach((result) => (result.P = null));
        this.windows.push(event);
        this.offsets.push(windowOffsets(event));
      }
    }
    this.samples = this.samples.concat(feed.samples);
    Object.assign(this, { nextEvent: feed.next_events, nextSample: feed.next_samples });
  }

  advance(status) {
    if (status.running && status.time_s !== this.status?.time_s) {
      this.offsets.push(offsetRow(status.time_s, status.estimate.true_offset_s, null, status.clocks));
    }
    this.status = status;
    // A window's result comes some time after the window's end.
    this.offsets.sort((a, b) => a[0] - b[0]);
    for (const [name, most] of Object.entries(KEPT)) keepLast(this[name], most);
  }

  draw() {
    const { charts, start, status } = this;
    const latest = this.windows.at(-1);
    // Windows that pass in a blink would leave nothing on the screen long enough to read.
    const span = Number(byId("span").value) * Math.max(start.window_s, status.speed);
    const from = Math.max(0, status.time_s - span);
    const underlay = markUnderlay(this.marks);
    const view = { xRange: [from, Math.max(status.time_s, Math.min(span, 2 * start.window_s))], underlay };
    const windows = this.windows.filter((event) => event.end_s >= from);
    const samples = this.samples.filter(([time]) => time >= from);
    charts.error.show(windows, view);
    charts.cost.show(windows, view);
    charts.offsets.show(this.offsets.filter(([time]) => time >= from), view);
    charts.convergence.show(latest);
    charts.states.show(samples, { underlay });
    charts.inputs.show(samples, { underlay });

    showVerdicts(byId("verdicts"), start, latest, status.estimate.true_offset_s);
    showJournal(byId("journal"), [...this.journal].reverse());
    showNodes(byId("nodes"), status);
    showLinks(byId("links"), status);
    byId("progress").textContent = [
      `${status.time_s.toFixed(1)} s`,
      ...(status.speed === 1 ? [] : [`${status.speed} × real time`]),
      countOf(status.steps, "sample"),
      countOf(status.missed_deadlines, "missed deadline"),
    ].join(" · ");
  }
}

let run = null;

function showConnection(text, tone) {
  const badge = byId("connection");
  if (badge.textContent !== text) badge.textContent = text;
  badge.className = `badge ${tone}`;
}

// Returns whether more events are waiting.
async function readFeed() {
  let feed = await request(`feed?events=${run?.nextEvent ?? 0}&samples=${run?.nextSample ?? 0}`);
  byId("sign-in").hidden = true;
  byId("run").hidden = false;
  if (feed.run !== run?.id) {
    // The cursors belonged to the run before.
    if (run) feed = await request("feed?events=0&samples=0");
    run?.close();
    run = new LiveRun(feed.run, feed.start);
  }
  run.absorb(feed);
  return feed.events.length >= FULL_FEED;
}

async function refresh() {
  // A page that opens late catches up before it draws. The monitor keeps six full answers.
  for (let answers = 1; (await readFeed()) && answers < 7; answers++);
  const status = await request("status");
  run.advance(status);
  run.draw();
  showConnection(status.running ? "live" : "stopped", status.running ? "good" : "idle");
}

// The next poll waits for this one, so a slow browser asks less often instead of falling behind.
async function poll() {
  let pause = POLL_MS;
  try {
    if (!document.hidden) await refresh();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const needsToken = error.status === 401;
    byId("sign-in").hidden = !needsToken;
    const waiting = error.status === 503 ? "waiting for the nodes" : "reconnecting";
    showConnection(needsToken ? "token needed" : waiting, "bad");
    pause = RETRY_MS;
  } finally {
    setTimeout(poll, pause);
  }
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  rememberToken(event.target.elements.token.value);
  event.target.reset();
};
takeTokenFromAddress();
showMarkLegend(byId("mark-legend"));
connectControls();
poll();
