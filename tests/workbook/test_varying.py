from itertools import islice
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula

from tests.workbook.labs import (
    HEIGHTS,
    WEIGHTS,
    Sitting,
    all_text,
    bmi_lab,
    by_address,
    column,
    create,
    edit_package,
    exercise_of,
    save,
)
from xladdin.assignments.folder import AssignmentFolder
from xladdin.errors import UserError
from xladdin.exercises.handouts.filling import filled, model_answers
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.compiling import Compiler, compile_workbook
from xladdin.exercises.workbook.creating import new_exercise, save_plan
from xladdin.exercises.workbook.patterns import number_at, span_around
from xladdin.exercises.workbook.sampler import Sampler
from xladdin.exercises.workbook.varying import WorkbookData
from xladdin.lms import Roster, Student
from xladdin.spreadsheet.grid import Cell, Error

IDS = [f"s{number}" for number in range(20)]


def by_cells(exercise, values):
    return {area.address: values[name] for name, area in exercise.areas.items() if name in values}


def keys(exercise):
    solver = Solver(exercise)
    return [by_cells(exercise, solver.solve(inputs)) for inputs in WorkbookData(exercise).draw("seed", IDS)]


def test_a_table_is_drawn_by_whole_rows_and_keeps_its_row_numbers(tmp_path):
    drawn = keys(exercise_of(tmp_path, bmi_lab(), vary=["A1:D9"]))
    for key in drawn:
        assert set(zip(key["B2:B9"], key["C2:C9"], strict=True)) <= set(zip(WEIGHTS, HEIGHTS, strict=True))
        assert (key["A2:A9"], key["G2"]) == (tuple(range(1, 9)), 25)
        assert key["G3"] == pytest.approx(fmean(w / h**2 for w, h in zip(key["B2:B9"], key["C2:C9"], strict=True)))
    assert len({tuple(sorted(key["B2:B9"])) for key in drawn}) == len(IDS)


def test_a_students_data_follows_from_the_seed_and_their_id(tmp_path):
    exercise = exercise_of(tmp_path, bmi_lab(), vary=["B2:C9"])
    assert WorkbookData(exercise).draw("a", IDS)[7] == WorkbookData(exercise).draw("a", [IDS[7]])[0]
    assert WorkbookData(exercise).draw("a", IDS) != WorkbookData(exercise).draw("b", IDS)


def test_a_sorted_column_stays_sorted(tmp_path):
    cells = column("A1", sorted(WEIGHTS)) | {"C1": "=(A8-A1)/COUNT(A1:A8)"}
    assert all(list(key["A1:A8"]) == sorted(key["A1:A8"]) for key in keys(exercise_of(tmp_path, cells, vary=["A:A"])))


@pytest.mark.parametrize("labels", [["Drug"] * 4 + ["Placebo"] * 4, []])
def test_groups_that_formulas_find_by_their_rows_stay_in_place(tmp_path, labels):
    cells = column("A1", labels) | column("B1", WEIGHTS)
    for key in keys(exercise_of(tmp_path, cells | {"D1": "=AVERAGE(B1:B4)-AVERAGE(B5:B8)"}, vary=["A1:B8"])):
        assert set(key["B1:B8"][:4]) <= set(WEIGHTS[:4]) and set(key["B1:B8"][4:]) <= set(WEIGHTS[4:])


def test_a_table_on_its_side_is_drawn_by_whole_columns(tmp_path):
    cells = {"A1": "Weight", "A2": "Height", "A4": "=CORREL(B1:I1,B2:I2)"}
    for letter, weight, height in zip("BCDEFGHI", WEIGHTS, HEIGHTS, strict=True):
        cells |= {f"{letter}1": weight, f"{letter}2": height}
    drawn = keys(exercise_of(tmp_path, cells, vary=["A1:I2"]))
    assert {pair for key in drawn for pair in zip(key["B1:I1"], key["B2:I2"], strict=True)} == set(
        zip(WEIGHTS, HEIGHTS, strict=True)
    )
    assert len({key["A4"] for key in drawn}) == len(IDS)


def test_a_missing_value_in_the_first_row_is_no_heading(tmp_path):
    cells = column("A1", ["Weight", "NA", *WEIGHTS]) | {"C1": "=AVERAGE(A:A)"}
    assert list(by_address(exercise_of(tmp_path, cells, vary=["A:A"]).inputs)) == ["A2:A10"]


