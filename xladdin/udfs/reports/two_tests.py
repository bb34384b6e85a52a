"""The report on two tests that were done on the same subjects."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from xladdin import stats
from xladdin.phrases import all_of
from xladdin.udfs.reading.diagnosis import Diagnosis, Outcome
from xladdin.udfs.reports.content import Measure, Report, Rows, Section
from xladdin.udfs.reports.diagnostic import ENOUGH_IN_A_CELL, add_unknown_truths
from xladdin.udfs.reports.wording import POINTS, p_text, subjects

_GROUPS = {"Sensitivity": True, "Specificity": False}
_PAIRS = ((True, True), (True, False), (False, True), (False, False))


def two_tests_report(diagnosis: Diagnosis, confidence: float) -> Report:
    """Both sensitivities and specificities with their differences, the paired counts, and sentences for a paper."""
    decided = Counter({row: count for row, count in diagnosis.tally.items() if None not in row})
    if not decided:
        raise stats.UndefinedError("No subject has two positive or negative results and a truth.")
    report, names = Report(confidence, decided.total()), diagnosis.reading.names("test 1", "test 2")
    undecided = diagnosis.tally.total() - report.subjects
    who = subjects(report.subjects, diagnosis.reading.dropped, undecided)
    report.sentences = [f"In {who}, {names[0]} was compared with {names[1]}."]
    for measure, truth in _GROUPS.items():
        first, second, difference = _add_pair(report.main, measure, names, _right_answers(decided, truth), confidence)
        report.headline.append(difference)
        if difference.estimate and difference.estimate.p is not None:
            report.sentences.append(
                f"{measure} was {report.quote(first)} against {report.quote(second)}, a difference of "
                f"{report.quote(difference)}; {p_text(difference.estimate.p)}."
            )
    report.sentences.append("The differences have Tango's intervals and exact McNemar tests.")

    report.main.table(_table(decided, names))
    report.main.reading(report.subjects, diagnosis.reading)
    for column, label in zip((*names, "the truth"), diagnosis.positives, strict=True):
        report.main.fact(f"Positive label in {column}", label)
    _caution_if_few_disagree(report, decided)
    if undecided > diagnosis.unknown_truths:
        report.further.fact("Subjects with an indeterminate result", undecided - diagnosis.unknown_truths)
        differences = []
        for measure, truth in _GROUPS.items():
            paired = _right_answers(diagnosis.tally, truth)
            *_, difference = _add_pair(report.further, measure, names, paired, confidence, ", indeterminate as errors")
            differences.append(f"{report.quote(difference)} in {measure.lower()}")
        report.sentences.insert(
            -1, f"With the indeterminate results counted as errors, the difference was {all_of(differences)}."
        )
    add_unknown_truths(report.further, diagnosis.unknown_truths)
    return report


def _right_answers(tally: Mapping[tuple[Outcome, ...], int], truth: bool) -> stats.PairedProportions:
    """The subjects with this truth, counted by which tests were right."""
    right: Counter[tuple[bool, bool]] = Counter()
    for (first, second, state), count in tally.items():
        if state == truth:
            right[first == truth, second == truth] += count
    return stats.PairedProportions(*(right[pair] for pair in _PAIRS))


def _add_pair(
    section: Section,
    measure: str,
    names: tuple[str, ...],
    paired: stats.PairedProportions,
    confidence: float,
    ending: str = "",
) -> tuple[Measure, Measure, Measure]:
    how = f"{names[0]} − {names[1]}; Tango; exact McNemar p"
    return (
        section.proportion(f"{measure} of {names[0]}{ending}", paired.first, confidence),
        section.proportion(f"{measure} of {names[1]}{ending}", paired.second, confidence),
        section.measure(
            f"Difference in {measure.lower()}{ending}", partial(paired.difference, confidence), how, POINTS
        ),
    )


def _table(tally: Counter[tuple[Outcome, ...]], names: tuple[str, ...]) -> Rows:
    labels = ("Both positive", f"Only {names[0]} positive", f"Only {names[1]} positive", "Both negative")
    rows: Rows = [["", "Truth positive", "Truth negative"]]
    for label, pair in zip(labels, _PAIRS, strict=True):
        rows.append([label, float(tally[*pair, True]), float(tally[*pair, False])])
    return rows


def _caution_if_few_disagree(report: Report, tally: Counter[tuple[Outcome, ...]]) -> None:
    disagree = {truth: tally[True, False, truth] + tally[False, True, truth] for truth in (True, False)}
    groups = {"with the condition": disagree[True], "without the condition": disagree[False]}
    if few := [f"{count} {group}" for group, count in groups.items() if count < ENOUGH_IN_A_CELL]:
        report.caution(f"The tests disagree on few subjects ({all_of(few)}), so a real difference could be missed.")
