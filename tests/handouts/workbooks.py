"""A small solved workbook of the kind that instructors have, and ways to look into packages."""

import io
import re
import zipfile

import openpyxl
from openpyxl.styles import Font
from openxml_audit import OpenXmlValidator

from xladdin.exercises.exercise import Exercise, Input, Question
from xladdin.exercises.handouts.key import answer_key
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import data_source
from xladdin.exercises.workbook.compiling import compile_workbook
from xladdin.exercises.workbook.creating import new_exercise
from xladdin.lms.model import Student
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.package.parts import zipped
from xladdin.spreadsheet.styles import to_bytes

DOSES = (3.0, 8.0, 4.0, 9.0, 2.0, 7.0, 5.0)
MEAN = "5.428571"
"""How the mean of the doses begins."""
SAMPLE = Student("S1", "Sample Student")


def at(address, sheet="Lab"):
    return Area.parse(sheet, address)


def lab_book():
    """Doses in A2:A8, their squares in B2:B8, the mean in E2, and a count that is given in E4."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Lab"
    sheet.append(["Dose", "Square"])
    for row, dose in enumerate(DOSES, 2):
        sheet.append([dose, f"=A{row}^2"])
    sheet["D2"], sheet["E2"] = "Mean", "=AVERAGE(A2:A8)"
    sheet["D4"], sheet["E4"] = "Sum", "=SUM(A2:A8)"
    sheet["E2"].font, sheet["E2"].number_format = Font(bold=True), "0.00"
    return book


def lab(master=None, *, fixed=False, **changes):
    fields = {
        "name": "lab",
        "title": "Doses",
        "master": master if isinstance(master, bytes) else to_bytes(master or lab_book()),
        "inputs": (Input(name="dose", label="Dose", area=at("A2:A8"), fixed=fixed),),
        "questions": (
            Question(id="square", prompt="Square each dose", area=at("B2:B8")),
            Question(id="mean", prompt="The mean dose", area=at("E2"), points=2, tolerance=0.01),
        ),
        "source": "workbook",
        "recipe": b"",
    }
    return Exercise(**(fields | changes))


def from_workbook(folder, book, vary=()):
    book.save(folder / "solved.xlsx")
    new_exercise(folder / "lab.xlsx", folder / "solved.xlsx", vary=vary)
    return compile_workbook(folder / "lab.xlsx")


def keys_for(exercise, size):
    ids = [f"S{number}" for number in range(1, size + 1)]
    solver = Solver(exercise)
    drawn = data_source(exercise).draw("tests", ids)
    return [(Student(id, f"Sample {id}"), solver.solve(inputs)) for id, inputs in zip(ids, drawn, strict=True)]


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def holding(content, text):
    """The parts that have a text."""
    return [name for name, part in parts(content).items() if text.encode() in part]


def edited(content, name, pattern, replacement):
    found = parts(content)
    found[name], count = re.subn(pattern.encode(), replacement.encode(), found[name], count=1, flags=re.DOTALL)
    assert count
    return zipped(found)


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def faults(folder, content):
    (folder / "audited.xlsx").write_bytes(content)
    return {fault.description for fault in OpenXmlValidator().validate(folder / "audited.xlsx").errors}


def key_workbook(exercise, keys):
    """`keys` has pairs of a student and their key."""
    return answer_key(exercise, [student for student, _ in keys], {student.id: key for student, key in keys})
