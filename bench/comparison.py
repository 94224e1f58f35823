"""What every benchmark yields: the same work, timed in skewlab and in a peer."""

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
