import csv
import io
import random
import zipfile

import openpyxl
import pytest

from xladdin.errors import UserError
from xladdin.lms import (
    STEPS,
    ColumnError,
    Delivery,
    Mark,
    Roster,
    Student,
    hand_back,
    hand_out,
    merge_students,
    read_roster,
    sender_of,
    steps_for,
    wants_marked_copies,
)

ANN, BO = (11, "Ann Sample", "007", "ann@example.edu"), (12, "Bo Sample", "008", "bo@example.edu")
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (70),Lab 1 (71),Current Score\n"
    "    Points Possible,,,,,,5.00,20.00,(read only)\n"
    '"Sample, Ann",1,007,ann,A,hi,4.00,,80.00\n'
    '"Sample, Bo",2,008,bo,A,,3.00,EX,60.00\n'
)


def entries(content):
    with zipfile.ZipFile(io.BytesIO(bytes(content))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def moodle(number, name="Ann Sample"):
    return sender_of(f"{name}_{number}_assignsubmission_file/lab.xlsx")


def test_moodle_handouts_carry_each_students_number_uncompressed_and_undated(examples):
    roster = read_roster([examples / "moodle-worksheet-en.csv"])
    files = hand_out(roster, {"0231457": b"omar", "0231456": b"layla"}, "lab1").files
    assert list(files) == ["moodle-handouts.zip"]
    assert entries(files["moodle-handouts.zip"]) == {
        "student_90101_assignsubmission_file_lab1-0231456.xlsx": b"layla",
        "student_90102_assignsubmission_file_lab1-0231457.xlsx": b"omar",
    }
    infos = zipfile.ZipFile(io.BytesIO(bytes(files["moodle-handouts.zip"]))).infolist()
    assert {(info.compress_type, info.date_time[0]) for info in infos} == {(zipfile.ZIP_STORED, 1980)}


def test_a_large_zip_also_comes_by_section(save, worksheet):
    roster = read_roster([save(worksheet(ANN, BO)), save("id,section\n007,../Lab A\n", "sections.csv")])
    files = hand_out(roster, {"007": bytes(2**21), "008": b"bo"}, "lab").files
    assert {name: len(entries(content)) for name, content in files.items()} == {
        "moodle-handouts.zip": 2,
        "moodle-handouts-by-section/lab-a.zip": 1,
        "moodle-handouts-by-section/no-section.zip": 1,
    }


def test_students_whom_no_zip_reaches_go_in_a_mail_merge(roster_of, worksheet):
    late = Student("a/b", "=Cy", "B", "cy@example.edu")
    listed = roster_of(worksheet(ANN))
    delivery = hand_out(Roster([*listed.students, late], listed.grade_file), {"007": b"", "a/b": b""}, "lab")
    lines = delivery.files["mail-merge.csv"].decode("utf-8-sig").splitlines()
    assert lines == ["id,name,section,email,handout", "a/b,'=Cy,B,cy@example.edu,handouts/a%2Fb.xlsx"]
    assert list(hand_out(roster_of(CANVAS), {"007": b""}, "lab").files) == ["mail-merge.csv"]


@pytest.mark.parametrize(
    ("file", "encoding", "student", "before", "after"),
    [
        ("moodle-worksheet-en.csv", "utf-8", "0231456", "grading,,10.00", "grading,8.75,10.00"),
        ("moodle-worksheet-ar.csv", "utf-8", "lay@example.edu", ",,10.00", ",8.75,10.00"),
        ("canvas-gradebook.csv", "utf-8", "0231457", "Section 3,,", "Section 3,8.75,"),
        ("blackboard-gradecenter.xls", "utf-16-le", "0231456", "Needs Grading", "8.75"),
    ],
)
def test_a_grade_file_comes_back_with_only_the_mark_changed(examples, file, encoding, student, before, after):
    delivery = hand_back(read_roster([examples / file]), {student: Mark(0.875, "Good"), "0231458": Mark(None)})
    expected = (examples / file).read_bytes().decode(encoding).replace(before, after)
    expected = expected.replace(",-,\n", ",-,[Marking: Good]\n").partition("Participant 90102")[0]
    assert delivery.files == {file: expected.encode(encoding)}


@pytest.mark.parametrize(
    ("share", "maximum", "grade"),
    [
        (0, "10.00", "0.00"),
        (2 / 3, "100", "66.67"),
        (0.145, "1.00", "0.15"),
        (1, "2.555", "2.555"),
        (0.5, "5,00", "2,50"),
    ],
)
def test_marks_are_scaled_to_the_maximum_and_never_pass_it(roster_of, worksheet, share, maximum, grade, column):
    roster = roster_of(worksheet(ANN, BO, maximum=maximum))
    assert column(hand_back(roster, {"007": Mark(share), "008": Mark(None)}), "Grade") == [grade]


def test_a_worksheet_saved_by_excel_keeps_its_form_and_the_advice_names_it(save, worksheet):
    text = worksheet((11, "ليلى أحمد", "007")).replace(",", ";").replace('"', "").replace("\n", "\r\n")
    delivery = hand_back(read_roster([save(text, encoding="cp1256")]), {"007": Mark(1, "✓")})
    expected = text.replace(";;10.00", ";10.00;10.00").replace("-;-;", '-;-;"[Marking: &#10003;]"')
    assert delivery.files["class.csv"].decode("cp1256") == expected
    assert "WINDOWS-1256, semicolon" in delivery.steps["class.csv"]


def test_a_worksheet_saved_as_a_workbook_comes_back_as_csv(tmp_path, worksheet, column):
    book = openpyxl.Workbook()
    for row in csv.reader(worksheet(ANN).splitlines()):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert column(hand_back(read_roster([tmp_path / "class.xlsx"]), {"007": Mark(0.5)}), "Grade") == ["5.00"]


def test_canvas_keeps_an_excusal_and_cannot_write_to_other_columns(roster_of):
    delivery = hand_back(roster_of(CANVAS), {"007": Mark(0.5), "008": Mark(1)}, grade_column="lab 1")
    assert delivery.files["class.csv"].decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (71),Current Score",
        "    Points Possible,,,,,20.00,(read only)",
        '"Sample, Ann",1,007,ann,A,10.00,80.00',
    ]
    assert '"008 Sample, Bo" (has EX, ours is 20.00)' in delivery.notes[0]


