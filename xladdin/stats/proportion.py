"""A share of a group, and its confidence interval."""

from dataclasses import dataclass
from math import sqrt

from xladdin.stats import checks
from xladdin.stats.distributions import beta_quantile, z_critical
from xladdin.stats.errors import OutOfRangeError
from xladdin.stats.estimate import Estimate


class Method(checks.Option):
    """An interval for a proportion: Wilson's score interval, or Clopper and Pearson's."""

    WILSON = "wilson"
    EXACT = "exact"


@dataclass(frozen=True, slots=True)
class Proportion:
    """So many out of so many."""

    count: int
    of: int

    def __post_init__(self) -> None:
        if not 0 <= self.count <= self.of or self.count % 1 or self.of % 1:
            raise OutOfRangeError(f"{self.count} out of {self.of} is not a proportion of whole numbers.")

    def __float__(self) -> float:
        return self.value

    @property
    def value(self) -> float:
        """The share, from 0 to 1."""
        return checks.divide(self.count, self.of, "The group is empty, so its share is 0/0.")

    @property
    def rest(self) -> int:
        """How many of the group were not counted."""
        return self.of - self.count

    def estimate(self, confidence: float = 0.95, method: str = Method.WILSON) -> Estimate:
        """The share with its confidence limits."""
        value = self.value
        low, high = self._exact(confidence) if Method(method) is Method.EXACT else self._wilson(confidence)
        return Estimate(value, low if self.count else 0.0, high if self.rest else 1.0)

    def _wilson(self, confidence: float) -> tuple[float, float]:
        z = z_critical(confidence)
        centre = self.count + z**2 / 2
        margin = z * sqrt(self.value * self.rest + z**2 / 4)
        return (centre - margin) / (self.of + z**2), (centre + margin) / (self.of + z**2)

    def _exact(self, confidence: float) -> tuple[float, float]:
        tail = checks.tail(confidence)
        return beta_quantile(tail, self.count, self.rest + 1), beta_quantile(1 - tail, self.count + 1, self.rest)
