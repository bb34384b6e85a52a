import pytest
from openpyxl.styles import Font, Protection

from tests.handouts.workbooks import DOSES, SAMPLE, at, faults, key_workbook, keys_for, lab, lab_book, opened
from xladdin.exercises.exercise import Question
from xladdin.exercises.handouts.filling import filled
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.handouts.practice import practice_workbook
from xladdin.exercises.sources import load_exercise
from xladdin.lms.model import Student
from xladdin.spreadsheet.styles import to_bytes

OWN = {"dose": (1.0, 2.0, 3.0, 4.0, None, 6.0, 8.0)}


def handout(exercise, student=SAMPLE, inputs=OWN):
    return Handouts(exercise, "TOKEN").for_student(student, inputs)


def named(book, name):
    ((sheet, address),) = book.defined_names[name].destinations
    return book[sheet][address]


def test_nothing_moves_and_the_answer_cells_are_empty_and_yellow():
    book = opened(handout(lab()))
    assert book.sheetnames == ["Lab", "Start here"]
    assert tuple(cell.value for (cell,) in named(book, "data_dose")) == OWN["dose"]
    mean = named(book, "answer_mean")
    assert (mean.coordinate, mean.value, mean.font.b, mean.number_format) == ("E2", None, True, "0.00")
    assert {cell.fill.fgColor.rgb for (cell,) in (*named(book, "answer_square"), (mean,))} == {"FFFFF6CC"}
    assert book["Lab"]["E4"].value == "=SUM(A2:A8)"


def test_the_added_sheet_says_whose_it_is_and_leads_to_each_question():
    book = opened(handout(lab(), Student("007", "=1+1 <&> \x07")))
    rows = [[cell.value for cell in row] for row in book.active.iter_rows()]
    assert [row[:2] for row in rows[2:5]] == [["Student id", "007"], ["Name", "=1+1 <&>  "], ["Assignment", "TOKEN"]]
    assert book.active["B4"].data_type == "s"
    assert rows[-1] == ["2.  The mean dose", None, "Lab!E2", "2 marks; within 0.01"]
    assert book.active.cell(len(rows), 3).hyperlink.location == "'Lab'!E2"
    assert (named(book, "student_id").value, named(book, "assignment_token").value) == ("007", "TOKEN")
    properties = {entry.name: entry.value for entry in book.custom_doc_props}
    assert properties == {"xladdin_student": "007", "xladdin_assignment": "TOKEN"}
    assert [bool(sheet.sheet_view.tabSelected) for sheet in book] == [False, True]


def test_saved_values_are_each_students_own_or_absent():
    book = lab_book()
    sheet = book["Lab"]
    sheet["G1"], sheet["G2"], sheet["G3"] = "=E2+1", '=IF(E4>30,"many","few")', "=SUM(A2:A3)"
    sheet["G4"], sheet["G5"], sheet["G6"] = "=TODAY()", "=IFERROR(WEBSERVICE(A1),0)", "=G4+A2"
    handouts = Handouts(lab(book), "TOKEN")
    for inputs, wanted in ((OWN, [24, 1, "few", 3]), ({"dose": DOSES}, [38, 1, "many", 11])):
        saved = opened(handouts.for_student(SAMPLE, inputs), data_only=True)["Lab"]
        shown = [saved[address].value for address in ("E4", "G1", "G2", "G3", "G4", "G5", "G6")]
        assert shown == [*wanted, None, None, None]


def test_a_formula_that_finds_its_cells_by_text_has_no_stale_value():
    book = lab_book()
    book["Lab"]["G1"] = '=SUM(INDIRECT("A2:A3"))'
    assert opened(handout(lab(book)), data_only=True)["Lab"]["G1"].value == 3


def test_the_same_inputs_give_the_same_bytes_whoever_came_before():
    exercise = lab()
    handouts = Handouts(exercise, "TOKEN")
    handouts.for_student(Student("other"), {"dose": DOSES})
    assert handouts.for_student(SAMPLE, OWN) == handout(exercise)


def test_the_blank_version_is_used_and_gets_the_fixed_inputs():
    blank = lab_book()
    blank["Lab"]["A2"], blank["Lab"]["E2"], blank["Lab"]["G1"] = None, "?", "Only in the blank"
    sheet = opened(handout(lab(blank=to_bytes(blank), fixed=True), inputs={"dose": DOSES}))["Lab"]
    assert [sheet[address].value for address in ("A2", "E2", "G1")] == [3, None, "Only in the blank"]


def test_answers_can_be_typed_and_seen_on_a_protected_sheet():
    book = lab_book()
    book["Lab"].protection.sheet = True
    book["Lab"]["E2"].protection, book["Lab"]["E2"].font = Protection(hidden=True), Font(color="FFFFFF")
    sheet = opened(handout(lab(book)))["Lab"]
    assert [sheet[address].protection.locked for address in ("E2", "B8", "A2")] == [False, False, True]
    assert (sheet["E2"].protection.hidden, sheet["E2"].font.color) == (False, None)


def test_answers_that_the_instructor_hid_can_be_seen():
    book = lab_book()
    book["Lab"].column_dimensions["E"].hidden = book["Lab"].row_dimensions[2].hidden = True
    book["Lab"].column_dimensions["H"].hidden, book["Lab"]["E2"].number_format = True, ";;;"
    sheet = opened(handout(lab(book)))["Lab"]
    assert [sheet.column_dimensions[name].hidden for name in "EH"] == [False, True]
    assert (sheet.row_dimensions[2].hidden, sheet["E2"].number_format) == (False, "General")


def test_a_choice_gets_its_drop_down():
    question = Question(id="size", prompt="Size", area=at("G9"), kind="choice", choices=("Big", "Small"))
    (rule,) = opened(handout(lab(questions=(question,))))["Lab"].data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("G9", '"Big,Small"')


def test_filling_brings_the_private_working_that_the_answers_need():
    book = lab_book()
    book.create_sheet("Working")["A1"] = "=SUM(Lab!A2:A8)/Lab!H1"
    book["Lab"]["H1"], book["Lab"]["H2"], book["Lab"]["E2"] = 6, "not needed", "=Working!A1"
    exercise = lab(book, private_sheets=("Working",), private_areas=(at("H1:H2"),))
    sheet = opened(filled(handout(exercise), exercise), data_only=True)["Lab"]
    assert [sheet[address].value for address in ("E2", "B8", "H2")] == [4, 64, None]


def test_given_answers_may_use_names_and_leave_the_rest_empty():
    exercise = lab()
    sheet = opened(filled(handout(exercise), exercise, {"square": "=dose*10"}), data_only=True)["Lab"]
    assert [sheet[address].value for address in ("B2", "B8", "E2")] == [10, 80, None]


@pytest.mark.parametrize("name", ["given-table", "two-groups"])
def test_all_that_goes_out_passes_the_schema_with_every_value_saved(tmp_path, name):
    exercise = load_exercise(name)
    keys = keys_for(exercise, 2)
    own = handout(exercise, *keys[0])
    for content in (own, key_workbook(exercise, keys), practice_workbook(exercise, "tests", [key for _, key in keys])):
        assert faults(tmp_path, content) == set()
    formulas, saved = opened(own), opened(own, data_only=True)
    cells = [cell for sheet in formulas for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert cells
    assert all(saved[cell.parent.title][cell.coordinate].value is not None for cell in cells)
