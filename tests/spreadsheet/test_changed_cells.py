"""Writing only the cells that differ leaves the same workbook as writing them all."""

from random import Random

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
