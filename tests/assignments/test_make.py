import io
import re

import openpyxl
import pytest

from tests.classroom import CELLS, Work, make, new_class, numbered_roster, parts_of
from xladdin.assignments.folder import AssignmentFolder
from xladdin.errors import UserError
from xladdin.lms import Roster, Student


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    students = [Student("007", "=1+1"), Student("7", "طالب <نموذجي> & \x07"), Student("a/b:c"), Student("CON")]
    make("test-measures", Roster(students), folder, "tests", practice=True)
    return folder


def test_a_handout_has_the_public_names_and_its_identity(lab):
    book = openpyxl.load_workbook(lab / "handouts" / "007.xlsx")
    for name, address in CELLS.items():
        ((sheet, place),) = book.defined_names[f"answer_{name}"].destinations
        assert (place.replace("$", ""), book[sheet][place].value) == (address, None)
    labels = {
        "truth": {"Sick", "Healthy"},
        "test": {"Positive", "Negative"},
        "doctor1": {"YES", "NO"},
        "doctor2": {"YES", "NO"},
    }
    for name, values in labels.items():
        ((sheet, place),) = book.defined_names[f"data_{name}"].destinations
        cells = [row[0].value for row in book[sheet][place]]
        assert (len(cells), set(cells)) == (200, values)
    sheet = book["Exercise"]
    assert [entry.value for entry in book.custom_doc_props] == ["007", sheet["B5"].value]
    assert (sheet["B3"].value, sheet["B4"].value, sheet["B4"].data_type) == ("007", "=1+1", "s")
    assert (sheet["D19"].value, book["Data"].freeze_panes, sheet.page_setup.paperSize) == ("=SUM(B17:C18)", "A2", 9)
    assert "Fair" in sheet.data_validations.dataValidation[0].formula1
    assert all(sheet.sheet_state == "visible" and not sheet.protection.sheet for sheet in book)


def test_handouts_differ_in_nothing_but_identity_and_data(lab):
    """So none can hold its student's answers."""
    one, other = (parts_of((lab / "handouts" / name).read_bytes()) for name in ("007.xlsx", "7.xlsx"))
    texts = re.compile(rb"<c r=.[B-E]\d+. s=.\d+. t=.s.><v>[0-5]</v>|<is>.*?</is>|<vt:lpwstr.*?</vt:lpwstr>")
    assert {name: texts.sub(b"", part) for name, part in one.items()} == {
        name: texts.sub(b"", part) for name, part in other.items()
    }
    assert len(re.findall(rb"<is>", one["xl/worksheets/sheet1.xml"])) == 2


def test_any_id_makes_a_file_name_that_windows_takes(lab):
    assert {path.name for path in (lab / "handouts").iterdir()} == {
        "007.xlsx",
        "7.xlsx",
        "a%2Fb%3Ac.xlsx",
        "%43ON.xlsx",
    }


def test_the_saved_values_are_the_lectures_and_the_students_own(lab, tmp_path):
    example = openpyxl.load_workbook(lab / "handouts" / "7.xlsx", data_only=True)["Example"]
    shown = {label.split(":")[0]: value for label, value in example.iter_rows(max_col=2, values_only=True) if label}
    assert (shown["Sensitivity"], shown["Cohen's kappa"]) == pytest.approx((0.6, 0.4))
    sheet = openpyxl.load_workbook(
        new_class(tmp_path, 1, "given-table") / "handouts" / "S001.xlsx", data_only=True
    ).active
    top, bottom, total = (row[1:4] for row in sheet.values if row[0] in ("Test positive", "Test negative", "Total"))
    assert total == (top[0] + bottom[0], top[1] + bottom[1], 500)


def test_the_same_seed_gives_the_same_files_and_the_default_is_random(tmp_path):
    assert contents(new_class(tmp_path / "a", 3)) == contents(new_class(tmp_path / "b", 3))
    for name in "cd":
        make("test-measures", numbered_roster(1), tmp_path / name)
    assert Work(tmp_path / "c", "S001").rows != Work(tmp_path / "d", "S001").rows


def test_making_again_adds_and_restores_but_changes_nothing(tmp_path):
    before = contents(new_class(tmp_path, 3) / "handouts")
    (tmp_path / "handouts" / "S002.xlsx").unlink()
    made = make("test-measures", Roster([Student("late"), Student("S001")]), tmp_path)
    assert (made.added, made.restored, made.total) == (1, 1, 4)
    assert before.items() <= contents(tmp_path / "handouts").items()
    key = openpyxl.load_workbook(io.BytesIO((tmp_path / "answer-key.xlsx").read_bytes()))["Key"]
    assert [cell.value for cell in key["A"][1:]] == ["S001", "S002", "S003", "late"]


@pytest.mark.parametrize(
    ("template", "seed", "words"), [("lecture", None, "different template"), ("test-measures", "x", "different seed")]
)
def test_another_template_or_seed_is_refused(tmp_path, template, seed, words):
    before = contents(new_class(tmp_path, 1))
    with pytest.raises(UserError, match=words):
        make(template, numbered_roster(2), tmp_path, seed)
    assert contents(tmp_path) == before


def test_a_new_folder_refuses_a_template_that_check_would(tmp_path):
    path = tmp_path / "lab.toml"
    path.write_text(
        'title = "Lab"\n[[given]]\nid = "size"\nlabel = "Size"\nbetween = [10, 900]\n'
        '[[question]]\nid = "half"\nprompt = "Half"\nformula = "=ROUND(size / 2, 2)"\nforbid = ["ROUND"]\n',
        encoding="utf-8",
    )
    with pytest.raises(UserError, match="half"):
        AssignmentFolder.make(tmp_path / "lab", str(path), numbered_roster(1))
    assert not (tmp_path / "lab").exists()


def test_a_late_student_gets_no_example_if_the_others_got_none(tmp_path):
    AssignmentFolder.make(tmp_path, "test-measures", numbered_roster(1), example=False)
    make("test-measures", numbered_roster(2), tmp_path)
    assert Work(tmp_path, "S002").book.sheetnames == ["Exercise", "Data"]
