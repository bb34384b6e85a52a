"""Finding a function's calls in formulas, as Calc's API writes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[(){};]|[^"'(){};]+""")
_CELL = re.compile(r"(?:\$?(?:'(?P<quoted>.+)'|(?P<plain>[^'.:]+))\.)?\$?(?P<column>[A-Z]{1,3})\$?(?P<row>\d+)")


class Cell(NamedTuple):
    sheet: str
    column: str
    row: int


def calls_in(formula: str, name: str) -> Iterator[list[str]]:
    """The texts of the arguments, for each call."""
    tokens = _TOKEN.findall(formula)
    open_brackets: list[tuple[bool, list[int]]] = []
    for place, token in enumerate(tokens):
        if token in ("(", "{"):
            open_brackets.append((token == "(" and tokens[place - 1].rstrip().endswith(name), [place]))
        elif token in (";", ")", "}") and open_brackets:
            is_call, marks = open_brackets[-1] if token == ";" else open_brackets.pop()
            marks.append(place)
            if is_call and token == ")":
                yield ["".join(tokens[marks[n] + 1 : end]).strip() for n, end in enumerate(marks[1:])]


def lone_cell(text: str, own_sheet: str) -> Cell | None:
    """The cell, if the text is the address of just one."""
    found = _CELL.fullmatch(text)
    if not found:
        return None
    sheet = found["plain"] or (found["quoted"] or "").replace("''", "'") or own_sheet
    return Cell(sheet, found["column"], int(found["row"]))
