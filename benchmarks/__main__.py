"""`python -m benchmarks [teaching|app|functions|calc|scale|workbooks]...`: each piece of work beside its baseline."""

import importlib
import os
import platform
import sys

DEFAULT_GROUPS = ("teaching", "app", "functions", "calc")
"""The groups "scale" and "workbooks" take up to a quarter of an hour each, so they run only when named."""


def _time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


if __name__ == "__main__":
    os.environ.pop(
        "PYTHONDONTWRITEBYTECODE", None
    )  # An installed package has its bytecode, so the commands keep theirs.
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Time | Baseline | Its time | Times as fast | Goal |\n|---|---|---|---|---|---|")
    for group in sys.argv[1:] or DEFAULT_GROUPS:
        for work, baseline, ours, theirs, goal in importlib.import_module(f"benchmarks.{group}").measure():
            print(
                f"| {work} | {_time(ours)} | {baseline} | {_time(theirs)} | {theirs / ours:.1f} | {goal or ''} |",
                flush=True,
            )
