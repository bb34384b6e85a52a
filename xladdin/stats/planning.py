"""How many subjects a study of a test needs."""

from math import ceil

from xladdin.stats import checks
from xladdin.stats.distributions import z_critical
from xladdin.stats.errors import OutOfRangeError


class Measure(checks.Option):
    """What the study is to estimate."""

    SENSITIVITY = "sensitivity"
    SPECIFICITY = "specificity"


def sample_size(measure: str, expected: float, prevalence: float, half_width: float, confidence: float = 0.95) -> int:
    """Buderer's total of sick and healthy subjects for an interval of `expected` ± `half_width`, rounded up once."""
    if not (0 < expected < 1 and 0 < prevalence < 1):
        raise OutOfRangeError("The expected value and the prevalence must each be above 0 and below 1.")
    if not 1e-6 <= half_width < 0.5:
        raise OutOfRangeError("The half-width must be at least 0.000001 and below 0.5, such as 0.05.")
    share = prevalence if Measure(measure) is Measure.SENSITIVITY else 1 - prevalence
    subjects = (z_critical(confidence) / half_width) ** 2 * expected * (1 - expected) / share
    if subjects > checks.MAX_COUNT:
        raise OutOfRangeError("The study would need more than 10^15 subjects.")
    return ceil(subjects)
