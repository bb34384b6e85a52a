"""The commands for teaching, each as a whole process, beside a baseline in the same run."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import openpyxl

from xladdin.assignments.folder import AssignmentFolder
from xladdin.demo import sample_answers
from xladdin.exercises.handouts.filling import filled
from xladdin.exercises.sources import exercise_path
from xladdin.exercises.workbook.creating import new_exercise
from xladdin.grading.collect.converting import convert

Row = tuple[str, str, float, float, float]
_RUNS = 3
SAVING, LOADING, _FIRST = "openpyxl loading and saving each", "openpyxl loading each twice", "the first grade"


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def run_xladdin(*arguments: object) -> None:
    _python("-m", "xladdin", *arguments)


def best_time(work: Callable[[], object], before: Callable[[], object] = lambda: None, runs: int = _RUNS) -> float:
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


_opened = cache(AssignmentFolder)


def _solve(job: tuple[Path, Path, int, bool]) -> None:
    path, inbox, place, mixed = job
    folder = _opened(path)
    state = folder.state()
    student = state.results[place].student.id
    answers = sample_answers(state.exercise, folder.key(student), Random(place)) if mixed else None
    name = f"{student}.xlsx"
    (inbox / name).write_bytes(filled((path / "handouts" / name).read_bytes(), state.exercise, answers))


def submissions(folder: Path, inbox: Path, size: int, mixed: bool) -> list[Path]:
    inbox.mkdir()
    with ProcessPoolExecutor() as pool:
        list(pool.map(_solve, [(folder, inbox, place, mixed) for place in range(size)], chunksize=20))
    return sorted(inbox.iterdir())


def _resave(files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        drafts = {Path(shutil.copy(file, Path(scratch, f"{file.stem}.xlsm"))): file for file in files}
        for draft, converted in convert(list(drafts)).items():
            shutil.copy(converted, drafts[draft])


def _resave_all(files: list[Path]) -> None:
    """Have LibreOffice write the files, if it is there, so that the grader reads what a real spreadsheet saves."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(_resave, (files[::2], files[1::2])))


def worksheet(path: Path, size: int) -> None:
    lines = ["Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,Feedback comments"]
    lines += [f"Participant {90000 + n},Sample Student {n},{n:07},s{n}@example.edu,-,,10.00," for n in range(size)]
    path.write_text("\n".join(lines), encoding="utf-8")


def load_and_save(files: list[Path]) -> None:
    for file in files:
        openpyxl.load_workbook(file).save(io.BytesIO())


def load_twice(files: list[Path]) -> None:
    for file in files:
        openpyxl.load_workbook(file)
        openpyxl.load_workbook(file, data_only=True)


def _first_grade(lab: Path, submitted: Path) -> float:
    """Each run starts from the store as `make` left it."""
    issued = lab.with_name(f"{lab.name}-issued")
    if not issued.exists():
        shutil.copytree(lab, issued, ignore=shutil.ignore_patterns("handouts", "*.zip"))

    def forget() -> None:
        shutil.rmtree(lab / "results", ignore_errors=True)
        (lab / "review.xlsx").unlink(missing_ok=True)
        shutil.copytree(issued, lab, dirs_exist_ok=True)

    return best_time(lambda: run_xladdin("grade", lab, submitted), forget)


def _make(template: object, roster: Path, lab: Path) -> tuple[float, float]:
    ours = best_time(
        lambda: run_xladdin("make", template, "--roster", roster, "--out", lab),
        lambda: shutil.rmtree(lab, ignore_errors=True),
    )
    handouts = list((lab / "handouts").iterdir())
    return ours, best_time(lambda: load_and_save(handouts), runs=1)


def _revise(lab: Path, old: str, new: str) -> float:
    """`new` has a gap for the number of the run, so that each run changes something."""
    text, path, runs = exercise_path("test-measures").read_text(encoding="utf-8"), lab.parent / "revised.toml", count(2)
    if old not in text:
        raise ValueError(f"The template has no {old}")
    seconds = best_time(
        lambda: run_xladdin("revise", lab, path),
        lambda: path.write_text(text.replace(old, new.format(next(runs)), 1), encoding="utf-8"),
    )
    run_xladdin("revise", lab, "test-measures")
    return seconds


