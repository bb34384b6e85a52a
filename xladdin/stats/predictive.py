"""Predictive values in a population whose prevalence is not the study's."""

from xladdin.stats.checks import divide, probability
from xladdin.stats.diagnostic import ConfusionTable
from xladdin.stats.estimate import Estimate
from xladdin.stats.ratio import Ratio


def ppv_at(sensitivity: float, specificity: float, prevalence: float) -> float:
    """The chance of disease after a positive result, by Bayes' rule."""
    _check(sensitivity, specificity, prevalence)
    true, false = sensitivity * prevalence, (1 - specificity) * (1 - prevalence)
    return divide(true, true + false, "Nobody would test positive.")


def npv_at(sensitivity: float, specificity: float, prevalence: float) -> float:
    """The chance of health after a negative result, by Bayes' rule."""
    _check(sensitivity, specificity, prevalence)
    true, false = specificity * (1 - prevalence), (1 - sensitivity) * prevalence
    return divide(true, true + false, "Nobody would test negative.")


def ppv_estimate_at(table: ConfusionTable, prevalence: float, confidence: float = 0.95) -> Estimate:
    """A study's PPV at a known prevalence, with its logit interval."""
    ppv = ppv_at(table.sensitivity.value, table.specificity.value, prevalence)
    return _logit_estimate(ppv, table.ratios().lr_pos, confidence)


def npv_estimate_at(table: ConfusionTable, prevalence: float, confidence: float = 0.95) -> Estimate:
    """A study's NPV at a known prevalence, with its logit interval."""
    npv = npv_at(table.sensitivity.value, table.specificity.value, prevalence)
    return _logit_estimate(npv, table.ratios().lr_neg, confidence)


def _logit_estimate(chance: float, likelihood_ratio: Ratio, confidence: float) -> Estimate:
    """The prevalence is fixed, so the log odds vary exactly as the log of the likelihood ratio does."""
    factor = likelihood_ratio.error_factor(confidence)
    if factor is None or chance in (0, 1):
        return Estimate(chance)
    odds = chance / (1 - chance)
    return Estimate(chance, odds / (odds + factor), odds / (odds + 1 / factor))


def _check(sensitivity: float, specificity: float, prevalence: float) -> None:
    probability(sensitivity, "sensitivity")
    probability(specificity, "specificity")
    probability(prevalence, "prevalence")