@pytest.mark.parametrize("choice", [None, "Current Score", "Lab"])
def test_a_doubtful_grade_column_is_refused_with_the_choices(roster_of, choice):
    with pytest.raises(ColumnError, match='Choose one of "Quiz", "Lab 1"') as caught:
        hand_back(roster_of(CANVAS), {"007": Mark(1)}, grade_column=choice)
    assert (caught.value.field, caught.value.candidates) == ("grade", ["Quiz", "Lab 1"])


def test_a_lone_column_that_is_full_of_other_marks_must_be_chosen(roster_of, column):
    heading = "Quiz Points Grade <Numeric MaxPoints:8 Weight:5>"
    roster = roster_of(f"OrgDefinedId,{heading},End-of-Line Indicator\n#1,3,#\n#2,3,#\n#3,3,#\n#4,,#\n")
    marks = dict.fromkeys("1234", Mark(0.5))
    with pytest.raises(ColumnError, match='"Quiz" already has other marks for 3') as caught:
        hand_back(roster, marks, overwrite_marks=True)
    delivery = hand_back(roster, marks, grade_column=caught.value.candidates[0])
    assert (column(delivery, "OrgDefinedId"), column(delivery, heading)) == (["#4"], ["4.00"])


def test_a_column_with_no_maximum_is_refused(examples):
    with pytest.raises(UserError, match='no clear maximum for "Lab 1"'):
        hand_back(read_roster([examples / "brightspace-grades.csv"]), {"0231456": Mark(1)})


def test_marks_wait_for_the_worksheet_of_the_hand_in_assignment(roster_of, worksheet, column):
    roster = roster_of(worksheet(ANN, BO))
    marks = {"007": Mark(1, feedback=b"ann", sender=moodle(72))}
    delivery = hand_back(roster, marks)
    assert list(delivery.files) == ["moodle-feedback.zip"]
    assert list(entries(delivery.files["moodle-feedback.zip"])) == [
        "student_72_assignsubmission_file_feedback-007.html"
    ]
    assert "another Moodle assignment" in delivery.advice[0]

    fresh = roster_of(worksheet((71, "Bo Sample", "", BO[3]), (72, "Ann Sample", "", ANN[3])))
    for students in (roster.students, merge_students(roster.students, fresh.students)):
        assert column(hand_back(Roster(students, fresh.grade_file), marks), "Grade") == ["10.00"]


def test_feedback_goes_to_the_owner_and_never_to_another_student_who_sent_the_file(roster_of, worksheet):
    roster = roster_of(worksheet(ANN, BO))
    marks = {"007": Mark(1, feedback=b"ann", sender=moodle(12, "Bo Sample"))}
    zipped = hand_back(roster, marks).files["moodle-feedback.zip"]
    assert entries(zipped) == {"student_11_assignsubmission_file_feedback-007.html": b"ann"}
    assert hand_back(Roster(roster.students), marks) == Delivery()


def test_brightspace_feedback_goes_in_the_senders_folder():
    folder = "5511-6203 - Ann Sample - Mar 1, 2027 1015 AM"
    marks = {"007": Mark(1, feedback=b"ann", sender=sender_of(f"lab.zip/{folder}/lab.xlsx"))}
    files = hand_back(Roster([Student("007", "Ann Sample")]), marks).files
    assert entries(files["brightspace-feedback.zip"]) == {f"{folder}/feedback-007.html": b"ann"}


def test_a_mark_with_no_row_is_named(roster_of, worksheet):
    listed = roster_of(worksheet(ANN))
    roster = Roster([*listed.students, Student("009", "Cy Sample")], listed.grade_file)
    delivery = hand_back(roster, {"009": Mark(1)})
    assert delivery.files == {}
    assert '"009 Cy Sample"' in delivery.advice[-1]


