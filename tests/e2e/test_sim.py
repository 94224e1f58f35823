"""The loop's rules of time, in virtual time, against what NumPy makes of the recorded tables."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
import scipy.linalg

F16_K = [[-0.0643, -0.0699, 0.0667]]
SCALAR = "plant: {A: 0.5, B: 1, x0: 1, sample_period: 100ms}\ncontroller: {K: 0.2}\n"


def record(skewlab, scenario, *overrides):
    """Simulates a scenario's text, and returns the summary and a reader of its tables."""
    (skewlab.folder / "s.yaml").write_text(scenario)
    summary = skewlab.json("sim", "s.yaml", "--out=r", *(f"--set={each}" for each in overrides))
    return summary, lambda name: np.loadtxt(
        skewlab.folder / "r" / f"{name}.csv", delimiter=",", skiprows=1
    )


def is_optimal(result):
    return result["K"] is not None and np.allclose(result["K"], F16_K, atol=1e-4)


def test_the_same_seed_gives_the_same_bytes(skewlab):
    faults = ["--set=links.plant-learner={loss: 5%, jitter: 9ms}", "--set=clocks.plant.preset=pc"]
    first, second, other = (
        skewlab("sim", "--json", f"--out={name}", f"--set=seed={seed}", *faults)
        for name, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)
    assert first.stdout != other.stdout
    for file in (skewlab.folder / "a").iterdir():
        assert file.read_bytes() == (skewlab.folder / "b" / file.name).read_bytes()
    assert json.loads(first.stdout) == json.loads((skewlab.folder / "a/summary.json").read_text())


@pytest.mark.parametrize(("delay", "samples"), [("0", 0), ("99ms", 0), ("100ms", 1), ("250ms", 2)])
def test_latency_counts_in_whole_samples(skewlab, delay, samples):
    summary, table = record(skewlab, SCALAR, f"links.controller-plant.delay={delay}")
    x, u = table("states")[:, 1], table("inputs")[:, 1]
    applied = np.concatenate([np.zeros(samples), u])[: len(x) - 1]
    assert np.allclose(x[1:], 0.5 * x[:-1] + applied, atol=1e-14)
    assert summary["steps"] == 600
    assert summary["windows"][-1]["loop_delay"] == [samples, samples]


def test_the_plant_holds_its_last_command_through_an_outage(skewlab):
    summary, table = record(
        skewlab, SCALAR, "events=[{at: 1s, link: controller-plant, down: true}]"
    )
    applied = table("truth")[:, 2]
    assert np.all(applied[9:] == table("inputs")[9, 1])
    assert summary["links"]["controller-plant"]["lost"] == 591


def test_a_continuous_plant_advances_over_the_true_time_that_passed(skewlab):
    scenario = "plant: {time: continuous, A: [[0, 1], [-4, -1]], B: [0, 1], x0: [1, 0]}"
    _, table = record(skewlab, scenario, "duration=2s", "clocks.plant.drift=50000ppm")
    truth = table("truth")
    step = scipy.linalg.expm(np.array([[0, 1, 0], [-4, -1, 1], [0, 0, 0]]) * 0.01 / 1.05)[:2]
    assert np.allclose(truth[1:, 1:3], truth[:-1, 1:] @ step.T, atol=1e-8)


def test_the_probe_runs_on_the_count_of_commands(skewlab):
    probe = "{bias: 0.5, sines: [{amplitude: 2, frequency: 3rad/s, phase: 1}], until: 30s}"
    _, table = record(
        skewlab,
        SCALAR,
        f"controller={{K: 0, hold: 3, probe: {probe}}}",
        "learner.methods=[]",
        "clocks.controller={offset: 7s, drift: 900ppm}",
    )
    t = np.arange(201) * 0.3
    assert np.allclose(table("inputs")[:, 1], (0.5 + 2 * np.sin(3 * t + 1)) * (t < 29.99))


