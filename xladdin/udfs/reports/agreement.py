"""The reports on two raters and on many."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import cast

from xladdin import stats
from xladdin.phrases import all_of, counted
from xladdin.udfs.reading.agreement import Agreement
from xladdin.udfs.reading.cells import Label
from xladdin.udfs.reading.misspellings import spelling_cautions
from xladdin.udfs.reading.scales import Rated
from xladdin.udfs.reading.vocabulary import IS_POSITIVE
from xladdin.udfs.reports.content import Measure, Report, Section
from xladdin.udfs.reports.diagnostic import ENOUGH_IN_A_CELL
from xladdin.udfs.reports.wording import PERCENT, subjects

ENOUGH_SUBJECTS = 30

_MOST_CATEGORY_KAPPAS = 30
_MOST_NAMED = 8
_LINEARISED = "Linearised SE, t interval"


def kappa_report(agreement: Agreement, confidence: float) -> Report:
    """Kappa, what helps to explain it, the table as it was read, and sentences for a paper."""
    table = agreement.table
    estimate, report = table.kappa_estimate(confidence), Report(confidence, table.n)
    name = f"Weighted kappa ({table.weights})" if table.weights.ranked else "Kappa"
    kappa = report.main.measure(name, lambda: estimate, "Fleiss-Cohen-Everitt SE; p from the null SE")
    report.headline = [kappa]
    report.main.fact("Null SE", table.null_se, "If the raters are independent")
    exact = _add_agreements(report, agreement)
    first, second = agreement.reading.names("", "")
    report.main.table(agreement.labelled(f"{first or 'First rater'} (rows) by {second or 'second'}"))
    report.main.reading(table.n, agreement.reading)
    report.caution_if_few(table.n, max(ENOUGH_SUBJECTS, 2 * len(table.categories) ** 2))
    _caution_if_rare(report, agreement)
    totals = map(sum, zip(table.row_totals, table.column_totals, strict=True))
    _caution_if_misspelt(report, agreement.names, totals, is_listed=agreement.is_listed)

    called = f"Cohen's kappa with {table.weights} weights" if table.weights.ranked else "Cohen's kappa"
    raters = f"{first} and {second}" if first else "the two raters"
    report.sentences = [
        f"In {subjects(table.n, agreement.reading.dropped)}, {raters} gave the same rating to {report.quote(exact)}, "
        f"and {called} was {report.quote(kappa)}."
    ]
    if 2 < len(table.categories) <= _MOST_CATEGORY_KAPPAS:
        for category, label in zip(table.categories, agreement.names, strict=True):
            compute = partial(table.against_the_rest(category).kappa_estimate, confidence)
            report.further.measure(f"Kappa for {label}", compute, "This category against all the others")
    if table.weights.ranked:
        uses = zip(agreement.names, table.row_totals, table.column_totals, strict=True)
        unused = [label for label, *totals in uses if not any(totals)]
        _state_scale(report, agreement.names, unused, is_listed=agreement.is_listed)
    return report


def agreement_report(rated: Rated, weights: stats.Weights, confidence: float) -> Report:
    """The three coefficients under the same weights, and sentences for a paper."""
    ratings, weighted = rated.ratings(), weights.ranked
    report, reading = Report(confidence, ratings.n), rated.reading(ratings.n)
    method = f"{_LINEARISED}; {weights} weights" if weighted else _LINEARISED

    def add(name: str, coefficient: "Callable[[], stats.Coefficient]", how: str = method) -> Measure:
        return report.main.measure(name, lambda: coefficient().estimate(confidence), how)

    fleiss = add("Fleiss' kappa", partial(stats.fleiss_kappa, ratings), f"{_LINEARISED}; unweighted")
    if weighted:
        fleiss = add("Weighted Fleiss' kappa", partial(stats.fleiss_kappa, ratings, weights))
    gwet = add(f"Gwet's AC{1 + weighted}", partial(stats.gwet_ac, ratings, weights))
    alpha = add("Krippendorff's alpha", partial(stats.weighted_alpha, ratings, weights))
    report.headline = [fleiss]

    scale = ratings.scale(ranked=weighted)
    names = list(map(rated.name, scale))
    report.main.fact("Categories", len(scale), ", ".join(names))
    report.main.fact("Raters", rated.raters)
    report.main.reading(ratings.n, reading)
    report.main.fact(
        "Rows with one rating", ratings.n - ratings.n_paired, "They inform chance agreement, except in alpha"
    )
    report.caution_if_few(ratings.n_paired, ENOUGH_SUBJECTS, "rated twice or more")
    uses = ratings.label_totals(ratings.frequency).astype(int).tolist()
    _caution_if_misspelt(report, map(rated.name, ratings.used), uses, is_listed=rated.scale is not None)
    who = f"{rated.raters} raters and {subjects(ratings.n, reading.dropped)}"
    report.sentences = [
        f"For {who},{f' with {weights} weights,' * weighted} Fleiss' kappa was {report.quote(fleiss)}, "
        f"{gwet.name} {report.quote(gwet)} and {alpha.name} {report.quote(alpha)}."
    ]
    if 2 < len(scale) <= _MOST_CATEGORY_KAPPAS:
        for category, name in zip(scale, names, strict=True):
            _add_fleiss_for(report.further, ratings, cast("Label", category), name, confidence)
    if weighted:
        unused = [rated.name(category) for category in scale if category not in ratings.used]
        _state_scale(report, names, unused, is_listed=rated.scale is not None)
    return report


def _add_fleiss_for(section: Section, ratings: "stats.Ratings", category: Label, name: str, confidence: float) -> None:
    section.measure(
        f"Kappa for {name}",
        lambda: stats.fleiss_kappa(ratings.against_the_rest(category)).estimate(confidence),
        "Fleiss' kappa of this category against all the others",
    )


def _add_agreements(report: Report, agreement: Agreement) -> Measure:
    """Add the measures that explain kappa, and return the share of ratings that are the same."""
    table, main, confidence = agreement.table, report.main, report.confidence
    weighting, plain = (f"With {table.weights} weights", "Unweighted") if table.weights.ranked else ("", "")
    if weighting:
        main.measure(
            "Observed agreement", partial(table.observed_estimate, confidence), f"{weighting}; normal", PERCENT
        )
        exact = report.further.proportion("Exact agreement", table.exact_agreement, confidence)
    else:
        exact = main.proportion("Observed agreement", table.exact_agreement, confidence)
    main.measure("Chance agreement", lambda: table.chance_agreement, weighting, PERCENT)
    main.measure("PABAK", lambda: table.pabak, plain)
    main.measure("Maximum kappa", lambda: table.max_kappa, plain)
    for category, label, title in zip(table.categories, agreement.names, _specific_titles(agreement), strict=True):
        compute = partial(table.specific_estimate, category, confidence)
        main.measure(title, compute, f"On {label}; transformed Wilson", PERCENT, table.matched_ratings(category))
    return exact


def _caution_if_rare(report: Report, agreement: Agreement) -> None:
    table, raters = agreement.table, agreement.reading.names("The first rater", "The second rater")
    uses, rater, label = min(
        (uses, rater, label)
        for rater, totals in zip(raters, (table.row_totals, table.column_totals), strict=True)
        for label, uses in zip(agreement.names, totals, strict=True)
    )
    if len(table.categories) == 2 and uses < ENOUGH_IN_A_CELL:
        report.caution(
            f'{rater} chose "{label}" {counted(uses, "time")} (fewer than {ENOUGH_IN_A_CELL}), so the intervals are '
            "rough."
        )


def _caution_if_misspelt(report: Report, names: Iterable[str], uses: Iterable[int], *, is_listed: bool) -> None:
    if not is_listed:
        for text in spelling_cautions(dict(zip(names, uses, strict=True)), "categories"):
            report.caution(text)


def _state_scale(report: Report, names: Sequence[str], unused: Sequence[str], *, is_listed: bool) -> None:
    """Weights depend on every point of the scale, so say which were counted."""
    span = f"{names[0]} to {names[-1]}"
    source = "As given" if is_listed else "Assumed from the lowest and the highest rating"
    gaps = all_of(unused) if 0 < len(unused) <= _MOST_NAMED else counted(len(unused), "point")
    report.further.fact("Scale", span, f"{source}; unused: {gaps if unused else 'none'}")
    ending = f"; no rater used {gaps}" if unused else ""
    report.sentences.append(f"The weights assume {len(names)} equally spaced points, from {span}{ending}.")


def _specific_titles(agreement: Agreement) -> list[str]:
    """Two categories are positive and negative if their labels say so, or by their order if they have none."""
    senses = [IS_POSITIVE.get(cast("Label", category)) for category in agreement.table.categories]
    if len(senses) == 2 and not agreement.has_labels:
        senses = [True, False]
    if len(senses) == 2 and set(senses) == {True, False}:
        return ["Positive agreement" if sense else "Negative agreement" for sense in senses]
    return [f"Agreement on {name}" for name in agreement.names]