def test_a_plain_roster_has_nothing_to_upload(roster_of):
    assert hand_back(roster_of("id,name\n007,Ann\n"), {"007": Mark(1, "good", b"page")}) == Delivery()


def test_six_thousand_namesakes_in_shuffled_files_each_get_their_own_mark(save, worksheet, column):
    numbers = random.Random(6).sample(range(6000), 6000)
    sheet = worksheet(*((50000 + n, "Sam Sample", "", f"s{n}@example.edu") for n in numbers), maximum="6000.00")
    people = "id,email\n" + "".join(f"{n:07},s{n}@example.edu\n" for n in range(6000))
    roster = read_roster([save(sheet), save(people, "people.csv")])
    delivery = hand_back(roster, {f"{n:07}": Mark(n / 6000) for n in numbers})
    assert column(delivery, "Grade") == [f"{n}.00" for n in numbers]


def test_canvas_gets_no_blank_for_a_student_with_no_mark_or_for_its_test_student(roster_of, column):
    roster = roster_of(CANVAS.replace("EX", "") + '"Student, Test",9,,4f2a,A,,,,\n')
    delivery = hand_back(roster, {"007": Mark(0), "008": Mark(None)}, grade_column="Lab 1")
    assert column(delivery, "Lab 1 (71)") == ["20.00", "0.00"]


def test_blackboard_gets_no_comment_cells_where_a_teacher_wrote_feedback_or_notes(roster_of, column):
    heading = "Lab [Total Pts: 10 Score] |66"
    roster = roster_of(
        f"Username,{heading},Grading Notes,Notes Format,Feedback to Learner,Feedback Format\n"
        "ann,,,,,\nbo,,Copied?,SMART_TEXT,,\ncy,,,,See me,HTML\n"
    )
    delivery = hand_back(roster, dict.fromkeys(["ann", "bo", "cy"], Mark(1, "Good")))
    assert column(delivery, "Feedback to Learner") == ["[Marking: Good]"]
    assert delivery.files["class-marks-only.csv"].decode() == f"Username,{heading}\nbo,10.00\ncy,10.00\n"


def test_canvas_gets_marked_copies_under_the_names_that_it_gave(roster_of):
    names = {"007": "sampleann_LATE_1_880021_my lab-1.xlsx", "008": "samplebo_2_880022_lab.zip/lab.xlsx"}
    marks = {
        key: Mark(1, feedback=b"page", sender=sender_of(f"submissions.zip/{name}"), marked_copy=key.encode())
        for key, name in names.items()
    }
    delivery = hand_back(roster_of(CANVAS), marks, grade_column="Lab 1")
    assert entries(delivery.files["canvas-feedback.zip"]) == {names["007"]: b"007"}
    assert "Re-Upload Submissions" in delivery.steps["canvas-feedback.zip"]
    assert 'cannot reach "008 Sample, Bo"' in delivery.notes[-1]


def test_canvas_never_returns_a_marked_copy_to_the_classmate_who_sent_it(roster_of):
    marks = {"007": Mark(1, sender=sender_of("samplebo_2_880022_lab.xlsx"), marked_copy=b"ann")}
    assert list(hand_back(roster_of(CANVAS), marks, grade_column="Lab 1").files) == ["class.csv"]


def test_a_marked_copy_goes_beside_the_page_and_after_the_marks(roster_of, worksheet):
    mark = Mark(1, feedback=b"page", sender=moodle(11), marked_copy=b"book")
    files = hand_back(roster_of(worksheet(ANN)), {"007": mark}).files
    assert list(files) == ["class.csv", "moodle-feedback.zip"]
    assert entries(files["moodle-feedback.zip"]) == {
        "student_11_assignsubmission_file_feedback-007.html": b"page",
        "student_11_assignsubmission_file_marked-007.xlsx": b"book",
    }
    folder = "5511-6203 - Ann Sample - Mar 1, 2027 1015 AM"
    mark = Mark(1, feedback=b"page", sender=sender_of(f"{folder}/lab.xlsm"), marked_copy=b"book")
    zipped = hand_back(Roster([Student("007", "Ann Sample")]), {"007": mark}).files["brightspace-feedback.zip"]
    assert list(entries(zipped)) == [f"{folder}/feedback-007.html", f"{folder}/marked-007.xlsm"]


def test_the_grade_file_or_else_the_senders_tell_the_system(roster_of, worksheet):
    plain, canvas = Roster([]), [None, sender_of("sampleann_1_880021_lab.xlsx")]
    classes = [(roster_of(CANVAS), []), (plain, canvas), (roster_of(worksheet(ANN)), canvas), (plain, [])]
    assert [steps_for(*each).system for each in classes] == ["Canvas", "Canvas", "Moodle", ""]
    assert [wants_marked_copies(*each) for each in classes] == [True, True, False, False]


def test_every_system_has_steps_for_each_stage_without_command_line_flags():
    for steps in [*STEPS.values(), steps_for(Roster([]))]:
        stages = [steps.prepare, steps.hand_out, steps.collect, steps.hand_back]
        assert all(stage and "--" not in " ".join(stage) for stage in stages)
