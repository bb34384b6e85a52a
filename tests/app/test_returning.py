"""The way back to the LMS, and work that comes from outside the app."""

import csv
import io
import shutil

import pytest

from tests.app.running import Visitor
from tests.classroom import Work, decide, parts_of, zip_of
from xladdin.assignments.folder import AssignmentFolder
from xladdin.lms import read_roster

LAB = "/assignments/Lab 1"


def graded_from(tmp_path, roster, student, member, **others):
    """Lab 1 for a roster, after one student's right work was dropped as `member` of a zip."""
    (tmp_path / "roster.csv").write_bytes(roster)
    lab = tmp_path / "course" / "Lab 1"
    AssignmentFolder.make(lab, "test-measures", read_roster([tmp_path / "roster.csv"]), seed="tests")
    files = {"download.zip": zip_of({member: Work(lab, student).content()})}
    return Visitor(lab.parent).follow("Grade submissions").drop("submissions", files | others)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_moodles_worksheet_dropped_with_the_work_shows_lateness_that_can_be_charged_and_excused(tmp_path, data_dir):
    before = (data_dir / "lms-examples" / "moodle-worksheet-en.csv").read_bytes()
    after = before.replace(b"Submitted for grading", b"Submitted for grading - 1 day 3 hours late")
    member = "ليلى أحمد_90101_assignsubmission_file/a.xlsx"
    visitor = graded_from(tmp_path, before, "0231456", member, **{"fresh.csv": after})
    assert "Marks will go into fresh.csv" in visitor.text and "1 filereceived" in visitor.text

    visitor.follow("Return").press("Save", within="late", penalty="10%").press("Make the files")
    assert [row["Grade"] for row in rows_of(visitor.download("fresh.csv"))] == ["8.00"]
    visitor.open(f"{LAB}/students?status=late").follow("ليلى").press("Excuse")
    visitor.follow("Return").press("Make the files")
    assert "1 mark changed" in visitor.text
    assert [row["Grade"] for row in rows_of(visitor.download("fresh.csv"))] == ["10.00"]
    assert len(parts_of(visitor.download("moodle-feedback.zip"))) == 1


def test_the_column_for_marks_is_chosen_from_a_list_and_a_teachers_mark_is_kept_until_told(tmp_path):
    roster = (
        b"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7001),Practical (7002)\n"
        b"    Points Possible,,,,,10.00,20.00\n"
        b'"Sample, Omar",4412,57,omar,A,,3\n'
    )
    visitor = graded_from(tmp_path, roster, "57", "sampleomar_4412_880057_lab.xlsx")
    visitor.follow("Return").press("Make the files").press("Use this column", column="Practical (7002)")
    assert "roster.csv" not in [link.text_content().split()[-1] for link in visitor.page.xpath("//a[@download]")]
    visitor.press("Use xladdin's marks")
    assert float(rows_of(visitor.download("roster.csv"))[-1]["Practical (7002)"]) == 20


def test_two_assistants_who_disagree_are_put_to_the_instructor(visitor, tmp_path, marks):
    content = visitor.open(f"{LAB}/review").press("Make an up-to-date").download("Download it")
    for given in (1, 0):
        (tmp_path / "review.xlsx").write_bytes(content)
        decide(tmp_path, ("003", "npv", given, None))
        visitor.drop("copies", {"review.xlsx": (tmp_path / "review.xlsx").read_bytes()})
    assert marks()["003"] is None
    visitor.open(f"{LAB}/review?question=npv")
    assert "review.xlsx says 0%" in visitor.text and "uploads" not in visitor.text
    visitor.press("Half marks")
    assert marks()["003"] == 16.5


def test_a_damaged_file_is_given_an_owner_and_marked_by_hand_in_the_queue(visitor, course):
    visitor.open(f"{LAB}/grade").drop("submissions", {"cut.xlsx": b"PK\x03\x04 cut short"}).follow("Start the review")
    visitor.press("It is theirs", owner="004").press("Save", marks="12")
    assert AssignmentFolder(course / "Lab 1").result("004").points == 12
    assert "A file needs your decision" not in visitor.text


def test_a_student_can_be_removed(visitor):
    assert "3 students" in visitor.open(f"{LAB}/student?id=004").press("Remove from the class").text


def test_a_format_1_folder_opens_as_a_course_of_its_own(tmp_path, data_dir):
    visitor = Visitor(shutil.copytree(data_dir / "format-1" / "lab", tmp_path / "lab")).follow("lab")
    for tab in ("Handouts", "Grade", "Review", "Report", "Key", "Return", "Students"):
        assert visitor.follow(tab).reply.status_code == 200
    visitor.open(visitor.page.xpath("//tr[td/span[@class='badge graded']]//a/@href")[0]).follow("Change")
    assert "Their value" in visitor.text


def test_a_dropped_worksheet_that_gives_a_student_another_name_is_pointed_out(tmp_path, data_dir):
    before = (data_dir / "lms-examples" / "moodle-worksheet-en.csv").read_bytes()
    after = before.replace("ليلى أحمد".encode(), b"Di Other")
    visitor = graded_from(tmp_path, before, "0231456", "a.xlsx", **{"fresh.csv": after})
    assert "still the same person: 0231456" in visitor.text


@pytest.mark.parametrize("way", ["Make handouts for the new", "Only update", "with the work", "Go back"])
def test_an_earlier_download_dropped_again_keeps_the_late_penalty_unless_told_to_go_back(tmp_path, data_dir, way):
    before = (data_dir / "lms-examples" / "moodle-worksheet-en.csv").read_bytes()
    after = before.replace(b"Submitted for grading", b"Submitted for grading - 1 day 3 hours late")
    member = "ليلى أحمد_90101_assignsubmission_file/a.xlsx"
    visitor = graded_from(tmp_path, before, "0231456", member, **{"fresh.csv": after})
    if way == "with the work":
        visitor.drop("submissions", {"first.csv": before})
    else:
        visitor.follow("Handouts").drop("roster", {"first.csv": before}).press(way)
    assert ("first.csv is an earlier download" in visitor.text) == (way != "Go back")
    visitor.follow("Return").press("Save", within="late", penalty="10%").press("Make the files")
    name, mark = ("first.csv", "10.00") if way == "Go back" else ("fresh.csv", "8.00")
    assert [row["Grade"] for row in rows_of(visitor.download(name))] == [mark]
