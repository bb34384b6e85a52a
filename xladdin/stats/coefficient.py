"""A coefficient of agreement among many raters, with Gwet's linearised standard error."""

from dataclasses import dataclass
from math import sqrt
from typing import Self

from xladdin.stats.arrays import Floats
from xladdin.stats.distributions import normal_p, t_critical
from xladdin.stats.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Coefficient:
    """1 − observed / chance disagreement, from `n` subjects. `null_se` is there only where a test of 0 is defined."""

    value: float
    n: int
    se: float | None = None
    null_se: float | None = None

    @classmethod
    def linearised(cls, value: float, influence: Floats, frequency: Floats, null_se: float | None = None) -> Self:
        """With the standard error of the mean of each subject's influence on the value."""
        n = int(frequency.sum())
        if n < 2:
            return cls(value, n)
        se = sqrt((frequency * influence**2).sum() / (n * (n - 1)))
        return cls(value, n, se if se > 1e-13 else 0.0, null_se)

    def __float__(self) -> float:
        return self.value

    def estimate(self, confidence: float = 0.95) -> Estimate:
        """The value with a t interval, clipped to ±1."""
        multiplier = t_critical(confidence, max(self.n - 1, 1))
        if self.se is None:
            return Estimate(self.value)
        p = normal_p(self.value / self.null_se) if self.null_se else None
        return Estimate.around(self.value, self.se, multiplier, within=(-1.0, 1.0), p=p)
