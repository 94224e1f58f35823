"""`skewlab report`: its figures against the files that they come from, and its pages from disk."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pages import MARKUP, assert_fits_a_phone, browser, figure, has_colour, page  # noqa: F401
from playwright.sync_api import expect

# ruff: noqa: F811

STEP = "--set", "events=[{at: 10s, clock: controller, step: 100ms}]"
SWEEP = "f16-paper", "--vary", "clocks.controller.offset=0,1s,100ms", "--out", "sweep.csv"


@pytest.fixture
def report(skewlab, tmp_path):
    """Makes a report, and returns the data inside it."""

    def make(path):
        skewlab("report", path, "--out", "page.html")
        text = (tmp_path / "page.html").read_text()
        return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])

    return make


def open_report(page, folder):
    address = (folder / "page.html").as_uri()
    page.goto(address)
    assert page.requested == [address]


def test_a_runs_report_opens_from_disk(skewlab, report, page, tmp_path):
    name = f"name={json.dumps(MARKUP)}"
    skewlab("sim", *STEP, "--set", "duration=20s", "--set", name, "--out", "run")
    report("run")
    open_report(page, tmp_path)
    expect(page.locator("#name")).to_have_text(MARKUP)
    expect(page.locator("#verdict-naive")).to_contain_text(re.compile("Wrong gain|Unstable"))
    expect(page.locator("#gains")).to_contain_text("aligned−0.0643183−0.06988690.0666833")
    for title in "Convergence of P", "Convergence of K", "State under each gain", "Cost":
        assert has_colour(figure(page, title), [0, 114, 178]), title
    page.locator("#window").select_option(index=0)
    expect(page.locator("#verdict-naive")).to_contain_text("Optimal")
    assert_fits_a_phone(page)


def test_a_robust_report_sets_the_nominal_response_beside_it(skewlab, report, page, tmp_path):
    skewlab("sim", "one-spring", "--set", "duration=1.5s", "--out", "run")
    report("run")
    open_report(page, tmp_path)
    expect(figure(page, "State under each gain at the worst corner")).to_contain_text("nominal LQR")
    expect(page.locator("#box")).to_contain_text("nominal LQR")


def test_the_pages_response_is_the_simulators(skewlab, report, page, tmp_path):
    options = "controller.probe.gaussian=0", "links.controller-plant.delay=8ms", "duration=0.5s"
    skewlab("sim", "one-spring", *(f"--set={option}" for option in options), "--out", "run")
    report("run")
    open_report(page, tmp_path)
    states = page.evaluate(
        """() => respond(response.plants[0], [[8.09017, 1.90983, 4.022479, 8.994537]],
                         { x0: response.x0, steps: 150, hold: 4, delay: 3 }).map(({ x }) => x)"""
    )
    truth = pd.read_csv(tmp_path / "run" / "truth.csv").filter(regex="^x")
    np.testing.assert_allclose(states, truth[:151], atol=1e-9)


def test_a_long_run_is_thinned_without_hiding_the_worst(skewlab, report, tmp_path):
    events = "[{at: 3000s, clock: controller, step: 1s}, {at: 3005s, clock: controller, step: -1s}]"
    options = "duration=6000s", "clocks=null", "learner.window=25", f"events={events}"
    run = skewlab.json("sim", *(f"--set={option}" for option in options), "--out", "run")
    data = report("run")

    def errors(windows):
        return [(w["results"]["naive"]["truth"] or {}).get("gain_error", 0) for w in windows]

    assert data["window_count"] == len(run["windows"]) > 2 * len(data["windows"])
    assert data["windows"][-1]["index"] == run["windows"][-1]["index"]
    assert max(errors(data["windows"])) > 1
    accepted = sum(window["results"]["naive"]["accepted"] for window in run["windows"])
    assert data["tallies"]["naive"]["accepted"] == accepted
    truth = pd.read_csv(tmp_path / "run" / "truth.csv").to_numpy()
    rows = np.array(data["signals"]["rows"])
    assert len(rows) <= 8000 < len(truth)
    np.testing.assert_allclose(rows.max(axis=0), truth.max(axis=0), rtol=1e-12)
    np.testing.assert_allclose(rows.min(axis=0), truth.min(axis=0), rtol=1e-12)


def test_a_run_that_was_cut_off_still_has_a_report(skewlab, report, page, tmp_path):
    skewlab("sim", "--set", "duration=20s", "--out", "run")
    journal, truth = tmp_path / "run" / "events.jsonl", tmp_path / "run" / "truth.csv"
    start, rest = journal.read_text().split("\n", 1)
    journal.write_text(f"{start}\n{rest[:20]}")
    truth.write_text(truth.read_text()[:25])
    assert report("run")["windows"] == []
    open_report(page, tmp_path)
    expect(page.locator("#progress")).to_contain_text("not finished")


def test_a_sweeps_report_opens_from_disk(skewlab, report, page, tmp_path):
    skewlab("sweep", *SWEEP, "--vary", "learner.window=16,12")
    table = tmp_path / "sweep.csv"
    table.write_text(
        table.read_text().replace("learner.window", MARKUP).replace(",12,", ",<i>x,", 1)
    )
    report("sweep.csv")
    open_report(page, tmp_path)
    heat_map = figure(page, "Unstable: naive")
    expect(heat_map.locator(".x-label")).to_have_text("clocks.controller.offset (s)")
    expect(heat_map.locator(".dygraph-axis-label-x")).to_have_text(["0", "0.1", "1"])
    expect(heat_map.locator(".y-label")).to_have_text(MARKUP)
    assert has_colour(heat_map, [253, 231, 37])
    heat_map.locator(".plot").hover(position={"x": 320, "y": 250})
    expect(heat_map.locator(".legend")).to_contain_text("100% at 0.1, 16")
    page.locator("#map-choices").get_by_label("Show").select_option("Optimal")
    page.locator("#map-choices").get_by_label("Across").select_option(index=1)
    expect(figure(page, "Optimal: naive").locator(".x-label")).to_have_text(MARKUP)
    assert page.locator("main img, main i").count() == 0
    assert_fits_a_phone(page)


def test_a_sweeps_sums_are_those_of_pandas_however_it_is_saved(skewlab, report, tmp_path):
    skewlab("sweep", *SWEEP, "--set", "controller.probe.gaussian=0.1", "--seeds", "5")
    table = pd.read_csv(tmp_path / "sweep.csv")
    groups = table.groupby(["clocks.controller.offset", "method"], sort=False)
    data = report("sweep.csv")
    for column in "stable", "unstable", "optimal", "accepted":
        assert data["sums"][column] == groups[column].sum().tolist()
    table.to_csv(tmp_path / "saved.csv", sep=";", decimal=",", encoding="utf-8-sig")
    assert report("saved.csv") == data | {"name": "saved.csv"}


def test_mistakes_are_named_and_cost_no_data(skewlab, tmp_path):
    def refusal(*args):
        return skewlab("report", *args, status=2).stderr

    skewlab("sweep", *SWEEP)
    skewlab("sim", "--set", "duration=6s", "--out", "run")
    table, journal = tmp_path / "sweep.csv", tmp_path / "run" / "events.jsonl"
    rows, events = table.read_text(), journal.read_text()
    assert "is not a report" in refusal("sweep.csv", "--out", "sweep.csv")
    assert table.read_text() == rows
    assert "not a run folder" in refusal(".")
    assert "cannot open" in refusal("missing.csv")
    assert '"seed"' in refusal("run/states.csv")
    table.write_text(rows.replace(",v1-", ",v2-"))
    assert "version v1" in refusal("sweep.csv")
    table.write_text(rows.replace("false", "maybe", 1))
    assert "maybe" in refusal("sweep.csv")
    journal.write_text(events.replace('"format":1', '"format":2'))
    assert "format 2" in refusal("run")
    journal.write_text(events.replace("\n", "\n{oops\n", 1))
    assert "events.jsonl, line 2" in refusal("run")
    journal.write_text(events + "[" * 100_000 + "\n")
    assert "limit" in refusal("run")
    assert not (tmp_path / "report.html").exists()
