"""`skewlab learn` on long logs with unrelated epochs, against pandas merely reading them.

Run by itself, it prints how time and memory grow with the number of rows.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import solve_discrete_are
from scipy.signal import dlsim

from comparison import Comparison

# The F-16 of the demo.
A = np.array([[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]])
B = np.array([[-0.0027], [-0.0068], [1]])
PERIOD_S = 0.01
STATES_EPOCH_S = 1.7e9
INPUTS_EPOCH_S = 5000.0
REPEATS = 5


def write_logs(folder: Path, rows: int, digits: int) -> None:
    """Noisy data with jittered stamps and a drift of 20 ppm. The inputs' log starts later."""
    random = np.random.default_rng(1)
    u = random.normal(size=(rows, 1))
    noise = random.normal(0, 1e-3, (rows, 3))
    system = (A, np.c_[B, np.eye(3)], np.eye(3), np.zeros((3, 4)), 1)
    x = dlsim(system, np.c_[u, noise])[2]
    times = PERIOD_S * (np.arange(rows) + random.normal(0, 0.02, (2, rows)))
    for name, header, table in (
        ("states.csv", "time,x1,x2,x3", np.c_[STATES_EPOCH_S + times[0], x]),
        ("inputs.csv", "time,u1", np.c_[INPUTS_EPOCH_S + times[1] * 1.00002, u][rows // 100 :]),
    ):
        cells = ["%.6f"] + [f"%.{digits}g"] * (table.shape[1] - 1)
        np.savetxt(folder / name, table, cells, ",", header=header, comments="")


def time_learn(skewlab: Path, folder: Path) -> float:
    files = ["--states", "states.csv", "--inputs", "inputs.csv"]
    began = time.perf_counter()
    output = subprocess.check_output([skewlab, "learn", *files, "--json"], cwd=folder)
    took = time.perf_counter() - began
    result = json.loads(output)["results"]["aligned"]
    p = solve_discrete_are(A, B, np.eye(3), np.eye(1))
    optimum = np.linalg.solve(1 + B.T @ p @ B, B.T @ p @ A)
    if not result["accepted"] or not np.allclose(result["K"], optimum, atol=0.01):
        raise RuntimeError(f"learn did not find the optimum: {result['K']}, {result['reason']}")
    return took


def time_pandas(folder: Path) -> float:
    began = time.perf_counter()
    for name in ("states.csv", "inputs.csv"):
        pd.read_csv(folder / name, dtype=np.float64, na_filter=False)
    return time.perf_counter() - began


@contextmanager
def one_core() -> Iterator[None]:
    """Both sides would otherwise read with several threads."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def comparisons(skewlab: Path) -> Iterator[Comparison]:
    for digits in (17, 6):
        with tempfile.TemporaryDirectory() as name, one_core():
            folder = Path(name)
            write_logs(folder, 1_000_000, digits)
            yield Comparison(
                work=f"learn, a million rows of {digits} digits, unrelated epochs",
                peer="pandas, only reading",
                ours_s=min(time_learn(skewlab.resolve(), folder) for _ in range(REPEATS)),
                peer_s=min(time_pandas(folder) for _ in range(REPEATS)),
                target=1 / 3,
            )


def print_growth(skewlab: Path) -> None:
    for rows in (250_000, 1_000_000, 4_000_000):
        with tempfile.TemporaryDirectory() as name:
            write_logs(Path(name), rows, 17)
            files = ["--states", "states.csv", "--inputs", "inputs.csv"]
            layout = f"{rows} rows: %U s user, %S s system, %M KiB"
            command = ["/usr/bin/time", "-f", layout, str(skewlab), "learn", *files]
            subprocess.run(command, cwd=name, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    print_growth(Path(sys.argv[1]).resolve())
