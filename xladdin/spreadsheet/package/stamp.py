"""Copies of a workbook that differ in a few cells, far faster than building each."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xladdin.spreadsheet.grid import Cell, Value
from xladdin.spreadsheet.package.markup import cell_ending, drop_attributes, escaped, namespace
from xladdin.spreadsheet.package.parts import zipped
from xladdin.spreadsheet.package.workbook import Package

_MOST_ENDINGS = 20_000
_GAP = re.compile(r'<(?:\w+:)?c ([^>]*?) stamp="(\d+)"(?:/>|>(.*?)</(?:\w+:)?c>)', re.DOTALL)


class Stamp:
    """The parts that never change are zipped once, and the others are kept as text with gaps."""

    def __init__(self, package: Package, cells: Sequence[Cell], labels: Sequence[str], placeholder: str) -> None:
        """`labels` are texts that fill many of the cells. `placeholder` stands in a document property."""
        for place, cell in enumerate(cells):
            sheet = package.sheet(cell.sheet)
            sheet.save_result(cell, None)
            drop_attributes(sheet.element(cell), "stamp")
            sheet.element(cell).set("stamp", str(place))
        package.drop_unused_texts(labels)
        self._labels = {label: f' t="s"><v>{place}</v></c>' for place, label in enumerate(labels)}
        self._ending = lru_cache(_MOST_ENDINGS, typed=True)(self._plain_ending)
        """The same values come up again and again, within a table and from one student to the next."""
        parts = package.contents()
        self._sheets = {}
        for sheet in map(package.sheet, dict.fromkeys(cell.sheet for cell in cells)):
            # What is stamped has no prefix, so a sheet whose elements have one needs the namespace said again.
            declared = f' xmlns="{namespace(sheet.root)}"' if sheet.root.prefix else ""
            self._sheets[sheet.part] = _cut(parts.pop(sheet.part).decode(), declared)
        marked = [name for name in parts if name.startswith("docProps/") and placeholder.encode() in parts[name]]
        self._properties = {name: parts.pop(name).decode().split(placeholder) for name in marked}
        self._common = zipped(parts)

    def fill(self, values: Sequence[Value], text: str) -> bytes:
        """A value for each cell, and the text for the placeholder. A formula stays, with the value as its result."""
        parts = {name: escaped(text).join(pieces).encode() for name, pieces in self._properties.items()}
        for name, sheet in self._sheets.items():
            endings = list(map(self._ending, map(values.__getitem__, sheet.places)))
            for gap, formula in sheet.formulas.items():
                endings[gap] = cell_ending(values[sheet.places[gap]], formula)
            pieces = list(sheet.pieces)
            pieces[1::2] = endings
            parts[name] = "".join(pieces).encode()
        return zipped(parts, self._common)

    def _plain_ending(self, value: Value) -> str:
        return self._labels[value] if isinstance(value, str) and value in self._labels else cell_ending(value)


class _CutSheet(NamedTuple):
    pieces: list[str]
    """Text and gaps, in turns."""
    places: list[int]
    """For each gap, the place of its value."""
    formulas: dict[int, str]
    """For the gaps that have one."""


def _cut(xml: str, declared: str) -> _CutSheet:
    sheet, position = _CutSheet([], [], {}), 0
    for gap, found in enumerate(_GAP.finditer(xml)):
        sheet.pieces.extend([f"{xml[position : found.start()]}<c{declared} {found[1]}", ""])
        sheet.places.append(int(found[2]))
        if found[3]:
            sheet.formulas[gap] = found[3]
        position = found.end()
    sheet.pieces.append(xml[position:])
    return sheet
