"""The reports on scores."""

from xladdin import stats
from xladdin.udfs.reading.measurements import Measured
from xladdin.udfs.registry import Rows
from xladdin.udfs.reports.layout import Report
from xladdin.udfs.reports.wording import p_text, percent

_ENOUGH_IN_EACH_GROUP = 20


def threshold_table(roc: "stats.Roc") -> Rows:
    """The curve's points from (0, 0) to (1, 1), with x just before y as a scatter chart wants them."""
    columns = (roc.thresholds, roc.false_positive_rate, roc.sensitivity, roc.specificity)
    return [
        ["Positive at or above", "1 - specificity", "Sensitivity", "Specificity"],
        ["Above all scores", 0.0, 0.0, 1.0],
        *map(list, zip(*(column.tolist() for column in columns), strict=True)),
    ]


def roc_report(scored: Measured, confidence: float) -> Rows:
    """The area, the best cut-off, and a sentence."""
    (roc,), report = scored.curves(), Report(confidence)
    auc = report.estimate("AUC", roc.auc_estimate(confidence), "DeLong; p against 0.5")
    threshold, table = roc.best_cut_off()
    ties = f"; the highest of {roc.n_best} that tie" if roc.n_best > 1 else ""
    report.fact("Best cut-off", threshold, f"Largest Youden's index; positive at or above{ties}")
    chosen = "the cut-off was chosen on these data, which flatters it"
    report.estimate("Sensitivity at the cut-off", table.sensitivity.estimate(confidence), f"Wilson; {chosen}")
    report.estimate("Specificity at the cut-off", table.specificity.estimate(confidence), f"Wilson; {chosen}")
    report.fact("Youden's index at the cut-off", table.youden)
    opening = _add_subjects(report, scored, [roc])
    cut_off = (
        f", and a cut-off of {threshold:.15g} or more had a sensitivity of {percent(table.sensitivity.value)} and a "
        f"specificity of {percent(table.specificity.value)}"
    )
    return report.end(f"{opening}, the area under the ROC curve was {report.quote(auc)}{cut_off * (auc.value > 0.5)}.")


def comparison_report(scored: Measured, confidence: float) -> Rows:
    """Two areas, their difference, and a sentence."""
    (first, second), report = scored.curves(), Report(confidence)
    areas = [
        report.quote(report.estimate(f"AUC {number}", roc.auc_estimate(confidence), "DeLong; p against 0.5"))
        for number, roc in enumerate((first, second), 1)
    ]
    difference = report.estimate("Difference", first.compare(second, confidence), "AUC 1 − AUC 2; paired DeLong")
    opening = _add_subjects(report, scored, [first, second])
    test = "" if difference.p is None else f", {p_text(difference.p)} by DeLong's test"
    return report.end(
        f"{opening}, the areas under the ROC curves were {' and '.join(areas)}, a difference of "
        f"{report.quote(difference)}{test}."
    )


def _add_subjects(report: Report, scored: Measured, curves: "list[stats.Roc]") -> str:
    """Add who was counted, with any cautions, and return the sentence's first words."""
    sick, healthy = curves[0].n_positive, curves[0].n_negative
    report.fact("Positive subjects", sick)
    report.fact("Negative subjects", healthy)
    report.reading(sick + healthy, scored.dropped, scored.has_header)
    report.fact("Positive label", scored.positive)
    report.caution_if_few(min(sick, healthy), _ENOUGH_IN_EACH_GROUP, "subjects in the smaller group")
    if any(roc.auc < 0.5 for roc in curves):
        report.caution("An area is below 0.5. If lower scores mean positive, give the scores with a minus sign.")
    return f"In {sick + healthy:,} subjects, {sick:,} with the condition"
