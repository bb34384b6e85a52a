"""Computing formulas over names for many draws, without building the master."""

from collections.abc import Mapping, Sequence

from xladdin.exercises.exercise import Values
from xladdin.exercises.toml.cell_formulas import cell_formula
from xladdin.spreadsheet.engine import Book
from xladdin.spreadsheet.grid import Area, Cell
from xladdin.spreadsheet.references import shifted
from xladdin.spreadsheet.stored_formulas import to_stored

_SINGLES, _COLUMNS = "Singles", "Lists"


def _singles_and_columns(names: Sequence[str], heights: Mapping[str, int]) -> tuple[list[str], list[str]]:
    return [name for name in names if name not in heights], [name for name in names if name in heights]


class Calculator:
    """A formula may name the inputs and the other formulas."""

    def __init__(self, formulas: Mapping[str, str], inputs: Sequence[str], heights: Mapping[str, int]) -> None:
        """`heights` has each input or formula that is a column."""
        self._book = Book.from_values({_SINGLES: [], _COLUMNS: []})
        self._single_inputs, column_inputs = _singles_and_columns(inputs, heights)
        self._single_results, column_results = _singles_and_columns(list(formulas), heights)
        columns = [*column_inputs, *column_results]
        areas = {name: Area(_COLUMNS, 1, place, heights[name], place) for place, name in enumerate(columns, 1)}
        self._column_inputs = {name: areas[name] for name in column_inputs}
        self._column_results = {name: areas[name] for name in column_results}
        self._written: Values = {}
        singles = [*self._single_inputs, *self._single_results]
        places = areas | {name: Cell(_SINGLES, 1, place).area for place, name in enumerate(singles, 1)}
        for name, formula in formulas.items():
            self._fill_down(places[name], formula, places)

    def _fill_down(self, area: Area, formula: str, places: Mapping[str, Area]) -> None:
        is_column = area.height > 1
        stored = to_stored(cell_formula(formula, places, area.sheet, 0 if is_column else None))
        # In the master an array formula has one cell, which shows the first value and does not spill.
        first = f"=INDEX({stored.text[1:]},1,1)" if stored.array else stored.text
        for row in range(area.height):
            cell = area.first.moved(down=row)
            self._book.set_formula(cell, shifted(first, row, 0), cell.area if stored.array else None)

    def run(self, case: Values) -> Values:
        """The value of each formula."""
        if self._single_inputs:
            self._book.write(Cell(_SINGLES, 1, 1), [[case[name] for name in self._single_inputs]])
        for name, area in self._column_inputs.items():
            if self._written.get(name) != case[name]:
                self._book.write_column(area.first, case[name])
                self._written[name] = case[name]
        self._book.calculate_all()
        results: Values = {name: self._book.cells(area) for name, area in self._column_results.items()}
        if self._single_results:
            skipped = len(self._single_inputs)
            cells = self._book.cells(Area(_SINGLES, 1, skipped + 1, 1, skipped + len(self._single_results)))
            results.update(zip(self._single_results, cells, strict=True))
        return results
