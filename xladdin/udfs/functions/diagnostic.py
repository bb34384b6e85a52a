"""More measures of a test, for a paper or a protocol."""

from typing import Annotated

from xladdin import stats
from xladdin.udfs.functions.arguments import Confidence, First, Positive, Second, Test, TestColumn, Truth, TruthColumn
from xladdin.udfs.functions.samples import TEST, TEST_TABLE, TRUTH, column
from xladdin.udfs.reading import options
from xladdin.udfs.reading.agreement import read_agreement
from xladdin.udfs.reading.diagnosis import read_diagnosis, read_table, read_two_tests
from xladdin.udfs.registry import Block, Example, Kind, cell_function
from xladdin.udfs.reports.content import Report
from xladdin.udfs.reports.diagnostic import diagnostic_report
from xladdin.udfs.reports.two_tests import two_tests_report

GROUP = "Diagnostic accuracy"

Sensitivity = Annotated[object, Kind.NUMBER, "The test's sensitivity, from 0 to 1."]
Specificity = Annotated[object, Kind.NUMBER, "The test's specificity, from 0 to 1."]
Prevalence = Annotated[object, Kind.NUMBER, "The share of the population that is sick, from 0 to 1."]
_NEW_TEST = column("New test", *["Positive"] * 6, *["Negative"] * 2, *["Positive"] * 3, *["Negative"] * 9)


@cell_function(GROUP, Example("Of 20 patients, 10 are sick.", (TEST_TABLE,), 0.5))
def PREVALENCE(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """The share of the subjects who are sick: (TP + FN) / everyone."""
    return read_table(test, truth, positive).prevalence.value


@cell_function(GROUP, Example("A positive result is 0.6 / 0.2 times as common in the sick.", (TEST_TABLE,), 3.0))
def LR_POS(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """The likelihood ratio of a positive result: sensitivity / (1 − specificity)."""
    return read_table(test, truth, positive).ratios().lr_pos.value


@cell_function(GROUP, Example("A negative result is 0.4 / 0.8 times as common in the sick.", (TEST_TABLE,), 0.5))
def LR_NEG(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """The likelihood ratio of a negative result: (1 − sensitivity) / specificity."""
    return read_table(test, truth, positive).ratios().lr_neg.value


@cell_function(GROUP, Example("The odds ratio is (6 × 8) / (2 × 4).", (TEST_TABLE,), 6.0))
def DIAG_ODDS_RATIO(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """The diagnostic odds ratio: (TP × TN) / (FP × FN)."""
    return read_table(test, truth, positive).ratios().odds_ratio.value


@cell_function(GROUP, Example("The index is 0.6 + 0.8 − 1.", (TEST_TABLE,), 0.4))
def YOUDEN(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """Youden's index: sensitivity + specificity − 1."""
    return read_table(test, truth, positive).youden


@cell_function(GROUP, Example("The correlation is 40 / √(8 × 12 × 10 × 10).", (TEST_TABLE,), 0.408248290463863))
def MCC(test: Test, truth: Truth = None, positive: Positive = None) -> float:
    """Matthews' correlation coefficient between the test and the truth, from −1 to 1."""
    return read_table(test, truth, positive).mcc


@cell_function(GROUP, Example("If 1 in 10 is sick, the PPV is 0.06 / (0.06 + 0.18).", (0.6, 0.8, 0.1), 0.25))
def PPV_AT(sensitivity: Sensitivity, specificity: Specificity, prevalence: Prevalence) -> float:
    """The positive predictive value in a population with a given prevalence, by Bayes' rule."""
    return stats.ppv_at(*options.numbers(sensitivity=sensitivity, specificity=specificity, prevalence=prevalence))


@cell_function(GROUP, Example("If 1 in 10 is sick, the NPV is 0.72 / (0.72 + 0.04).", (0.6, 0.8, 0.1), 18 / 19))
def NPV_AT(sensitivity: Sensitivity, specificity: Specificity, prevalence: Prevalence) -> float:
    """The negative predictive value in a population with a given prevalence, by Bayes' rule."""
    return stats.npv_at(*options.numbers(sensitivity=sensitivity, specificity=specificity, prevalence=prevalence))


@cell_function(
    GROUP, Example("The sensitivity of 0.6 has a lower limit of 0.31.", (TEST_TABLE,), 0.3126737697, at=(1, 2))
)
def DIAGNOSTIC_REPORT(
    test: Test,
    truth: Truth = None,
    positive: Positive = None,
    confidence: Confidence = None,
    method: Annotated[object, stats.Method, 'The interval for a proportion: "wilson" (if left out) or "exact".'] = None,
    prevalence: Annotated[object, Kind.NUMBER, "A population's prevalence, to add the predictive values there."] = None,
) -> Report:
    """Sensitivity, specificity and every other measure of a test, with intervals, the table, and a sentence for a
    paper. It counts indeterminate results too.
    """
    return diagnostic_report(
        read_diagnosis(test, truth, positive),
        options.confidence_level(confidence),
        options.choice(method, stats.Method, "method", stats.Method.WILSON),
        options.optional_number(prevalence, "prevalence"),
    )


@cell_function(
    GROUP, Example("The tests find 6 and 9 of the 10 sick patients.", (TEST, _NEW_TEST, TRUTH), -0.3, at=(3, 1))
)
def COMPARE_TESTS(
    test1: TestColumn,
    test2: Annotated[object, Kind.RESULTS, "Another test's results for the same subjects, in one column."],
    truth: TruthColumn,
    positive: Positive = None,
    confidence: Confidence = None,
) -> Report:
    """Two tests' sensitivities and specificities on the same subjects, and their differences with Tango's interval and
    the exact McNemar p.
    """
    return two_tests_report(read_two_tests(test1, test2, truth, positive), options.confidence_level(confidence))


@cell_function(
    GROUP,
    Example(
        "Two tests disagree on 8 patients, 1 one way and 7 the other.",
        (Block("Test A (rows) by test B", ((1, 1), (7, 12))),),
        0.0703125,
    ),
)
def MCNEMAR(first: First, second: Second = None) -> float:
    """The exact two-sided p of McNemar's test that two tests or raters are positive equally often."""
    return read_agreement(first, second, opposites=True).table.mcnemar_p


@cell_function(
    GROUP,
    Example("To find a sensitivity near 0.9 to ±0.1 where 1 in 5 is sick.", ("sensitivity", 0.9, 0.2, 0.1), 173.0),
)
def SAMPLE_SIZE(
    measure: Annotated[
        object, stats.Measure, '"sensitivity", "specificity", "auc", or "kappa" for two raters who say yes or no.'
    ],
    expected: Annotated[object, Kind.NUMBER, "The value that you expect the measure to have, such as 0.9."],
    prevalence: Annotated[
        object, Kind.NUMBER, "The share that is sick, from 0 to 1; for kappa, the share rated positive."
    ],
    half_width: Annotated[object, Kind.NUMBER, "Half the width of the interval that you want, such as 0.05."],
    confidence: Confidence = None,
) -> float:
    """The number of subjects, sick and healthy together, to estimate a sensitivity, specificity, AUC or kappa."""
    target = options.choice(measure, stats.Measure, "measure")
    value, share, margin = options.numbers(expected=expected, prevalence=prevalence, half_width=half_width)
    return float(stats.sample_size(target, value, share, margin, options.confidence_level(confidence)))
