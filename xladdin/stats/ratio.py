"""Likelihood ratios and odds ratios, whose intervals are symmetric on the log scale."""

from dataclasses import dataclass
from math import exp, inf, sqrt
from typing import Self

from xladdin.stats.checks import divide
from xladdin.stats.distributions import z_critical
from xladdin.stats.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Ratio:
    """A ratio, and the variance of its logarithm."""

    numerator: float
    denominator: float
    log_variance: float

    @classmethod
    def of_risks(cls, a: float, b: float, c: float, d: float) -> Self:
        """a / (a + b) over c / (c + d)."""
        variance = b / (a * (a + b)) + d / (c * (c + d)) if a and c else inf
        return cls(a * (c + d), c * (a + b), variance)

    @classmethod
    def of_odds(cls, a: float, b: float, c: float, d: float) -> Self:
        """a / b over c / d."""
        variance = 1 / a + 1 / b + 1 / c + 1 / d if a and b and c and d else inf
        return cls(a * d, b * c, variance)

    def __float__(self) -> float:
        return self.value

    @property
    def value(self) -> float:
        """The ratio. An infinite one is an error."""
        return divide(self.numerator, self.denominator, "A count of zero makes the ratio infinite or 0/0.")

    def estimate(self, confidence: float = 0.95) -> Estimate:
        """The ratio with its log interval, which a count of zero can take away."""
        factor = self.error_factor(confidence)
        return Estimate(self.value, self.value / factor, self.value * factor) if factor else Estimate(self.value)

    def error_factor(self, confidence: float = 0.95) -> float | None:
        """How many times larger or smaller the true ratio may be; None if the log method cannot say."""
        z = z_critical(confidence)
        return exp(z * sqrt(self.log_variance)) if 0 < self.log_variance < inf else None
