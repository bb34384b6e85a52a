"""Values as Calc passes and takes them, to and from those of the cell functions."""

from __future__ import annotations

import struct
from itertools import takewhile
from typing import Any

# Calc keeps an error as a NaN whose lowest bits hold its number.
_NUMBERS = {"#NUM!": 503, "#VALUE!": 519, "#NULL!": 521, "#REF!": 524, "#NAME?": 525, "#DIV/0!": 532, "#N/A": 32767}
_ERRORS = {text: struct.unpack("<d", struct.pack("<Q", 0x7FF8 << 48 | number))[0] for text, number in _NUMBERS.items()}
_TEXTS = {number: text for text, number in _NUMBERS.items()}


def trimmed(arguments: list[Any], tall: int) -> list[Any]:
    """Whole columns without their empty tail. All lose as many rows, so that unequal lengths stay unequal."""

    def is_tall(argument: Any) -> bool:
        return isinstance(argument, tuple) and len(argument) > tall

    def spare_rows(rows: tuple[Any, ...]) -> int:
        empty = ("",) * len(rows[0])
        return min(len(list(takewhile(empty.__eq__, reversed(rows)))), len(rows) - tall - 1)

    spare = min(map(spare_rows, filter(is_tall, arguments)), default=0)
    return [argument[: len(argument) - spare] if is_tall(argument) else argument for argument in arguments]


def from_calc(value: Any) -> Any:
    """An argument, with None for a blank and text for an error."""
    if isinstance(value, tuple):
        return [[_cell(cell) for cell in row] for row in value]
    return _cell(value)


def _cell(value: Any) -> Any:
    if value != value:
        return _TEXTS.get(struct.unpack("<Q", struct.pack("<d", value))[0] & 0xFFFF, "#VALUE!")
    return None if value == "" else value


def to_calc(result: Any) -> Any:
    """A result, with real errors."""
    if isinstance(result, list):
        return tuple(map(to_calc, result))
    if isinstance(result, (int, float)):
        return float(result)
    return _ERRORS.get(result, result or "")
