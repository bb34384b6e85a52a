"""Ten times the class: time for each student, and the memory of the largest process. Not on Windows."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.teaching import Row, large_exercise, submissions, worksheet


def _run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most megabytes that the command or one of its workers held."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "xladdin", *map(str, arguments)], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"xladdin {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(small: int = 600) -> Iterator[Row]:
    for kind in ("template", "workbook"):
        first, second = (_make_and_grade(size, kind == "template") for size in (small, 10 * small))
        for command, (seconds, megabytes) in second.items():
            work = f"{command}, {kind}, {10 * small:,} students, in {megabytes:.0f} MB"
            yield work, f"ten times its time for {small}", seconds, 10 * first[command][0], 1


def _make_and_grade(size: int, is_template: bool) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        root, lab = Path(scratch), Path(scratch, "lab")
        worksheet(root / "grades.csv", size)
        exercise = "test-measures" if is_template else large_exercise(root)
        made = _run("make", exercise, "--roster", root / "grades.csv", "--out", lab)
        submissions(lab, root / "inbox", size, mixed=is_template)
        return {"make": made, "grade": _run("grade", lab, root / "inbox")}
