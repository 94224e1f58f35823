"""What every benchmark yields: the same work, timed in skewlab and in a peer."""

import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    work: str
    peer: str
    ours_s: float
    peer_s: float
    # The least speed-up that meets the goal, so 1/3 means within three times the peer's time.
    # None for a peer that is shown only for scale.
    target: float | None

    @property
    def speedup(self) -> float:
        return self.peer_s / self.ours_s

    @property
    def met(self) -> bool:
        return self.target is None or self.speedup >= self.target


def least_time(command: list[str], repeats: int = 3) -> float:
    """Of the whole process, whose output is discarded."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)
