"""The simulator itself must not be what fails."""

import json
import os
import random
import signal
import time

import numpy as np
import pytest
from conftest import children_of, is_gone, wait_for


def learns(results):
    return results["aligned"]["accepted"] and results["aligned"]["truth"]["cost_ratio"] < 1.0001


def kill_and_await_return(run, program):
    old = children_of(run.process.pid)[program]
    os.kill(old, signal.SIGKILL)
    wait_for(lambda: children_of(run.process.pid).get(program, old) != old, "a new process")
    run.wait_for_log("has rejoined")
    return run.wait_for_status(lambda status: all(n["connected"] for n in status["nodes"].values()))


@pytest.mark.parametrize("node", ["plant", "controller", "learner", "monitor"])
def test_learning_resumes_after_kill_9_with_the_faults_still_in_force(skewlab, live, node):
    run = live("--speed=10", "--json")
    skewlab("clock", "controller", "--step", "300ms")
    skewlab("link", "plant-learner", "--duplicate", "50%")
    run.wait_for_status(lambda status: status["deployed"])

    back = kill_and_await_return(run, f"{node}_node")
    run.wait_for_window(
        lambda results: (
            learns(results) and results["aligned"]["offset_s"] == pytest.approx(0.3, abs=0.04)
        ),
        after_s=back["time_s"],
    )
    repeated = run.wait_for_status()["links"]["plant-learner"]["repeated"]
    run.wait_for_status(lambda status: status["links"]["plant-learner"]["repeated"] > repeated)
    if node == "controller":
        assert "going on with window" in run.log

    summary = json.loads(run.interrupt())
    indices = [window["index"] for window in summary["windows"]]
    assert indices == sorted(set(indices))
    assert len(summary["injections"]) == 2


def test_the_loop_goes_on_without_its_monitor_and_the_record_has_no_gap(skewlab, start):
    command = ["monitor_node", "--speed=10", "--out=r"]
    monitor = start(*command)
    *_, learner = (start(f"{node}_node") for node in ("plant", "controller", "learner"))
    seen = monitor.wait_for_status(lambda status: status["latest"])
    monitor.process.kill()
    monitor.wait(-signal.SIGKILL)

    def recorded_steps():
        times = np.loadtxt(skewlab.folder / "r/truth.csv", delimiter=",", skiprows=1)[:, 0]
        return np.round(times * 10).astype(int)

    assert recorded_steps()[-1] >= seen["steps"] - 1
    skewlab("report", "r", "--out=r.html")
    skewlab.json("sim", "r/scenario.yaml")

    learner.wait_for_log("the loop goes on")
    learner.wait_for_log(" aligned ", count=learner.log.count(" aligned ") + 2)
    monitor = start(*command)
    monitor.wait_for_window(learns, after_s=20)
    monitor.interrupt()
    summary = json.loads((skewlab.folder / "r/summary.json").read_text())
    assert [window["index"] for window in summary["windows"]] == list(
        range(len(summary["windows"]))
    )
    assert set(recorded_steps()) == set(range(summary["steps"] + 1))


def test_the_loop_goes_on_without_its_learner(skewlab, live):
    run = live("--speed=10")
    os.kill(children_of(run.process.pid)["learner_node"], signal.SIGTERM)
    away = run.wait_for_status(lambda status: not status["nodes"]["learner"]["connected"])
    answered = away["links"]["controller-plant"]["sent"]
    run.wait_for_status(lambda status: status["links"]["controller-plant"]["sent"] > answered + 20)
    assert "the learner is away" in skewlab("clock", "learner", "--step=1s", status=1).stderr
    run.interrupt()


def test_nodes_join_the_next_run_when_theirs_is_gone(start):
    monitor = start("monitor_node")
    plant, *_ = (start(f"{node}_node") for node in ("plant", "controller", "learner"))
    monitor.wait_for_status()
    monitor.process.kill()
    monitor.wait(-signal.SIGKILL)
    summary = json.loads(start("monitor_node", "f16-paper", "--speed=5", "--json").wait())
    assert summary["windows"]
    assert "starting afresh" in plant.log


@pytest.mark.release
def test_200_starts_and_stops_leave_nothing_behind(skewlab, start):
    moments = random.Random(1)
    for count in range(200):
        run = start("skewlab", "run", "--speed=20", f"--out=r{count}")
        wait_for(lambda run=run: children_of(run.process.pid), "a first child")
        time.sleep(moments.choice([0, 0.01, 0.05, 0.2]) * moments.random())
        children = children_of(run.process.pid)
        run.interrupt()
        assert all(is_gone(pid) for pid in children.values())
        assert json.loads((skewlab.folder / f"r{count}/summary.json").read_text())["format"] == 1
