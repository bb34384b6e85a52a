"""The report on a test."""

from functools import partial

from xladdin import stats
from xladdin.phrases import all_of
from xladdin.udfs.reading.diagnosis import Diagnosis
from xladdin.udfs.reports.content import Report, Rows, Section
from xladdin.udfs.reports.wording import PERCENT, RATIO, subjects

ENOUGH_IN_A_CELL = 5

_RATIOS = ("LR+", "LR-", "Diagnostic odds ratio")
_OUTCOMES = {True: "Test positive", False: "Test negative", None: "Test indeterminate"}


def diagnostic_report(
    diagnosis: Diagnosis, confidence: float, method: stats.Method, prevalence: float | None
) -> Report:
    """All the measures, the table as it was read, and sentences for a paper."""
    table = diagnosis.table
    if not table.n:
        raise stats.UndefinedError("No subject has both a positive or negative result and a truth.")
    report = Report(confidence, table.n, plotted={diagnosis.reading.names("Test")[0]: table})
    main = report.main
    proportions = {
        "Sensitivity": table.sensitivity,
        "Specificity": table.specificity,
        "PPV": table.ppv,
        "NPV": table.npv,
        "Accuracy": table.accuracy,
        "Prevalence": table.prevalence,
    }
    measures = [main.proportion(name, share, confidence, method) for name, share in proportions.items()]
    _add_ratios(main, table, confidence, prevalence)
    main.table(_table(diagnosis))
    main.reading(table.n, diagnosis.reading)
    for column, label in zip(("test", "truth"), diagnosis.positives, strict=False):
        main.fact(f"Positive label in the {column}", label)
    _caution_if_sparse(report, table)
    if not (table.ppv.of and table.npv.of):
        result = "positive" if table.ppv.of else "negative"
        report.caution(f"Every result is {result}. Check the label, or the cut-off and its unit: 70% is 0.7.")

    report.headline = measures[:2]
    sensitivity, specificity, ppv, npv = map(report.quote, measures[:4])
    who = subjects(table.n, diagnosis.reading.dropped, diagnosis.tally.total() - table.n)
    report.sentences = [f"In {who}, sensitivity was {sensitivity}, specificity {specificity}, PPV {ppv} and NPV {npv}."]
    _add_indeterminate(report, diagnosis, method)
    report.sentences.append(f"The intervals are {measures[0].method} intervals.")
    return report


def add_unknown_truths(section: Section, count: int) -> None:
    """Say how many subjects have no truth to be judged against."""
    if count:
        section.fact("Indeterminate truths", count, "Left out of every measure")


def _add_ratios(main: Section, table: stats.ConfusionTable, confidence: float, prevalence: float | None) -> None:
    for name, ratio in zip(_RATIOS, table.ratios(), strict=True):
        main.measure(name, partial(ratio.estimate, confidence), "Log", RATIO)
    main.measure("Youden's index", lambda: table.youden_estimate(confidence), "Newcombe")
    main.measure("MCC", lambda: table.mcc)
    if prevalence is not None:
        if not 0 < prevalence < 1:
            raise stats.OutOfRangeError(f"The prevalence must be above 0 and below 1, not {prevalence:g}.")
        for name, estimate in (("PPV", stats.ppv_estimate_at), ("NPV", stats.npv_estimate_at)):
            compute = partial(estimate, table, prevalence, confidence)
            main.measure(f"{name} at prevalence {prevalence:g}", compute, "Logit", PERCENT)
    if 0 in (table.tp, table.fp, table.fn, table.tn) and table.sensitivity.of and table.specificity.of:
        for name, ratio in zip(_RATIOS, table.ratios(corrected=True), strict=True):
            how = "Log, with 0.5 added to every count"
            main.measure(f"{name}, corrected", partial(ratio.estimate, confidence), how, RATIO)


def _table(diagnosis: Diagnosis) -> Rows:
    """The 2×2 table, with a third row if there are indeterminate results."""
    test, truth = diagnosis.reading.names("", "")
    rows: Rows = [[f"{test} (rows) by {truth}" if test else "", "Truth positive", "Truth negative"]]
    for outcome, name in _OUTCOMES.items():
        counts = [float(diagnosis.count(outcome, state)) for state in (True, False)]
        if outcome is not None or any(counts):
            rows.append([name, *counts])
    return rows


def _caution_if_sparse(report: Report, table: stats.ConfusionTable) -> None:
    cells = {
        "true positives": table.tp,
        "false positives": table.fp,
        "false negatives": table.fn,
        "true negatives": table.tn,
    }
    if sparse := [f"{name} ({count})" for name, count in cells.items() if count < ENOUGH_IN_A_CELL]:
        report.caution(f"There are fewer than {ENOUGH_IN_A_CELL} {all_of(sparse)}, so the ratios' intervals are rough.")


def _add_indeterminate(report: Report, diagnosis: Diagnosis, method: stats.Method) -> None:
    """The measures again, with each indeterminate result taken as wrong."""
    table, sick, healthy = diagnosis.table, diagnosis.count(None, True), diagnosis.count(None, False)
    if sick or healthy:
        worst = stats.ConfusionTable(table.tp, table.fp + healthy, table.fn + sick, table.tn)
        add = partial(report.further.proportion, confidence=report.confidence, method=method)
        share = add("Indeterminate results", stats.Proportion(sick + healthy, of=worst.n))
        shares = {"Sensitivity": worst.sensitivity, "Specificity": worst.specificity, "Accuracy": worst.accuracy}
        sensitivity, specificity, _ = (
            report.quote(add(f"{name}, indeterminate as errors", each)) for name, each in shares.items()
        )
        report.sentences.append(
            f"With the indeterminate results ({share.counts}) counted as errors, sensitivity was {sensitivity} and "
            f"specificity {specificity}."
        )
    add_unknown_truths(report.further, diagnosis.unknown_truths)
