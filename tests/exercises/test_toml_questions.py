"""The kinds of question that a template can ask, and the page that asks them."""

import io
from statistics import mean, stdev

import openpyxl
import pytest
from msgspec.structs import replace
from openpyxl.worksheet.formula import ArrayFormula

from tests.exercises.toml_helpers import PEOPLE, compiled, keys, master, question, step, texts
from xladdin.exercises.handouts.handout import empty_handout
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import load_exercise, shipped_exercises
from xladdin.exercises.toml.compiling import compile_template
from xladdin.exercises.toml.drawing import TemplateData, template_of
from xladdin.spreadsheet.direction import is_right_to_left
from xladdin.spreadsheet.grid import Cell

COLUMN = "kind = 'column'"


def test_a_step_over_columns_has_a_value_for_each_row(tmp_path):
    (key,) = keys(compiled(tmp_path, PEOPLE + step("bmi", "=weight/height^2") + question("m", "=AVERAGE(bmi)")))
    assert key["m"] == pytest.approx(mean(w / h**2 for w, h in zip(key["weight"], key["height"], strict=True)))


def test_a_column_is_filled_down_as_a_student_would(tmp_path):
    exercise = compiled(
        tmp_path,
        PEOPLE + question("m", "=AVERAGE(weight)") + question("z", "=(weight - m) / STDEV.S(weight)", COLUMN),
    )
    assert exercise.questions[1].area.address == "E2:E41"
    assert master(exercise)["Data"]["E3"].value == "=(D3 - Exercise!$B$12) / _xlfn.STDEV.S($D$2:$D$41)"
    (key,) = keys(exercise)
    assert key["z"] == pytest.approx([(w - mean(key["weight"])) / stdev(key["weight"]) for w in key["weight"]])


def test_and_works_row_by_row_in_a_column_of_text(tmp_path):
    formula = '=IF(AND(smoker = "Yes", OR(weight > 80, height < 1.6)), "High", "Low")'
    exercise = compiled(tmp_path, PEOPLE + question("risk", formula, COLUMN) + question("n", '=COUNTIF(risk, "High")'))
    (key,) = keys(exercise)
    rows = zip(key["smoker"], key["weight"], key["height"], strict=True)
    expected = tuple("High" if s == "Yes" and (w > 80 or h < 1.6) else "Low" for s, w, h in rows)
    assert (exercise.questions[0].kind, key["risk"], key["n"]) == ("text", expected, expected.count("High"))


def test_or_in_a_step_means_any_row_only_where_the_step_is_read_as_one_value(tmp_path):
    text = PEOPLE + step("heavy", "=IF(OR(weight > 85), 1, 0)")
    (by_row,) = keys(compiled(tmp_path, text + question("n", "=SUM(heavy)")))
    (as_one,) = keys(compiled(tmp_path, text + question("n", "=10 * heavy + AVERAGE(height)")))
    assert by_row["n"] == sum(weight > 85 for weight in by_row["weight"]) > 1
    assert as_one["n"] == pytest.approx(10 + mean(as_one["height"]))


def test_a_columns_mistake_is_a_column_and_may_earn_part_marks(tmp_path):
    mistakes = "mistakes = [{ formula = '=weight / height', feedback = 'Square it.', share = 0.25 }]"
    exercise = compiled(tmp_path, PEOPLE + question("bmi", "=weight / height ^ 2", f"{COLUMN}\n{mistakes}"))
    solver, (key,) = Solver(exercise), keys(exercise)
    solver.solve(key)
    (found,) = solver.mistakes(exercise.questions[0])
    assert found == pytest.approx([w / h for w, h in zip(key["weight"], key["height"], strict=True)])
    assert exercise.questions[0].mistakes[0].share == 0.25


def test_results_can_be_text_or_true_and_false(tmp_path):
    text = question("who", "=INDEX(smoker, MATCH(MAX(weight), weight, 0))", "kind = 'text'")
    text += question("tall", "=AVERAGE(height) > 1.7", "kind = 'text'")
    for key in keys(compiled(tmp_path, PEOPLE + text), 3):
        assert key["who"] == key["smoker"][key["weight"].index(max(key["weight"]))]
        assert key["tall"] is (mean(key["height"]) > 1.7)


def test_a_template_may_have_written_questions_only(tmp_path):
    text = "[[question]]\nid = 'say'\nprompt = 'Describe them.'\nkind = 'written'\nanswer = 'They vary.'"
    exercise = compiled(tmp_path, PEOPLE + text)
    assert len({key["weight"] for key in keys(exercise, 3)}) == 3
    assert exercise.questions[0].solution == "They vary."


