"""What a formula refers to, and what was typed into it."""

import re
from functools import lru_cache
from typing import NamedTuple

from xladdin.spreadsheet.formulas import BRACKETS, QUOTED_SHEET, TEXT, bare_name, calls, parse, tokens, unquoted
from xladdin.spreadsheet.grid import Area, letters
from xladdin.spreadsheet.numbers import number_readings

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
READ_ANYWHERE = frozenset(["OFFSET", "INDIRECT"])
"""Functions that can read cells which the formula does not name."""

_COLUMN = r"\$?[A-Za-z]{1,3}"
_ROW = r"\$?[1-9][0-9]{0,6}"
# Quoted text, sheet names and table columns are matched only to step over them.
_REFERENCE = re.compile(
    rf"""{TEXT} | {QUOTED_SHEET} | {BRACKETS}
    | (?<![\w.$\\?]) ({_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})? | {_COLUMN}:{_COLUMN} | {_ROW}:{_ROW}) (?![\w.$\\?(!\[])""",
    re.VERBOSE,
)
_COLUMNS_AND_ROWS = re.compile(r"(\$?)(?:([A-Z]+)|([0-9]+))")
_COMPARISON = re.compile(r"^\s*(?:[<>]=?|<>|=)?\s*(?![<>=])")
_NUMBER_FORMAT = re.compile(r"0[0#.,]*%|0[0#.,]+")
_BEFORE_A_SIGN = frozenset("+-*/^&=<>,;")


class _Line(NamedTuple):
    """A row or a column in a reference. It is `fixed` when it has a $."""

    number: int
    fixed: bool


class _Reference(NamedTuple):
    """One line of each kind for a cell, two for a range. Whole columns have no rows, and whole rows no columns."""

    rows: tuple[_Line, ...]
    columns: tuple[_Line, ...]


@lru_cache(maxsize=16_384)
def _reference(text: str) -> _Reference | None:
    """None for a name such as ZZZ1, which would lie outside the sheet."""
    found = _COLUMNS_AND_ROWS.findall(text.upper())
    rows = tuple(_Line(int(row), bool(sign)) for sign, _, row in found if row)
    columns = tuple(_Line(Area.parse("", f"{name}1").left, bool(sign)) for sign, name, _ in found if name)
    return _Reference(rows, columns) if _inside(rows, LAST_ROW) and _inside(columns, LAST_COLUMN) else None


def _inside(lines: tuple[_Line, ...], last: int) -> bool:
    return all(1 <= line.number <= last for line in lines)


def _moved(lines: tuple[_Line, ...], by: int) -> tuple[_Line, ...]:
    """The ends of a range change places when one passes the other, as they do in Excel."""
    moved = (line if line.fixed else _Line(line.number + by, False) for line in lines)
    return tuple(sorted(moved, key=lambda line: line.number))


@lru_cache(maxsize=16_384)
def shifted(formula: str, down: int, right: int) -> str:
    """The formula after its cell is copied. A reference that leaves the sheet becomes #REF!."""

    def move(match: re.Match[str]) -> str:
        reference = match[1] and _reference(match[1])
        if not reference:
            return match[0]
        rows, columns = _moved(reference.rows, down), _moved(reference.columns, right)
        if not (_inside(rows, LAST_ROW) and _inside(columns, LAST_COLUMN)):
            return "#REF!"
        ends = [""] * max(len(rows), len(columns))
        for place, line in enumerate(columns):
            ends[place] += "$" * line.fixed + letters(line.number)
        for place, line in enumerate(rows):
            ends[place] += "$" * line.fixed + str(line.number)
        return ":".join(ends)

    return _REFERENCE.sub(move, formula)


@lru_cache(maxsize=65_536)
def copy_key(formula: str, row: int, column: int) -> str:
    """Text that is equal for two cells exactly when one is a copy of the other."""

    def relative(match: re.Match[str]) -> str:
        reference = match[1] and _reference(match[1])
        if not reference:
            return match[0]
        return f"⟨R{_offsets(reference.rows, row)}C{_offsets(reference.columns, column)}⟩"

    return _REFERENCE.sub(relative, formula.removeprefix("="))


def _offsets(lines: tuple[_Line, ...], origin: int) -> str:
    """Sorted, because a copy of A1:A$3 can be A$3:A6."""
    return ":".join(sorted([f"${number}" if fixed else str(number - origin) for number, fixed in lines]))


def is_relative(formula: str) -> bool:
    """Whether any reference moves when the formula is copied."""
    return shifted(formula, 1, 1) != shifted(formula, 0, 0)


@lru_cache(maxsize=4096)
def has_computed_range(formula: str) -> bool:
    """Whether a function gives one end of a range, as in A1:INDEX(A:A,9)."""
    return "):" in formula or (":" in formula and any(call.range_start for call in calls(parse(formula))))


@lru_cache(maxsize=4096)
def is_range(token: str) -> bool:
    """Whether a token refers to more than one cell: A1:A9, A:A or a table's column."""
    if token.startswith(('"', "{")):
        return False
    address = re.sub(rf"(?:{QUOTED_SHEET}|[^!:]*)!", "", token)
    if "[" in address:
        return not re.search(r"\[@|#This Row|#Totals|#Headers\],\[[^#]", address, re.IGNORECASE) or "]:[" in address
    first, colon, last = address.replace("$", "").partition(":")
    return bool(colon) and not (first == last and first[:1].isalpha() and first[-1].isdigit())


@lru_cache(maxsize=16_384)
def numbers_in(formula: str) -> tuple[float, ...]:
    """The numbers typed into a formula, in order: also those in {1,2} and in a criterion such as ">=140".

    5% is 0.05. A minus belongs to the number in A1*-2, but not in A1-2.
    """
    parts = [token for token in tokens(formula) if not token.isspace()]
    found: list[float] = []
    for place, token in enumerate(parts):
        if token.startswith("{"):
            found += numbers_in(token[1:-1]) if len(token) > 1 else ()
        elif token.startswith('"'):
            found += _numbers_in_text(unquoted(token))
        elif token[0] in "0123456789.":
            sign = "-" if _is_negated(parts, place) else ""
            percent = "%" if parts[place + 1 : place + 2] == ["%"] else ""
            number = number_readings(sign + token + percent).get(".")
            found += [] if number is None else [number]
    return tuple(found)


def _is_negated(parts: list[str], place: int) -> bool:
    if not place or parts[place - 1] != "-":
        return False
    return place == 1 or parts[place - 2] in _BEFORE_A_SIGN or parts[place - 2].endswith("(")


def _numbers_in_text(text: str) -> list[float]:
    """A criterion has the decimal mark of the student's own language."""
    if _NUMBER_FORMAT.fullmatch(text):
        return []
    return list(number_readings(_COMPARISON.sub("", text).strip()).values())[:1]


@lru_cache(maxsize=16_384)
def functions_in(formula: str) -> frozenset[str]:
    """The functions that a formula uses, in upper case and without prefixes."""
    names = (token.upper() for token in tokens(formula) if token.endswith("(") or token.startswith("_xleta."))
    found = {bare_name(name.removesuffix("(")) for name in names if not name.startswith("_XLPM.")}
    return frozenset(found - {"", "ANCHORARRAY", "SINGLE"})