def test_a_list_of_parameters_is_not_taken_for_a_table(tmp_path):
    cells = column("A1", ["Patients", "Risk", "Cost", "Loss", "Years"]) | column("B1", [20000, 0.19, 5000, -40, 3])
    for key in keys(exercise_of(tmp_path, cells | {"D1": "=B1*B2*B3+B4*B5"}, vary=["A1:B5"])):
        assert 15000 <= key["B1"] <= 25000 and 0.14 <= key["B2"] <= 0.24 and -50 <= key["B4"] <= -30
        assert key["B5"] in (2, 3, 4)


def test_shares_still_add_up_to_one_and_cash_flows_keep_their_signs(tmp_path):
    cells = column("A1", [0.1, 0.3, 0.15, 0.25, 0.2]) | column("B1", [-900, 300, 250, 400, 350])
    for key in keys(
        exercise_of(tmp_path, cells | {"D1": "=SUMSQ(A1:A5)", "D2": "=IRR(B1:B5)"}, vary=["A1:A5", "B1:B5"])
    ):
        assert sum(key["A1:A5"]) == pytest.approx(1)
        assert [value > 0 for value in key["B1:B5"]] == [False, True, True, True, True]


def test_a_rate_above_a_list_is_not_drawn_as_one_of_its_rows(tmp_path):
    cells = column("A1", [0.04, *WEIGHTS]) | {"C1": "=NPV(A1,A2:A9)"}
    for key in keys(exercise_of(tmp_path, cells, vary=["A1:A9"])):
        assert key["A1"] in (0.03, 0.04, 0.05) and set(key["A2:A9"]) <= set(WEIGHTS)


def test_rows_stay_whole_across_a_column_of_formulas(tmp_path):
    cells = column("A1", WEIGHTS) | column("B1", ["=A{r}/C{r}^2"] * 8) | column("C1", HEIGHTS)
    for key in keys(exercise_of(tmp_path, cells, vary=["A1:C8"])):
        assert set(zip(key["A1:A8"], key["C1:C8"], strict=True)) <= set(zip(WEIGHTS, HEIGHTS, strict=True))


def with_span(created, low, high, step):
    inputs = tuple(replace(entry, vary="numbers", low=low, high=high, step=step) for entry in created.plan.inputs)
    return save_plan(created.path, replace(created.plan, inputs=inputs))


def test_a_number_is_drawn_from_its_stated_range_and_again_after_an_error(tmp_path):
    exercise = with_span(create(tmp_path, {"A1": 30, "B1": "=1/(A1-20)"}), 10, 30, 5)
    assert {key["A1"] for key in keys(exercise)} == {10, 15, 25, 30}


def test_a_range_that_always_gives_an_error_is_refused(tmp_path):
    with pytest.raises(UserError, match="Lab!B1 gave #NUM!"):
        with_span(create(tmp_path, {"A1": 30, "B1": "=SQRT(A1)"}), -9, -1, 1)


def test_random_cells_are_drawn_for_each_student_and_then_frozen(tmp_path):
    cells = {"C1": 6, "D1": "=AVERAGE(A1:A12)", "A1": ArrayFormula("A1:A6", "=_xlfn.RANDARRAY(6,1,1,C1,TRUE)")}
    exercise = exercise_of(tmp_path, cells | column("A7", ["=RANDBETWEEN(1,$C$1)"] * 6))
    drawn = keys(exercise)
    assert {value for key in drawn for value in key["A1:A6"] + key["A7:A12"]} == {1, 2, 3, 4, 5, 6}
    assert len({key["A1:A6"] for key in drawn}) > 15 < len({key["A7:A12"] for key in drawn})
    sitting = Sitting(exercise)
    assert "RAND" not in all_text(sitting.handout) + all_text(exercise.master)
    assert sitting.tally() == {"correct": 1}


def test_a_spills_area_holds_it_for_every_student(tmp_path):
    cells = column("A1", WEIGHTS) | {"C1": ArrayFormula("C1:C3", "=_xlfn._xlws.FILTER(A1:A8,A1:A8>79)")}
    solved = save(tmp_path / "solved.xlsx", cells)
    edit_package(solved, lambda package: make_spill(package, Cell("Lab", 1, 3)))
    exercise = compile_workbook(new_exercise(tmp_path / "lab.xlsx", solved, vary=["A1:A8"]).path)
    [area] = by_address(exercise.questions)
    drawn = keys(exercise)
    assert all([value for value in key[area] if value] == [w for w in key["A1:A8"] if w > 79] for key in drawn)
    assert max(sum(map(bool, key[area])) for key in drawn) > 3


