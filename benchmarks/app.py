"""Each page of the app with 600 students, beside importing openpyxl. The slowest comes first."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from xladdin.app.course import Course
from xladdin.app.memory import AppMemory
from xladdin.app.sample import hand_in
from xladdin.app.server import create_app, warm_up
from xladdin.assignments.folder import AssignmentFolder
from xladdin.lms import Roster, Student
from xladdin.progress import silent

Row = tuple[str, str, float, float, float]
_STUDENTS, _RUNS = 600, 5
_LAB = "/assignments/lab"
_PAGES = {
    "Course": "/",
    "Gradebook": "/gradebook",
    "New assignment": "/new",
    "Handouts": f"{_LAB}/handouts",
    "Grade": f"{_LAB}/grade",
    "Files": f"{_LAB}/files",
    "Review": f"{_LAB}/review",
    "Students": f"{_LAB}/students",
    "Students, searched": f"{_LAB}/students?q=student+59",
    "One student": f"{_LAB}/student?id=300",
    "One answer": f"{_LAB}/answer?id=300&question=fall",
    "Feedback": f"{_LAB}/feedback?id=300",
    "Report": f"{_LAB}/report",
    "Key": f"{_LAB}/key",
    "Return": f"{_LAB}/return",
    "Functions": "/functions",
}


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def _import_seconds() -> float:
    """The import alone, without Python's own start."""
    code = "import time; start = time.perf_counter(); import openpyxl; print(time.perf_counter() - start)"
    return median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(_RUNS))


def make_course(folder: Path) -> None:
    students = [
        Student(str(number), f"Sample Student {number}", f"Section {number % 12}") for number in range(_STUDENTS)
    ]
    AssignmentFolder.make(folder / "lab", "two-groups", Roster(students), seed="benchmark", checked=True)
    lab = AssignmentFolder(folder / "lab")
    lab.add_submissions([hand_in(lab, [student.id for student in students], silent)])
    if lab.overview().waiting != _STUDENTS:
        raise RuntimeError("The class was not marked.")


def page_times(folder: Path) -> dict[str, float]:
    course = Course(folder)
    app = create_app(AppMemory(course, "benchmark"))
    warm_up(app, course)
    client = app.test_client()
    client.get("/?token=benchmark")

    def show(address: str) -> None:
        if client.get(address).status_code != 200:
            raise RuntimeError(f"{address} failed.")

    def decide() -> None:
        client.post(f"{_LAB}/answer", data={"id": "300", "question": "conclusion", "marks": "1"})
        show(_PAGES["Review"])

    def after_a_command() -> None:
        other = AssignmentFolder(folder / "lab")
        other.configure(solutions=not other.settings.solutions)
        show(_PAGES["Review"])

    times = {name: _seconds(lambda address=address: show(address)) for name, address in _PAGES.items()}
    return times | {
        "A decision, and the next item": _seconds(decide),
        "Review, just after a command changed the folder": _seconds(after_a_command),
    }


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        make_course(Path(scratch))
        times = page_times(Path(scratch))
    baseline = _import_seconds()
    for name in sorted(times, key=lambda name: -times[name]):
        yield f"App, {_STUDENTS} students: {name}", "import openpyxl", times[name], baseline, 1
