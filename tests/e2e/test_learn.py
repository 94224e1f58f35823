"""`skewlab learn` on logs that NumPy made, against SciPy's Riccati solutions."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import solve_continuous_are, solve_discrete_are
from scipy.signal import cont2discrete

DATA = Path(__file__).parents[1] / "data"
A = np.array([[0.9, 0.2, 0], [-0.1, 0.8, 0.1], [0, 0.1, 0.5]])
B = np.array([[0, 0.1], [0.5, 0], [0.2, 1]])
ROWS = 300
FILES = ("--states", "x.csv", "--inputs", "u.csv")


def optimum(a=A, b=B, r=1):
    p = solve_discrete_are(a, b, np.eye(len(a)), r * np.eye(b.shape[1]))
    return np.linalg.solve(r * np.eye(b.shape[1]) + b.T @ p @ b, b.T @ p @ a)


def simulate(a=A, b=B, rows=ROWS, hold=1, noise=0):
    """Tables of time and states, and of time and inputs, a row of each every 0.1 s."""
    random = np.random.default_rng(1)
    u = random.normal(size=(rows // hold, b.shape[1])).repeat(hold, axis=0)
    x = np.zeros((rows, len(a)))
    for k in range(rows - 1):
        x[k + 1] = a @ x[k] + b @ u[k] + noise * random.normal(size=len(a))
    time = 0.1 * np.arange(rows)
    return np.c_[time, x], np.c_[time, u]


def text_of(table, names=None):
    names = names or ["time"] + [f"v{i}" for i in range(1, table.shape[1])]
    rows = [names, *(map(repr, row) for row in table.tolist())]
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.fixture
def learn(skewlab, tmp_path):
    def run(states, inputs, *options, status=0):
        for name, table in ("x.csv", states), ("u.csv", inputs):
            text = table if isinstance(table, str) else text_of(table)
            (tmp_path / name).write_bytes(text.encode())
        if status == 2:
            return skewlab("learn", *FILES, *options, status=2).stderr
        return skewlab.json("learn", *FILES, *options, status=status)

    return run


def aligned(answer, expected):
    result = answer["results"]["aligned"]
    assert result["accepted"], result["reason"]
    np.testing.assert_allclose(result["K"], expected, atol=1e-6)
    return result


def test_both_methods_find_the_optimum_of_the_given_cost(learn):
    answer = learn(*simulate(), "--set", "cost.R=0.2")
    result = aligned(answer, optimum(r=0.2))
    np.testing.assert_allclose(answer["results"]["naive"]["K"], optimum(r=0.2), atol=1e-6)
    assert (answer["format"], answer["sample_period_s"], answer["hold"]) == (1, 0.1, 1)
    assert result["operating_point"] is None
    assert result["fit"] == pytest.approx(1)


def test_unrelated_epochs_units_lengths_and_jitter(learn):
    states, inputs = simulate()
    random = np.random.default_rng(2)
    states[:, 0] += 1.7e9 + random.normal(0, 0.005, ROWS)
    inputs[:, 0] = 1000 * (inputs[:, 0] + 5000 + random.normal(0, 0.005, ROWS))
    result = aligned(learn(states[:260], inputs[70:], "--input-time-unit", "ms"), optimum())
    assert result["offset_s"] == pytest.approx(5000 - 1.7e9, abs=0.01)


def test_a_held_input_has_fewer_rows(learn):
    states, inputs = simulate(hold=3)
    answer = learn(states, inputs[::3])
    aligned(answer, optimum())
    assert answer["hold"] == 3


@pytest.mark.parametrize("every", [1, 4])
def test_continuous_time_with_or_without_repeated_input_rows(learn, every):
    a, b = np.array([[0, 0.3], [-0.3, -0.1]]), np.array([[0], [0.5]])
    sampled = cont2discrete((a, b, np.eye(2), np.zeros((2, 1))), 0.1)
    states, inputs = simulate(*sampled[:2], hold=4)
    options = "--set", "learner.time=continuous", "--set", "controller.hold=4"
    answer = learn(states, inputs[::every], *options)
    aligned(answer, b.T @ solve_continuous_are(a, b, np.eye(2), np.eye(1)))
    assert answer["logs"]["inputs"]["samples"] == ROWS // 4


def test_the_operating_point_is_an_equilibrium(learn):
    states, inputs = simulate()
    x0, u0 = np.array([300, -40, 7]), np.array([50, 20])
    result = aligned(learn(states + np.r_[0, x0], inputs + np.r_[0, u0]), optimum())
    x, u = result["operating_point"]["state"] - x0, result["operating_point"]["input"] - u0
    np.testing.assert_allclose(A @ x + B @ u, x, atol=1e-6)


def test_one_file_serves_as_both(skewlab, tmp_path):
    states, inputs = simulate()
    names = ["Force (N)", "Valve", "Time (ms)", "a", "b", "c"]
    table = np.c_[inputs[:, 1:], 1000 * states[:, 0], states[:, 1:]]
    (tmp_path / "rig.csv").write_text(text_of(table, names))
    command = "learn", "--states", "rig.csv", "--inputs", "./rig.csv"
    assert "--state-columns" in skewlab(*command, status=2).stderr
    answer = skewlab.json(*command, "--input-columns", "force,VALVE")
    aligned(answer, optimum())
    assert answer["sample_period_s"] == pytest.approx(0.1)
    printed = skewlab(*command, "--state-columns", "4-6", "--input-columns", "1,2").stdout
    gain = printed.split("K  = [")[1].split("]")[0]
    np.testing.assert_allclose([list(map(float, r.split())) for r in gain.split(";")], optimum())


SAVED_AS = {
    "semicolons and decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs": lambda t: t.replace(",", "\t"),
    "Windows": lambda t: "\ufeff" + t.replace("\n", "\r\n"),
    "quoted header": lambda t: t.replace("time", '"time, s"').replace("v1", '"<b>v1</b>"'),
    "no header": lambda t: t.split("\n", 1)[1],
    "title and blank rows": lambda t: "Rig 2, 5 March\n" + t.replace("\n", "\n\n"),
    "trailing separator": lambda t: t.replace("\n", ",\n"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_saved_file_gives_exactly_the_clean_result(learn, save):
    texts = [text_of(table) for table in simulate(noise=0.01)]
    assert learn(*map(save, texts))["results"] == learn(*texts)["results"]


def test_an_empty_cell_is_counted_and_a_bad_one_is_named(learn):
    states, inputs = simulate()
    states[[10, 99], 2] = np.nan
    answer = learn(text_of(states).replace("nan", ""), inputs)
    aligned(answer, optimum())
    assert (answer["logs"]["states"]["lost"], answer["logs"]["inputs"]["lost"]) == (2, 0)
    message = learn(text_of(states).replace("nan", "1.2.3"), inputs, status=2)
    assert 'x.csv, line 12, column 3 ("v2")' in message


def test_timing_that_contradicts_itself_is_refused(learn):
    states, inputs = simulate()
    in_ms = np.array([1000, 1, 1])
    assert "--input-time-unit" in learn(states, inputs * in_ms, status=2)
    assert "--input-time-unit" in learn(states, inputs / in_ms, status=2)
    assert "100 ms apart" in learn(states, inputs, "--set", "plant.sample_period=50ms", status=2)
    assert "controller.hold" in learn(states, inputs, "--set", "controller.hold=4", status=2)
    assert "fortnights" in learn(states, inputs, "--time-unit", "fortnights", status=2)


def test_one_sine_is_not_exciting(learn):
    cases = json.loads((DATA / "edge-cases.json").read_text())
    case = next(case["input"] for case in cases if case["id"] == "single_sine_data")
    tables = [np.c_[case["sample_time"] * np.arange(len(case[k])), case[k]] for k in "xu"]
    for result in learn(*tables, status=1)["results"].values():
        assert (result["status"], result["K"]) == ("not_exciting", None)


def test_unrelated_or_too_few_inputs_give_no_accepted_gain(learn):
    states, inputs = simulate()
    inputs[:, 1:] = np.random.default_rng(3).normal(size=(ROWS, 2))
    assert learn(states, inputs, status=1)["results"]["aligned"]["status"] == "ambiguous"
    few = learn(states[:1], inputs[:1], status=1)
    assert few["results"]["aligned"]["status"] == "insufficient_data"


def test_the_gate_allows_for_the_scenarios_loop_delay(learn):
    a, b = np.array([[0.99]]), np.array([[1.0]])
    # The optimum is near 1, and three samples of delay allow a gain of 0.46 at most.
    options = "--set", "cost.R=0.01"
    aligned(learn(*simulate(a, b), *options), optimum(a, b, 0.01))
    delayed = learn(*simulate(a, b), *options, "--set=links.controller-plant.delay=300ms", status=1)
    assert delayed["results"]["aligned"]["K"] is not None


def test_an_offset_under_one_clock_is_dead_time(skewlab, tmp_path):
    a, b = np.array([[0.99]]), np.array([[1.0]])
    states, inputs = simulate(a, b)
    (tmp_path / "rig.csv").write_text(text_of(np.c_[states[:-3], inputs[3:, 1]]))
    command = "learn", "--states", "rig.csv", "--inputs", "rig.csv", "--input-columns", "3"
    assert skewlab.json(*command, "--set", "cost.R=0.01", status=1)["loop_delay"] == [3, 3]
    aligned(skewlab.json(*command, "--set", "cost.R=100"), optimum(a, b, 100))


@pytest.mark.parametrize("scenario", ["demo", "one-spring"])
def test_a_run_folder_gives_the_runs_gain(skewlab, scenario):
    options = "--set", "clocks.controller.offset=300ms", "--set", "links.plant-learner.loss=2%"
    run = skewlab.json("sim", scenario, *options, "--out", "run")
    files = "--states", "run/states.csv", "--inputs", "run/inputs.csv"
    first = run["windows"][0]["results"]["aligned"]
    result = aligned(skewlab.json("learn", "run/scenario.yaml", *files), first["K"])
    assert result["offset_s"] == pytest.approx(0.3, abs=0.002)