@pytest.mark.parametrize(
    "formula",
    ["=LINEST(weight, height)", "=weight / height", '=MEDIAN(IF(smoker = "No", weight))', "=F.TEST(weight, height)"],
)
def test_drawing_computes_what_the_master_computes(tmp_path, formula):
    exercise = compiled(tmp_path, PEOPLE + question("m", formula))
    (drawn,) = TemplateData(exercise).cases(["seed"])
    assert Solver(exercise).solve(drawn)["m"] == pytest.approx(drawn["m"], rel=1e-12, abs=0)


def test_formulas_are_stored_as_excel_stores_them(tmp_path):
    text = question("a", '=MEDIAN(IF(smoker = "Yes", weight))') + question("b", '=MAX(FILTER(weight, smoker = "No"))')
    sheet = master(compiled(tmp_path, PEOPLE + text + question("c", "=SUMPRODUCT(weight * height)")))["Exercise"]
    assert isinstance(sheet["B12"].value, ArrayFormula)
    assert sheet["B13"].value.text.startswith("=MAX(_xlfn._xlws.FILTER(")
    assert isinstance(sheet["B14"].value, str)


def test_the_page_shows_the_marks_and_the_precision(tmp_path):
    text = question("a", "=AVERAGE(weight)", "points = 2\ntyped_share = 0")
    text += question("b", "=AVERAGE(height)", "tolerance = 0.00005\nrelative_tolerance = 0.01")
    text += question("c", '=COUNTIF(smoker, "Yes")', "kind = 'count'\npoints = 0.5")
    exercise = compiled(tmp_path, PEOPLE + text)
    handout = openpyxl.load_workbook(io.BytesIO(empty_handout(exercise, "token")[0].to_bytes()))
    assert [handout["Exercise"][f"C{row}"].value for row in (12, 13, 14)] == [
        "2 marks; 2 decimals or more",
        "1 mark; within 0.00005 or 1%",
        "0.5 marks; a whole number",
    ]
    assert [(q.typed_share, q.tolerance) for q in exercise.questions] == [(0, None), (0.5, 0.00005), (0.5, None)]


def test_the_worked_example_fills_its_own_columns():
    exercise = load_exercise("two-groups")
    sheet = master(exercise)["Example"]
    row = next(cell.row for cell in sheet["A"] if cell.value == "Drug")
    assert Solver(exercise).work.value(Cell("Example", row, 3)) == pytest.approx(mean([15, 9, 4, 17, 12]))


@pytest.mark.parametrize("name", shipped_exercises())
def test_without_the_example_nothing_mentions_it_and_no_cell_moves(name):
    plain, with_example = load_exercise(name, example=False), load_exercise(name)
    book = master(plain)
    assert not plain.example_sheet
    assert not [text for text in (*book.sheetnames, *texts(book)) if "example" in text.lower() and name != "lecture"]
    assert plain.areas == with_example.areas


def test_the_same_template_compiles_to_the_same_bytes():
    assert load_exercise("cut-off") == load_exercise("cut-off")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("COUNTIFS هي الدالة المناسبة", True),
        ("استخدم COUNTIFS(B2:B9, TP)", True),
        ("מה הממוצע?", True),
        ("Count the cells that say مريض", False),
        ("2×2", False),
    ],
)
def test_direction_goes_by_the_language_and_not_by_the_first_letter(text, expected):
    assert is_right_to_left(text) is expected


def test_an_arabic_prompt_is_set_right_to_left(tmp_path):
    text = question("m", "=AVERAGE(weight)").replace("What is m?", "AVERAGE تحسب متوسط الوزن")
    sheet = master(compiled(tmp_path, PEOPLE + text))["Exercise"]
    assert (sheet["A12"].alignment.readingOrder, sheet["A12"].alignment.horizontal) == (2, "right")
    assert sheet["A11"].alignment.readingOrder == 0


@pytest.mark.parametrize("name", shipped_exercises())
def test_correcting_marks_and_feedback_keeps_the_master_that_compiling_afresh_gives(name):
    issued = load_exercise(name)
    template = template_of(issued)
    questions = tuple(
        replace(one, points=place + 2.5, mistakes=tuple(replace(m, feedback="No.", share=0.1) for m in one.mistakes))
        for place, one in enumerate(template.questions)
    )
    for changed in (replace(template, questions=questions), replace(template, questions=questions, title="Week 2")):
        corrected = compile_template(changed, name, corrects=issued)
        assert corrected == compile_template(changed, name)
        assert (corrected.master is issued.master) == (changed.title == template.title)
