import pytest
from openpyxl.worksheet.formula import ArrayFormula

from tests.calc import running
from tests.handouts.workbooks import DOSES, SAMPLE, at, from_workbook, key_workbook, keys_for, lab, lab_book
from xladdin import stats
from xladdin.exercises.exercise import Question
from xladdin.exercises.handouts.handout import Handouts
from xladdin.exercises.handouts.practice import practice_workbook
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import load_exercise
from xladdin.lms.model import Student

PICKER = "Worked solution!B3"


@pytest.fixture(scope="module")
def office(tmp_path_factory, soffice):
    with running(soffice, tmp_path_factory.mktemp("profile")) as calc:
        yield calc


@pytest.fixture
def opened(office, tmp_path):
    def opening(content):
        (tmp_path / "book.xlsx").write_bytes(content)
        office.open((tmp_path / "book.xlsx").as_uri())
        return office

    return opening


def test_picking_a_student_shows_their_data_and_solution_at_the_handouts_addresses(opened):
    exercise = load_exercise("test-measures")
    keys = keys_for(exercise, 3)
    calc = opened(key_workbook(exercise, keys))
    cells = {name: f"{area.sheet}!{area.last.address}" for name, area in exercise.areas.items()}
    for student, key in reversed(keys):
        calc.put(PICKER, [[student.id]])
        pairs = list(zip(key["test"], key["truth"], strict=True))
        table = stats.ConfusionTable(
            *(pairs.count((t, d)) for t in ("Positive", "Negative") for d in ("Sick", "Healthy"))
        )
        assert calc.read(cells["sensitivity"]) == pytest.approx(float(table.sensitivity))
        assert calc.read(cells["ppv"]) == pytest.approx(float(table.ppv))
        assert (calc.read(cells["truth"]), calc.read("Exercise!B4")) == (key["truth"][-1], student.name)


def test_the_key_is_right_for_missing_values_and_for_ids_like_wildcards(opened):
    book = lab_book()
    book["Lab"]["E6"], book["Lab"]["E7"] = "=COUNTA(A2:A8)", "=SUM(B2:B8)/E6"
    more = tuple(Question(id=name, prompt=name, area=at(cell)) for name, cell in (("n", "E6"), ("ms", "E7")))
    exercise = lab(book, questions=lab().questions + more)
    doses = {"ab": DOSES, "a*": (1.0, None, 3.0, None, 5.0, 6.0, 0.0)}
    keys = [(Student(id), Solver(exercise).solve({"dose": values})) for id, values in doses.items()]
    calc = opened(key_workbook(exercise, keys))
    calc.put(PICKER, [["a*"]])
    assert [calc.read(f"Lab!{cell}") for cell in ("A3", "B3", "B4", "E2", "E6", "E7")] == ["", 0, 9, 3, 5, 71 / 5]
    assert calc.read("Worked solution!A2").endswith("not computed: Lab!B2:B8, Lab!E6.")


@pytest.mark.parametrize("first", [None, "text", True])
def test_the_first_pick_replaces_any_kind_of_value(opened, first):
    exercise = lab(questions=lab().questions[1:])
    doses = {"a": (first,) * 6 + (1.0,), "b": (8.0,) * 6 + (1.0,)}
    calc = opened(
        key_workbook(exercise, [(Student(id), Solver(exercise).solve({"dose": d})) for id, d in doses.items()])
    )
    calc.put(PICKER, [["b"]])
    assert calc.read("Worked solution!B6") == 7


def test_the_first_pick_reaches_an_answer_behind_an_array_formula(opened):
    book = lab_book()
    book.create_sheet("Working")["A1"] = ArrayFormula("A1", "=SUM(IF(Lab!A2:A8>4,1))")
    book["Lab"]["E2"] = "=Working!A1*2"
    exercise = lab(book)
    keys = [(Student(id), Solver(exercise).solve({"dose": doses})) for id, doses in (("a", DOSES), ("b", (9.0,) * 7))]
    calc = opened(key_workbook(exercise, keys))
    calc.put(PICKER, [["b"]])
    assert calc.read("Worked solution!B7") == 14


def test_a_handout_whose_results_were_left_out_computes_them_on_opening(opened):
    book = lab_book()
    book["Lab"]["G1"] = "=SUM(A2:A8)+0*RAND()"
    assert opened(Handouts(lab(book), "TOKEN").for_student(SAMPLE, {"dose": (2.0,) * 7})).read("Lab!G1") == 14


def test_practice_shows_a_tick_or_the_hint_as_the_student_types(opened):
    exercise = load_exercise("test-measures")
    calc = opened(practice_workbook(exercise, "tests", []))
    assert calc.read("C22").startswith("1 mark")
    for cell, test, truth in (("B17", "Positive", "Sick"), ("C17", "Positive", "Healthy"), ("B18", "Negative", "Sick")):
        calc.type(cell, f'=COUNTIFS(data_test;"{test}";data_truth;"{truth}")')
    assert calc.read("E17").split() == ["Sick:", "✓", "Healthy:", "✓"]
    for typed, shown in (("=B17/B19", "✓"), ("=100*B17/B19", "✓"), ("=B17/D17", "✗ That is the PPV"), ("no", "✗ Not")):
        calc.type("B22", typed)
        assert calc.read("C22").startswith(shown)


def test_practice_on_an_instructors_workbook_names_the_first_wrong_cell_of_a_column(opened, tmp_path):
    exercise = from_workbook(tmp_path, lab_book(), vary=["A2:A8"])
    row = 12 + [question.area for question in exercise.questions].index(at("B2:B8"))
    calc = opened(practice_workbook(exercise, "tests", []))
    for number in range(2, 9):
        calc.type(f"Lab!B{number}", f"=A{number}*A{number}")
    assert calc.read(f"Start here!D{row}") == "✓"
    calc.type("Lab!B5", "=A5*100")
    assert calc.read(f"Start here!D{row}") == "✗ B5: Not yet."
