"""The quick way to a class's keys gives what the master itself computes."""

from random import Random
from statistics import fmean

import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from tests.workbook.labs import column, create, edit_package, exercise_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook import row_lookups
from xladdin.exercises.workbook.compiling import compile_workbook
from xladdin.exercises.workbook.row_formulas import RowFormulas
from xladdin.exercises.workbook.varying import WorkbookData
from xladdin.spreadsheet.grid import Cell
from xladdin.spreadsheet.package.spills import make_spill

ROWS, LAST = 70, 71
IDS = [f"s{number}" for number in range(25)]
OWN_ROW = [
    "=A{r}/(B{r}/100)^2",
    "=SUM(A{r}:B{r})",
    "=A{r}*$L$1",
    "=A{r}*Rate",
    "=A{r}*$L$2",
    '=IF(C{r}="","",C{r}*2)',
    "=ISBLANK(C{r})",
    '=D{r}&"-"&A{r}',
    "=A{r}>75",
    "=HLOOKUP(A{r},$L$3:$N$3,1)",
]
OTHER_ROWS = [
    "=SUM($A$2:A{r})",
    "=SUM(A{r}:A$71)",
    "=A{r}-AVERAGE($A$2:$A$71)",
    "=A{r}-$L$4",
    "=A{r}-$A$2",
    "=RANK(A{r},$A$2:$A$71)",
    "=A{r}*ROW()",
    "=A{r}*ROWS($J$2:J{r})",
    "=A{r}*Place",
    "=A{r}*J{r}",
    "=A{r}*$J$2:$J$71",
    "=A{r}+OFFSET(A{r},1,0)",
    '=A{r}+INDIRECT("B5")',
    "=A{r}+SUM($A$2:INDEX(A{r}:B{r},1))",
    "=SUM($L$1:IF(A{r}>0,$L$1,A{r}))",
    '=SUMIF($L$3:$N$3,">0",IF(A{r}>0,A{r},B{r}))',
]


def patients(*formulas):
    """Weight, height, a measure with gaps and a label, then the formulas filled down from column E, and their sums."""
    random = Random(1)
    cells = {"A1": "Weight", "B1": "Height", "C1": "Ferritin", "D1": "Ward", "J1": "Visit"}
    cells |= column("A2", [round(random.gauss(75, 12), 1) for _ in range(ROWS)])
    cells |= column("B2", [round(random.gauss(170, 9)) for _ in range(ROWS)])
    cells |= column("C2", [None if row % 9 == 4 else random.randint(5, 300) for row in range(ROWS)])
    cells |= column("D2", [random.choice(["North", "012", "South"]) for _ in range(ROWS)])
    cells |= column("J2", [random.randint(1, 9) for _ in range(ROWS)])
    cells |= {"L1": 2.5, "L2": "=L1*2", "L3": 0, "M3": 70, "N3": 90, "L4": "=AVERAGE(A2:A71)"}
    for row, (letter, formula) in enumerate(zip("EFGH", formulas, strict=False), 1):
        cells |= {f"{letter}1": f"Result {letter}"} | column(f"{letter}2", [formula] * ROWS)
        cells[f"P{row}"] = f"=SUM({letter}2:{letter}{LAST})+COUNTIF({letter}:{letter},TRUE)"
    return cells


def with_names(book):
    book.defined_names["Rate"] = DefinedName("Rate", attr_text="Lab!$L$1")
    book.defined_names["Place"] = DefinedName("Place", attr_text="ROW()-1")


def lab(folder, cells, edit=with_names):
    return exercise_of(folder, cells, vary=["Lab!A1:D71"], edit=edit)


def row_formulas(exercise):
    sampler = WorkbookData(exercise).sampler
    names = RowFormulas(sampler.solver, sampler.following).beside(sampler.recipe.tables[0].names)
    return [exercise.areas[name].address for name in names]


def class_keys(exercise):
    data = WorkbookData(exercise)
    return [data.key(inputs) for inputs in data.draw_alone("seed", IDS)]


def assert_keys_are_the_masters(exercise):
    solver = Solver(exercise)
    for key in class_keys(exercise):
        expected = solver.solve({name: key[name] for name in solver.inputs})
        assert repr(sorted(key.items())) == repr(sorted(expected.items()))


@pytest.fixture
def looked_up(monkeypatch):
    """The draws that went the quick way."""
    draws, enter = [], row_lookups.RowLookups.enter
    monkeypatch.setattr(row_lookups.RowLookups, "enter", lambda self, draw: draws.append(draw) or enter(self, draw))
    return draws


