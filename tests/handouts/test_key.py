from random import Random
from statistics import fmean

import pytest

from tests.handouts.workbooks import DOSES, at, key_workbook, keys_for, lab, lab_book, opened
from xladdin.calculation.loading import load_workbook
from xladdin.exercises.handouts import key_data
from xladdin.exercises.handouts.key import solved_workbook
from xladdin.exercises.handouts.key_data import everyones_data
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import load_exercise
from xladdin.lms.model import Student

OTHER = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 14.0)


def keys_of(exercise, **doses):
    solver = Solver(exercise)
    return [(Student(id, f"Sample {id}"), solver.solve({"dose": values})) for id, values in doses.items()]


def picking(content, student):
    work = load_workbook(content)
    work.book.write_cells(at("B3", "Worked solution"), [student])
    return work


def test_the_key_lists_everyone_and_is_saved_with_the_first_picked():
    exercise = lab()
    book = opened(key_workbook(exercise, keys_of(exercise, a=OTHER, b=DOSES)), data_only=True)
    assert book.sheetnames == ["Key", "Worked solution", "Lab", "Student data"]
    assert list(book["Key"].values)[:2] == [
        ("Student id", "Name", "Section", "square", "mean"),
        ("a", "Sample a", None, "1, 4, 9, …", 5),
    ]
    assert [book["Lab"][address].value for address in ("A8", "B8", "E2")] == [14, 196, 5]
    assert list(book["Worked solution"].values)[-1] == ("The mean dose", 5, "Lab!E2", "mean", "=AVERAGE(A2:A8)")


def test_any_values_come_back_for_each_student_across_several_texts_of_codes(monkeypatch):
    monkeypatch.setattr(key_data, "_CODES_IN_A_TEXT", 3)
    random = Random(1)
    pool = [True, 1.0, "1", False, 0.0, "نعم (A)", "=A1", *(random.random() for _ in range(30))]
    doses = {f"S{number}": tuple(random.choices(pool, k=7)) for number in range(20)}
    exercise = lab()
    content = key_workbook(exercise, keys_of(exercise, **doses))
    for student, values in doses.items():
        assert repr(picking(content, student).values(at("A2:A8"))) == repr(values)


def test_a_sheet_of_the_instructors_that_is_called_key_stays():
    book = lab_book()
    book.create_sheet("key")["A1"] = "Theirs"
    exercise = lab(book)
    assert opened(key_workbook(exercise, keys_of(exercise, a=DOSES))).sheetnames[::3] == ["Key (2)", "key"]


def test_with_too_much_data_the_key_says_whose_it_shows_and_still_gives_everyones_answers(monkeypatch):
    monkeypatch.setattr(key_data, "_MOST_CODES", 10)
    exercise = lab()
    keys = keys_of(exercise, a=OTHER, b=DOSES)
    work = picking(key_workbook(exercise, keys), "b")
    assert everyones_data(exercise, {student.id: key for student, key in keys}) is None
    assert "always show the data of a" in work.value(at("A2", "Worked solution").first)
    assert work.value(at("B7", "Worked solution").first) == pytest.approx(fmean(DOSES))
    assert work.values(at("A2:A8")) == OTHER
    solved = opened(solved_workbook(exercise, *keys[1]), data_only=True)["Lab"]
    assert (solved["A8"].value, solved["E2"].value) == (5, pytest.approx(fmean(DOSES)))


def test_each_more_student_adds_little_to_the_key():
    """Their 800 labels would take some 3,000 bytes as cells."""
    exercise = load_exercise("test-measures")
    keys = keys_for(exercise, 60)
    assert len(key_workbook(exercise, keys)) - len(key_workbook(exercise, keys[:10])) < 50 * 500
