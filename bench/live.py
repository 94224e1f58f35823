"""The live loop: its latency against a bare round trip, and the deadlines that it misses."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from comparison import Comparison


def comparisons(skewlab: Path) -> Iterator[Comparison]:
    command = [str(skewlab), "run", "--without=plant", "--log-level=error"]
    with subprocess.Popen(command) as run:
        try:
            medians = subprocess.check_output(
                [skewlab.parents[1] / "bench" / "round_trip"], timeout=60
            )
        finally:
            run.terminate()
    ours_s, bare_s = map(float, medians.split())
    yield Comparison(
        "live, from a state to its command", "a bare Asio round trip", ours_s, bare_s, 1 / 1.5
    )


def figures(skewlab: Path) -> Iterator[str]:
    """Both learners run on each window of 50 samples. A sample has two deadlines."""
    for rate_hz, seconds in [
        (1000, 60),
        (2000, 10),
        (4000, 10),
        (5000, 10),
        (8000, 10),
        (10000, 10),
    ]:
        settings = [f"--set=plant.sample_period={10**6 // rate_hz}us", f"--set=duration={seconds}s"]
        command = [str(skewlab), "run", "--json", "--log-level=off", *settings]
        summary = json.loads(subprocess.check_output(command))
        share = summary["missed_deadlines"] / (2 * summary["steps"])
        yield f"live at {rate_hz} Hz for {seconds} s, learning: {share:.3%} of deadlines missed"
        if share > 0.02:
            return
