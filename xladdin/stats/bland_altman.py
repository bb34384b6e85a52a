"""How far two methods of measurement differ."""

from math import sqrt

from numpy.typing import ArrayLike

from xladdin.stats.arrays import measurements, rounding_noise
from xladdin.stats.checks import same_length
from xladdin.stats.distributions import t_critical, z_critical
from xladdin.stats.errors import UndefinedError
from xladdin.stats.estimate import Estimate


class BlandAltman:
    """The differences, first − second, between two measurements of each subject."""

    def __init__(self, first: ArrayLike, second: ArrayLike) -> None:
        one, other = measurements(first), measurements(second)
        self.n = same_length(one, other)
        if self.n < 2:
            raise UndefinedError("Limits of agreement need two or more subjects with both measurements.")
        self.mean = float((one - other).mean())
        sd = float((one - other).std(ddof=1))
        self.sd = sd if sd > rounding_noise(one) else 0.0

    def bias(self, confidence: float = 0.95) -> Estimate:
        """The mean difference, with its t interval."""
        return Estimate.around(self.mean, self.sd / sqrt(self.n), t_critical(confidence, self.n - 1))

    def limits(self, confidence: float = 0.95) -> tuple[Estimate, Estimate]:
        """The lower and upper limits that hold 95% of the differences. `confidence` is for each limit's interval."""
        z = z_critical(0.95)
        se = self.sd * sqrt(1 / self.n + z**2 / (2 * (self.n - 1)))
        t = t_critical(confidence, self.n - 1)
        return Estimate.around(self.mean - z * self.sd, se, t), Estimate.around(self.mean + z * self.sd, se, t)
