"""Between a formula as a person types it and as a file holds it."""

import re
from functools import lru_cache
from typing import NamedTuple

from xladdin.spreadsheet.excel_functions import EXCEL_FUNCTIONS, SPILLING, Takes, argument_kind, stored_name
from xladdin.spreadsheet.formulas import TEXT, Call, Node, bare_name, parse, render, unquoted
from xladdin.spreadsheet.intersection import intersections
from xladdin.spreadsheet.references import functions_in

_THIS_ROW = re.compile(r"\[\[#This Row\], ?(.*)\]$|\[#This Row\]$", re.IGNORECASE | re.DOTALL)
_AT_COLUMNS = re.compile(r"\[@(.*)\]$", re.DOTALL)
_PARAMETER = re.compile(r"(?<![\w.])_xl(?:pm|eta)\.", re.IGNORECASE)
_JOINED_TEXT = re.compile(rf"{TEXT}(?:\s*&\s*{TEXT})*")
_GOOGLE_SPILL = '"COMPUTED_VALUE"'


class StoredFormula(NamedTuple):
    """A formula for a file. `text` begins with "=" if the typed formula did."""

    text: str
    array: bool


def takes_range(function: str, place: int) -> bool:
    """Whether an argument takes a whole range, and not one value. Places count from 0."""
    return argument_kind(bare_name(function).upper(), place) in (Takes.RANGE, Takes.ARRAY)


@lru_cache(maxsize=4096)
def to_stored(formula: str) -> StoredFormula:
    """English formula text as Excel stores it, and whether it must be an array formula to keep its value."""
    text = "=" * formula.startswith("=") + _stored(parse(formula), frozenset())
    found = intersections(text)
    return StoredFormula(text, found.in_a_range_argument or found.elsewhere or bool(functions_in(text) & SPILLING))


def _stored(nodes: list[Node], parameters: frozenset[str]) -> str:
    parts: list[str] = []
    for node in nodes:
        text = _stored_call(node, parameters) if isinstance(node, Call) else _stored_token(node, parameters)
        if text == "#" and parts:
            text = f"_xlfn.ANCHORARRAY({parts.pop()})"
        elif parts[-1:] == ["@"]:
            parts.pop()
            text = f"_xlfn.SINGLE({text})"
        parts.append(text)
    return "".join(parts)


def _stored_token(token: str, parameters: frozenset[str]) -> str:
    if token.lower() in parameters:
        return f"_xlpm.{token}"
    return _AT_COLUMNS.sub(_this_row, token)


def _this_row(match: re.Match[str]) -> str:
    columns = match[1] if match[1].startswith("[") else f"[{match[1]}]"
    return f"[[#This Row],{columns}]" if match[1] else "[#This Row]"


def _stored_call(call: Call, parameters: frozenset[str]) -> str:
    name = call.name.removeprefix(call.range_start)
    if name.lower() in parameters:
        name = f"_xlpm.{name}"
    elif call.function in EXCEL_FUNCTIONS and not name.lower().startswith("_xlpm."):
        name = stored_name(call.function)
    arguments = []
    for place, argument in enumerate(call.arguments):
        if _declares(call, place):
            declared = render(argument).strip()
            bare = bare_name(declared.strip("[]"))
            parameters |= {bare.lower()}
            arguments.append(("_xlop." if declared.startswith(("[", "_xlop.")) else "_xlpm.") + bare)
        else:
            arguments.append(_stored(argument, parameters))
    return f"{call.range_start}{name}({','.join(arguments)})"


def _declares(call: Call, place: int) -> bool:
    names = call.function == "LAMBDA" or (call.function == "LET" and place % 2 == 0)
    return names and place < len(call.arguments) - 1


@lru_cache(maxsize=4096)
def as_shown(formula: str) -> str:
    """A stored formula as its author saw it."""
    try:
        return "=" * formula.startswith("=") + _shown(parse(formula))
    except RecursionError:  # Nested far more deeply than Excel allows.
        return formula


def _shown(nodes: list[Node]) -> str:
    return "".join(_shown_call(node) if isinstance(node, Call) else _shown_token(node) for node in nodes)


def _shown_token(token: str) -> str:
    if token.startswith(('"', "{")):
        return token
    if token.lower().startswith("_xlop."):
        return f"[{bare_name(token)}]"
    return _THIS_ROW.sub(_at_columns, _PARAMETER.sub("", token))


def _at_columns(match: re.Match[str]) -> str:
    columns = match[1] or ""
    return f"[@{columns[1:-1] if columns[1:-1].replace('_', '').isalnum() else columns}]"


def _shown_call(call: Call) -> str:
    if (inner := google_formula(call)) is not None:
        return _shown(parse(inner) if inner else call.arguments[1])
    inside = ",".join(map(_shown, call.arguments))
    if call.function == "ANCHORARRAY":
        return f"{call.range_start}{inside}#"
    if call.function == "SINGLE":
        return f"{call.range_start}@{inside}"
    name = call.function if call.function in EXCEL_FUNCTIONS and "_xlpm." not in call.name else call.name
    return f"{_shown_token(call.range_start)}{bare_name(name)}({inside})"


def google_formula(call: Call) -> str | None:
    """The formula inside Google Sheets' IFERROR(__xludf.DUMMYFUNCTION("…"), value), or None for any other call.

    It is empty in a cell that another cell's formula spilled into.
    """
    if call.function != "IFERROR" or len(call.arguments) != 2 or len(call.arguments[0]) != 1:
        return None
    wrapper = call.arguments[0][0]
    if not isinstance(wrapper, Call) or wrapper.function != "DUMMYFUNCTION":
        return None
    pieces = render(wrapper.arguments[0])  # A long formula is cut into several texts.
    if not _JOINED_TEXT.fullmatch(pieces):
        return None
    inner = "".join(map(unquoted, re.findall(TEXT, pieces)))
    return "" if inner == _GOOGLE_SPILL else inner.removeprefix("=")
