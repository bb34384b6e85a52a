import zipfile
from io import BytesIO

import pytest

from xladdin.lms import Directory, Mark, Student, hand_back, hand_out, read_roster, sender_of

COMMENTED = "worksheet-with-comments.csv"


def handouts(roster):
    return hand_out(roster, {student.id: b"" for student in roster.students}, "lab")


def full_marks(roster):
    return hand_back(roster, {student.id: Mark(1, "Good", b"page") for student in roster.students})


def test_a_teachers_comment_never_goes_up_again(site, column):
    marks = {"s0@example.edu": Mark(0.5, "Half"), "s1@example.edu": Mark(0, "None [a<b]"), "s7@example.edu": Mark(None)}
    delivery = hand_back(site("with-comments"), marks)
    assert column(delivery, "Identifier", COMMENTED) == ["Participant 16"]
    assert column(delivery, "Feedback comments", COMMENTED) == ["[Marking: None (a&lt;b)]"]
    assert delivery.files["worksheet-with-comments-marks-only.csv"].decode("utf-8-sig").splitlines() == [
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)",
        "Participant 13,Ann Sample,s0@example.edu,Submitted for grading -  - ,5.00,10.00,Yes,"
        '"Saturday, 2 January 2027, 4:11 PM","Saturday, 2 January 2027, 4:07 PM"',
    ]
    assert "Allow updating" not in " ".join(delivery.advice)


def test_the_sites_downloads_lead_to_its_students(site, examples):
    lines = (examples / "moodle-4.5" / "names-in-downloads.txt").read_text("utf-8").splitlines()

    def found(name, paths):
        return [[s.id for s in Directory(site(name).students).find(sender_of(path))] for path in paths]

    assert found("with-comments", lines[1:9]) == [[f"s{number}@example.edu"] for number in "11004532"]
    assert found("blind", lines[10:14]) == [[f"moodle-{number}"] for number in "5112"]


def test_a_groups_number_is_not_taken_for_a_students():
    ann = Student("007", "Ann Sample", "Section 2", accounts={"moodle": "2"})
    assert Directory([ann]).find(sender_of("Section 2_2_assignsubmission_file/lab.xlsx")) == []


def test_default_settings_need_no_note(site):
    delivery = handouts(site("before-handout"))
    assert (list(delivery.files), delivery.notes) == (["moodle-handouts.zip"], [])
    assert len(zipfile.ZipFile(BytesIO(bytes(delivery.files["moodle-handouts.zip"]))).namelist()) == 8


def test_marking_workflow_is_named_with_what_to_change(site):
    assert '"Use marking workflow" to No' in handouts(site("marking-workflow")).notes[0]
    assert '"Released"' in full_marks(site("marking-workflow")).notes[-1]


def test_group_submissions_get_marks_but_no_zip_that_moodle_would_ignore(site, column):
    delivery = handouts(site("groups"))
    assert list(delivery.files) == ["mail-merge.csv"]
    assert '"Students submit in groups" to No' in delivery.notes[0]
    mark = Mark(1, feedback=b"page", sender=sender_of("Section 1_1_assignsubmission_file/lab.xlsx"))
    delivery = hand_back(site("groups"), {"s0@example.edu": mark})
    assert list(delivery.files) == ["worksheet-groups.csv"]
    assert column(delivery, "Grade", "worksheet-groups.csv") == ["10.00"]


@pytest.mark.parametrize(
    ("headings", "cells"), [("Group,Status", "B,No submission - "), ("Status,Section", "No submission - ,B")]
)
def test_a_column_of_sections_does_not_mean_group_submissions(roster_of, headings, cells):
    roster = roster_of(
        f"Identifier,Full name,{headings},Grade,Maximum Grade,Grade can be changed,Submitted,Graded\n"
        f"Participant 1,Ann Sample,{cells},,10.00,Yes,-,-\n"
    )
    assert (roster.students[0].section, list(handouts(roster).files)) == ("B", ["moodle-handouts.zip"])


def test_a_locked_grade_is_named_and_its_row_left_out(examples, column):
    roster = read_roster([examples / "moodle-locked.csv"])
    delivery = full_marks(roster)
    assert column(delivery, "ID number", "moodle-locked.csv") == ["0231452", "0231453"]
    assert column(delivery, "ID number", "moodle-locked-marks-only.csv") == ["0231454"]
    for notes in (delivery.notes, handouts(roster).notes):
        assert any("locked" in note and "0231451 Ann Sample" in note for note in notes)


