"""Both papers' experiments, the built-in plants and `skewlab solve`, against published numbers."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
PAPERS = json.loads((DATA / "papers.json").read_text())
PLANTS = {path.stem: json.loads(path.read_text()) for path in sorted(DATA.glob("plants/*.json"))}
EDGE_CASES = {case["id"]: case for case in json.loads((DATA / "edge-cases.json").read_text())}
SPRINGS = {"one-spring": PAPERS["one_spring"], "two-springs": PAPERS["two_springs"]}
METHODS = ["naive", "aligned"]


def sets(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def first_results(skewlab, scenario, *assignments):
    return skewlab.json("sim", scenario, *sets(*assignments))["windows"][0]["results"]


def assert_close(found, expected, tolerance):
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


def assert_same_gain(found, expected, relative):
    assert_close(found, expected, relative * np.linalg.norm(expected))


def write_problem(skewlab, time, matrices):
    plant = {"time": time, "A": matrices["A"], "B": matrices["B"]}
    path = skewlab.folder / "problem.json"
    path.write_text(json.dumps({"plant": plant, "cost": {"Q": matrices["Q"], "R": matrices["R"]}}))
    return path


def write_edge_case(skewlab, name):
    case = EDGE_CASES[name]
    time = {"dare": "discrete", "care": "continuous"}[case["operation"]]
    return write_problem(skewlab, time, case["input"])


def corner_margins(example, K):
    A, B, L, N = (np.array(example[name]) for name in "ABLN")
    return [
        -np.linalg.eigvals(A + L @ np.diag(eta) @ N.T - B @ K).real.max()
        for eta in itertools.product([-1, 1], repeat=L.shape[1])
    ]


@pytest.mark.parametrize(
    "row", PAPERS["f16"]["naive"], ids="{0[window]}-{0[controller_ahead_samples]}".format
)
def test_naive_gives_each_row_of_the_f16_experiment(skewlab, row):
    naive = first_results(
        skewlab,
        "f16-paper",
        "duration=5s",
        f"learner.window={row['window']}",
        f"clocks.controller.offset={100 * row['controller_ahead_samples']}ms",
    )["naive"]
    assert naive["status"] == ("converged" if row["converges"] else "not_converged")
    if row["converges"]:
        truth = naive["truth"]
        assert_close(naive["K"], row["K"], 1e-6)
        assert_close(truth["spectral_radius"], row["spectral_radius"], 1e-6)
        assert_close(truth["learning_gap"], row["learning_gap"], 1e-3)
        assert truth["stable"] == (row["spectral_radius"] < 1)
        in_step = row["controller_ahead_samples"] == 0
        assert truth["analysis"]["corollary1_holds"] == in_step
        assert (truth["analysis"]["theorem1_measure"] == 0) == in_step
        assert (truth["analysis"]["theorem2_bound"] < 1e-6) == in_step


@pytest.mark.parametrize(
    ("assignment", "status"),
    [("learner.window=9", "insufficient_data"), ("controller.probe.until=0s", "not_exciting")],
)
def test_poor_data_get_a_status_and_no_gain(skewlab, assignment, status):
    naive = first_results(skewlab, "f16-paper", assignment)["naive"]
    assert (naive["status"], naive["K"], naive["truth"]) == (status, None, None)


def test_truth_judges_the_delayed_loop(skewlab):
    """Under x' = x + u and u = -kx two samples late, the poles solve z^3 - z^2 + k = 0."""
    path = skewlab.folder / "late.yaml"
    path.write_text(
        "{duration: 6s, plant: {A: 1, B: 1}, controller: {K: 0.1}, learner: {deploy: none},"
        " links: {controller-plant: {delay: 250ms}}, clocks: {controller: {offset: 200ms}},"
        " cost: {R: 0.1}}"
    )
    naive = first_results(skewlab, path)["naive"]
    k = naive["K"][0][0]
    assert k == pytest.approx(skewlab.json("solve", path)["optimal"]["K"][0][0])
    assert naive["truth"]["spectral_radius"] == pytest.approx(max(abs(np.roots([1, -1, 0, k]))))
    assert not naive["truth"]["stable"]
    assert not naive["accepted"]


@pytest.mark.parametrize("excite", ["false", "true"])
@pytest.mark.parametrize("scenario", SPRINGS)
class TestSprings:
    def test_one_second_gives_the_robust_solution(self, skewlab, scenario, excite):
        example = SPRINGS[scenario]
        run = skewlab.json("sim", scenario, *sets(f"uncertainty.excite={excite}"))
        assert run["windows"][0]["end_s"] == 1
        for method in METHODS:
            result = run["windows"][0]["results"][method]
            assert result["accepted"]
            assert_close(result["K"], example["robust_K"], 1e-4)
            assert_close(result["P"], example["robust_P"], 1e-4)
            box = result["truth"]["box"]
            for name, K in ("learned", result["K"]), ("nominal", example["nominal_K"]):
                assert box[name]["worst_margin"] == pytest.approx(min(corner_margins(example, K)))
            assert box["learned"]["worst_margin"] > max(0, box["nominal"]["worst_margin"])
        assert 1 < run["deployments"][0]["at_s"] < 1.1
        assert_close(run["deployments"][-1]["K"], example["robust_K"], 1e-4)

    def test_gamma_counts(self, skewlab, scenario, excite):
        common = [scenario, "duration=1.1s", f"uncertainty.excite={excite}"]
        large = first_results(skewlab, *common, "uncertainty.gamma=4")
        small = first_results(skewlab, *common, "uncertainty.gamma=0.1")
        for method in METHODS:
            assert_close(large[method]["K"], SPRINGS[scenario]["robust_K_gamma_4"], 1e-4)
            assert (small[method]["status"], small[method]["K"]) == ("no_solution", None)


