"""From an empty course to handouts."""

import io
import zipfile

import openpyxl
import pytest

from tests.app.running import ARABIC, ROSTER, workbook_with_55_questions
from tests.classroom import parts_of
from xladdin.assignments.folder import AssignmentFolder
from xladdin.errors import UserError
from xladdin.exercises.sources import shipped_exercises
from xladdin.exercises.workbook.creating import read_plan
from xladdin.lms import read_roster


def solved_workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Pulse"
    sheet.append(["Patient", "Pulse", None, "Mean pulse", "=AVERAGE(B2:B9)"])
    for number, pulse in enumerate([72, 88, 64, 91, 77, 69, 83, 58], 1):
        sheet.append([number, pulse])
    sheet["D3"], sheet["E3"], sheet["D5"], sheet["E5"] = "Spread", "=STDEV(B2:B9)", "Highest", "=MAX(B2:B9)"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_each_shipped_exercise_has_a_small_picture(newcomer):
    pictures = newcomer.open("/new").page.xpath("//div[@class='gallery']//img/@src")
    assert len(pictures) == len(shipped_exercises()), "Run scripts/app_pictures.py."
    assert all(1000 < len(newcomer.client.get(address).data) < 50_000 for address in pictures)


def test_a_moodle_worksheet_gives_the_zip_with_moodles_steps(newcomer, data_dir):
    worksheet = (data_dir / "lms-examples" / "moodle-worksheet-en.csv").read_bytes()
    newcomer.open("/new/given-table").drop("roster", {"grades.csv": worksheet})
    assert "students from Moodle" in newcomer.text
    newcomer.press("Make", name="Lab 1", practice="on")
    assert "Upload multiple feedback files in a zip" in newcomer.text
    assert len(parts_of(newcomer.download("moodle-handouts.zip"))) == worksheet.count(b"Participant")
    assert zipfile.is_zipfile(io.BytesIO(newcomer.download("practice.xlsx")))


def test_a_doubtful_column_is_settled_from_a_list(newcomer):
    newcomer.open("/new/given-table").drop(
        "roster", {"list.csv": f"Seat,Badge,Name\n1,77a,{ARABIC}\n1,78b,Sample Two\n"}
    )
    assert "not clear which column" in newcomer.inside("columns")
    newcomer.press("Read again", id="Seat")
    assert "is also in row 2" in newcomer.inside("columns")
    newcomer.press("Read again", id="Badge")
    assert "Read 2 students" in newcomer.text and f"77a{ARABIC}" in newcomer.text


def test_a_wrong_file_gets_the_commands_message_beside_its_place(newcomer, tmp_path):
    (tmp_path / "empty.csv").write_text("id,name\n", encoding="utf-8")
    with pytest.raises(UserError) as refusal:
        read_roster([tmp_path / "empty.csv"])
    assert str(refusal.value) in newcomer.open("/new/lecture").drop("roster", {"empty.csv": "id,name\n"}).inside(
        "roster"
    )
    assert "Cannot read notes.xlsx" in newcomer.open("/new").drop("solved", {"notes.xlsx": "words"}).inside("own")
    assert "use one again" not in newcomer.text


