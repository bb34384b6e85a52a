"""`make` from each of other people's workbooks in the folder that XLADDIN_TEACHING_WORKBOOKS names."""

import io
import os
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from benchmarks.teaching import SAVING, Row, run_xladdin, worksheet
from xladdin.errors import UserError
from xladdin.exercises.workbook.creating import new_exercise

_SAMPLED = 30
"""The baseline is timed on this many handouts and scaled up, as it would take minutes for one class."""


def measure(size: int = 600) -> Iterator[Row]:
    """Each with the questions and inputs that `new` proposes. It is timed once."""
    warnings.filterwarnings("ignore", module="openpyxl")
    for solved in sorted(Path(os.environ["XLADDIN_TEACHING_WORKBOOKS"]).glob("*.solved.xlsx")):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            worksheet(root / "grades.csv", size)
            try:
                exercise = new_exercise(root / "exercise.xlsx", solved).path
            except UserError:  # It has nothing to mark.
                continue
            start = time.perf_counter()
            run_xladdin("make", exercise, "--roster", root / "grades.csv", "--out", root / "lab")
            made = time.perf_counter()
            for handout in sorted((root / "lab" / "handouts").iterdir())[:_SAMPLED]:
                openpyxl.load_workbook(handout).save(io.BytesIO())
            baseline = (time.perf_counter() - made) * size / _SAMPLED
            yield f"make from {solved.name}", SAVING, made - start, baseline, 8
