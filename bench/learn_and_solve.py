"""`skewlab learn` and `skewlab solve` on random plants, against NumPy and SciPy.

Our side is the whole process: starting, reading the files, the gate and printing JSON. The peer's
is its computation alone. Each is the least of several runs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comparison import Comparison

Array = NDArray[np.float64]

PEER = Path(__file__).parent / "peers" / "numpy_lqr.py"
PEER_NAMES = {
    "lstsq": "the paper's algorithm in NumPy",
    "normal": "the same by the normal equations",
    "discrete": "SciPy's solve_discrete_are",
    "continuous": "SciPy's solve_continuous_are",
}
PERIOD_S = 0.1


@dataclass(frozen=True)
class Timed:
    seconds: float
    K: Array


class Workload:
    """A random plant with a fifth as many inputs as states, and files that describe it."""

    def __init__(
        self, skewlab: Path, folder: Path, states: int, radius: float, samples: int = 0
    ) -> None:
        self.skewlab, self.folder = skewlab, folder
        inputs = states // 5
        self.size = f"n={states}, m={inputs}"
        random = np.random.default_rng(states)
        self.A = random.standard_normal((states, states))
        self.A *= radius / max(abs(np.linalg.eigvals(self.A)))
        self.B = random.standard_normal((states, inputs))
        self.u = random.standard_normal((samples, inputs))
        self.x = np.zeros((samples + 1, states))
        for k in range(samples):
            self.x[k + 1] = self.A @ self.x[k] + self.B @ self.u[k]
        Q, R = np.eye(states), np.eye(inputs)
        np.savez(folder / "problem.npz", A=self.A, B=self.B, Q=Q, R=R, x=self.x, u=self.u)

    def peer(self, method: str) -> Timed:
        # NumPy's own OpenBLAS picks its best kernel only if none is forced on it.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        output = subprocess.check_output(
            [sys.executable, PEER, method, self.folder / "problem.npz"],
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
        )
        answer = json.loads(output)
        return Timed(answer["seconds"], np.array(answer["K"]))

    def _run(self, *arguments: str) -> tuple[float, bytes]:
        times: list[float] = []
        while len(times) < 2 or (len(times) < 10 and sum(times) < 2):
            start = time.perf_counter()
            done = subprocess.run(
                [self.skewlab, *arguments, "--json"],
                cwd=self.folder,
                capture_output=True,
                check=True,
            )
            times.append(time.perf_counter() - start)
        return min(times), done.stdout

    def solve(self, time_domain: str) -> Timed:
        plant = {"time": time_domain, "A": self.A.tolist(), "B": self.B.tolist()}
        (self.folder / "plant.json").write_text(json.dumps({"plant": plant}))
        seconds, output = self._run("solve", "plant.json")
        return Timed(seconds, np.array(json.loads(output)["optimal"]["K"]))

    def learn(self, method: str, offset_samples: int = 0) -> Timed:
        for name, rows, first in ("states", self.x, 0), ("inputs", self.u, offset_samples):
            stamps = PERIOD_S * (first + np.arange(len(rows)))
            table = np.column_stack([stamps, rows])
            np.savetxt(self.folder / f"{name}.csv", table, fmt="%.17g", delimiter=",")
        seconds, output = self._run(
            *("learn", "--states", "states.csv", "--inputs", "inputs.csv"),
            *("--set", f"learner.methods=[{method}]"),
        )
        return Timed(seconds, np.array(json.loads(output)["results"][method]["K"]))

    def compare(self, work: str, ours: Timed, method: str, target: float | None) -> Comparison:
        theirs = self.peer(method)
        error = np.linalg.norm(ours.K - theirs.K) / np.linalg.norm(theirs.K)
        if not error < 1e-6:
            raise RuntimeError(f"{work}, {self.size}: the two gains differ by {error:.1e}")
        return Comparison(
            f"{work}, {self.size}", PEER_NAMES[method], ours.seconds, theirs.seconds, target
        )


def learning(skewlab: Path, folder: Path) -> Iterator[Comparison]:
    for states in 20, 30, 40:
        width = states + states // 5
        unknowns = width * (width + 1) // 2
        load = Workload(skewlab, folder, states, radius=0.9, samples=unknowns * 3 // 2)
        naive = load.learn("naive")
        yield load.compare("learn, naive", naive, "lstsq", 4)
        yield load.compare("learn, naive", naive, "normal", None)
    yield load.compare("learn, aligned", load.learn("aligned", offset_samples=7), "lstsq", 50)
    load = Workload(skewlab, folder, 200, radius=0.9, samples=1000)
    yield load.compare("learn, aligned", load.learn("aligned", offset_samples=7), "discrete", 1)


def solving(skewlab: Path, folder: Path) -> Iterator[Comparison]:
    for states in 100, 200, 400:
        load = Workload(skewlab, folder, states, radius=1.1)
        for time_domain in "discrete", "continuous":
            yield load.compare(f"solve, {time_domain}", load.solve(time_domain), time_domain, 2)


def comparisons(skewlab: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from solving(skewlab.resolve(), Path(folder))
        yield from learning(skewlab.resolve(), Path(folder))
