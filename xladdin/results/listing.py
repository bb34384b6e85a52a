"""Workbooks whose sheets are plain lists: a note, a frozen header with filters, and rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.package import Package, Page

Row = Sequence[float | str | None]

_WIDEST = {"Student id": 40, "Name": 36, "Section": 30, "Question": 30, "Value": 60, "Expected": 50}
"""Columns that grow to fit, since an id may be an email address and a value may be a written answer."""


class Column(NamedTuple):
    title: str
    width: float = 14
    look: str = "plain"
    number_format: str = ""


class Listing(msgspec.Struct, frozen=True):
    name: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""
    frozen: int = 0
    """How many columns stay in view."""
    drop_downs: Mapping[int, Area | Sequence[str]] = {}
    """The choices for a column, counted from 1."""
    stand_out: Mapping[float | str | None, str] = {}
    """The look of cells with certain values."""


def listings_workbook(listings: Sequence[Listing], active: str = "") -> bytes:
    package = Package.of([_page(listing) for listing in listings])
    if active:
        package.open_at(active)
    return package.to_bytes()


def _width(listing: Listing, place: int) -> float:
    column = listing.columns[place]
    if column.title not in _WIDEST:
        return column.width
    longest = max((len(str(row[place] or "")) for row in listing.rows), default=0)
    return max(column.width, min(longest + 4, _WIDEST[column.title]))


def _page(listing: Listing) -> Page:
    page = Page(listing.name, [_width(listing, place) for place in range(len(listing.columns))], grid_lines=True)
    top, width = 2 if listing.note else 1, len(listing.columns)
    if listing.note:
        page.put(1, 1, listing.note, "note", span=min(width, 8))
    page.put_row(top, (column.title for column in listing.columns), "header")
    for place, column in enumerate(listing.columns):
        values = [None if row[place] == "" else row[place] for row in listing.rows]
        page.put_column(top + 1, place + 1, values, column.look, column.number_format)
        for number, value in enumerate(values, top + 1):
            if value in listing.stand_out:
                page.put(number, place + 1, value, listing.stand_out[value], column.number_format)
    last = top + len(listing.rows)
    page.frozen, page.filtered = (top, listing.frozen), Area(listing.name, top, 1, last, width)
    for place, choices in listing.drop_downs.items():
        page.drop_down(Area(listing.name, top + 1, place, last, place), choices)
    return page
