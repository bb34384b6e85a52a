"""Writing only the cells that differ leaves the same workbook as writing them all."""

from random import Random

import pytest

from xladdin.spreadsheet import engine
from xladdin.spreadsheet.engine import Book
from xladdin.spreadsheet.grid import Area, Cell

COLUMN = Area("Sheet", 1, 1, 200, 1)
VALUES = [1.0, True, 0.0, False, "1", "Sick", None, 2.5]


def test_a_column_has_each_new_value_and_true_is_not_taken_for_one():
    random, book, before = Random(7), Book.from_values({"Sheet": []}), ()
    book.set_formula(Cell("Sheet", 1, 2), "=SUM(A1:A200)")
    cells = random.choices(VALUES, k=COLUMN.size)
    for _ in range(200):
        for place in random.sample(range(COLUMN.size), random.choice([0, 1, 3, 150])):
            cells[place] = random.choice(VALUES)
        book.write_changes(COLUMN, tuple(cells), before)
        before = tuple(cells)
        assert repr(book.cells(COLUMN)) == repr(before)
        assert book.value(Cell("Sheet", 1, 2)) == sum(cell for cell in cells if type(cell) is float)


def test_the_engines_record_of_past_calculations_stays_small(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_CELLS_IN_HISTORY", 1000)
    book = Book.from_values({"Sheet": [[1.0]]})
    book.set_formulas({Cell("Sheet", row, 2): f"=A1*{row}" for row in range(1, 101)})
    for number in range(60):
        book.write_column(Cell("Sheet", 1, 1), [float(number)])
        if number % 2:
            book.calculate_all()
        assert book.value(Cell("Sheet", 100, 2)) == number * 100
    latest = book._workbook.recalculate(calculation_limits=engine._CALCULATION_LIMITS)["cursor"]
    cursor, kept = latest - engine._CALCULATIONS_IN_HISTORY, 0
    with pytest.raises(Exception, match="cursor"):
        book._workbook.changes_since(cursor - 1)
    for start in range(cursor, latest):
        kept += len(book._workbook.changes_since(start, limit=1)["deltas"][0]["changed_cells"])
    assert kept <= 1000
