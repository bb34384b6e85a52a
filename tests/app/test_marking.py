"""From submissions to returned marks."""

import io
import subprocess
import sys

import openpyxl
import pytest

from tests.app.running import ARABIC, Visitor
from tests.classroom import Work, parts_of, total_of
from xladdin.assignments.folder import AssignmentFolder

LAB = "/assignments/Lab 1"


def test_equal_answers_are_decided_together_and_can_be_undone(visitor, marks):
    assert "2 students gave this answer" in visitor.follow("Review 1 item").text
    assert visitor.page.xpath("//td[@class='focus']/@title") == ["=MAX(B17,C17)/D17"]
    visitor.press("Save", marks="7", comment="Show the division.")
    assert "from 0 to 1" in visitor.inside("decide")
    assert "Nothing needs your decision" in visitor.press("Half marks").text
    assert marks() == {"001": 16.5, "002": 15.5, "003": 17}
    assert "Show the division." in visitor.open(f"{LAB}/feedback?id=002").text
    visitor.open(f"{LAB}/review").press("Undo")
    assert marks() == {"001": None, "002": None, "003": 17}


def test_one_student_can_be_decided_apart_from_the_group(visitor, marks):
    visitor.open(f"{LAB}/review").press("No marks", alone="on", comment="See me.")
    assert marks() == {"001": 16, "002": None, "003": 17}
    assert visitor.page.xpath("//@data-comment") == ["See me."]


def test_the_queue_is_filtered_by_section_and_question(visitor):
    visitor.open(f"{LAB}/review").press("No marks", alone="on")
    assert "Nothing is left here" in visitor.open(f"{LAB}/review?section=A").text
    assert "Nothing is left here" in visitor.open(f"{LAB}/review?question=npv").text
    assert "=MAX(B17,C17)/D17" in visitor.open(f"{LAB}/review?section=B&question=ppv").text


def test_a_file_with_no_clear_owner_is_assigned_in_the_queue(visitor, course, marks):
    work = Work(course / "Lab 1", "004")
    [id_cell] = [cell for row in work.sheet.iter_rows(max_row=8) for cell in row if cell.value == "004"]
    id_cell.value = "003"
    visitor.open(f"{LAB}/grade").drop("submissions", {"whose.xlsx": work.content()}).follow("Start the review")
    assert "No student has the id" in visitor.press("It is theirs", owner="999").inside("owner")
    visitor.press("It is theirs", owner="004")
    assert marks()["004"] == 17


def test_an_appeal_changes_one_mark_and_shows_in_the_history(visitor, marks):
    visitor.open(f"{LAB}/students").press("Search", q="three SAMPLE")
    assert "1 student" in visitor.text
    visitor.follow("Sample Three").follow("Change").press("Save", marks="1/4")
    visitor.follow("All the marks").press("Save", within="adjust", marks="-1", comment="Copied.")
    assert marks()["003"] == 15.25
    assert "25% of the marks" in visitor.text and "added marks: -1" in visitor.text
    visitor.press("Save", within="total", marks="10")
    assert marks()["003"] == 10


@pytest.mark.parametrize("search", ["نموذجيه", "٠٠١"])
def test_a_search_forgives_arabic_spelling_and_digits(visitor, search):
    assert visitor.open(f"{LAB}/students?q={search}").page.xpath("//tbody//th//bdi[1]/text()") == [ARABIC]


def test_a_correction_is_seen_before_it_changes_a_mark(visitor, marks):
    visitor.open(f"{LAB}/key/question?question=accuracy").press("See whose", formula="=(tp + oops) / 200")
    assert "oops" in visitor.inside("edit")
    visitor.press("See whose", formula="=(tp + tn) / (tp + tn + fp + fn)", points="3")
    assert "1 final mark would change" in visitor.text and "17 / 1719 / 19" in visitor.text
    assert marks()["003"] == 17
    visitor.press("Apply")
    assert marks()["003"] == 19


def test_a_question_can_be_taken_out_for_everyone(visitor, marks):
    visitor.open(f"{LAB}/key/question?question=ppv").follow("Do not count it")
    assert "3 final marks would change" in visitor.text and marks()["003"] == 17
    assert "Does not count" in visitor.press("Apply").text
    assert marks() == {"001": 16, "002": 15, "003": 16}


