"""When a value counts as an answer. The draw, the practice workbook and the grader all go by this."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from math import inf
from statistics import median
from typing import Any

from xladdin.exercises.exercise import Question
from xladdin.spreadsheet.grid import Error, Value, show
from xladdin.spreadsheet.text import comparable

FLOAT_ERROR = 1e-9
DEFAULT_TOLERANCE = 0.005
"""Lets an answer be rounded to two decimals."""
SMALL_ANSWER, SMALL_ANSWER_SHARE = 0.025, 0.05
"""Below this size, two decimals say too little. The tolerance is then a share that two significant digits meet."""
_SHOWN_CELLS = 3
_DAY_ZERO, _LAST_DAY = datetime(1899, 12, 30), 2_957_003
_DAY_ZERO_1904 = datetime(1904, 1, 1)


def cells_of(value: Any) -> tuple[Value, ...]:
    """The cells of one entry of `Values`."""
    return value if isinstance(value, tuple) else (value,)


def value_of(cells: Sequence[Value]) -> Any:
    """The entry of `Values` that has these cells."""
    return cells[0] if len(cells) == 1 else tuple(cells)


def plain(value: Value) -> str:
    """A value as text, without regard to case and spacing."""
    return comparable(show(value))


def round_half_up(value: float, digits: int) -> float:
    """Halves go away from zero, as in a spreadsheet."""
    return round(value * (1 + 1e-12), digits)


def float_error(expected: Value, scale: float = 0) -> float:
    """How far two right ways of computing a number can differ. A tiny number must still have its first digits."""
    if not isinstance(expected, float):
        return 0
    size = max(abs(expected), scale) or 1
    return FLOAT_ERROR * max(size / 10, min(1, 1000 * size))


def states_tolerance(question: Question) -> bool:
    return question.tolerance is not None or question.relative_tolerance is not None


def tolerance(question: Question, expected: Value) -> float:
    """How far from `expected` an answer may be."""
    if not isinstance(expected, float) or question.kind == "count":
        allowed = 0.0
    elif states_tolerance(question):
        allowed = max(question.tolerance or 0, (question.relative_tolerance or 0) * abs(expected))
    elif 0 < (size := max(abs(expected), question.scale)) < SMALL_ANSWER:
        allowed = SMALL_ANSWER_SHARE * size
    else:
        allowed = DEFAULT_TOLERANCE
    return allowed + float_error(expected, question.scale)


def as_displayed(question: Question, expected: Value) -> float | None:
    """The expected value as the issued cell shows it, where that counts as right."""
    if question.decimals is None or question.kind == "count" or states_tolerance(question):
        return None
    if not isinstance(expected, float):
        return None
    rounded = round_half_up(expected, question.decimals)
    has_two_digits = round(abs(rounded) * 10**question.decimals) >= 10
    return rounded if has_two_digits else None


def distance(question: Question, value: Value, expected: Value) -> float:
    """How far a value is from the expected one, with a proportion also read as a percentage."""
    if expected == "" and isinstance(value, str) and question.kind not in ("text", "choice"):
        return 0  # Where the key leaves a number out, "NA" or "-" says the same.
    if not isinstance(expected, float):
        is_error = isinstance(value, Error) != isinstance(expected, Error)
        return 0 if plain(value) == plain(expected) and not is_error else inf
    if not isinstance(value, float):
        return 0 if question.kind == "choice" and plain(value) == plain(expected) else inf
    direct = abs(value - expected)
    if question.kind != "proportion":
        return direct
    percent = abs(value / 100 - expected)
    # Read as a percentage, any proportion is close to zero. So a small one must also be within a tenth of the answer.
    if abs(value) < 2 and value != 1 and percent > abs(expected) / 10:
        return direct
    return min(direct, percent + float_error(expected) / 10)  # The plain reading wins a tie.


def matches(question: Question, value: Value, expected: Value) -> bool:
    if distance(question, value, expected) <= tolerance(question, expected):
        return True
    displayed = as_displayed(question, expected)
    return displayed is not None and distance(question, value, displayed) <= float_error(expected)


def too_close(question: Question, mistakes: Iterable[Any], expected: Any, apart: float | None = None) -> int | None:
    """The place of the first known mistake that is too near the answer to be named, if either is rounded.

    For a range, one cell that stands apart is enough. `apart` is the template's own gap, in place of four tolerances.
    """
    gaps = [(place, right, _least_gap(question, right, apart)) for place, right in enumerate(cells_of(expected))]
    for number, cells in enumerate(map(cells_of, mistakes)):
        for place, right, gap in gaps:
            if distance(question, cells[place], right) >= gap:
                break
        else:
            return number
    return None


def _least_gap(question: Question, expected: Value, apart: float | None) -> float:
    error = float_error(expected)
    gap = apart or (1 if question.kind == "count" else 4 * (tolerance(question, expected) - error))
    if question.decimals is not None and as_displayed(question, expected) is not None:
        gap = max(gap, 10**-question.decimals + 2 * FLOAT_ERROR)
    return max(gap - error, error or FLOAT_ERROR)


def usual_size(answer: Any, others: Iterable[Any]) -> float:
    """A question's `scale`, by one answer and, only where that is tiny, by those for other data."""
    sizes = [abs(cell) for cell in cells_of(answer) if isinstance(cell, float) and cell]
    if sizes and max(sizes) < FLOAT_ERROR:
        # A sum that should be 0 leaves a trace with either sign. A photon's energy is tiny, but always positive.
        numbers = [cell for value in (answer, *others) for cell in cells_of(value) if isinstance(cell, float)]
        if -FLOAT_ERROR < min(numbers) <= 0 <= max(numbers) < FLOAT_ERROR:
            return 1
    return median(sizes) if len(sizes) > 1 else 0


def show_answer(question: Question, value: Any) -> str:
    """An answer for a person to read. A long range shows its first cells."""
    if not isinstance(value, tuple):
        return _show_cell(question, value)
    shown = [_show_cell(question, cell) for cell in value[:_SHOWN_CELLS]]
    return ", ".join(shown) + (", …" if len(value) > len(shown) else "")


def shown_part(value: Any) -> Any:
    """As much of an answer as `show_answer` looks at."""
    return value[: _SHOWN_CELLS + 1] if isinstance(value, tuple) else value


def _show_cell(question: Question, value: Value) -> str:
    if question.kind == "date" and isinstance(value, float) and 1 <= value <= _LAST_DAY:
        day_zero = _DAY_ZERO_1904 if question.date_1904 else _DAY_ZERO
        return f"{day_zero + timedelta(days=value):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return show(value)


def day_number(day: datetime) -> float:
    """A date as a spreadsheet stores it."""
    return (day - _DAY_ZERO) / timedelta(days=1)
