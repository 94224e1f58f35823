"""Users' own programs, on the wire protocol and on the installed library."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BIN, ROOT


def test_the_python_controller_replaces_the_node_and_the_learner_reaches_the_optimum(
    skewlab, start, wire
):
    run = start("skewlab", "run", "--without=controller", "--speed=5", "--json")
    run.wait_for_log("waiting for the controller")
    skewlab.env["PYTHONPATH"] = str(Path(wire.__file__).parent)
    controller = start(sys.executable, ROOT / "examples/controller.py")
    run.wait_for_window(
        lambda results: (
            results["aligned"]["accepted"] and results["aligned"]["truth"]["gain_error"] < 1e-6
        )
    )
    run.wait_for_status(lambda status: status["deployed"])
    assert json.loads(run.interrupt())["deployments"]
    controller.wait()


@pytest.mark.release
def test_an_installation_runs_from_an_empty_folder_and_offers_the_library(skewlab, tmp_path):
    def call(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    call("cmake", "--install", BIN.parent, "--prefix", tmp_path / "prefix")
    skewlab.path = tmp_path / "prefix/bin/skewlab"
    assert skewlab.json("run", "--speed=10", "--set=duration=5s")["windows"]

    example = ROOT / "examples/learn_from_log"
    call("cmake", "-GNinja", "-S", example, "-Bbuild", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    call("cmake", "--build", "build")
    assert call("build/learn_from_log") == f"K = {(1 + 5**0.5) / 2:.5f}, offset 0.3 s\n"
