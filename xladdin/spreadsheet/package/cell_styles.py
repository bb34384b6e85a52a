"""A package's table of cell styles. Styles are only ever added, so each cell keeps its own."""

from copy import deepcopy

from xladdin.spreadsheet.looks import LOOKS, Look
from xladdin.spreadsheet.number_formats import BUILTIN_FORMATS
from xladdin.spreadsheet.package.markup import (
    Element,
    child,
    descendants,
    escaped,
    find,
    fragment,
    insert,
    local_name,
    remove,
    schema_order,
)

_ORDER = schema_order("""
    numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst
""")
_STYLE_ORDER = ("alignment", "protection", "extLst")
_FONT_ORDER = schema_order("""
    b i strike condense extend outline shadow u vertAlign sz color name family charset scheme
""")
_FIRST_CUSTOM_FORMAT = 164
_RIGHT_TO_LEFT = "2"
NO_STYLES = (
    '<styleSheet xmlns="{}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="1"><xf xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def _font(look: Look) -> str:
    marks = "<b/>" * look.bold + "<i/>" * look.italic + "<u/>" * look.underline
    colour = f'<color rgb="FF{look.color or "000000"}"/>'
    return f'<font>{marks}<sz val="{look.size}"/>{colour}<name val="Calibri"/></font>'


def _fill(look: Look) -> str:
    solid = f'<patternFill patternType="solid"><fgColor rgb="FF{look.fill}"/></patternFill>'
    return f"<fill>{solid}</fill>" if look.fill else '<fill><patternFill patternType="none"/></fill>'


def _border(look: Look) -> str:
    sides = ("left", "right", "top", "bottom") if look.box else ()
    lines = "".join(f'<{side} style="thin"><color rgb="FF{look.box}"/></{side}>' for side in sides)
    return f"<border>{lines}</border>"


def _alignment(look: Look, right_to_left: bool) -> str:
    """Text that does not wrap runs on over the cells to its right, so it stays on the left in any language."""
    side = look.side or "general"
    if right_to_left and side != "center":
        side = "right" if look.wrap else "left"
    order = f' readingOrder="{_RIGHT_TO_LEFT}"' * right_to_left
    indent = look.side == "left"
    return f'<alignment horizontal="{side}" vertical="center" wrapText="{look.wrap:d}" indent="{indent:d}"{order}/>'


class CellStyles:
    """A style is its place in the table, as in a cell's `s` attribute."""

    def __init__(self, root: Element) -> None:
        self._root = root
        for wrapper in root.findall("*/{*}AlternateContent"):  # Hancom wraps entries, which hides their places.
            for entry in wrapper.findall("{*}Fallback/*"):
                wrapper.addprevious(entry)
            remove(wrapper)
        self._made: dict[tuple[object, ...], int] = {}
        self._codes: dict[int, str] = {}
        self._known: dict[str, dict[str, int]] = {}

    def _list(self, name: str) -> Element:
        return child(self._root, name, _ORDER)

    def _entry(self, name: str, place: int | str) -> Element | None:
        entries = self._list(name)
        return entries[int(place)] if int(place) < len(entries) else None

    def _place(self, name: str, entry: Element | str) -> int:
        """Where an entry is in a list. A new one is added."""
        entries = self._list(name)
        new = fragment(entries, entry) if isinstance(entry, str) else entry
        if name == "fonts":
            _sort_font(new)
        if name not in self._known:
            self._known[name] = {_shape(other): place for place, other in reversed(list(enumerate(entries)))}
        size = len(entries)
        place = self._known[name].setdefault(_shape(new), size)
        if place == size:
            entries.append(new)
        entries.set("count", str(len(entries)))
        return place

    def number_format(self, style: int) -> str:
        if style not in self._codes:
            entry = self._entry("cellXfs", style)
            number = int(entry.get("numFmtId", "0")) if entry is not None else 0
            self._codes[style] = self._formats().get(number) or BUILTIN_FORMATS.get(number, "General")
        return self._codes[style]

    def _formats(self) -> dict[int, str]:
        entries = self._root.iterfind("{*}numFmts/{*}numFmt")
        return {int(entry.get("numFmtId", "0")): entry.get("formatCode", "") for entry in entries}

    def _format_number(self, code: str) -> int:
        known = {text: number for number, text in (BUILTIN_FORMATS | self._formats()).items()}
        if code not in known:
            known[code] = max(_FIRST_CUSTOM_FORMAT - 1, *self._formats(), 0) + 1
            self._place("numFmts", f'<numFmt numFmtId="{known[code]}" formatCode="{escaped(code)}"/>')
        return known[code]

    def look(self, look: str, number_format: str = "", *, right_to_left: bool = False) -> int:
        """One of our own looks, such as "header"."""
        key = (look, number_format, right_to_left)
        if key not in self._made:
            wanted = LOOKS[look]
            style = fragment(self._root, f'<xf applyAlignment="1">{_alignment(wanted, right_to_left)}</xf>')
            for name, xml in (("font", _font), ("fill", _fill), ("border", _border)):
                self._use(style, name, xml(wanted))
            self._use_format(style, number_format or "General")
            self._made[key] = self._place("cellXfs", style)
        return self._made[key]

    def derived(self, style: int, *, as_answer: bool = False, unlocked: bool = False, number_format: str = "") -> int:
        """A style with some changes. `as_answer` gives the yellow of a cell to fill in."""
        key = (style, as_answer, unlocked, number_format)
        if key not in self._made:
            original = self._entry("cellXfs", style)
            copy = fragment(self._root, "<xf/>") if original is None else deepcopy(original)
            if as_answer:
                self._mark(copy)
            if unlocked:
                protection = child(copy, "protection", _STYLE_ORDER)
                protection.attrib.update({"locked": "0", "hidden": "0"})
                copy.set("applyProtection", "1")
            if number_format:
                self._use_format(copy, number_format)
            self._made[key] = self._place("cellXfs", copy)
        return self._made[key]

    def _mark(self, style: Element) -> None:
        self._use(style, "fill", _fill(LOOKS["input"]))
        border = self._entry("borders", style.get("borderId", "0"))
        if border is None or not any(side.get("style", "none") != "none" for side in border):
            self._use(style, "border", _border(LOOKS["input"]))
        font = self._entry("fonts", style.get("fontId", "0"))
        if font is not None and _is_white(find(font, "color")):
            dark = deepcopy(font)
            remove(descendants(dark, "color")[0])
            self._use(style, "font", dark)

    def _use(self, style: Element, name: str, entry: Element | str) -> None:
        style.set(f"{name}Id", str(self._place(f"{name}s", entry)))
        style.set(f"apply{name.title()}", "1")

    def _use_format(self, style: Element, code: str) -> None:
        style.attrib.update({"numFmtId": str(self._format_number(code)), "applyNumberFormat": "1"})

    def highlight(self, colour: str, fill: str = "", *, bold: bool = False) -> int:
        """A style for conditional formatting, which has a table of its own."""
        shade = f'<fill><patternFill patternType="solid"><bgColor rgb="FF{fill}"/></patternFill></fill>' if fill else ""
        return self._place("dxfs", f'<dxf><font>{"<b/>" * bold}<color rgb="FF{colour}"/></font>{shade}</dxf>')

    def sort_fonts(self) -> None:
        """openpyxl writes a font's elements in an order that the schema does not allow."""
        for font in descendants(self._root, "font"):
            _sort_font(font)


def _shape(entry: Element) -> str:
    """Equal for equal entries."""
    return repr([(local_name(part), sorted(part.items())) for part in entry.iter("*")])


def _sort_font(font: Element) -> None:
    for part in [part for part in font if local_name(part) in _FONT_ORDER]:
        font.remove(part)
        insert(font, part, _FONT_ORDER)


def _is_white(colour: Element | None) -> bool:
    if colour is None:
        return False
    return colour.get("theme") == "0" or colour.get("indexed") in ("1", "9") or colour.get("rgb", "")[-6:] == "FFFFFF"
