"""Numbers as a paper gives them."""

from collections.abc import Callable
from functools import partial
from math import floor, log10
from typing import NamedTuple

from xladdin.phrases import all_of, counted

_NARROW = 0.05


class Style(NamedTuple):
    """How a kind of result is rounded. The unit follows the value, but not its limits."""

    digits: Callable[[float], str]
    unit: str = ""

    def value(self, number: float) -> str:
        return self.digits(number) + self.unit

    def span(self, low: float, high: float) -> str:
        """A dash beside a minus sign is hard to read, so such a range has "to"."""
        return f"{self.digits(low)}{' to ' if low < 0 else '–'}{self.digits(high)}"


def _decimals(value: float, places: int = 2, perfect: float = 1.0) -> str:
    """With more places where rounding would make it look perfect."""
    value *= 1 + 1e-15  # A half is rounded away from zero, as a spreadsheet does.
    while value < perfect and round(value, places) == perfect and places < 12:
        places += 1
    return f"{value:z.{places}f}"


def _hundredths(share: float) -> str:
    """A proportion is never rounded to all or none."""
    places = 1 if not 0 < share < 0.0005 else -floor(log10(share * 100))
    return _decimals(share * 100, places, perfect=100.0)


def _ratio(value: float) -> str:
    """To three figures, or two below 1."""
    places = (2 if value >= 1 else 1) - floor(log10(value)) if value else 0
    return _decimals(value, min(max(places, 0), 12), perfect=0.0)


COEFFICIENT = Style(_decimals)
PERCENT = Style(_hundredths, "%")
POINTS = Style(lambda difference: _decimals(difference * 100, 1, perfect=100.0), " points")
RATIO = Style(_ratio)


def fine_enough(style: Style, interval: tuple[float, float] | None) -> Style:
    """A coefficient gets a third decimal where two would hide the width of its interval."""
    is_narrow = interval is not None and interval[1] - interval[0] < _NARROW
    return Style(partial(_decimals, places=3)) if style is COEFFICIENT and is_narrow else style


def in_units_of(spread: float) -> Style:
    """For measurements: to three figures of their spread."""
    return Style(f"{{:z.{max(0, 2 - floor(log10(spread)))}f}}".format if 1e-9 < spread < 1e12 else "{:z.4g}".format)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else "> 0.999" if p > 0.999 else f"{p:.3f}"


def p_text(p: float) -> str:
    return f"p = {p_value(p)}" if 0.001 <= p <= 0.999 else f"p {p_value(p)}"


def subjects(used: int, missing: int, indeterminate: int = 0) -> str:
    """Who was counted, and who was not."""
    reasons = {"missing data": missing, "an indeterminate result": indeterminate}
    excluded = [f"{number:,} with {reason}" for reason, number in reasons.items() if number]
    return counted(used, "subject") + (f" (excluding {all_of(excluded)})" if excluded else "")