def test_a_worksheet_from_before_the_submissions_is_called_old(site):
    marks = {"s0@example.edu": Mark(1, sender=sender_of("Ann Sample_13_assignsubmission_file/lab.xlsx"))}
    assert "older than these submissions" in hand_back(site("before-handout"), marks).notes[0]
    assert hand_back(site("with-comments"), marks).notes == []


@pytest.mark.parametrize(
    ("file", "grade", "comments", "mark"),
    [
        ("moodle-german.csv", "Bewertung", "Feedback als Kommentar", "8,75"),
        ("moodle-spanish-whole-marks.csv", "Calificación", "Comentarios de retroalimentación", "8.75"),
    ],
)
def test_a_worksheet_in_another_language_is_filled_in(examples, column, file, grade, comments, mark):
    roster = read_roster([examples / file])
    assert roster.students[1] == Student("0231452", "Joël Müller", "", "s1@example.edu", {"moodle": "90102"})
    delivery = hand_back(roster, {"0231452": Mark(0.875, "Gut")})
    assert (column(delivery, grade, file), column(delivery, comments, file)) == ([mark], ["[Marking: Gut]"])


@pytest.mark.parametrize("name", ["before-handout", "blind", "groups", "late", "marking-workflow", "with-comments"])
def test_the_shape_alone_tells_what_the_english_headings_tell(examples, site, save, name):
    header, body = (examples / "moodle-4.5" / f"worksheet-{name}.csv").read_text("utf-8-sig").split("\n", 1)
    unknown = ",".join(f"列{letter}" for letter in "abcdefghijkl"[: header.count(",") + 1])
    body = body.replace("Participant ", "参与者").replace("Saturday, 2 January 2027, 4:", "2027年01月2日 星期六 16:")
    rosters = site(name), read_roster([save(f"{unknown}\n{body}", f"worksheet-{name}.csv")])
    english, other = (
        (
            [(student.id, student.name, student.accounts) for student in roster.students],
            handouts(roster).notes,
            {
                file: [line.rpartition(",")[2][:9] == "[Marking:" for line in content.decode().splitlines()]
                for file, content in full_marks(roster).files.items()
                if file.endswith(".csv")
            },
        )
        for roster in rosters
    )
    assert english == other


def test_full_marks_in_whole_numbers_are_not_taken_for_the_maximum(roster_of, column):
    roster = roster_of(
        "Identifiant,Nom complet,Courriel,Statut,Note,Note maximale,Modifiable,Remis le,Texte en ligne,Noté le\n"
        "Participant11,Ann Sample,ann@example.edu,Remis,20,20,Oui,-,,-\n"
        "Participant12,Bo Sample,bo@example.edu,Remis,20,20,Non,-,Bonjour,-\n"
    )
    delivery = hand_back(roster, {student.id: Mark(0.5, "Bien") for student in roster.students}, overwrite_marks=True)
    assert (column(delivery, "Note"), column(delivery, "Note maximale")) == (["10.00"], ["20"])
    assert b"Bien" not in delivery.files["class.csv"]


def test_a_worksheet_with_the_other_arabic_wording_is_recognised(roster_of, column):
    roster = roster_of(
        "المُعرَّف,ًالاسم كاملا,رقم المُعرَّف,الحالة,العلامة,أقصى علامة,يمكن تغيير العلامة,آخر تعديل (العلامة)\n"
        "المشاركين11,ليلى أحمد,007,لا تسليم,,10.00,نعم,-\n"
    )
    assert roster.students == [Student("007", "ليلى أحمد", accounts={"moodle": "11"})]
    assert column(hand_back(roster, {"007": Mark(0.5)}), "العلامة") == ["5.00"]


@pytest.mark.parametrize("dates", ["2027-01-02,2027-03-01", "A,-", "12345,67890"])
def test_a_wide_plain_list_is_not_taken_for_a_worksheet(roster_of, dates):
    roster = roster_of(f"ID,Name,Email,Section,Year,Paid,From,To\nMED001,Ann,a@example.edu,B,2,Yes,{dates}\n")
    assert (roster.students[0].id, roster.grade_file) == ("MED001", None)
