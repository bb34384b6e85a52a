"""The report on a test."""

from functools import partial

from xladdin import stats
from xladdin.udfs.reading.diagnosis import Diagnosis
from xladdin.udfs.registry import Rows
from xladdin.udfs.reports.layout import Report
from xladdin.udfs.reports.wording import percent

_INTERVALS = {stats.Method.WILSON: "Wilson", stats.Method.EXACT: "Clopper-Pearson exact"}
_RATIOS = ("LR+", "LR-", "Diagnostic odds ratio")


def diagnostic_report(diagnosis: Diagnosis, confidence: float, method: stats.Method, prevalence: float | None) -> Rows:
    """All the measures, the table as it was read, and a sentence."""
    table, report = diagnosis.table, Report(confidence)
    if not table.n:
        raise stats.UndefinedError("No subject has both a result and a truth.")
    proportions = {
        "Sensitivity": table.sensitivity,
        "Specificity": table.specificity,
        "PPV": table.ppv,
        "NPV": table.npv,
        "Accuracy": table.accuracy,
        "Prevalence": table.prevalence,
    }
    sensitivity, specificity, *_ = [
        report.measure(name, partial(share.estimate, confidence, method), _INTERVALS[method])
        for name, share in proportions.items()
    ]
    for name, ratio in zip(_RATIOS, table.ratios(), strict=True):
        report.measure(name, partial(ratio.estimate, confidence), "Log")
    report.measure("Youden's index", lambda: table.youden_estimate(confidence), "Newcombe")
    report.measure("MCC", lambda: table.mcc)
    if prevalence is not None:
        _add_population(report, table, prevalence, confidence)
    if 0 in (table.tp, table.fp, table.fn, table.tn) and table.sensitivity.of and table.specificity.of:
        for name, ratio in zip(_RATIOS, table.ratios(corrected=True), strict=True):
            report.estimate(f"{name}, corrected", ratio.estimate(confidence), "Log, with 0.5 added to every count")

    report.table(
        [
            ["", "Truth positive", "Truth negative"],
            ["Test positive", float(table.tp), float(table.fp)],
            ["Test negative", float(table.fn), float(table.tn)],
        ]
    )
    report.reading(table.n, diagnosis.dropped, diagnosis.has_header)
    for column, label in zip(("test", "truth"), diagnosis.positives, strict=False):
        report.fact(f"Positive label in the {column}", label)
    report.caution_if_few(min(table.tp, table.fp, table.fn, table.tn), 5, "smallest count")
    return report.end(
        f"In {table.n:,} subjects, {table.prevalence.count:,} with the condition, sensitivity was "
        f"{report.quote(sensitivity, percent)} and specificity was {report.quote(specificity, percent)}, "
        f"with {_INTERVALS[method]} intervals."
    )


def _add_population(report: Report, table: stats.ConfusionTable, prevalence: float, confidence: float) -> None:
    if not 0 < prevalence < 1:
        raise stats.OutOfRangeError(f"The prevalence must be above 0 and below 1, not {prevalence:g}.")
    for name, estimate in (("PPV", stats.ppv_estimate_at), ("NPV", stats.npv_estimate_at)):
        report.measure(
            f"{name} at prevalence {prevalence:g}", partial(estimate, table, prevalence, confidence), "Logit"
        )
