"""A formula with its helper cells spelled out, in words that do not depend on where any cell stands."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.spreadsheet.formulas import tokens
from xladdin.spreadsheet.grid import Area, Cell
from xladdin.spreadsheet.references import functions_in

_REFERENCE = re.compile(r"(?:'((?:[^']|'')+)'!|([^'!\"]+)!)?([A-Z]{1,3}\d{1,7}(?::[A-Z]{1,3}\d{1,7})?)")
_KNOWS_ITS_PLACE = frozenset(["ROW", "COLUMN", "CELL", "ADDRESS", "INDIRECT", "OFFSET"])


class Outliner:
    """Two formulas with the same outline compute the same from the same named cells."""

    def __init__(self, work: LiveWorkbook, named: Mapping[str, Area]) -> None:
        self._work, self._named = work, named
        self._used = work.book.used_areas()
        self._names = {name.casefold(): formula for name, _, formula in work.facts.names}
        self._contents: dict[Area, tuple[list[object], list[Cell]]] = {}

    def digest(self, cells: Iterable[Cell]) -> str:
        """The outline of some cells, made short."""
        waiting = list(cells)
        numbers = {cell: number for number, cell in enumerate(waiting)}
        digest = hashlib.sha256()
        for cell in waiting:  # It grows as helper cells are met.
            words, areas = self._words(cell)
            for area in areas:
                described, helpers = self._describe(area)
                for helper in helpers:
                    if helper not in numbers:
                        numbers[helper] = len(numbers)
                        waiting.append(helper)
                words.append((described, [numbers[helper] for helper in helpers]))
            digest.update(repr(words).encode())
        return digest.hexdigest()[:20]

    def _words(self, cell: Cell) -> tuple[list[object], list[Area]]:
        """A cell's content without its references, and the areas that it reads."""
        formula, saved = self._work.stored(cell)
        if cell not in self._work.computed:
            return [saved], []
        anchor = self._work.anchor(cell)
        words: list[object] = [cell.row - anchor.row, cell.column - anchor.column]
        areas = []
        for token in tokens(formula):
            if found := _REFERENCE.fullmatch(token.replace("$", "")):
                areas.append(Area.parse((found[1] or "").replace("''", "'") or found[2] or cell.sheet, found[3]))
                words.append("cells")
            elif not token.isspace():
                definition = self._names.get(token.casefold(), "")
                words += [token, "" if _REFERENCE.fullmatch(definition.replace("$", "")) else definition]
        if functions_in(formula) & _KNOWS_ITS_PLACE:
            words.append(cell)
        if anchor in self._work.frozen:
            words.append(saved)
        return words, areas + [area for area in self._work.reads(anchor) if area not in areas]

    def _describe(self, area: Area) -> tuple[list[object], list[Cell]]:
        """An area's shape, the named cells in it, and its other cells, each by its place from the area's corner."""
        if area not in self._contents:
            named = {name: other for name, other in self._named.items() if other.overlaps(area)}
            described: list[object] = [area.height, area.width]
            described += [(name, other.top - area.top, other.left - area.left) for name, other in sorted(named.items())]
            used = self._used.get(area.sheet)
            covered = sum(other.shared_with(area).size for other in named.values()) == area.size
            helpers = []
            if used and used.overlaps(area) and not covered:
                filled = (cell for cell, _, _ in self._work.book.contents(area.shared_with(used)))
                helpers = [cell for cell in filled if not any(other.contains(cell) for other in named.values())]
            described += [(cell.row - area.top, cell.column - area.left) for cell in helpers]
            self._contents[area] = described, helpers
        return self._contents[area]
