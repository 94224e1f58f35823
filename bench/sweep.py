"""`skewlab sweep` on the first paper's experiment, against NumPy and against itself on one core.

Every run has its own initial state or offset, so none can reuse another's scenario. Our side is the
whole process, with its checks, scores and CSV. Each time is the least of three.

`python bench/sweep.py SKEWLAB` also prints the peak memory of 10,000 and of 1,000,000 runs.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from comparison import Comparison

PEER = Path(__file__).parent / "peers" / "numpy_sweep.py"
OFFSETS = 8
REPEATS = 3


def sweep_command(skewlab: Path, out: Path, runs: int, jobs: int) -> list[str]:
    """The first entry of the initial state rises from the paper's 10 in steps of 10⁻⁵."""
    last = 10 + (runs // OFFSETS - 1) / 1e5
    return [
        *[str(skewlab), "sweep", "f16-paper", "--set=learner.methods=naive"],
        *[f"--vary=plant.x0.0=10:{last:.5f}:1e-5", "--vary=clocks.controller.offset=0:700ms:100ms"],
        *[f"--jobs={jobs}", f"--out={out}", "--log-level=warning"],
    ]


def time_sweep(skewlab: Path, out: Path, runs: int, jobs: int) -> float:
    times = []
    for _ in range(REPEATS):
        out.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(sweep_command(skewlab, out, runs, jobs), stdout=subprocess.PIPE, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def time_peer(ours: Path) -> float:
    """Does the runs of our CSV, and checks that they give the same loops."""
    with ours.open(newline="") as file:
        rows = list(csv.DictReader(file))
    command = [sys.executable, str(PEER), *(row["plant.x0.0"] for row in rows[::OFFSETS])]
    # NumPy's own OpenBLAS picks its best kernel only if none is forced on it.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    results = [
        json.loads(subprocess.check_output(command, env=environment)) for _ in range(REPEATS)
    ]
    for row, run in zip(rows, results[0]["runs"], strict=True):
        error = abs(float(row["spectral_radius"]) - run["spectral_radius"])
        if run["converged"] != (row["status"] == "converged") or error > 1e-6:
            raise RuntimeError(f"skewlab gave {row}, but NumPy gave {run}")
    return min(float(result["seconds"]) for result in results)


def comparisons(skewlab: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        one, two = Path(folder, "one.csv"), Path(folder, "two.csv")
        ours_s = time_sweep(skewlab, one, 2000, jobs=1)
        work = "sweep, the paper's experiment, 2,000 runs on one core"
        yield Comparison(work, "a plain NumPy script", ours_s, time_peer(one), 10)

        one_s, two_s = time_sweep(skewlab, one, 24_000, 1), time_sweep(skewlab, two, 24_000, 2)
        if one.read_bytes() != two.read_bytes():
            raise RuntimeError("one thread and two gave different files")
        work = "sweep, the paper's experiment, 24,000 runs on two cores"
        yield Comparison(work, "skewlab on one core", two_s, one_s, 1.8)


def peak_memory_mib(skewlab: Path, runs: int) -> float:
    """By GNU time, since a child of Python would count Python's own memory."""
    with tempfile.TemporaryDirectory() as folder:
        command = sweep_command(skewlab, Path(folder, "sweep.csv"), runs, jobs=2)
        done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
    return int(done.stderr) / 1024


if __name__ == "__main__":
    program = Path(sys.argv[1]).resolve()
    for each in comparisons(program):
        print(f"{each.work}: {each.ours_s:.3f} s, {each.speedup:.2f} times as fast as {each.peer}")
    for size in 10_000, 1_000_000:
        print(f"peak memory of {size:,} runs: {peak_memory_mib(program, size):.1f} MiB")