def test_a_workbooks_questions_are_worded_weighed_dropped_and_varied(newcomer, tmp_path):
    newcomer.open("/new").drop("solved", {"pulse solved.xlsx": solved_workbook()})
    assert len(newcomer.page.xpath("//td[@class='ask']")) == 3
    changes = {"q0-prompt": "The mean", "q0-points": "2,5", "q2-use": "drop", "i0-vary": "best"}
    newcomer.press("Save", **changes | {"q1-points": "many"})
    assert "must be a number, not many" in newcomer.inside("plan")
    assert newcomer.page.xpath("//input[@name='q0-prompt']/@value") == ["The mean"]
    newcomer.press(
        "Save and choose", **{"q1-points": "1", "q1-m0-formula": "STDEVP(B2:B9)", "q1-m0-feedback": "Use n - 1."}
    )
    newcomer.drop("roster", {"class.csv": ROSTER}).press("Make 4 handouts", name="Pulse")

    folder = AssignmentFolder(tmp_path / "course" / "Pulse")
    first, second = folder.exercise.questions
    assert (first.prompt, first.points, second.mistakes[0].feedback) == ("The mean", 2.5, "Use n - 1.")
    sheets = [openpyxl.load_workbook(path)["Pulse"] for path in (folder.path / "handouts").iterdir()]
    assert len({tuple(cell.value for cell in sheet["B"]) for sheet in sheets}) == 4
    assert {sheet[address].value for sheet in sheets for address in ("E1", "E3", "E5")} == {None}

    book = openpyxl.load_workbook(io.BytesIO(newcomer.follow("Key").download("pulse.xlsx")))
    book["Pulse"]["E1"] = "=MEDIAN(B2:B9)"
    book.save(buffer := io.BytesIO())
    assert (
        "lacks the sheet xladdin"
        in newcomer.open("/assignments/Pulse/key").drop("key", {"a.xlsx": solved_workbook()}).text
    )
    assert "becomes =MEDIAN(B2:B9)" in newcomer.drop("key", {"pulse (1).xlsx": buffer.getvalue()}).text
    newcomer.press("Apply")
    pulses = sorted(
        cell.value for cell in openpyxl.load_workbook(folder.path / "handouts" / "001.xlsx")["Pulse"]["B"][1:]
    )
    assert folder.key("001")[first.id] == (pulses[3] + pulses[4]) / 2

    newcomer.open(f"/assignments/Pulse/key/question?question={second.id}")
    newcomer.press("See", **{"points": "4", "feedback-0": "Divide by n - 1."}).press("Apply")
    again = newcomer.download("pulse.xlsx")
    assert openpyxl.load_workbook(io.BytesIO(again))["Pulse"]["E1"].value == "=MEDIAN(B2:B9)"
    newcomer.open("/assignments/Pulse/key").drop("key", {"pulse (2).xlsx": again})
    assert "Every question is marked as before" in newcomer.text
    newcomer.press("Apply")
    last = folder.state().exercise.questions[1]
    assert (last.points, last.mistakes[0].feedback) == (4, "Divide by n - 1."), "The download has every correction."


def test_a_late_student_gets_a_handout_and_the_others_keep_theirs(visitor, course):
    before = (course / "Lab 1" / "handouts" / "001.xlsx").read_bytes()
    visitor.follow("Lab 1").follow("Handouts").drop("roster", {"class.csv": f"{ROSTER}005,Sample Five,A\n"})
    assert "New in this list: Sample Five." in visitor.text
    assert "Made 1 new handout." in visitor.press("Make handouts for the new students").text
    handouts = parts_of(visitor.download("handouts.zip"))
    assert len(handouts) == 5 and handouts["handouts/001.xlsx"] == before


def test_the_sample_has_work_to_review_and_leaves_nothing_when_removed(newcomer, tmp_path):
    newcomer.press("Try a sample course").follow("Sample lab 2")
    assert "students gave this answer" in newcomer.text
    assert "Make your first assignment" in newcomer.open("/").press("Remove the sample").text
    assert not list((tmp_path / "course").glob("[!.]*"))


def test_an_exercise_can_be_checked_tried_and_handed_to_numbered_students(newcomer):
    assert "passed the check" in newcomer.open("/new/given-table").press("Check the exercise").text
    assert zipfile.is_zipfile(io.BytesIO(newcomer.download("Download a sample handout")))
    assert "whole number" in newcomer.press("Use numbered handouts", count="2.5").inside("count")
    assert "Read 3 students" in newcomer.press("Use numbered handouts", count="3").text


def test_a_practice_workbook_can_be_made_before_the_class_is_known(newcomer):
    newcomer.open("/new/given-table").press("Make only a practice").press("Make the practice workbook")
    assert zipfile.is_zipfile(io.BytesIO(newcomer.download("practice.xlsx")))
    for tab in ("Grade", "Review", "Students", "Report", "Key", "Return"):
        assert newcomer.follow(tab).reply.status_code == 200
    assert "Add students" in newcomer.open("/").text


def test_a_long_list_of_questions_has_pages_and_each_keeps_what_was_typed_on_the_others(newcomer, tmp_path):
    newcomer.open("/new").drop("solved", {"doses.xlsx": workbook_with_55_questions()})
    assert len(newcomer.page.xpath("//input[contains(@name, '-prompt')]")) == 50
    newcomer.press("→", **{"q0-prompt": "First", "q0-points": "3", "q0-m0-formula": "=B1*9", "q0-m0-feedback": "No."})
    assert len(newcomer.page.xpath("//input[contains(@name, '-prompt')]")) == 5
    newcomer.press("←", **{"q54-prompt": "Last"})

    path = tmp_path / "course" / "exercises" / "doses" / "doses.xlsx"
    plan, saved = read_plan(path), path.stat().st_mtime_ns
    first, *_, last = plan.questions
    assert (first.prompt, first.points, last.prompt) == ("First", 3, "Last")
    assert [mistake.feedback for mistake in plan.mistakes] == ["No."]
    assert "2 of 2" in newcomer.press("→").text and path.stat().st_mtime_ns == saved
