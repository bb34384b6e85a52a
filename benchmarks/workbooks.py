"""`make` and `grade` on other people's workbooks, from the folder that XLADDIN_TEACHING_WORKBOOKS names."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.teaching import (
    LOADING,
    SAVING,
    Row,
    best_time,
    load_and_save,
    load_twice,
    run_xladdin,
    submissions,
    worksheet,
)
from tests.workbook.teaching_workbooks import NAMES, TO_VARY, WITHOUT_FORMULAS, create
from xladdin.calculation.loading import load_workbook

_SAMPLED = 30
"""A baseline is timed on this many files and scaled up, as it would take minutes for one class."""
_MANY_FORMULAS = 1000


def measure(size: int = 600) -> Iterator[Row]:
    """Each student gets their own data. `grade` is timed where there are many formulas, and all are right."""
    warnings.filterwarnings("ignore", module="openpyxl")
    for name in sorted(set(NAMES) - set(WITHOUT_FORMULAS)):
        with tempfile.TemporaryDirectory() as scratch:
            root, lab = Path(scratch), Path(scratch, "lab")
            worksheet(root / "grades.csv", size)
            created = create(root, name, TO_VARY.get(name, ()))
            ours = _seconds("make", created.path, "--roster", root / "grades.csv", "--out", lab)
            yield f"make from {name}", SAVING, ours, _scaled(load_and_save, lab / "handouts"), 8
            if len(load_workbook(created.exercise.master).computed) > _MANY_FORMULAS:
                submissions(lab, root / "solved", size, mixed=False)
                ours = _seconds("grade", lab, root / "solved")
                yield f"grade on {name}", LOADING, ours, _scaled(load_twice, root / "solved"), 4


def _seconds(*command: object) -> float:
    return best_time(lambda: run_xladdin(*command), runs=1)


def _scaled(baseline: Callable[[list[Path]], None], folder: Path) -> float:
    files = sorted(folder.iterdir())
    some = files[:_SAMPLED]
    return best_time(lambda: baseline(some), runs=1) * len(files) / len(some)
