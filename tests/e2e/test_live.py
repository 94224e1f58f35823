"""A live run as its user meets it."""

import json
import re
import socket

import numpy as np
import pytest
from conftest import children_of, is_gone, wait_for

pytestmark = pytest.mark.threaded

F16_K = [[-0.0643, -0.0699, 0.0667]]
FOLDER = {"scenario.yaml", "states.csv", "inputs.csv", "truth.csv", "events.jsonl", "summary.json"}


def is_optimal(result):
    return result["K"] is not None and np.allclose(result["K"], F16_K, atol=1e-4)


def test_a_step_misleads_naive_but_not_aligned_until_it_is_reset(skewlab, live):
    run = live("--speed=5", "--out=r")
    run.wait_for_window(lambda results: is_optimal(results["naive"]))
    assert "K = [-0.0643 -0.0699 0.0667]" in run.log

    change = skewlab.json("clock", "controller", "--step", "100ms")
    assert change["after"]["offset_s"] - change["before"]["offset_s"] == pytest.approx(0.1)
    run.wait_for_window(
        lambda results: (
            results["naive"]["K"] is not None
            and not is_optimal(results["naive"])
            and is_optimal(results["aligned"])
            and results["aligned"]["offset_s"] == pytest.approx(0.1, abs=0.01)
        ),
        after_s=change["at_s"],
    )
    assert re.search(r"monitor +window \d+ naive .*gain off by", run.log)
    assert re.search(r"controller - plant +true +\+100", skewlab("status").stdout)

    change = skewlab.json("clock", "controller", "--reset")
    run.wait_for_window(lambda results: is_optimal(results["naive"]), after_s=change["at_s"])

    nodes = children_of(run.process.pid)
    assert len(nodes) == 4
    run.interrupt()
    assert all(is_gone(pid) for pid in nodes.values())
    assert {file.name for file in (skewlab.folder / "r").iterdir()} == FOLDER

    recorded = json.loads((skewlab.folder / "r/summary.json").read_text())
    replayed = skewlab.json("sim", "r/scenario.yaml")
    assert [each["spec"] for each in replayed["injections"]] == [
        each["spec"] for each in recorded["injections"]
    ]
    assert len(recorded["injections"]) == 2


def test_a_run_that_misses_no_deadline_learns_what_sim_does(skewlab):
    settings = [
        "--set=duration=6.2s",
        "--set=learner.window=20",
        "--set=plant.process_noise=0.0001",
        "--set=clocks.controller.offset=200ms",
        "--set=links.plant-learner.loss=3%",
    ]
    simulated = skewlab.json("sim", *settings)
    assert simulated["deployments"]
    for speed in (4, 2, 1, 0.5, 0.25):
        real = skewlab.json("run", f"--speed={speed}", *settings)
        if real["missed_deadlines"] == 0:
            break
    assert real["missed_deadlines"] == 0

    def gains(summary):
        return [
            [(result["K"], result["accepted"]) for result in window["results"].values()]
            for window in summary["windows"]
        ]

    assert gains(real) == gains(simulated)
    assert (real["steps"], real["links"]) == (simulated["steps"], simulated["links"])


def test_a_run_that_cannot_keep_up_counts_that_and_still_ends(skewlab):
    done = skewlab("run", "--json", "--speed=1000000", "--set=duration=300s")
    missed = json.loads(done.stdout)["missed_deadlines"]
    assert missed > 0
    assert f"with {missed} missed deadlines" in done.stderr


def test_a_diverging_plant_stops_the_run(skewlab):
    summary = skewlab.json("run", "--speed=10", "--set=plant.A.0.0=3")
    assert summary["diverged"]


def test_a_link_can_be_impaired_and_status_counts_it(skewlab, live):
    run = live("--speed=20")
    shown = skewlab(
        "link", "plant-learner", "--loss", "20%", "--duplicate", "20%", "--reorder", "20%"
    ).stdout
    assert "before: up\n" in shown
    assert "after:  up, loss 20%, duplicate 20%, reorder 20%" in shown
    run.wait_for_status(
        lambda status: all(
            status["links"]["plant-learner"][key] for key in ("lost", "late", "repeated")
        )
    )
    assert skewlab.json("link", "plant-learner", "--down")["after"]["down"]
    assert skewlab.json("link", "plant-learner", "--reset")["after"]["loss"] == 0
    assert skewlab.json("status")["links"]["controller-learner"]["lost"] == 0


def test_a_negative_step_reads_as_a_value(skewlab, live):
    live()
    after = skewlab.json("clock", "plant", "--step", "-2s", "--drift", "-200ppm")["after"]
    assert (after["offset_s"], after["drift_ppm"]) == (pytest.approx(-2, abs=0.01), -200)


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("status", 1, "no run answers"),
        ("clock controller --step 100ms", 1, "no run answers"),
        ("clock controller --step 100", 2, "unit"),
        ("clock controler --step 1s", 2, "controller"),
        ("clock controller", 2, "changes nothing"),
        ("link plant-learner --loss 150%", 2, "loss"),
        ("link plant-learner --down --up", 2, "contradict"),
        ("run --speed 0", 2, "--speed"),
        ("run --without monitor", 2, "plant, controller or learner"),
    ],
)
def test_a_command_names_what_is_wrong(skewlab, command, status, cause):
    assert cause in skewlab(*command.split(), status=status).stderr


def test_a_port_that_is_taken_is_not_shared(skewlab):
    with socket.create_server(("127.0.0.1", skewlab.port)):
        assert "SKEWLAB_PORT" in skewlab("run", status=1).stderr


def test_the_programs_start_by_hand_in_any_order_and_say_whom_they_wait_for(start):
    learner = start("learner_node")
    learner.wait_for_log("waiting for the monitor")
    monitor = start("monitor_node", "--speed=10", "--set=duration=6s", "--json")
    for waiting in (learner, monitor):
        waiting.wait_for_log("waiting for the plant and the controller")
    controller = start("controller_node")
    controller.wait_for_log("waiting for the plant")
    second = start("controller_node")
    second.wait_for_log("this run has a controller already")
    plant = start("plant_node")
    assert len(json.loads(monitor.wait())["windows"]) == 1
    for node in (plant, controller, learner):
        node.wait()


def test_a_supervisor_that_is_killed_leaves_a_whole_folder_and_no_process(skewlab, live):
    run = live("--speed=10", "--out=r")
    nodes = children_of(run.process.pid)
    run.process.kill()
    wait_for(lambda: all(is_gone(pid) for pid in nodes.values()), "the nodes to end")
    last = (skewlab.folder / "r/events.jsonl").read_text().splitlines()[-1]
    assert json.loads(last)["event"] == "stop"
