"""Diagnostic accuracy and rater agreement, on plain Python values."""

from xladdin.stats.agreement import AgreementTable
from xladdin.stats.bands import Bands, kappa_label
from xladdin.stats.diagnostic import ConfusionTable
from xladdin.stats.errors import OutOfRangeError, StatsError, UndefinedError
from xladdin.stats.estimate import Estimate
from xladdin.stats.proportion import Method, Proportion
from xladdin.stats.ratio import Ratio
from xladdin.stats.scale import Weights

__all__ = [
    "AgreementTable",
    "Bands",
    "ConfusionTable",
    "Estimate",
    "Method",
    "OutOfRangeError",
    "Proportion",
    "Ratio",
    "StatsError",
    "UndefinedError",
    "Weights",
    "kappa_label",
]