def test_a_class_gets_the_keys_that_python_computes(tmp_path, looked_up):
    exercise = lab(tmp_path, patients(OWN_ROW[0]) | {"P5": "=AVERAGE(C2:C71)", "P6": '=COUNTIF(D2:D71,"North")'})
    for key in class_keys(exercise):
        cells = {area.address: key[name] for name, area in exercise.areas.items()}
        bmi = [weight / (height / 100) ** 2 for weight, height in zip(cells["A2:A71"], cells["B2:B71"], strict=True)]
        assert (cells["E2:E71"], cells["P1"]) == (pytest.approx(bmi), pytest.approx(sum(bmi)))
        assert cells["P5"] == pytest.approx(fmean(value for value in cells["C2:C71"] if value is not None))
        assert cells["P6"] == cells["D2:D71"].count("North")
    assert len(looked_up) > len(IDS) / 2


@pytest.mark.parametrize("formula", OWN_ROW)
def test_a_formula_that_reads_its_own_row_is_looked_up(tmp_path, formula):
    assert row_formulas(lab(tmp_path, patients(formula, '=E{r}&""'))) == ["E2:E71", "F2:F71"]


@pytest.mark.parametrize("formula", OTHER_ROWS)
def test_a_formula_that_depends_on_its_place_or_on_other_rows_is_computed(tmp_path, formula):
    assert row_formulas(lab(tmp_path, patients(formula, "=E{r}*2", "=B{r}*2"))) == ["G2:G71"]


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_columns_gives_the_masters_keys(tmp_path, seed, looked_up):
    random = Random(seed)
    formulas = [*random.sample(OWN_ROW, 2), random.choice(OTHER_ROWS)]
    random.shuffle(formulas)
    reader = random.choice(["=E{r}&F{r}", "=COUNTIF($E$2:$G$71,G{r})", "=COUNTBLANK(C$2:C{r})"])
    assert_keys_are_the_masters(lab(tmp_path, patients(*formulas, reader)))
    assert len(looked_up) > len(IDS) / 2


@pytest.mark.parametrize(
    "formula",
    [
        '=SUM(INDIRECT(IF(A2>A3+20,"B2:B71","K1")))',
        '=SUMIF(D1:D71,"North",IF(A2>A3+20,B1,K1))',
        '=SUMIF(D1:D71,"North",INDEX(B1:K1,IF(A2>A3+20,1,10)))',
        "=SUM(B1:IF(A2>A3+20,B80,B1))",
    ],
)
def test_a_column_that_only_some_data_makes_a_formula_read_is_there(tmp_path, formula):
    cells = patients(OWN_ROW[0]) | {"P5": formula, "P6": "=A2"}
    exercise = lab(tmp_path, cells)
    assert_keys_are_the_masters(exercise)
    name = next(name for name, area in exercise.areas.items() if area.address == "P5")
    assert any(key[name] for key in class_keys(exercise)[10:])


@pytest.mark.parametrize(
    "formula", ["=SUMPRODUCT(--_xlfn.ISFORMULA(A2:E71))", "=SUMIF(J2:J71,3,B2)", "=SUBTOTAL(9,E2:E71)"]
)
def test_formulas_that_could_tell_the_copy_from_the_master_give_the_masters_keys(tmp_path, formula):
    assert_keys_are_the_masters(lab(tmp_path, patients(OWN_ROW[0]) | {"P5": formula}))


def test_an_excel_table_gives_the_masters_keys(tmp_path):
    cells = patients("=Ward[[#This Row],[Weight]]*2") | {"P5": "=AVERAGE(Ward[Height])"}
    exercise = lab(tmp_path, cells, lambda book: book["Lab"].add_table(Table(displayName="Ward", ref="A1:E71")))
    assert_keys_are_the_masters(exercise)


def test_a_spill_that_can_grow_into_the_table_is_never_cut_short(tmp_path):
    """No formula reads the column that is in its way."""
    random = Random(2)
    cells = {f"{letter}{row}": random.randint(1, 90) for letter in "ABC" for row in range(10, 80)}
    created = create(tmp_path, cells | {"B9": "=A10", "E1": "=SUM(A10:A79)"}, vary=["A10:C79"])

    def spill(package):
        anchor = Cell("Lab", 9, 2)
        package.sheet("Lab").write_stored(anchor, "_xlfn.SEQUENCE(IF(A10>70,12,1))", anchor.area)
        make_spill(package, anchor)

    edit_package(created.path, spill)
    assert_keys_are_the_masters(compile_workbook(created.path))


def test_a_copy_that_disagrees_with_the_master_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(RowFormulas, "_reads_own_row", lambda *_: True)
    assert_keys_are_the_masters(lab(tmp_path, patients("=SUM($A$2:A{r})")))
