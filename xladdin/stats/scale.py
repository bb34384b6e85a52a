"""The categories that raters choose from, and how far apart they lie."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, TypeVar

from xladdin.stats import checks
from xladdin.stats.errors import StatsError

Steps = TypeVar("Steps", int, Any)


class Weights(checks.Option):
    """How much a disagreement counts: all alike, by its distance on the scale, or by the square of that."""

    NONE = "none"
    LINEAR = "linear"
    QUADRATIC = "quadratic"

    @property
    def ranked(self) -> bool:
        """Whether the order of the categories matters."""
        return self is not Weights.NONE

    def penalty(self, steps: Steps) -> Steps:
        """The disagreement of two ratings so many steps apart; for a whole number or an array of them."""
        if self is Weights.NONE:
            return (steps != 0) * 1
        return abs(steps) if self is Weights.LINEAR else steps * steps


class Level(checks.Option):
    """What ratings tell: only a kind, an order, differences, or also ratios."""

    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"
    RATIO = "ratio"


def numbers_in(labels: Iterable[Hashable]) -> list[float] | None:
    """The labels as numbers, if all of them are."""
    given = list(labels)
    numbers = [float(label) for label in given if isinstance(label, (float, Real))]
    return numbers if len(numbers) == len(given) else None


def scale_of(used: Collection[Hashable], categories: Sequence[Hashable] | None, *, ranked: bool) -> list[Hashable]:
    """The categories in order: those given, or else those used.

    Only whole numbers rank themselves, and their scale keeps the points that nobody used.
    """
    if any(label != label for label in used):
        raise StatsError("A missing rating must be None, not NaN.")
    if categories is not None:
        if len(listed := set(categories)) != len(categories):
            raise StatsError("The categories list a label twice.")
        if unlisted := [label for label in used if label not in listed]:
            raise StatsError(f"The rating {unlisted[0]!r} is not one of the categories.")
        return list(categories)
    numbers = numbers_in(used)
    if not ranked or not used:
        return sorted(
            used, key=lambda label: (0, float(label)) if isinstance(label, (float, Real)) else (1, str(label))
        )
    if numbers is None or not all(number.is_integer() for number in numbers):
        raise StatsError("The order of the scale is needed. Give the categories, from lowest to highest.")
    lowest, highest = int(min(numbers)), int(max(numbers))
    checks.scale_size(highest - lowest + 1)
    return list(range(lowest, highest + 1))