def large_exercise(root: Path) -> Path:
    """An instructor's workbook with 1,203 formulas: three filled columns over 400 patients, and their means."""
    book, random = openpyxl.Workbook(), Random(1)
    sheet = book.worksheets[0]
    sheet.append(["Weight", "Height", "BMI", "Surface area", "Dose"])
    for row in range(2, 402):
        formulas = [f"=A{row}/(B{row}/100)^2", f"=SQRT(A{row}*B{row}/3600)", f"=D{row}*75"]
        sheet.append([round(random.gauss(75, 12), 1), round(random.gauss(170, 9)), *formulas])
    for row, (label, column) in enumerate({"Mean BMI": "C", "Mean surface area": "D", "Mean dose": "E"}.items(), 2):
        sheet[f"G{row}"], sheet[f"H{row}"] = label, f"=AVERAGE({column}2:{column}401)"
    book.save(root / "solved.xlsx")
    return new_exercise(root / "large.xlsx", root / "solved.xlsx", vary=["A2:B401"]).path


def _decide(folder: Path, marks: float) -> None:
    review = openpyxl.load_workbook(folder / "review.xlsx")
    for column, value in ((1, "0000001"), (3, "kappa"), (4, marks)):
        review["Answers"].cell(3, column, value)
    review.save(folder / "review.xlsx")


def measure(size: int = 600) -> Iterator[Row]:
    """Work, baseline, our seconds, the baseline's seconds, and the goal for their ratio."""
    help_time, import_time = (
        best_time(lambda: run_xladdin("--help"), runs=9),
        best_time(lambda: _python("-c", "import openpyxl"), runs=9),
    )
    yield "xladdin --help", "importing openpyxl", help_time, import_time, 1
    yield (
        "check test-measures",
        "importing openpyxl",
        best_time(lambda: run_xladdin("check", "test-measures")),
        import_time,
        0,
    )
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        worksheet(root / "grades.csv", size)
        yield from _from_a_template(root, size)
        yield from _from_a_workbook(root, size)
        yield from _new(root)


def _new(root: Path) -> Iterator[Row]:
    """The workbook made here, and the largest in the folder that XLADDIN_TEACHING_WORKBOOKS names."""
    workbooks = {"a workbook of 1,203 formulas": root / "solved.xlsx"}
    if folder := os.environ.get("XLADDIN_TEACHING_WORKBOOKS"):
        largest = max(Path(folder).glob("*.xlsx"), key=lambda path: path.stat().st_size)
        workbooks[f"the largest teaching workbook, {largest.stat().st_size / 1000:.0f} kB"] = largest
    for name, solved in workbooks.items():
        yield (
            f"new from {name}",
            "a script in which openpyxl loads and saves it",
            *_new_from(solved, root / "new.xlsx"),
            0,
        )


def _new_from(solved: Path, target: Path) -> tuple[float, float]:
    ours = best_time(lambda: run_xladdin("new", target, "--from", solved), lambda: target.unlink(missing_ok=True))
    script = "import sys, openpyxl; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])"
    return ours, best_time(lambda: _python("-W", "ignore", "-c", script, solved, target))


def _from_a_template(root: Path, size: int) -> Iterator[Row]:
    lab = root / "lab"
    yield f"make, {size} students and the Moodle zip", SAVING, *_make("test-measures", root / "grades.csv", lab), 8
    files = submissions(lab, root / "mixed", size, mixed=True)
    _resave_all(files)
    first, baseline = _first_grade(lab, root / "mixed"), best_time(lambda: load_twice(files), runs=1)
    yield f"grade, {size} mixed workbooks", LOADING, first, baseline, 8

    marks = iter(range(_RUNS))
    again = best_time(lambda: run_xladdin("grade", lab), lambda: _decide(lab, next(marks) / 4))
    yield "grade after one decision", _FIRST, again, first, 10
    yield "revise of marks", _FIRST, _revise(lab, 'id = "npv"', 'id = "npv"\npoints = {}'), first, 5
    yield "revise of feedback", _FIRST, _revise(lab, 'feedback = "', 'feedback = "Hint {}. '), first, 5

    with zipfile.ZipFile(root / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, file in enumerate(files):
            archive.write(file, f"Sample Student {number}_{90000 + number}_assignsubmission_file/lab.xlsx")
    ours = _first_grade(lab, root / "all.zip")
    yield f"grade, {size} mixed in a Moodle zip", LOADING, ours, baseline, 8
    yield "report", "grading the zip", best_time(lambda: run_xladdin("report", lab)), ours, 0


def _from_a_workbook(root: Path, size: int) -> Iterator[Row]:
    lab = root / "large"
    yield f"make from a workbook, {size} students", SAVING, *_make(large_exercise(root), root / "grades.csv", lab), 8
    files = submissions(lab, root / "large-solved", size, mixed=False)
    ours, baseline = _first_grade(lab, root / "large-solved"), best_time(lambda: load_twice(files), runs=1)
    yield f"grade, {size} workbooks of 1,203 formulas", LOADING, ours, baseline, 4
