"""A key can be corrected after the work is graded."""

import shutil

import openpyxl
import pytest
from msgspec.structs import replace

import xladdin
from tests.classroom import SOLUTION, Work, decide, grade, make, new_class, numbered_roster, total_of
from tests.workbook.labs import bmi_lab, create
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.revising import corrected_file
from xladdin.errors import UserError
from xladdin.exercises.sources import exercise_path
from xladdin.exercises.workbook.creating import save_plan
from xladdin.grading.collect import workers
from xladdin.lms import Roster, Student

TEMPLATE = exercise_path("test-measures").read_text(encoding="utf-8")
NPV = 'id = "npv"'


def template(folder, *changes):
    text = TEMPLATE
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "lab.toml").write_text(text, encoding="utf-8")
    return str(folder / "lab.toml")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """S001 is right, S002 has a common mistake in npv, and S003 was given half marks for it."""
    root = tmp_path_factory.mktemp("revising")
    folder = new_class(root / "lab", 3)
    for student, npv in (("S001", SOLUTION["npv"]), ("S002", "=C18/D19"), ("S003", None)):
        Work(folder, student).put(npv=npv).save(root / "in" / f"{student}.xlsx")
    grade(folder, [root / "in"])
    decide(folder, ("S003", "npv", 0.5, None))
    grade(folder)
    shutil.rmtree(root / "in")
    return folder


@pytest.fixture
def lab(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "lab")


def totals(lab):
    return [result.points for result in grade(lab).results]


def test_a_formula_is_corrected_without_the_submissions_and_revising_back_restores_the_marks(lab):
    folder, handout = AssignmentFolder(lab), (lab / "handouts" / "S001.xlsx").read_bytes()
    formula = next(question.solution for question in folder.exercise.questions if question.id == "npv")
    corrected = template(lab.parent, (f'\nformula = "{formula}"', '\nformula = "=tn / (tp + fp + fn + tn)"'))
    revision = folder.revise(corrected, dry_run=True)
    assert [(change.student.id, change.after[0]) for change in revision.changes] == [("S001", 16), ("S002", 17)]
    assert [decision.subject for decision in revision.decisions] == ["S003"]
    assert totals(lab) == [17, 16, 16.5]
    folder.revise(corrected)
    assert {change.reason for change in grade(lab).changes} == {"the exercise was revised"}
    assert totals(lab) == [16, 17, 16.5]
    key = openpyxl.load_workbook(lab / "answer-key.xlsx", data_only=True)["Key"]
    assert dict(zip(*list(key.values)[:2], strict=True))["npv"] == pytest.approx(Work(lab, "S001").key["tn"] / 200)
    (lab / "handouts" / "S001.xlsx").unlink()
    folder.issue()
    assert (lab / "handouts" / "S001.xlsx").read_bytes() == handout
    folder.revise("test-measures")
    assert totals(lab) == [17, 16, 16.5]


def test_revising_marks_marks_nothing_again_and_decisions_keep_their_share(lab, monkeypatch):
    monkeypatch.delattr(workers, "mark_all")
    AssignmentFolder(lab).revise(template(lab.parent, (NPV, f"{NPV}\npoints = 3")))
    assert totals(lab) == [19, 16, 17.5]


def test_a_late_student_and_the_earlier_ones_are_both_marked_after_the_wording_changed(lab):
    folder = AssignmentFolder(lab)
    prompt = next(question.prompt for question in folder.exercise.questions if question.id == "npv")
    revised = template(lab.parent, (prompt, "What share of the negatives is healthy?"))
    folder.revise(revised)
    make(revised, numbered_roster(4), lab)
    for student in ("S002", "S004"):
        work = Work(lab, student)
        work.book.defined_names.clear()
        work.save(lab.parent / "late" / f"{student}.xlsx")
    grade(lab, [lab.parent / "late"])
    assert (total_of(lab, "S002"), total_of(lab, "S004")) == (17, 17)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (('id = "interpretation"', 'id = "reading"'), "drops the question interpretation"),
        (("[0.18, 0.45]", "[0.2, 0.45]"), "truth"),
    ],
)
def test_a_template_that_drops_a_cell_or_changes_the_data_is_refused_by_name(lab, change, words):
    with pytest.raises(UserError, match=words):
        AssignmentFolder(lab).revise(template(lab.parent, change))
    assert totals(lab) == [17, 16, 16.5]


def test_an_upgrade_marks_the_stored_files_again(lab, monkeypatch):
    monkeypatch.setattr(xladdin, "__version__", "9.0")
    assert AssignmentFolder(lab).overview().unmarked == 3
    assert (totals(lab), AssignmentFolder(lab).overview().unmarked) == ([17, 16, 16.5], 0)


@pytest.mark.parametrize(
    ("change", "renewed"),
    [
        ((NPV, f"{NPV}\npoints = 3"), ["practice.xlsx"]),
        (('feedback = "', 'share = 0.25, feedback = "'), []),
        (('feedback = "', 'feedback = "Look again. '), ["practice.xlsx"]),
        (('title = "', 'title = "Week 2: '), ["answer-key.xlsx", "practice.xlsx"]),
    ],
)
def test_after_a_revision_the_key_and_the_practice_workbook_are_what_handing_out_would_write(lab, change, renewed):
    def contents():
        return {name: (lab / name).read_bytes() for name in ("answer-key.xlsx", "practice.xlsx")}

    folder = AssignmentFolder(lab)
    folder.issue(practice=True)
    before = contents()
    notes = folder.revise(template(lab.parent, change)).notes
    after = contents()
    assert [name for name in after if after[name] != before[name]] == renewed
    assert any("Share it again" in note for note in notes) == ("practice.xlsx" in renewed)
    folder.issue(practice=True)
    assert contents() == after


def test_the_copy_of_a_correction_keeps_the_ending_that_excel_needs(tmp_path):
    created = create(tmp_path, bmi_lab(), vary=["B2:C9"])
    AssignmentFolder.make(tmp_path / "out", str(created.path), Roster([Student("s1")]))
    for points, name in ((2, "first.xlsx"), (3, "second.XLSM")):
        questions = tuple(replace(row, points=points) for row in created.plan.questions)
        save_plan(created.path, replace(created.plan, questions=questions))
        (tmp_path / name).write_bytes(created.path.read_bytes())
        AssignmentFolder(tmp_path / "out").revise(str(tmp_path / name))
    [copy] = (tmp_path / "out" / "marking").glob("corrected*")
    assert copy == corrected_file(tmp_path / "out")
    assert (copy.suffix, copy.read_bytes()) == (".xlsm", created.path.read_bytes())
