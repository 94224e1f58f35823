// The forms that change a clock or a link. Each button names the keys that it sends; the monitor
// checks the values, as it does for the commands.
"use strict";

function describeClock({ offset_s, drift_ppm }) {
  return `offset ${formatOffset(offset_s)}, drift ${formatDrift(drift_ppm)}`;
}

function describeLink({ down, delay_s, jitter_s, loss }) {
  if (down) return "down";
  return `delay ${formatSeconds(delay_s)} ± ${formatSeconds(jitter_s)}, loss ${formatPercent(loss)}`;
}

// `target` is "clock" or "link", and also the name of the field that chooses one.
function connectForm(form, target, describe) {
  const output = form.querySelector("output");

  async function send(keys) {
    const chosen = form.elements[target].value;
    // A key without a field is a switch, such as "reset".
    const changes = keys
      .map((key) => [key, form.elements.namedItem(key)?.value.trim() ?? true])
      .filter(([, value]) => value !== "");
    try {
      if (changes.length === 0) throw new Error(`Give a value for ${keys.join(" or ")}.`);
      const { after } = await request("inject", { [target]: chosen, ...Object.fromEntries(changes) });
      output.textContent = `${chosen}: ${describe(after)}`;
      output.classList.remove("bad");
    } catch (error) {
      output.textContent = error.message;
      output.classList.add("bad");
    }
  }

  for (const button of form.querySelectorAll("button")) {
    const keys = button.dataset.change.split(" ");
    button.onclick = () => send(keys);
    for (const key of keys) {
      form.elements.namedItem(key)?.addEventListener("keydown", (event) => {
        if (event.key === "Enter") send(keys);
      });
    }
  }
}

function connectControls() {
  connectForm(byId("clock-form"), "clock", describeClock);
  connectForm(byId("link-form"), "link", describeLink);
}

// A step of one sample period is the smallest that is sure to mislead the naive method.
function suggestStep(start) {
  const milliseconds = Number((start.sample_period_s * 1e3).toFixed(6));
  byId("clock-form").elements.step.value = `${milliseconds}ms`;
}