def make_spill(package, cell):
    metadata = (
        '<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:xda="http://schemas.microsoft'
        '.com/office/spreadsheetml/2017/dynamicarray"><metadataTypes count="1"><metadataType name="XLDAPR" cellMeta="1"'
        ' minSupportedVersion="120000"/></metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst><ext uri='
        '"{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><xda:dynamicArrayProperties fDynamic="1"/></ext></extLst>'
        '</bk></futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>'
    )
    package.add_part("sheetMetadata", "metadata.xml", metadata.encode())
    package.sheet(cell.sheet).element(cell).set("cm", "1")


@pytest.mark.parametrize(
    "cells",
    [
        {"D1": "=61.5+72.25+80"},
        {"D1": f"=(A1-{fmean(WEIGHTS):.2f})/10"},
        {"C1": round(fmean(WEIGHTS), 2), "D1": "=A1-C1"},
    ],
)
def test_an_answer_with_the_instructors_data_typed_into_it_is_named_and_marked_by_hand(tmp_path, cells):
    cells = cells | column("A1", WEIGHTS) | {"D2": "=D1*2", "D3": "=STDEV(A1:A8)/SQRT(8)*1.96"}
    exercise = exercise_of(tmp_path, cells, vary=["A1:A8"])
    assert [question.kind for question in exercise.questions] == ["written", "written", "number"]
    assert "typed" in exercise.notes[0] and exercise.notes[0].endswith("Lab!D1.")


def test_an_answer_that_ignores_the_varying_data_is_named(tmp_path):
    created = create(tmp_path, bmi_lab() | {"G6": "=COMBIN(52,5)"}, vary=["B2:C9"])
    assert created.notes == ("These answers seldom or never change with the data: Lab!G6.",)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("nonsense", "not a range"),
        ("Other!A1", 'no sheet "Other"'),
        ("D2:D9", "no typed data"),
        ("K1:K9", "no typed data"),
    ],
)
def test_a_range_that_cannot_vary_is_refused_before_anything_is_written(tmp_path, vary, message):
    with pytest.raises(UserError, match=message):
        create(tmp_path, bmi_lab(), vary=[vary])
    assert not (tmp_path / "lab.xlsx").exists()


def test_probes_change_only_the_fixed_inputs_of_questions_that_nothing_else_reaches(tmp_path):
    exercise = exercise_of(tmp_path, bmi_lab() | {"I1": 12, "I2": 0.9, "J1": "=I1*I2"}, vary=["B2:C9"])
    probes = [by_cells(exercise, probe) for probe in islice(WorkbookData(exercise).probes("seed"), 10)]
    assert all(probe["G2"] == 25 and probe["I1"].is_integer() and 0 < probe["I2"] < 1 for probe in probes)
    assert probes[0]["I1"] != 12 and probes[0]["I2"] != 0.9 and probes[0]["B2:B9"] != tuple(WEIGHTS)


def test_where_everyone_has_the_same_labels_a_typed_count_is_still_found(tmp_path):
    cells = column("A1", list("MFFMFFFM")) | {"C1": "Women", "D1": '=COUNTIF(A1:A8,"F")/COUNTA(A1:A8)'}
    sitting = Sitting(exercise_of(tmp_path, cells))
    assert sitting.verdicts({"women": '=1-COUNTIF(A1:A8,"M")/8'}) == {"women": "correct"}
    assert sitting.verdicts({"women": "=5/COUNTA(A1:A8)"}) != {"women": "correct"}


@given(st.integers(-(10**7), 10**7).filter(bool), st.integers(0, 4), st.floats(0, 1))
def test_a_drawn_number_keeps_its_sign_its_decimals_and_being_a_share(digits, decimals, place):
    number = digits / 10**decimals
    drawn = number_at(span_around(number), place)
    assert drawn * number > 0 and round(drawn, decimals) == drawn
    assert abs(drawn) < 1 or abs(number) >= 1


def test_a_revision_may_correct_a_formula_but_not_change_the_data(tmp_path):
    created = create(tmp_path, bmi_lab(), vary=["B2:C9"])
    data = WorkbookData(compile_workbook(created.path))
    edit_package(created.path, lambda package: package.sheet("Lab").write_formula(Cell("Lab", 3, 7), "=MEDIAN(D2:D9)"))
    assert data.changes(compile_workbook(created.path)) == []
    edit_package(created.path, lambda package: package.write(Cell("Lab", 2, 7), 30.0))
    assert data.changes(compile_workbook(created.path)) == ["The input limit (Lab!G2) has other values."]
    fixed = tuple(replace(entry, vary="fixed") for entry in created.plan.inputs)
    assert "varies in another way" in data.changes(save_plan(created.path, replace(created.plan, inputs=fixed)))[0]


