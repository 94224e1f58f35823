"""The loop in SimPy, with callbacks rather than processes for the links.

Usage: simpy_loop.py STEPS [PROBE...]. Without the probe's values it draws its own.
"""

import json
import random
import sys
from collections.abc import Callable, Generator

import simpy

State = tuple[float, float, float]


class Loop:
    def __init__(self, probe: Callable[[], float]) -> None:
        self.env = simpy.Environment()
        self.probe = probe
        self.x: State = (10, -10, -3)
        self.u = 0.0
        self.received = 0

    def send(self, value: object, handler: Callable[[simpy.Event], None]) -> None:
        self.env.timeout(1, value).callbacks.append(handler)

    def plant(self) -> Generator[simpy.Event, None, None]:
        while True:
            self.send(self.x, self.control)
            self.send(self.x, self.receive)
            yield self.env.timeout(100)
            (a, b, c), u = self.x, self.u
            self.x = (
                0.9065 * a + 0.0816 * b - 0.0005 * c - 0.0027 * u,
                0.0743 * a + 0.9012 * b - 0.0007 * c - 0.0068 * u,
                0.1327 * c + u,
            )

    def control(self, arrival: simpy.Event) -> None:
        _, b, c = arrival.value or self.x
        u = -(0.12 * b + c) + self.probe()
        self.send(u, self.actuate)
        self.send(u, self.receive)

    def actuate(self, arrival: simpy.Event) -> None:
        self.u = arrival.value or 0.0

    def receive(self, _: simpy.Event) -> None:
        self.received += 1


if __name__ == "__main__":
    loop = Loop(map(float, sys.argv[2:]).__next__ if sys.argv[2:] else random.gauss)
    loop.env.process(loop.plant())
    loop.env.run(100 * int(sys.argv[1]) + 25)
    print(json.dumps({"x": loop.x, "received": loop.received}))
