"""Excel 365 saves many ordinary formulas as spills. Those that cannot grow are tried once for the class."""

import pytest

from tests.workbook.labs import Sitting, bmi_lab, exercise_of
from xladdin.exercises.handouts.filling import filled
from xladdin.grading.marker import Marker
from xladdin.grading.verdicts.trial import Trial
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.package.spills import make_spill
from xladdin.spreadsheet.spill_sizes import keeps_its_size


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SUM(IF(A1:A9>0,1))", True),
        ("=SUM(_xlfn._xlws.FILTER(A1:A9,B1:B9))/COUNT(A1:A9)", True),
        ("=MMULT(TRANSPOSE(weights),(E1:G3+1))", True),
        ("=ROUND(A1:A9/SUM(A1:A9),2)", True),
        ("=TRANSPOSE(_xlfn.UNIQUE(A1:A9))", False),
        ("=IF(A1>0,B1:B3,C1:C9)", False),
        ("=A1:INDEX(A1:A9,B1)", False),
        ('=2*INDIRECT("A1:A"&B1)', False),
        ("=ABS(_xlfn.ANCHORARRAY(A1))", False),
    ],
)
def test_which_formulas_fill_the_same_cells_on_any_data(formula, expected):
    assert keeps_its_size(formula) is expected


def with_spills(sitting, formulas):
    package = Package(filled(sitting.handout, sitting.exercise))
    for address, formula in formulas.items():
        area = Area.parse("Lab", address)
        package.sheet("Lab").write_stored(area.first, formula, area)
        make_spill(package, area.first)
    return package.to_bytes()


@pytest.fixture
def sitting(tmp_path):
    return Sitting(exercise_of(tmp_path, bmi_lab(), vary=["B2:C9"]))


def test_a_spill_that_cannot_grow_is_tried_for_the_first_student_only(sitting, monkeypatch):
    content, marker = with_spills(sitting, {"G4": "SUM(IF(D2:D9>G2,1,0))", "D2:D9": "B2:B9/C2:C9^2"}), Marker(sitting)
    first = marker.mark(content)
    assert {answer.verdict for answer in first.answers.values()} == {"correct"}
    monkeypatch.delattr(Trial, "outcomes")
    assert marker.mark(content) == first


def test_a_spill_that_another_can_grow_into_gets_the_verdict_that_it_would_get_alone(sitting):
    own_weight = sitting.solution[next(entry.name for entry in sitting.exercise.inputs if entry.area.left == 2)][0]
    steady = {"K5:R5": "TRANSPOSE(B2:B9/C2:C9^2)", "G3": "AVERAGE(K5:R5)"}
    crowded = with_spills(sitting, steady | {"M4": f"_xlfn.SEQUENCE(IF(B2={own_weight},1,3),1,900)"})
    marker = Marker(sitting)
    assert {answer.verdict for answer in marker.mark(with_spills(sitting, steady)).answers.values()} == {"correct"}
    assert marker.mark(crowded) == Marker(sitting).mark(crowded)
