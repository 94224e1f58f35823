"""The dashboard of a live run, in a real browser."""

import json
import re
import socket

from conftest import wait_for
from pages import MARKUP, assert_fits_a_phone, browser, figure, has_colour, page  # noqa: F401
from playwright.sync_api import expect

# ruff: noqa: F811

VERMILION, BLUE = [213, 94, 0], [0, 114, 178]
QUICK = "--speed", "10"


def headline(page, card):
    return page.locator(f"#verdict-{card} .headline")


def forgive_failed_requests(page):
    page.problems[:] = [line for line in page.problems if "Failed to load resource" not in line]


def test_a_step_from_the_controls_misleads_naive_and_not_aligned(live, page):
    run = live(*QUICK, "--set", f"name={json.dumps(MARKUP)}")
    page.goto(run.url)
    expect(page.locator("#name")).to_have_text(MARKUP)
    expect(headline(page, "naive")).to_contain_text("Optimal")

    page.get_by_role("button", name="Step", exact=True).click()
    expect(headline(page, "naive")).to_contain_text(re.compile("Wrong gain|Unstable"))
    expect(page.locator("#verdict-skew")).to_contain_text(re.compile(r"estimates \+10\d"))
    expect(headline(page, "aligned")).to_contain_text("Optimal")
    expect(page.locator("#journal")).to_contain_text("controller clock: step +100 ms")
    assert has_colour(figure(page, "Gain error"), VERMILION)
    assert has_colour(figure(page, "Gain error"), BLUE)

    page.get_by_role("button", name="Reset clock").click()
    expect(headline(page, "naive")).to_contain_text("Optimal")
    assert all(url.startswith(run.url) for url in page.requested)
    assert_fits_a_phone(page)


def test_the_controls_set_a_drift_impair_a_link_and_explain_a_mistake(live, page):
    run = live(*QUICK)
    page.goto(run.url)
    page.get_by_role("button", name="Set drift").click()
    run.wait_for_status(lambda status: status["clocks"]["controller"]["drift_ppm"] == 200)
    page.get_by_label("Delay").fill("20ms")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#links")).to_contain_text("controller-learner20 ms10%")

    page.get_by_label("Step by").fill(MARKUP)
    page.get_by_label("Step by").press("Enter")
    expect(page.locator("#clock-form output")).to_contain_text("expected a duration")
    expect(page.locator("#clock-form output")).to_contain_text("<img")
    forgive_failed_requests(page)


def test_the_token_comes_from_the_address_or_is_asked_for(start, page):
    run = start("skewlab", "run", "--listen=0.0.0.0")
    token = wait_for(lambda: re.search(r"\?token=(\w+)\n", run.log), "the token")[1]
    page.goto(f"{run.url}/?token=wrong")
    expect(page.locator("#connection")).to_have_text("token needed")
    assert "token" not in page.url
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Connect").click()
    expect(page.locator("#connection")).to_have_text("live")
    page.evaluate("sessionStorage.clear()")
    page.goto(f"{run.url}/?token={token}")
    expect(page.locator("#connection")).to_have_text("live")
    forgive_failed_requests(page)


def test_the_page_follows_a_new_run_on_the_same_port(live, page):
    first = live(*QUICK, "--set", "name=first")
    page.goto(first.url)
    expect(page.locator("#connection")).to_have_text("live")
    first.interrupt()
    expect(page.locator("#connection")).to_have_text("reconnecting")
    live("one-spring", "--set", "duration=1h")
    expect(page.locator("#name")).to_have_text("one-spring")
    expect(page.locator("#connection")).to_have_text("live")
    expect(figure(page, "States").locator(".legend li")).to_have_count(4)
    forgive_failed_requests(page)


def test_the_page_keeps_a_bounded_history_of_a_long_run(skewlab, live, page, tmp_path):
    """An hour's 72,000 windows are fed to the page, as fast as it asks for them."""
    options = "--set", "plant.sample_period=1ms"
    skewlab("sim", *options, "--set", "duration=100ms", "--out", "run")
    events = map(json.loads, (tmp_path / "run" / "events.jsonl").read_text().splitlines())
    window = next(event for event in events if event["event"] == "window")
    page.goto(live(*options, "--speed", "0.1").url)
    expect(page.locator("#connection")).to_have_text("live")
    kept = page.evaluate(
        """(window) => {
          for (let second = 0; second < 3600; second += 30) {
            const times = (step) => Array.from({ length: 30 / step }, (_, i) => second + i * step);
            const events = times(0.05).flatMap((at_s) => [
              { ...window, at_s, end_s: at_s },
              { event: "deployment", method: "aligned", at_s },
            ]);
            run.absorb({ events, samples: times(0.01).map((time) => [time, 1, 2, 3, 4]) });
            run.advance({ ...run.status, time_s: second + 30 });
          }
          run.draw();
          Object.assign(run, { nextEvent: 0, nextSample: 0 });
          const lists = Object.values(run).filter(Array.isArray);
          return [lists.flat().length, document.querySelectorAll("*").length];
        }""",
        window,
    )
    assert 5000 < kept[0] < 15_000
    assert kept[1] < 1500


def test_stalled_browsers_do_not_hold_up_the_loop(skewlab, live):
    run = live(*QUICK, "--out", "run")
    stalled = [socket.create_connection(("127.0.0.1", skewlab.port)) for _ in range(20)]
    for connection in stalled:
        connection.sendall(b"GET /api/feed HTTP/1.1\r\nHost: 127.0.0.1\r\n")
    journal = skewlab.folder / "run" / "events.jsonl"
    wait_for(lambda: journal.read_text().count('"event":"window"') >= 3, "three windows")
    for connection in stalled:
        connection.close()
    run.wait_for_status(lambda status: status["steps"] >= 150)