def test_a_clock_offset_spoils_the_naive_robust_gain(skewlab):
    results = first_results(skewlab, "one-spring", "duration=1.1s", "clocks.controller.offset=10ms")
    assert not results["naive"]["accepted"]
    assert_close(results["aligned"]["K"], PAPERS["one_spring"]["robust_K"], 1e-4)


def test_eta_moves_the_plant_that_is_learned(skewlab):
    example = PAPERS["one_spring"]
    stiffest = np.array(example["A"]) + np.array(example["L"]) @ np.array(example["N"]).T
    expected = skewlab.json("solve", "one-spring", *sets(f"plant.A={stiffest.tolist()}"))
    results = first_results(skewlab, "one-spring", "duration=1.1s", "plant.eta=[1]")
    for method in METHODS:
        assert_close(results[method]["K"], expected["optimal"]["K"], 1e-4)


@pytest.mark.parametrize(
    ("scenario", "plant"),
    [
        ("diesel-engine", "jiang_diesel_engine"),
        ("batch-reactor", "batch_reactor"),
        ("cart-pendulum", "ctms_cart_pendulum"),
        ("quadrotor", "crazyflie_quadrotor"),
    ],
)
def test_a_built_in_plant_learns_and_deploys_its_published_optimum(skewlab, scenario, plant):
    run = skewlab.json("sim", scenario)
    expected = PLANTS[plant].get("published_K", PLANTS[plant]["K"])
    assert len(run["windows"]) >= 2
    for window, method in itertools.product(run["windows"], METHODS):
        assert_close(window["results"][method]["K"], expected, 1e-3)
        assert window["results"][method]["truth"]["stable"]
    assert_close(run["deployments"][-1]["K"], expected, 1e-3)


def test_a_continuous_plant_learns_its_sampled_optimum(skewlab):
    sampled = ["cart-pendulum", *sets("learner.time=discrete")]
    optimal = skewlab.json("solve", *sampled)["optimal"]["K"]
    assert np.abs(np.subtract(optimal, PLANTS["ctms_cart_pendulum"]["K"])).max() > 1
    for result in skewlab.json("sim", *sampled)["windows"][0]["results"].values():
        assert_same_gain(result["K"], optimal, 1e-7)


@pytest.mark.parametrize("name", PLANTS)
def test_solve_matches_a_published_plant(skewlab, name):
    plant = PLANTS[name]
    answer = skewlab.json("solve", write_problem(skewlab, plant["time"], plant))
    assert_same_gain(answer["optimal"]["K"], plant["K"], 1e-7)


@pytest.mark.parametrize(
    "name", ["nilpotent_a", "non_stabilising_root", "psd_q_roundoff", "slow_fixed_point"]
)
def test_solve_stands_an_awkward_problem(skewlab, name):
    answer = skewlab.json("solve", write_edge_case(skewlab, name))
    assert_same_gain(answer["optimal"]["K"], EDGE_CASES[name]["expected"]["K"], 1e-9)


def test_solve_names_the_cause_of_a_refusal(skewlab):
    indefinite = skewlab("solve", write_edge_case(skewlab, "indefinite_q"), status=2)
    assert "Q is not positive semidefinite" in indefinite.stderr
    hidden = skewlab("solve", write_edge_case(skewlab, "unstabilisable"), "--json", status=1)
    assert "not stabilisable: the mode at 1 " in hidden.stderr
    assert json.loads(hidden.stdout)["optimal"] is None
    small_gamma = skewlab("solve", "one-spring", *sets("uncertainty.gamma=0.1"), status=1)
    assert "gamma = 0.1" in small_gamma.stderr
    assert small_gamma.stdout == ""


@pytest.mark.parametrize("scenario", SPRINGS)
def test_solve_sets_the_nominal_solution_beside_the_robust_one(skewlab, scenario):
    answer = skewlab.json("solve", scenario)
    for name in "KP":
        assert_close(answer["optimal"][name], SPRINGS[scenario][f"robust_{name}"], 1e-9)
        assert_close(answer["nominal"][name], SPRINGS[scenario][f"nominal_{name}"], 1e-9)
    text = skewlab("solve", scenario).stdout
    printed_K = json.loads(text.split("K:")[1].split("P:")[0])
    assert_same_gain(printed_K, answer["optimal"]["K"], 1e-5)


def test_a_live_run_learns_and_applies_the_robust_gain(skewlab):
    """A busy machine can make a command late. `aligned` leaves such transitions out."""
    run = skewlab.json("run", "one-spring", *sets("duration=1.2s"))
    example = PAPERS["one_spring"]
    aligned = run["windows"][0]["results"]["aligned"]
    assert_close(aligned["K"], example["robust_K"], 1e-4)
    assert_close(aligned["P"], example["robust_P"], 1e-4)
    assert_close(run["deployments"][0]["K"], example["robust_K"], 1e-4)
