"""Gathering cells into ranges, and naming ranges in messages."""

import re
from collections.abc import Hashable, Iterable, Mapping

from xladdin.spreadsheet.grid import Area, Cell


def rectangles(pieces: Mapping[Area, Hashable]) -> list[Area]:
    """Join the neighbours that have equal keys: first downwards, then across."""
    across = _joined_down({turned(area): key for area, key in _joined_down(pieces).items()})
    return sorted(map(turned, across))


def _joined_down(pieces: Mapping[Area, Hashable]) -> dict[Area, Hashable]:
    tops: dict[tuple[str, int, int, int, Hashable], int] = {}
    for area in sorted(pieces):
        column = (area.sheet, area.left, area.right)
        tops[*column, area.bottom, pieces[area]] = tops.pop((*column, area.top - 1, pieces[area]), area.top)
    return {Area(sheet, top, left, bottom, right): key for (sheet, left, right, bottom, key), top in tops.items()}


def turned(area: Area) -> Area:
    """With rows and columns swapped."""
    return Area(area.sheet, area.left, area.top, area.right, area.bottom)


def areas_of(cells: Iterable[Cell]) -> list[Area]:
    return rectangles({cell.area: None for cell in cells})


def columns_of(area: Area) -> list[Area]:
    return [area._replace(left=column, right=column) for column in range(area.left, area.right + 1)]


def rows_of(area: Area) -> list[Area]:
    return [area._replace(top=row, bottom=row) for row in range(area.top, area.bottom + 1)]


def where(area: Area) -> str:
    """As a person would type it: Data!B2:B31."""
    return f"{area.sheet}!{area.address}" if re.fullmatch(r"\w+", area.sheet) else area.reference.replace("$", "")
