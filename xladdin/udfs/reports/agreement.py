"""The reports on two raters and on many."""

from collections.abc import Callable
from functools import partial
from typing import cast

from xladdin import stats
from xladdin.udfs.reading.agreement import Agreement
from xladdin.udfs.reading.cells import Label
from xladdin.udfs.reading.scales import Rated
from xladdin.udfs.reading.vocabulary import IS_POSITIVE
from xladdin.udfs.registry import Rows
from xladdin.udfs.reports.layout import Report
from xladdin.udfs.reports.wording import percent

_ENOUGH_SUBJECTS = 30
_LINEARISED = "Linearised SE, t interval"


def kappa_report(agreement: Agreement, confidence: float) -> Rows:
    """Kappa, what helps to explain it, the table as it was read, and a sentence."""
    table, report = agreement.table, Report(confidence)
    weighted = table.weights.ranked
    weighting, plain = (f"With {table.weights} weights", "Unweighted") if weighted else ("", "")
    name = f"Weighted kappa ({table.weights})" if weighted else "Kappa"
    kappa = report.estimate(name, table.kappa_estimate(confidence), "Fleiss-Cohen-Everitt SE; p from the null SE")
    report.fact("Null SE", table.null_se, "If the raters are independent")
    report.measure("Observed agreement", lambda: table.observed_agreement, weighting)
    report.measure("Chance agreement", lambda: table.chance_agreement, weighting)
    report.measure("PABAK", lambda: table.pabak, plain)
    report.measure("Maximum kappa", lambda: table.max_kappa, plain)
    for category, label, title in zip(table.categories, agreement.names, _specific_titles(agreement), strict=True):
        report.measure(title, partial(table.specific_agreement, category), f"On {label}")
    report.table(agreement.labelled("First rater (rows) by second"))
    report.reading(table.n, agreement.dropped, agreement.has_header)

    report.caution_if_few(table.n, max(_ENOUGH_SUBJECTS, 2 * len(table.categories) ** 2), "subjects")
    if len(table.categories) == 2:
        report.caution_if_few(min(*table.row_totals, *table.column_totals), 5, "uses of the rarer rating")
    called = f"Cohen's kappa with {table.weights} weights" if weighted else "Cohen's kappa"
    return report.end(
        f"The two raters gave the same rating to {percent(table.exact_agreement.value)} of {table.n:,} subjects, and "
        f"{called} was {report.quote(kappa)}."
    )


def agreement_report(rated: Rated, weights: stats.Weights, confidence: float) -> Rows:
    """The three coefficients under the same weights, and a sentence."""
    ratings, report = rated.ratings(), Report(confidence)
    weighted = weights.ranked
    method = f"{_LINEARISED}; {weights} weights" if weighted else _LINEARISED

    def add(name: str, coefficient: "Callable[[], stats.Coefficient]", how: str = method) -> str:
        return f"{name} {report.quote(report.measure(name, lambda: coefficient().estimate(confidence), how))}"

    quoted = [add("Fleiss' kappa", partial(stats.fleiss_kappa, ratings), f"{_LINEARISED}; unweighted")]
    if weighted:
        quoted = [add("Weighted Fleiss' kappa", partial(stats.fleiss_kappa, ratings, weights))]
    quoted.append(add(f"Gwet's AC{1 + weighted}", partial(stats.gwet_ac, ratings, weights)))
    quoted.append(add("Krippendorff's alpha", partial(stats.weighted_alpha, ratings, weights)))

    scale = ratings.scale(ranked=weighted)
    report.fact("Categories", len(scale), ", ".join(map(rated.name, scale)))
    report.fact("Raters", rated.raters)
    report.reading(ratings.n, rated.rows - ratings.n, rated.has_header)
    report.fact("Rows with one rating", ratings.n - ratings.n_paired, "They inform chance agreement, except in alpha")
    report.caution_if_few(ratings.n_paired, _ENOUGH_SUBJECTS, "subjects rated twice or more")
    opening = f"With {weights} weights, agreement" if weighted else "Agreement"
    return report.end(f"{opening} among {rated.raters} raters on {ratings.n:,} subjects was: {'; '.join(quoted)}.")


def _specific_titles(agreement: Agreement) -> list[str]:
    """Two categories are positive and negative if their labels say so, or by their order if they have none."""
    senses = [IS_POSITIVE.get(cast("Label", category)) for category in agreement.table.categories]
    if len(senses) == 2 and not agreement.has_labels:
        senses = [True, False]
    if len(senses) == 2 and set(senses) == {True, False}:
        return ["Positive agreement" if sense else "Negative agreement" for sense in senses]
    return [f"Agreement on {name}" for name in agreement.names]
