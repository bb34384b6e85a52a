"""Places and values in a spreadsheet."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple, Self


@dataclass(frozen=True, slots=True)
class Error:
    """An error value, such as #DIV/0!."""

    code: str


@dataclass(frozen=True, slots=True)
class Unavailable:
    """What a formula gives when the engine cannot compute it."""

    cause: str
    detail: str = ""


Value = float | str | bool | Error | Unavailable | None


@cache
def letters(column: int) -> str:
    """A column's name: 28 is AB."""
    return letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


class Cell(NamedTuple):
    """One cell. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int

    @staticmethod
    @lru_cache(maxsize=65_536)
    def parse(sheet: str, address: str) -> "Cell":
        return Cell(sheet, *_position(address))

    @property
    def address(self) -> str:
        return f"{letters(self.column)}{self.row}"

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)

    def moved(self, down: int = 0, right: int = 0) -> "Cell":
        return Cell(self.sheet, self.row + down, self.column + right)


class Area(NamedTuple):
    """A rectangle of cells."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, sheet: str, address: str) -> Self:
        first, _, last = address.partition(":")
        return cls(sheet, *_position(first), *_position(last or first))

    @property
    def first(self) -> Cell:
        return Cell(self.sheet, self.top, self.left)

    @property
    def last(self) -> Cell:
        return Cell(self.sheet, self.bottom, self.right)

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def address(self) -> str:
        return self.first.address if self.first == self.last else f"{self.first.address}:{self.last.address}"

    @property
    def reference(self) -> str:
        """The absolute reference, with its sheet."""
        return "'{}'!{}".format(self.sheet.replace("'", "''"), re.sub(r"([A-Z]+)", r"$\1$", self.address))

    @property
    def size(self) -> int:
        return self.height * self.width

    def contains(self, cell: Cell) -> bool:
        return (
            self.top <= cell.row <= self.bottom and self.left <= cell.column <= self.right and cell.sheet == self.sheet
        )

    def overlaps(self, other: "Area") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom and self.sheet == other.sheet

    def shared_with(self, other: "Area") -> "Area":
        """The part of it that lies in an area that it overlaps."""
        top, left = max(self.top, other.top), max(self.left, other.left)
        return Area(self.sheet, top, left, min(self.bottom, other.bottom), min(self.right, other.right))

    def starting_at(self, first: Cell) -> "Area":
        """An area of the same shape in another place."""
        return Area(*first, first.row + self.bottom - self.top, first.column + self.right - self.left)

    def cell_at(self, place: int) -> Cell:
        """The cell that has this place, counting from 0 row by row."""
        return self.first.moved(*divmod(place, self.width))

    def cells(self) -> Iterator[Cell]:
        return map(
            Cell._make, product([self.sheet], range(self.top, self.bottom + 1), range(self.left, self.right + 1))
        )


class CellSet:
    """Cells, kept so that those in an area are found quickly, however large the area is."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._cells = set(cells)

    @cached_property
    def _columns(self) -> dict[tuple[str, int], list[Cell]]:
        columns: dict[tuple[str, int], list[Cell]] = {}
        for cell in sorted(self._cells):
            columns.setdefault((cell.sheet, cell.column), []).append(cell)
        return columns

    def within(self, area: Area) -> list[Cell]:
        sheet, top, left, bottom, right = area
        if top == bottom and left == right:
            cell = Cell(sheet, top, left)
            return [cell] if cell in self._cells else []
        found = []
        for column in range(left, right + 1):
            if cells := self._columns.get((sheet, column)):
                found += cells[bisect_left(cells, (sheet, top)) : bisect_left(cells, (sheet, bottom + 1))]
        return found


@lru_cache(maxsize=65_536)
def _position(address: str) -> tuple[int, int]:
    name = address.rstrip("0123456789")
    column = 0
    for letter in name:
        column = column * 26 + ord(letter) - 64
    return int(address[len(name) :]), column


def show(value: Value) -> str:
    """A value as a person would write it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (float, int)):
        return f"{value:.0f}" if value == round(value) and abs(value) < 1e15 else f"{value:.6g}"
    if isinstance(value, str):
        return value
    return value.code if isinstance(value, Error) else ""
