"""The commands and settings that have no peer, on small and large inputs."""

import shlex
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from comparison import least_time

MILLION = "--set duration=100000s"
NOISY = " ".join(
    [f"--set clocks.{node}.preset=bad-pc" for node in ("plant", "controller", "learner")]
    + [
        f"--set 'links.{node}-learner={{jitter: 30ms, loss: 5%}}'"
        for node in ("plant", "controller")
    ]
)
WORK = {
    "start-up": "--version",
    "the demo for 60 s": "sim",
    "the demo for a million samples, so 20,000 windows": f"sim {MILLION}",
    "the same with --json": f"sim {MILLION} --json",
    "the same with noisy clocks and links": f"sim {MILLION} {NOISY}",
    "the same in one window": f"sim {MILLION} --set learner.window=1000000",
    "a million samples, only recorded": f"sim {MILLION} --set learner.methods=[] --out OUT",
    "the continuous robust learner, two springs": "sim two-springs",
    "a continuous plant whose clock wanders, 100,000 samples": (
        "sim cart-pendulum --set duration=100s --set plant.sample_period=1ms"
        " --set learner.methods=[] --set clocks.plant.wander=1ppm"
    ),
    "the demo for a million samples with --out": f"sim {MILLION} --out OUT",
    "a report of that run": "report OUT --out OUT/report.html",
}


def figures(skewlab: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run"
        for work, arguments in WORK.items():
            if arguments.endswith("--out OUT"):
                shutil.rmtree(out, ignore_errors=True)
            words = [word.replace("OUT", str(out)) for word in shlex.split(arguments)]
            seconds = least_time([str(skewlab), *words], repeats=1 if "OUT" in arguments else 3)
            yield f"{work}: {seconds:.3g} s"
