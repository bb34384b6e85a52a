"""What one cell holds."""

import re
from decimal import Decimal
from functools import lru_cache
from math import isfinite
from numbers import Real
from typing import TypeAlias

from xladdin.spreadsheet.numbers import unbounded_readings
from xladdin.spreadsheet.text import comparable, tidy
from xladdin.stats.checks import MAX_MEASUREMENT
from xladdin.udfs.errors import ERROR_NUMBERS, ERRORS, NUM, VALUE, CellError

Label: TypeAlias = float | str
Value: TypeAlias = Label | None

_COM_ERROR_BASE = -2146828288
_NUMBER_WITH_COMMA = re.compile(r"[+-]?\d[\d.]*(?:[,٬،]\d[\d.]*)+ ?%?")
_SAME_AS: dict[str, Label] = {"true": 1.0, "false": 0.0, "nonreactive": "non-reactive", "non reactive": "non-reactive"}


def read(cell: object) -> Value:
    """A number, text in lower case, or None for a blank. TRUE is 1, as LibreOffice hands it over."""
    if cell is None:
        return None
    if isinstance(cell, str):
        return _read_text(cell)
    if isinstance(cell, (float, Real, Decimal)):
        return _read_number(cell)
    raise CellError("A date or a time is neither a label nor a number. Excel may have converted what was typed.")


def read_label(cell: object) -> Value:
    """As `read`, with a number cut to Excel's 15 digits so that 0.1 + 0.2 is the same label as 0.3."""
    value = read(cell)
    return float(f"{value:.15g}") if isinstance(value, float) else value


def is_blank(cell: object) -> bool:
    """Whether nothing shows in the cell."""
    return cell is None or (isinstance(cell, str) and not comparable(cell))


def is_false(cell: object) -> bool:
    """Whether a cell shows FALSE, and not 0."""
    return cell is False or (isinstance(cell, str) and comparable(cell) == "false")


def read_word(text: str) -> str:
    """Text without the differences that a reader ignores. An error's text is raised as that error."""
    text = comparable(text)
    if text.upper() in ERRORS:
        raise _passed_on(text.upper())
    return text


def spelling(cell: object) -> str:
    """A cell as its owner wrote it, kept short enough for a message."""
    if isinstance(cell, bool):
        return str(cell).upper()
    text = f"{cell:.15g}" if isinstance(cell, float) else tidy(str(cell))
    return text if len(text) <= 40 else text[:39] + "…"


@lru_cache(maxsize=1024)
def _read_text(cell: str) -> Value:
    text = read_word(cell)
    if _NUMBER_WITH_COMMA.fullmatch(text):
        raise CellError(
            f'The comma in the text "{spelling(cell)}" could mark decimals or thousands. '
            "Enter a number, such as 0.5 or 1000."
        )
    if (number := unbounded_readings(text).get(".")) is not None:
        return _read_number(number)
    return _SAME_AS.get(text, text or None)


def _read_number(cell: float | Real | Decimal) -> float:
    try:
        number = float(cell)
    except (OverflowError, ValueError):
        number = float("nan")
    if not isfinite(number) or abs(number) > MAX_MEASUREMENT:
        raise CellError("A number must lie within ±1E+100.", NUM)
    if 2000 <= number - _COM_ERROR_BASE < 2100 and number.is_integer():
        raise _passed_on(ERROR_NUMBERS.get(int(number) - _COM_ERROR_BASE, VALUE))
    return number + 0.0  # Adding zero turns -0.0 into 0.0.


def _passed_on(code: str) -> CellError:
    return CellError(f"The cell holds the error {code}", code)