def few_draws(folder):
    """Two numbers that can each take five values."""
    return exercise_of(folder, {"A1": "Dose", "B1": 8, "A2": "Days", "B2": 9, "B3": "=B1*B2"}, vary=["B1:B2"])


def test_a_class_larger_than_the_choice_of_data_calculates_each_draw_once(tmp_path, monkeypatch):
    exercise, calculated, calculate = few_draws(tmp_path), [], Sampler.calculate
    monkeypatch.setattr(Sampler, "calculate", lambda self, draw: calculated.append(draw) or calculate(self, draw))
    data = WorkbookData(exercise)
    found = [by_cells(exercise, data.key(inputs)) for inputs in data.draw("seed", [str(n) for n in range(100)])]
    assert all(key["B3"] == key["B1"] * key["B2"] for key in found)
    assert len(calculated) == len({(key["B1"], key["B2"]) for key in found}) < 50


def test_the_instructor_is_told_when_students_have_to_share_data(tmp_path):
    few_draws(tmp_path)
    students = [Student(str(number)) for number in range(100)]
    made = AssignmentFolder.make(tmp_path / "out", str(tmp_path / "lab.xlsx"), Roster(students[:5]), seed="s")
    assert made.notes == []
    folder = AssignmentFolder(tmp_path / "out")
    [late_note] = folder.issue(Roster(students)).notes
    [note] = AssignmentFolder.make(tmp_path / "all", str(tmp_path / "lab.xlsx"), Roster(students), seed="s").notes
    different = len({tuple(folder.key(student.id).values()) for student in students})
    assert note == late_note and note.startswith(f"The 100 students have only {different} different sets of data")


@pytest.mark.parametrize("formula", ["=B{r}/C{r}^2", "=B{r}/C{r}^2-AVERAGE($B$2:$B$41)"])
def test_a_row_with_an_error_is_drawn_like_any_other(tmp_path, formula):
    heights = [None if row % 4 == 0 else 1.5 + row / 100 for row in range(40)]
    cells = column("B2", [50.5 + row * 7 % 40 for row in range(40)]) | column("C2", heights)
    cells |= column("D2", [formula] * 40) | {"F1": "=COUNTBLANK(C2:C41)"}
    exercise = exercise_of(tmp_path, cells, vary=["B2:C41"])
    drawn = keys(exercise)
    for key in drawn:
        assert [value == Error("#DIV/0!") for value in key["D2:D41"]] == [height is None for height in key["C2:C41"]]
    assert 8 < fmean(key["F1"] for key in drawn) < 12
    sitting, bmi = Sitting(exercise), by_address(exercise.questions)["D2:D41"].id
    assert set(sitting.verdicts().values()) == {"correct"}
    assert sitting.verdicts({bmi: "=B2/C2"})[bmi] == "wrong"


def test_a_name_without_dollar_signs_is_never_computed_as_if_it_had_them(tmp_path):
    """In G5 the name means B6. The branch that uses it is not taken on the instructor's data."""

    def define(book):
        book.defined_names["Next_weight"] = DefinedName("Next_weight", attr_text="Lab!$B2")

    created = create(tmp_path, bmi_lab() | {"G5": "=IF(B2>70,Next_weight,B2)"}, vary=["B2:C9"], edit=define)
    questions = by_address(created.exercise.questions)
    assert questions["G5"].kind == "written" and any("without $ signs" in note for note in created.notes)
    sitting = Sitting(created.exercise)
    answers = model_answers(created.exercise) | {questions["G3"].id: "=AVERAGE(D2:D9)+0*Next_weight"}
    answer = sitting.answers(filled(sitting.handout, created.exercise, answers))[questions["G3"].id]
    assert answer.verdict == "review" and "without $ signs" in answer.note

    # An earlier release issued such a question as one that it could mark.
    asked = tuple(replace(question, kind="number") for question in created.exercise.questions)
    issued = Sitting(replace(created.exercise, questions=asked))
    assert issued.verdicts({questions["G5"].id: "=B2+1"})[questions["G5"].id] == "review"


def test_a_late_student_is_served_after_a_release_has_reworded_its_notes(tmp_path, monkeypatch):
    path = str(create(tmp_path, bmi_lab(), vary=["B2:C9"]).path)
    AssignmentFolder.make(tmp_path / "out", path, Roster([Student("a")]))
    monkeypatch.setattr(Compiler, "_notes", lambda _: ["Something new to say."])
    assert AssignmentFolder.make(tmp_path / "out", path, Roster([Student("b")])).added == 1