def test_files_made_before_a_mark_changed_are_not_offered(visitor, course):
    visitor.open(f"{LAB}/return").press("Make the files", solutions="on")
    assert b"Solution" in parts_of(visitor.download("feedback.zip"))["feedback/003.html"]
    AssignmentFolder(course / "Lab 1").decide_total("003", 5)
    assert "gradebook.xlsx" not in visitor.open(f"{LAB}/return").text
    assert "make the files again" in visitor.open(f"{LAB}/return/results/gradebook.xlsx").text


def test_the_app_and_the_commands_see_each_others_work(issued_course, made_course):
    def xladdin(*arguments):
        subprocess.run([sys.executable, "-m", "xladdin", *map(str, arguments)], check=True, capture_output=True)

    visitor, lab = Visitor(issued_course), issued_course / "Lab 1"
    xladdin("grade", lab, made_course / "submissions.zip")
    visitor.open("/").follow("Review 1 item").press("Full marks")
    visitor.follow("Grade").drop("submissions", {"again.zip": (made_course / "submissions.zip").read_bytes()})
    assert "no new files" in visitor.text
    xladdin("grade", lab)
    assert [total_of(lab, student) for student in ("001", "002", "003")] == [17, 16, 17]
    assert "See the report" in visitor.open("/").text


def test_a_damaged_folder_does_not_hide_the_others(visitor, course):
    (course / "Lab 0").mkdir()
    (course / "Lab 0" / "assignment.json").write_text("{", encoding="utf-8")
    assert "damaged" in visitor.open("/").text and "Review 1 item" in visitor.text


def test_the_term_gradebook_keeps_ids_and_names_as_text(visitor):
    visitor.open(f"{LAB}/review").press("Full marks")
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.open("/gradebook").download("Download for Excel"))).active
    rows = list(sheet.iter_rows(min_row=2, values_only=True))
    assert [(row[0], row[3], row[-1]) for row in rows] == [
        ("001", 17, 100),
        ("002", 16, 94.1),
        ("003", 17, 100),
        ("004", "missing", 0),
    ]
    assert sheet["B3"].data_type == "s"


def test_a_file_that_is_not_work_is_named_where_it_was_dropped_and_no_marks_are_offered(issued_course):
    visitor = Visitor(issued_course).follow("Grade submissions").drop("submissions", {"notes.pdf": b"%PDF-1.4"})
    assert "notes.pdf was not counted" in visitor.inside("submissions")
    assert "Return the marks" not in visitor.text and "Took in" not in visitor.text
    assert "Nothing to review yet" in visitor.follow("Review").text
    assert "is not an exercise" in visitor.follow("Key").drop("key", {"notes.pdf": b"%PDF\xff"}).inside("file")
    assert "Lab 1" not in visitor.open("/gradebook").text


def test_the_history_names_the_students_of_a_group_and_the_report_shows_the_decision(visitor, course):
    names = [result.student.name for result in AssignmentFolder(course / "Lab 1").state().results[:2]]
    visitor.open(f"{LAB}/review").press("Half marks")
    assert ", ".join(names) in visitor.follow("All decisions so far").text
    titles = visitor.open(f"{LAB}/report").page.xpath("//span[@class='stack']/i/@title")
    assert "Marked by you: 2" in titles and not any(title.startswith("In review") for title in titles)


def test_an_exact_copy_of_a_classmates_file_is_named_and_can_be_given_no_marks(visitor, course, marks):
    folder = AssignmentFolder(course / "Lab 1")
    copy = folder.file_content(folder.result("003").file.file.key)
    sender = folder.result("004").student.name
    visitor.open(f"{LAB}/grade").drop("submissions", {f"{sender}_77_assignsubmission_file_lab.xlsx": copy})
    assert "handed in the very same file" in visitor.follow("Start the review").text
    visitor.press("No marks")
    assert (marks()["003"], folder.result("004").points, folder.result("004").status) == (17, 0, "graded")


def test_a_student_whose_file_could_not_be_marked_is_told_why(visitor, course):
    sender = AssignmentFolder(course / "Lab 1").result("004").student.name
    visitor.open(f"{LAB}/grade").drop("submissions", {f"{sender}_77_assignsubmission_file_lab.pdf": b"%PDF-1.4"})
    visitor.follow("Start the review").press("No marks")
    page = visitor.open(f"{LAB}/feedback?id=004").text
    assert "Your file could not be marked. It is a PDF, not a workbook." in page
    assert "0 out of 17" in page and "Ask for" not in page and "Marked by your instructor" not in page
