import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.handouts.workbooks import DOSES, MEAN, at, from_workbook, holding, keys_for, lab_book, opened
from xladdin.calculation.loading import load_workbook
from xladdin.errors import UserError
from xladdin.exercises.exercise import Question
from xladdin.exercises.handouts.filling import filled
from xladdin.exercises.handouts.practice import practice_workbook
from xladdin.exercises.handouts.practice_checks import Checks
from xladdin.exercises.handouts.practice_data import practice_key
from xladdin.exercises.matching import cells_of, matches
from xladdin.exercises.sources import data_source, load_exercise
from xladdin.spreadsheet.package import Package, Page
from xladdin.spreadsheet.references import functions_in


def practice(exercise):
    keys = [key for _, key in keys_for(exercise, 2)]
    return practice_workbook(exercise, "tests", keys), keys


def shown(content, sheet="Start here"):
    """The last column of the list of questions."""
    return [row[-1] for row in opened(content, data_only=True)[sheet].values if row[2] and "!" in row[2]]


def test_pasting_ones_own_data_into_the_practice_file_computes_no_answer():
    exercise = load_exercise("test-measures", example=False)
    content, keys = practice(exercise)
    work = load_workbook(content)
    before = {cell: work.value(cell) for cell in work.computed}
    for entry in exercise.inputs:
        work.book.write_cells(entry.area, cells_of(keys[0][entry.name]))
    assert {cell: work.value(cell) for cell in work.computed} == before
    assert not any("COUNTIFS" in functions_in(work.stored(cell)[0]) for cell in work.computed)
    assert holding(content, "earns no marks")
    assert holding(content, "hand in this file") == []


def test_a_column_gets_a_tick_or_the_hint_for_its_first_wrong_cell():
    exercise = load_exercise("two-groups")
    content, _ = practice(exercise)
    column = exercise.questions[0]
    right = practice_key(data_source(exercise), "tests", [key for _, key in keys_for(exercise, 2)])[column.id]
    for answer, message in (
        (right, "✓"),
        (column.mistakes[0].area, column.mistakes[0].feedback),
        ((*right[:3], 999.0, *right[4:]), "✗ E5: Not yet"),
        ((*right[:-1], None), "This cell is still empty"),
    ):
        assert message in opened(filled(content, exercise, {column.id: answer}), data_only=True)["Data"]["F2"].value


def test_where_everyone_has_the_same_data_practice_has_other_data_and_none_of_the_real_answers(tmp_path):
    book = lab_book()
    book["Lab"]["D6"], book["Lab"]["E6"] = "Hands", "=COMBIN(52,5)"
    exercise = from_workbook(tmp_path, book)
    content, _ = practice(exercise)
    assert tuple(cell.value for cell in opened(content)["Lab"]["A"][1:8]) != DOSES
    assert holding(content, MEAN) == holding(content, "2598960") == []
    assert sorted(shown(filled(content, exercise))) == ["Not checked in this practice file.", "✓", "✓", "✓"]
    assert opened(content)["Lab"].max_column == 5


def test_practice_takes_zero_for_a_sum_that_cancels_out(tmp_path):
    book = lab_book()
    book["Lab"]["D6"], book["Lab"]["E6"] = "Deviations", "=SUMPRODUCT(A2:A8-AVERAGE(A2:A8))"
    exercise = from_workbook(tmp_path, book, vary=["A2:A8"])
    content, _ = practice(exercise)
    for trace in (0.0, 4e-15, -4e-15):
        assert "✓" in shown(filled(content, exercise, {"deviations": trace}))


def test_practice_holds_no_text_that_is_the_students_answer_too(tmp_path):
    book = lab_book()
    book["Lab"]["G1"], book["Lab"]["G2"] = "Sample Person", '=UPPER(G1)&IF(A2>0,"","?")'
    assert holding(practice(from_workbook(tmp_path, book))[0], "SAMPLE PERSON") == []


def test_an_exercise_with_no_other_data_is_refused(tmp_path):
    book = lab_book()
    book["Lab"].delete_cols(1, 5)
    book["Lab"]["A1"], book["Lab"]["B1"] = "Hands", "=COMBIN(52,5)"
    with pytest.raises(UserError, match="data that no student has"):
        practice(from_workbook(tmp_path, book))


questions = st.builds(
    Question,
    id=st.just("q"),
    prompt=st.just(""),
    area=st.just(at("A1")),
    kind=st.sampled_from(["count", "proportion", "number", "choice", "text"]),
    tolerance=st.sampled_from([None, 0.02]),
    relative_tolerance=st.sampled_from([None, None, 0.01]),
    decimals=st.sampled_from([None, 1, 3]),
)


@given(questions, st.sampled_from([0.0, 3e-12, 0.00123, 0.0149, 0.3456, 1.0, -7.26, 1234.0, "Fair", "", True]))
def test_a_tick_shows_exactly_when_the_grader_takes_the_value(question, expected):
    assume(question.kind != "choice" or expected != 3e-12)
    checks = Checks("Checks", "Not yet.")
    message = checks.add(question, expected, [])
    work = load_workbook(Package.of([Page("Lab", []), checks.page]).to_bytes())
    typed = [" fair ", "Poor", "true", True, False, 0.0, 1.0]
    if isinstance(expected, float):
        near = [expected + step for step in (0, 0.0004, 0.005, -0.0051, 0.02, 0.3)]
        typed += [*near, *(100 * value for value in near), expected / 10, round(expected, 1), f"{expected:g}"]
    for value in typed:
        work.book.write_cells(question.area, [value])
        assert (work.value(message.first) == "✓") == matches(question, value, expected), value
