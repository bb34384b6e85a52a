"""The reports on repeated measurements."""

from functools import partial

from xladdin import stats
from xladdin.udfs.reading.measurements import Measured
from xladdin.udfs.registry import Rows
from xladdin.udfs.reports.layout import Report
from xladdin.udfs.reports.wording import in_units_of

_ENOUGH_SUBJECTS = 30
_MODELS = {1: "One-way", 2: "Two-way, absolute agreement", 3: "Two-way, consistency"}
_UNITS = {"1": "one rater", "k": "mean of the raters"}


def icc_report(measured: Measured, confidence: float) -> Rows:
    """The six forms, and a sentence on the absolute agreement of single raters."""
    icc, report = stats.Icc(measured.columns.T), Report(confidence)
    estimates = {}
    for unit, of_whom in _UNITS.items():
        for model, design in _MODELS.items():
            form = f"ICC({model},{unit})"
            estimates[form] = report.measure(form, partial(icc.estimate, form, confidence), f"{design}, {of_whom}; F")
    report.fact("Raters", icc.k)
    report.reading(icc.n, measured.dropped, measured.has_header)
    report.caution_if_few(icc.n, _ENOUGH_SUBJECTS, "subjects")
    return report.end(
        f"For {icc.n:,} subjects and {icc.k} raters, the intraclass correlation ICC(2,1) (two-way, absolute agreement, "
        f"single rater) was {report.quote(estimates['ICC(2,1)'])}."
    )


def bland_altman_report(measured: Measured, confidence: float) -> Rows:
    """The bias, the limits of agreement, and a sentence."""
    differences, report = stats.BlandAltman(*measured.columns), Report(confidence)
    bias = report.estimate("Bias", differences.bias(confidence), "Mean of first − second; t")
    lower, upper = differences.limits(confidence)
    report.estimate("Lower limit of agreement", lower, "Bias − 1.96 SD; t")
    report.estimate("Upper limit of agreement", upper, "Bias + 1.96 SD; t")
    report.fact("SD of the differences", differences.sd)
    report.reading(differences.n, measured.dropped, measured.has_header)
    report.caution_if_few(differences.n, _ENOUGH_SUBJECTS, "subjects")
    style = in_units_of(differences.sd)
    return report.end(
        f"In {differences.n:,} subjects, the mean difference (first minus second) was {report.quote(bias, style)}, "
        f"with 95% limits of agreement from {style(lower.value)} to {style(upper.value)}."
    )
