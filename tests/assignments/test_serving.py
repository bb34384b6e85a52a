"""Sharing the work of a new class between processes changes nobody's data."""

import io

import openpyxl
import pytest
from msgspec.structs import replace

from xladdin.assignments import serving
from xladdin.assignments.issued_work import unpack
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import data_source, load_exercise, shipped_exercises
from xladdin.exercises.workbook.creating import new_exercise, save_plan
from xladdin.exercises.workbook.plan import PlannedMistake
from xladdin.lms import Student
from xladdin.progress import silent

STUDENTS = [Student(f"S{number}") for number in range(12)]
FEW_DRAWS = """
title = "Doubling"

[[given]]
id = "dose"
label = "Dose"
between = [11, 30]
decimals = 0

[[question]]
id = "twice"
prompt = "Twice the dose"
kind = "count"
formula = "=2 * dose"
"""


def template_with_few_draws(folder):
    (folder / "few.toml").write_text(FEW_DRAWS, encoding="utf-8")
    return folder / "few.toml"


def workbook_with_few_draws(folder):
    book = openpyxl.Workbook()
    book.active.append(["Dose", 20])
    book.active.append(["Twice the dose", "=2*B1"])
    book.save(folder / "solved.xlsx")
    return new_exercise(folder / "few.xlsx", folder / "solved.xlsx", vary=["B1"]).path


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("written", [template_with_few_draws, workbook_with_few_draws])
def test_students_get_what_drawing_one_after_another_gives(written, processes, tmp_path, monkeypatch):
    monkeypatch.setattr(serving, "process_count", lambda *_: processes)
    monkeypatch.setattr(serving, "_STUDENTS_AT_ONCE", 5)
    exercise, ids = load_exercise(str(written(tmp_path))), [student.id for student in STUDENTS]
    expected = data_source(exercise).draw("seed", ids)
    assert expected != [data_source(exercise).draw("seed", [one])[0] for one in ids], "Two should draw the same."
    work = serving.Serving(exercise, "seed", "token")
    with serving.pool_for(len(STUDENTS)) as pool:
        work.start(pool, STUDENTS)
        served = work.serve(STUDENTS, silent)
    solver, handouts = Solver(exercise), Handouts(exercise, "token")
    assert [(unpack(served.keys.packed[one].inputs), served.keys[one], served.handouts[one]) for one in ids] == [
        (inputs, solver.solve(inputs), handouts.for_student(student, inputs))
        for student, inputs in zip(STUDENTS, expected, strict=True)
    ]


def workbook_with_random_numbers(folder, summary):
    book = openpyxl.Workbook()
    book.active.append(["Weight", "Dose"])
    for row in range(2, 14):
        book.active.append(["=RANDBETWEEN(50,90)", f"=A{row}*1.5"])
    book.active.append(["Mean dose", summary, "=_xlfn.FORMULATEXT(A2)"])
    book.save(folder / "solved.xlsx")
    return new_exercise(folder / "random.xlsx", folder / "solved.xlsx").path


@pytest.mark.parametrize("name", [*shipped_exercises(), "=AVERAGE(B2:B13)", "=AVERAGE(B2:B13)+_xlfn.ISFORMULA(A2)"])
def test_each_key_is_what_a_freshly_opened_master_gives_for_the_issued_data(name, tmp_path):
    exercise = load_exercise(str(workbook_with_random_numbers(tmp_path, name)) if name.startswith("=") else name)
    served = serving.Serving(exercise, "seed", "token").serve(STUDENTS[:4], silent)
    assert list(served.keys.values()) == [
        Solver(exercise).solve(unpack(one.inputs)) for one in served.keys.packed.values()
    ]
    assert name == "lecture" or len({repr(key) for key in served.keys.values()}) == 4


def test_random_numbers_on_which_a_known_mistake_gives_the_answer_are_drawn_again(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Tablets", "=RANDBETWEEN(1,2)"], ["Milligrams", "=RANDBETWEEN(10,900)"], ["Dose", "=B1*B2"]):
        book.active.append(row)
    book.save(tmp_path / "solved.xlsx")
    created = new_exercise(tmp_path / "dose.xlsx", tmp_path / "solved.xlsx")
    mistake = PlannedMistake(question=created.plan.questions[0].id, formula="=B2", feedback="Count the tablets.")
    exercise = save_plan(created.path, replace(created.plan, mistakes=(mistake,)))
    served = serving.Serving(exercise, "seed", "token").serve(STUDENTS, silent).handouts.values()
    tablets = [openpyxl.load_workbook(io.BytesIO(one))["Sheet"]["B1"].value for one in served]
    assert tablets == [2] * len(STUDENTS)
