"""A sheet of our own, to add to any package."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from lxml import etree

from xladdin.spreadsheet.direction import is_right_to_left, with_formulas_in_order
from xladdin.spreadsheet.grid import Area, Cell, Value, letters
from xladdin.spreadsheet.looks import LOOKS, height_for
from xladdin.spreadsheet.package.cell_styles import CellStyles
from xladdin.spreadsheet.package.features import add_drop_down, choice_list, merge
from xladdin.spreadsheet.package.markup import add, cell_ending, child, escaped
from xladdin.spreadsheet.package.sheet import ORDER
from xladdin.spreadsheet.safe_xml import parse_xml
from xladdin.spreadsheet.stored_formulas import StoredFormula, to_stored

_TITLE_HEIGHT, _DEFAULT_WIDTH = 30, 9
SELECTED = ' tabSelected="1"'
_WIDE_PAGE = 110
"""A sheet with more characters across than this prints in landscape."""


class Formula(NamedTuple):
    """A formula for a cell, and its result if that is known."""

    text: str
    value: Value = None
    is_stored: bool = False
    """It is no array formula, and is already as a file holds it. That saves time where there are thousands."""


_Entry = tuple[Value | Formula, str, str]
"""A cell's content, its look and its number format."""


class Page:
    """Fill it in, and give it to `Package.add_page`. It prints one A4 page wide."""

    def __init__(self, name: str, widths: Sequence[float], *, grid_lines: bool = False) -> None:
        self.name, self.widths, self.grid_lines = name, widths, grid_lines
        self.heights: dict[int, float] = {}
        self.frozen = (0, 0)
        """How many rows and columns stay in view."""
        self.filtered: Area | None = None
        self.is_selected = False
        """Set it on a long page that the workbook will open at. `open_at` then need not parse it."""
        self._rows: dict[int, dict[int, _Entry]] = defaultdict(dict)
        self._merged: list[Area] = []
        self._links: dict[str, Area] = {}
        self._drop_downs: list[tuple[str, str]] = []

    def put(
        self,
        row: int,
        column: int,
        value: Value | Formula,
        look: str = "text",
        number_format: str = "",
        *,
        span: int = 1,
        link: Area | None = None,
    ) -> Cell:
        """Text stays text, even with "=" in front, and the row grows to show it. `look` is one of `LOOKS`."""
        cells = self._rows[row]
        cells[column] = value, look, number_format
        cell = Cell(self.name, row, column)
        if span > 1:
            cells |= dict.fromkeys(range(column + 1, column + span), (None, look, ""))
            self._merged.append(cell.area._replace(right=column + span - 1))
        if link:
            self._links[cell.address] = link
        if look == "title":
            self.heights[row] = _TITLE_HEIGHT
        elif isinstance(value, str) and LOOKS[look].wrap:
            self._make_room(value, row, column, span)
        return cell

    def put_column(
        self, top: int, column: int, values: Iterable[Value | Formula], look: str, number_format: str = ""
    ) -> None:
        """As `put` for each value in turn, downwards, and several times as fast."""
        wraps = LOOKS[look].wrap
        for row, value in enumerate(values, top):
            self._rows[row][column] = value, look, number_format
            if wraps and isinstance(value, str):
                self._make_room(value, row, column, 1)

    def _make_room(self, text: str, row: int, column: int, span: int) -> None:
        width = sum(self.widths[column - 1 : column - 1 + span]) or _DEFAULT_WIDTH
        self.heights[row] = max(self.heights.get(row, 0), height_for(text, width))

    def put_row(self, row: int, values: Iterable[Value | Formula], look: str = "text") -> None:
        for column, value in enumerate(values, 1):
            self.put(row, column, value, look)

    def drop_down(self, area: Area, source: Area | Sequence[str]) -> None:
        """Offer a range's values or some choices, and still take whatever is typed."""
        listed = source.reference if isinstance(source, Area) else choice_list(source)
        if listed:
            self._drop_downs.append((area.address, listed))

    def to_xml(self, namespace: str, styles: CellStyles, place_of: Callable[[str], int]) -> bytes:
        """`place_of` gives a text's place in the workbook's table of texts."""
        columns = "".join(
            f'<col min="{column}" max="{column}" width="{width:g}" customWidth="1"/>'
            for column, width in enumerate(self.widths, 1)
        )
        last = Cell("", max(self._rows, default=1), max(map(max, self._rows.values()), default=1))
        orientation = "landscape" if sum(self.widths) > _WIDE_PAGE else "portrait"
        root = parse_xml(
            f'<worksheet xmlns="{namespace}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
            f'<dimension ref="A1:{last.address}"/><sheetViews><sheetView{SELECTED * self.is_selected}'
            f' showGridLines="{self.grid_lines:d}" workbookViewId="0">{self._pane_xml()}</sheetView></sheetViews>'
            f"{columns and f'<cols>{columns}</cols>'}<sheetData/>"
            '<pageMargins left="0.6" right="0.6" top="0.6" bottom="0.6" header="0.3" footer="0.3"/>'
            f'<pageSetup paperSize="9" fitToHeight="0" orientation="{orientation}"/></worksheet>'
        )
        if self.filtered:
            child(root, "autoFilter", ORDER).set("ref", self.filtered.address)
        for area in self._merged:
            merge(root, area)
        for address, source in self._drop_downs:
            add_drop_down(root, address, source)
        for address, target in self._links.items():
            add(child(root, "hyperlinks", ORDER), "hyperlink", ref=address, location=_location(target))
        rows = f"<sheetData>{''.join(self._rows_xml(styles, place_of))}</sheetData>"
        return etree.tostring(root, encoding="UTF-8", standalone=True).replace(b"<sheetData/>", rows.encode(), 1)

    def _pane_xml(self) -> str:
        rows, columns = self.frozen
        if not (rows or columns):
            return ""
        active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
        corner = Cell("", rows + 1, columns + 1).address
        return f'<pane xSplit="{columns}" ySplit="{rows}" topLeftCell="{corner}" activePane="{active}" state="frozen"/>'

    def _rows_xml(self, styles: CellStyles, place_of: Callable[[str], int]) -> Iterator[str]:
        after_address = partial(_after_address, styles, place_of)
        known = lru_cache(maxsize=4096, typed=True)(partial(after_address, ""))  # A long list repeats its values.
        for row in sorted(self._rows.keys() | self.heights.keys()):
            height = f' ht="{self.heights[row]:g}" customHeight="1"' if row in self.heights else ""
            yield f'<row r="{row}"{height}>'
            for column, entry in sorted(self._rows.get(row, {}).items()):
                address = f"{letters(column)}{row}"
                rest = after_address(address, *entry) if isinstance(entry[0], Formula) else known(*entry)
                yield f'<c r="{address}"{rest}'
            yield "</row>"


def _location(area: Area) -> str:
    return f"{area.reference.rpartition('!')[0]}!{area.address}"


def _after_address(
    styles: CellStyles,
    place_of: Callable[[str], int],
    address: str,
    value: Value | Formula,
    look: str,
    number_format: str,
) -> str:
    """The rest of a cell's XML. Only a formula needs the `address`."""
    formula = ""
    if isinstance(value, Formula):
        text = value.text.removeprefix("=")
        stored = StoredFormula(text, False) if value.is_stored else to_stored(text)
        array = f' t="array" ref="{address}"' if stored.array else ""
        value, formula = value.value, f"<f{array}>{escaped(stored.text)}</f>"
    right_to_left = isinstance(value, str) and is_right_to_left(value)
    if right_to_left and not formula and LOOKS[look].wrap and number_format != "@":
        # Only prose gets direction marks. In data they would make equal labels differ.
        value = with_formulas_in_order(str(value))
    style = styles.look(look, number_format, right_to_left=right_to_left)
    if isinstance(value, str) and not formula:
        return f' s="{style}" t="s"><v>{place_of(value)}</v></c>'
    return f' s="{style}"{cell_ending(value, formula)}'
