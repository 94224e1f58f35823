"""The aligned learner and the gate, through the whole simulated loop."""

import json
from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
PAPERS = json.loads((DATA / "papers.json").read_text())
F16_K = np.array(PAPERS["f16"]["K"])
# An unstable plant whose optimal gain, unlike the behaviour gain, cannot stand a sample of delay.
EAGER = ["plant={A: 1.05, B: 1, sample_period: 100ms}", "cost={Q: 100, R: 1}", "controller.K=0.15"]


@pytest.fixture
def sim(skewlab):
    def run(scenario, *settings):
        return skewlab.json("sim", scenario, *(f"--set={setting}" for setting in settings))

    return run


def results(run, method="aligned"):
    return [window["results"][method] for window in run["windows"]]


def is_optimal(result, K=F16_K, tolerance=1e-6):
    return result["accepted"] and np.abs(np.array(result["K"]) - K).max() < tolerance


def test_a_step_spoils_naive_while_aligned_reports_it(sim):
    run = sim("demo", "duration=20s", "events=[{at: 7s, clock: controller, step: 100ms}]")
    assert [is_optimal(result) for result in results(run, "naive")] == [True, False, False, False]
    assert all(is_optimal(result) for result in results(run))
    offsets = [result["offset_s"] for result in results(run)]
    assert offsets == pytest.approx([60e-6, 0.10012, 0.10018, 0.10024], abs=1e-5)
    assert [result["drift_ppm"] for result in results(run)] == pytest.approx([12] * 4, abs=0.1)
    steps = [[step["size_s"] for step in result["offset_steps"]] for result in results(run)]
    assert steps == [[], [pytest.approx(0.1, abs=1e-6)], [], []]


@pytest.mark.parametrize("samples", range(8))
def test_the_papers_16_samples_give_the_optimum(sim, samples):
    run = sim("f16-paper", f"clocks.controller.offset={100 * samples}ms")
    assert is_optimal(results(run)[0])
    assert results(run)[0]["offset_s"] == pytest.approx(0.1 * samples)
    if samples == 1:
        assert not results(run, "naive")[0]["accepted"]
        assert "unstable" in results(run, "naive")[0]["reason"]


@pytest.mark.parametrize("scenario", ["one-spring", "two-springs"])
@pytest.mark.parametrize("excite", ["false", "true"])
def test_the_springs_give_the_robust_gain_under_any_offset(sim, scenario, excite):
    K = PAPERS[scenario.replace("-", "_")]["robust_K"]
    for samples in (-20, -7, -2, -1, 1, 3, 4, 20):
        offset = f"clocks.controller.offset={2.5 * samples}ms"
        settings = ("duration=1.1s", "learner.methods=[aligned]", f"uncertainty.excite={excite}")
        result = results(sim(scenario, offset, *settings))[0]
        assert is_optimal(result, K, 1e-4)
        assert result["offset_s"] == pytest.approx(2.5e-3 * samples)


@pytest.mark.parametrize("node", ["plant", "controller", "learner"])
@pytest.mark.parametrize("step", ["30ms", "-250ms", "0.9s", "-4s", "1h", "-24000h"])
def test_a_step_of_any_size_costs_at_most_its_window(sim, node, step):
    run = sim("demo", "duration=25s", f"events=[{{at: 7.33s, clock: {node}, step: {step}}}]")
    optimal = [is_optimal(result) for result in results(run)]
    assert optimal[:1] + optimal[2:] == [True] * 4


@pytest.mark.parametrize(
    "settings",
    [
        [
            "links.controller-learner={delay: 1.5s, jitter: 150ms, loss: 10%}",
            "links.plant-learner.loss=10%",
            "links.controller-plant.loss=5%",
            "clocks.controller={offset: 730ms, drift: 300ppm}",
        ],
        [
            "links.controller-learner={delay: 300ms, jitter: 200ms, duplicate: 20%}",
            "links.plant-learner={delay: 300ms, jitter: 200ms, duplicate: 20%}",
        ],
        ["links.plant-controller.loss=20%", "clocks.controller.jitter=10ms"],
        ["links.controller-plant.loss=25%"],
        ["links.controller-plant={delay: 90ms, jitter: 30ms}"],
        ["controller.trigger=timer", "clocks.controller.drift=-20000ppm"],
        ["controller.trigger=timer", "clocks.controller.drift=20000ppm"],
        [
            "controller={hold: 3, K: 0}",
            "links.plant-controller.loss=10%",
            "links.plant-learner.loss=10%",
        ],
        ["clocks.controller.jitter=80ms", "clocks.plant.resolution=1s"],
    ],
    ids=["far", "shuffled", "unanswered", "lost", "late", "slow", "fast", "held", "bad-stamps"],
)
def test_nearly_every_window_gives_the_optimum_on_bad_links(sim, settings):
    run = sim("demo", "duration=1500s", "learner={window: 100, methods: [aligned]}", *settings)
    assert np.mean([is_optimal(result) for result in results(run)]) >= 0.95


@pytest.mark.parametrize("link", ["plant-controller", "controller-plant"])
@pytest.mark.parametrize("samples", [1, 2, 5])
def test_a_gain_that_the_loops_delay_destabilises_is_not_deployed(sim, link, samples):
    run = sim("demo", *EAGER, "duration=30s", f"links.{link}.delay={100 * samples + 20}ms")
    assert run["deployments"] == []
    for result in results(run)[1:]:
        assert np.array(result["K"]) == pytest.approx(np.array(run["optimal"]["K"]))
        assert not result["truth"]["stable"]
        assert f"unstable with its delay of {samples} sample" in result["reason"]


def test_a_gain_that_stands_the_delay_is_deployed(sim):
    run = sim("demo", "duration=20s", "links.controller-plant.delay=320ms")
    assert all(is_optimal(result) and result["truth"]["stable"] for result in results(run))
    assert len(run["deployments"]) == 1


def test_no_stabilising_gain_is_needed_to_start_from(sim):
    plant = "plant={A: [[1.2, 1], [0, 1.1]], B: [[0], [1]], sample_period: 100ms}"
    run = sim("demo", plant, "controller.K=0", "duration=11s")
    assert all(is_optimal(result, run["optimal"]["K"]) for result in results(run))


@pytest.mark.parametrize("noise", ["process_noise", "measurement_noise"])
def test_pooling_keeps_improving_under_noise(sim, noise):
    plant = (
        f"plant={{A: [[0.9, 0.3], [0, 1.02]], B: [[0], [1]], sample_period: 100ms, {noise}: 0.5}}"
    )
    learner = "learner={window: 2000, pool: 100, methods: [aligned]}"
    run = sim("demo", plant, "controller.K=[[0.1, 0.5]]", learner, "duration=3001s")
    errors = [np.abs(np.array(result["K"]) - run["optimal"]["K"]).max() for result in results(run)]
    assert results(run)[-1]["transitions"] > 29_000
    assert errors[-1] < min(0.01, errors[0])
    assert all(result["truth"]["stable"] for result in results(run) if result["accepted"])


@pytest.mark.parametrize("noise", [0, 0.05])
def test_without_a_probe_nothing_is_accepted(sim, noise):
    run = sim("demo", "controller.probe={gaussian: 0}", f"plant.process_noise={noise}")
    assert {result["status"] for result in results(run)} == {"not_exciting"}
    assert run["deployments"] == []
