"""`skewlab sim` against other discrete-event simulators, on the probed F-16 with no learning.

A step is four messages over links of 1 ms. Each peer must first reach our state after 1,000 steps.
Times are of whole processes, scaled to a million steps.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from comparison import Comparison, least_time

LINKS = ["plant-controller", "controller-plant", "plant-learner", "controller-learner"]
CHECKED_STEPS = 1000
OUR_STEPS = 20_000_000


def sim(skewlab: Path, steps: int) -> list[str]:
    settings = [f"duration={steps // 10}s", "learner.methods=[]", "clocks=null"]
    settings += [f"links.{link}.delay=1ms" for link in LINKS]
    return [str(skewlab), "sim", "--log-level=off", *(f"--set={each}" for each in settings)]


def comparisons(skewlab: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*sim(skewlab, CHECKED_STEPS), f"--out={folder}"], check=True)
        truth = np.loadtxt(Path(folder) / "truth.csv", delimiter=",", skiprows=1)
    probe = [str(value) for value in truth[:, 2:] @ [0.12, 1, 1]]
    built = skewlab.parents[1] / "bench"
    simpy = [sys.executable, str(Path(__file__).parent / "peers" / "simpy_loop.py")]
    ours_s = least_time(sim(skewlab, OUR_STEPS)) * 1e6 / OUR_STEPS
    for peer, command, steps, target in [
        ("SystemC", [str(built / "systemc_loop")], OUR_STEPS, 2),
        ("ns-3", [str(built / "ns3_loop")], 300_000, None),
        ("SimPy", simpy, 300_000, None),
    ]:
        check = [*command, str(CHECKED_STEPS), *(probe if peer == "SimPy" else [])]
        output = subprocess.run(check, capture_output=True, text=True, check=True).stdout
        outcome = json.loads(output.splitlines()[-1])
        same_state = np.allclose(outcome["x"], truth[-1, 1:4], rtol=1e-9)
        if not same_state or outcome["received"] != 2 * len(truth):
            raise RuntimeError(f"{peer} gave {outcome}, but skewlab reached {truth[-1]}")
        peer_s = least_time([*command, str(steps)]) * 1e6 / steps
        yield Comparison("sim, a million steps of the F-16", peer, ours_s, peer_s, target)
