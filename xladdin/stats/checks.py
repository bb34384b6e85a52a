"""The checks that every measure makes of its input."""

from collections.abc import Iterable, Sized
from enum import StrEnum
from numbers import Real
from typing import NoReturn, TypeVar

from xladdin.stats.errors import OutOfRangeError, StatsError, UndefinedError

T = TypeVar("T")

MAX_COUNT = 10**15
MAX_CATEGORIES = 500
MAX_MEASUREMENT = 1e100


class Option(StrEnum):
    """One of a few named ways to compute a measure."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise StatsError(f"{cls.__name__} must be one of {', '.join(cls)}; not {value!r}.")


def count(value: float) -> int:
    """A number of subjects, as a Python integer so that sums and products of counts are exact."""
    if isinstance(value, bool) or not isinstance(value, (int, float, Real)):
        raise StatsError(f"A count must be a number, not {value!r}.")
    if not 0 <= value <= MAX_COUNT or value != int(value):
        raise OutOfRangeError(f"A count must be a whole number from 0 to 10^15, not {value}.")
    return int(value)


def probability(value: float, name: str) -> float:
    """A number from 0 to 1."""
    if not 0 <= value <= 1:
        raise OutOfRangeError(f"The {name} must be from 0 to 1, not {value:g}.")
    return value


def tail(confidence: float) -> float:
    """The probability beyond each limit of a two-sided interval. A low level is taken for a mistyped alpha."""
    if not 0.5 <= confidence < 1:
        raise OutOfRangeError(f"The confidence must be at least 0.5 and below 1, such as 0.95; not {confidence:g}.")
    return (1 - confidence) / 2


def scale_size(size: int) -> int:
    """A number of categories that is small enough for a square table of them."""
    if size > MAX_CATEGORIES:
        raise OutOfRangeError(
            f"The scale has {size:,} categories and the limit is {MAX_CATEGORIES}. For measurements, use the ICC."
        )
    return size


def same_length(first: Sized, second: Sized) -> int:
    """The length of two series that describe the same subjects."""
    if len(first) != len(second):
        raise StatsError(f"The two series must be equally long, not {len(first)} and {len(second)}.")
    return len(first)


def paired(first: Iterable[T], second: Iterable[T]) -> list[tuple[T, T]]:
    """Two values for each subject."""
    first, second = list(first), list(second)
    same_length(first, second)
    return list(zip(first, second, strict=True))


def divide(numerator: float, denominator: float, why: str) -> float:
    """The quotient, or an error that says why there is none."""
    if denominator == 0:
        raise UndefinedError(why)
    return float(numerator / denominator)
