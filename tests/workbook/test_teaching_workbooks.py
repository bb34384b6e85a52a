"""Real instructors' workbooks become exercises that can be handed out and marked."""

import re

import pytest
from msgspec.structs import replace

from tests.workbook.labs import Sitting, all_text
from tests.workbook.teaching_workbooks import FOLDER, NAMES, TO_VARY, WITHOUT_FORMULAS, create
from xladdin.errors import UserError
from xladdin.exercises.handouts.filling import model_answers
from xladdin.exercises.matching import cells_of
from xladdin.exercises.workbook.compiling import compile_workbook
from xladdin.exercises.workbook.creating import read_plan
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.package import Package

CASES = [(name, False) for name in NAMES if name not in WITHOUT_FORMULAS]
CASES += [(name, True) for name in NAMES if name in TO_VARY]

pytestmark = pytest.mark.skipif(not FOLDER, reason="XLADDIN_TEACHING_WORKBOOKS is not set")


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case[0] + "-varied" * case[1])
def created(request, tmp_path_factory):
    name, varied = request.param
    return create(tmp_path_factory.mktemp(name), name, TO_VARY[name] if varied else ())


@pytest.fixture(scope="module")
def sitting(created):
    return Sitting(created.exercise)


def test_the_saved_file_has_the_plan_that_was_compiled(created):
    saved = read_plan(created.path)
    for table in ("questions", "inputs", "places"):
        assert tuple(replace(row, row=0) for row in getattr(saved, table)) == getattr(created.plan, table)


def marked(sitting):
    return [question for question in sitting.exercise.questions if question.kind != "written"]


def others_than(verdicts, questions, *expected):
    return {f"{q.area.sheet}!{q.area.address}": verdicts[q.id] for q in questions if verdicts[q.id] not in expected}


def test_the_instructors_own_formulas_earn_full_marks(sitting):
    assert marked(sitting)
    assert others_than(sitting.verdicts(), marked(sitting), "correct") == {}


def test_pasted_values_are_typed(sitting):
    verdicts = sitting.verdicts({question.id: sitting.solution[question.id] for question in marked(sitting)})
    assert others_than(verdicts, marked(sitting), "typed") == {}


def test_one_altered_formula_costs_one_question(sitting):
    master = Package(sitting.exercise.master)
    plain = [q for q in marked(sitting) if q.kind != "text" and not master.sheet(q.area.sheet).array(q.area.first)]
    altered = next(q for q in plain if any(isinstance(v, float) and v for v in cells_of(sitting.solution[q.id])))
    formula = f"=({master.formula(altered.area.first)[1:]})*0.9-0.02"
    verdicts = sitting.verdicts(model_answers(sitting.exercise) | {altered.id: formula})
    place = f"{altered.area.sheet}!{altered.area.address}"
    assert others_than(verdicts, marked(sitting), "correct", "follow_through") == {place: "wrong"}


def test_an_untouched_handout_is_blank(sitting):
    assert {answer.verdict for answer in sitting.answers(sitting.handout).values()} == {"blank"}


def test_no_answer_is_anywhere_in_the_handout(sitting):
    exercise, text = sitting.exercise, all_text(sitting.handout)
    master = Package(exercise.master)
    given = [
        value for entry in [*exercise.inputs, *exercise.steps] for value in cells_of(sitting.solution[name_of(entry)])
    ]
    given += [master.value(cell) for entry in exercise.inputs for cell in entry.area.cells()]
    answers = {master.value(cell) for question in exercise.questions for cell in question.area.cells()}
    answers |= {value for question in exercise.questions for value in cells_of(sitting.solution[question.id])}
    secrets = {digits(value) for value in answers} - {digits(value) for value in given} - {None}
    assert not secrets & set(map(digits, re.findall(r"(?<=>)-?\d+\.\d+(?=<)", text)))


def name_of(entry):
    return getattr(entry, "name", None) or entry.id


def digits(value):
    """The first eight of a number that has at least so many."""
    text = f"{float(value):.10g}" if isinstance(value, float) or re.fullmatch(r"-?\d+\.\d+", str(value)) else ""
    return text[:9] if len(text) > 9 else None


def test_a_formula_that_only_copies_a_pasted_critical_value_is_not_asked(tmp_path):
    uses = {(row.area.sheet, row.area.address): row.use for row in create(tmp_path, "stat-pivot-ttest").plan.questions}
    assert (uses["bill-inferential", "F18"], uses["tip-inferential", "F16"]) == ("give", "give")


@pytest.mark.parametrize("name", [name for name in NAMES if name in WITHOUT_FORMULAS])
def test_pasted_toolpak_output_gets_a_clear_reason(tmp_path, name):
    with pytest.raises(UserError, match=r"no formulas.*Analysis ToolPak"):
        create(tmp_path, name)


@pytest.mark.parametrize(
    ("name", "sheet", "cell"),
    [
        ("stat-ci-paired", "Data in lbs", "L23"),
        ("stat-t-test", "Open rate dataset", "I22"),
        ("stat-covariance", "Covariance", "M12"),
        ("stat-covariance", "Covariance2", "A1"),
    ],
)
def test_a_place_that_gives_an_answer_away_is_listed(tmp_path, name, sheet, cell):
    assert any(place.area.overlaps(Area.parse(sheet, cell)) for place in create(tmp_path, name).plan.places)


@pytest.mark.parametrize(
    ("name", "vary", "address", "reason"),
    [
        ("eng-finite-diff", [], "J30", "circular reference"),
        ("fin-retirement-datatable", [], "H5:H18", "data table"),
        ("stat-chi-square", ["C4:D5"], "E13", "typed numbers"),
    ],
)
def test_an_answer_with_no_sure_key_is_marked_by_hand(tmp_path, name, vary, address, reason):
    created = create(tmp_path, name, vary)
    kinds = {question.area.address: question.kind for question in compile_workbook(created.path).questions}
    assert kinds[address] == "written"
    assert any(reason in line for line in created.lines())
