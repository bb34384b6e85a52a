import csv
import io
import random
import zipfile

import openpyxl
import pytest

from xladdin.errors import UserError
from xladdin.lms import Delivery, Mark, Roster, Student, hand_back, hand_out, merge_students, read_roster, sender_of

ANN, BO = (11, "Ann Sample", "007", "ann@example.edu"), (12, "Bo Sample", "008", "bo@example.edu")
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (70),Lab 1 (71),Current Score\n"
    "    Points Possible,,,,,,5.00,20.00,(read only)\n"
    '"Sample, Ann",1,007,ann,A,hi,4.00,,80.00\n'
    '"Sample, Bo",2,008,bo,A,,3.00,EX,60.00\n'
)


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def column(delivery, heading, file="class.csv"):
    return [row[heading] for row in csv.DictReader(io.StringIO(delivery.files[file].decode("utf-8-sig")))]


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
    infos = zipfile.ZipFile(io.BytesIO(files["moodle-handouts.zip"])).infolist()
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
    delivery = hand_back(read_roster([examples / file]), {student: Mark(0.875), "0231458": Mark(None)})
    expected = (examples / file).read_bytes().replace(before.encode(encoding), after.encode(encoding))
    assert delivery.files == {file: expected}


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
def test_marks_are_scaled_to_the_maximum_and_never_pass_it(roster_of, worksheet, share, maximum, grade):
    roster = roster_of(worksheet(ANN, BO, maximum=maximum))
    assert column(hand_back(roster, {"007": Mark(share), "008": Mark(None)}), "Grade") == [grade, ""]


def test_a_worksheet_saved_by_excel_keeps_its_form_and_the_advice_names_it(save, worksheet):
    text = worksheet((11, "ليلى أحمد", "007")).replace(",", ";").replace('"', "").replace("\n", "\r\n")
    delivery = hand_back(read_roster([save(text, encoding="cp1256")]), {"007": Mark(1, "✓")})
    expected = text.replace(";;10.00", ";10.00;10.00").replace("-;-;", '-;-;"[Marking: &#10003;]"')
    assert delivery.files["class.csv"].decode("cp1256") == expected
    assert "WINDOWS-1256, semicolon" in delivery.advice[0]


def test_a_worksheet_saved_as_a_workbook_comes_back_as_csv(tmp_path, worksheet):
    book = openpyxl.Workbook()
    for row in csv.reader(worksheet(ANN).splitlines()):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert column(hand_back(read_roster([tmp_path / "class.xlsx"]), {"007": Mark(0.5)}), "Grade") == ["5.00"]


def test_the_instructors_comments_stay_and_ours_is_replaced_on_a_regrade(roster_of, worksheet):
    roster = roster_of(worksheet((*ANN, "4.00", "See me. [Marking: 4 of 10]"), (*BO, "6.00", "On paper.")))
    delivery = hand_back(roster, {"007": Mark(0.9, "9 of 10 [a<b]", sender=moodle(11)), "008": Mark(None)})
    assert column(delivery, "Feedback comments") == ["See me. [Marking: 9 of 10 (a&lt;b)]", "On paper."]
    assert column(delivery, "Grade") == ["9.00", "6.00"]
    assert delivery.advice[1].endswith("will change: 1.")
    assert delivery.advice[2].endswith("no new one: 1.")


def test_canvas_keeps_an_excusal_and_cannot_write_to_other_columns(roster_of):
    delivery = hand_back(roster_of(CANVAS), {"007": Mark(0.5), "008": Mark(1)}, grade_column="lab 1")
    assert delivery.files["class.csv"].decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (71),Current Score",
        "    Points Possible,,,,,20.00,(read only)",
        '"Sample, Ann",1,007,ann,A,10.00,80.00',
        '"Sample, Bo",2,008,bo,A,EX,60.00',
    ]
    assert '"EX": 1' in delivery.advice[1]


@pytest.mark.parametrize("choice", [None, "Current Score", "Lab"])
def test_a_doubtful_grade_column_is_refused_with_the_choices(roster_of, choice):
    with pytest.raises(UserError, match=r'--grade-column one of: "Quiz", "Lab 1"\.'):
        hand_back(roster_of(CANVAS), {"007": Mark(1)}, grade_column=choice)


def test_a_lone_column_that_holds_other_marks_must_be_named(roster_of):
    heading = "Quiz Points Grade <Numeric MaxPoints:8 Weight:5>"
    roster = roster_of(f"OrgDefinedId,{heading},End-of-Line Indicator\n#007,3,#\n")
    with pytest.raises(UserError, match='row 2: "Quiz" already holds a different mark'):
        hand_back(roster, {"007": Mark(0.5)})
    assert column(hand_back(roster, {"007": Mark(0.5)}, grade_column="Quiz"), heading) == ["4.00"]


def test_a_column_with_no_maximum_is_refused(examples):
    with pytest.raises(UserError, match='no clear maximum for "Lab 1"'):
        hand_back(read_roster([examples / "brightspace-grades.csv"]), {"0231456": Mark(1)})


def test_a_worksheet_in_another_language_needs_its_grade_column_named(roster_of):
    roster = roster_of(
        "Identifiant,Nom complet,Courriel,Statut,Note,Note maximale,Modifiable,Remis le,Noté le\n"
        'Participant11,Ann Sample,ann@example.edu,Remis,,"20,00",Oui,-,-\n'
    )
    assert roster.students == [Student("ann@example.edu", "Ann Sample", "", "ann@example.edu", {"moodle": "11"})]
    with pytest.raises(UserError, match='--grade-column one of: "Note"'):
        hand_back(roster, {})
    assert column(hand_back(roster, {"ann@example.edu": Mark(0.5)}, grade_column="Note"), "Note") == ["10,00"]


def test_a_worksheet_with_the_other_arabic_wording_is_recognised(roster_of):
    roster = roster_of(
        "المُعرَّف,ًالاسم كاملا,رقم المُعرَّف,الحالة,العلامة,أقصى علامة,يمكن تغيير العلامة,آخر تعديل (العلامة)\n"
        "المشاركين11,ليلى أحمد,007,لا تسليم,,10.00,نعم,-\n"
    )
    assert roster.students == [Student("007", "ليلى أحمد", accounts={"moodle": "11"})]
    assert column(hand_back(roster, {"007": Mark(0.5)}), "العلامة") == ["5.00"]


def test_marks_wait_for_the_worksheet_of_the_hand_in_assignment(roster_of, worksheet):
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
        assert column(hand_back(Roster(students, fresh.grade_file), marks), "Grade") == ["", "10.00"]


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
    assert column(delivery, "Grade") == [""]
    assert '"009 Cy Sample"' in delivery.advice[-1]


def test_a_plain_roster_has_nothing_to_upload(roster_of):
    assert hand_back(roster_of("id,name\n007,Ann\n"), {"007": Mark(1, "good", b"page")}) == Delivery()


def test_six_thousand_namesakes_in_shuffled_files_each_get_their_own_mark(save, worksheet):
    numbers = random.Random(6).sample(range(6000), 6000)
    sheet = worksheet(*((50000 + n, "Sam Sample", "", f"s{n}@example.edu") for n in numbers), maximum="6000.00")
    people = "id,email\n" + "".join(f"{n:07},s{n}@example.edu\n" for n in range(6000))
    roster = read_roster([save(sheet), save(people, "people.csv")])
    delivery = hand_back(roster, {f"{n:07}": Mark(n / 6000) for n in numbers})
    assert column(delivery, "Grade") == [f"{n}.00" for n in numbers]
