"""Prints what the benchmarks yield. Usage: main.py SKEWLAB [NAME...]"""

import importlib
import sys
from pathlib import Path

NAMES = ["loop", "learn_and_solve", "logs", "sweep", "live", "commands"]


def main() -> None:
    skewlab = Path(sys.argv[1]).resolve()
    modules = [importlib.import_module(name) for name in sys.argv[2:] or NAMES]
    print("| work | peer | skewlab | peer's time | speed-up | goal |")
    print("| --- | --- | --- | --- | --- | --- |")
    for module in modules:
        for row in module.comparisons(skewlab) if hasattr(module, "comparisons") else []:
            goal = f"{row.target:.2g}{'' if row.met else ', missed'}" if row.target else ""
            times = f"{row.ours_s:.3g} s | {row.peer_s:.3g} s | {row.speedup:.3g}"
            print(f"| {row.work} | {row.peer} | {times} | {goal} |", flush=True)
    print()
    for module in modules:
        for line in module.figures(skewlab) if hasattr(module, "figures") else []:
            print(line, flush=True)


if __name__ == "__main__":
    main()
