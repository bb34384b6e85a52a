"""`python -m benchmarks [teaching|functions|calc|scale]...`: each piece of work beside its baseline."""

import importlib
import os
import platform
import sys

GROUPS = ("teaching", "functions", "calc", "scale")


def _time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Time | Baseline | Its time | Times as fast | Goal |\n|---|---|---|---|---|---|")
    for group in sys.argv[1:] or GROUPS[:3]:
        for work, baseline, ours, theirs, goal in importlib.import_module(f"benchmarks.{group}").measure():
            print(
                f"| {work} | {_time(ours)} | {baseline} | {_time(theirs)} | {theirs / ours:.2g} | {goal or ''} |",
                flush=True,
            )