def test_a_controller_on_its_own_timer_slips_samples(skewlab):
    summary, _ = record(
        skewlab, SCALAR, "controller.trigger=timer", "clocks.controller.drift=-10000ppm"
    )
    assert summary["links"]["plant-controller"]["sent"] == 601
    assert summary["links"]["controller-plant"]["sent"] == 594


def test_adding_a_fault_changes_no_other_draw(skewlab):
    noise = ["--set=plant.process_noise=0.1", "--set=learner.methods=[]"]
    skewlab("sim", "--out=a", *noise)
    skewlab("sim", "--out=b", *noise, "--set=links.plant-learner={loss: 20%, jitter: 1s}")
    truth_a, truth_b = ((skewlab.folder / name / "truth.csv").read_text() for name in "ab")
    assert truth_a == truth_b


def test_synchronisation_cures_naive_on_symmetric_links(skewlab):
    skewed = ["sim", "--set=clocks.controller.offset=300ms"]
    assert not is_optimal(skewlab.json(*skewed)["windows"][-1]["results"]["naive"])
    last = skewlab.json(
        *skewed,
        "--set=clocks.controller.sync=true",
        "--set=links={plant-controller: {delay: 9ms}, controller-plant: {delay: 9ms}}",
    )["windows"][-1]
    assert abs(last["true_offset_s"]) < 1e-4
    assert is_optimal(last["results"]["naive"])


def test_synchronisation_is_wrong_by_half_the_asymmetry_where_aligned_is_right(skewlab):
    last = skewlab.json("sim", "lopsided-sync")["windows"][-1]
    assert abs(last["true_offset_s"]) == pytest.approx(0.2 / 2, abs=1e-3)
    assert not is_optimal(last["results"]["naive"])
    assert is_optimal(last["results"]["aligned"])


def test_the_papers_failure_ends_as_a_divergence_without_nan(skewlab):
    done = skewlab(
        "sim",
        "f16-failure",
        "--json",
        "--out=r",
        "--set=controller.fallback=false",
        "--set=duration=2min",
    )
    assert json.loads(done.stdout)["diverged"]
    assert done.stderr.count("has diverged") == 1
    assert np.isfinite(np.loadtxt(skewlab.folder / "r/truth.csv", delimiter=",", skiprows=1)).all()


def test_the_controller_falls_back_from_that_gain(skewlab):
    done = skewlab("sim", "f16-failure", "--json")
    summary = json.loads(done.stdout)
    assert summary["fallbacks"]
    assert not summary["diverged"]
    assert "the state ran away" in done.stderr


def test_debug_shows_each_iteration(skewlab):
    done = skewlab("sim", "--json", "--set=duration=5s", "--log-level=debug")
    results = json.loads(done.stdout)["windows"][0]["results"]
    assert done.stderr.count(" iteration ") == sum(each["iterations"] for each in results.values())


@pytest.mark.parametrize("command", ["sim", "run"])
def test_a_folder_that_holds_something_is_left_alone(skewlab, command):
    (skewlab.folder / "notes.txt").write_text("mine")
    assert "not an empty folder" in skewlab(command, "--out=.", status=2).stderr
    assert os.listdir(skewlab.folder) == ["notes.txt"]


@pytest.mark.parametrize("command", [["sim"], ["run", "--speed=100"]])
def test_a_full_disk_is_a_clear_error(skewlab, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = skewlab(*command, "--out=r", "--log-level=error", status=1, preexec_fn=limit_files)
    assert "cannot write r/" in done.stderr


@pytest.mark.release
def test_memory_is_flat_over_ten_million_samples(skewlab):
    def peak_kib(samples):
        settings = [f"duration={samples // 10}s", "learner.window=2000", "learner.methods=naive"]
        process = subprocess.Popen(
            [skewlab.path, "sim", "--log-level=off", *(f"--set={each}" for each in settings)]
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib(10_000_000) < peak_kib(100_000) + 2048
