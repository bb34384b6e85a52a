"""Numbers as a paper's sentence gives them."""

from collections.abc import Callable
from math import floor, log10


def decimals(value: float, places: int = 2, perfect: float = 1.0) -> str:
    """A coefficient, with more places where rounding would make it look perfect."""
    while value < perfect and round(value, places) == perfect and places < 12:
        places += 1
    return f"{value:z.{places}f}"


def percent(share: float) -> str:
    """A proportion, never rounded to all or none."""
    places = 1 if not 0 < share < 0.0005 else -floor(log10(share * 100))
    return decimals(share * 100, places, perfect=100.0) + "%"


def in_units_of(spread: float) -> Callable[[float], str]:
    """A style for measurements that shows three figures of their spread."""
    return f"{{:z.{max(0, 2 - floor(log10(spread)))}f}}".format if 1e-9 < spread < 1e12 else "{:z.4g}".format


def p_text(p: float) -> str:
    """A p value as a paper gives it."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
