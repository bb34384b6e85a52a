from fractions import Fraction
from functools import partial

from tests.stats.reference import CASES, assert_agrees, cases, defined, named, rows_of
from xladdin import stats

INTERVAL = {"se": "se", "low": "ci_lo", "high": "ci_hi"}


def with_limits(name, compute):
    return named(defined(compute), value=name, low=f"{name}_lo", high=f"{name}_hi")


@cases("diagnostic")
def test_diagnostic_measures_agree(given, expected):
    table, level = stats.ConfusionTable(*(given[name] for name in ("tp", "fp", "fn", "tn"))), given["conf"]
    found = {"mcc": defined(lambda: table.mcc), **with_limits("youden", partial(table.youden_estimate, level))}
    for name in ("sensitivity", "specificity", "ppv", "npv", "accuracy", "prevalence"):
        for method in stats.Method:
            estimate = defined(partial(getattr(table, name).estimate, level, method))
            found |= named(estimate, value=name, low=f"{name}_{method}_lo", high=f"{name}_{method}_hi")
    for suffix in ("", "_haldane"):
        for name, ratio in zip(("lr_pos", "lr_neg", "dor"), table.ratios(corrected=bool(suffix)), strict=True):
            found |= with_limits(name + suffix, partial(ratio.estimate, level))
    if prevalence := given.get("population_prevalence"):
        found |= with_limits("ppv_at_prevalence", partial(stats.ppv_estimate_at, table, prevalence, level))
        found |= with_limits("npv_at_prevalence", partial(stats.npv_estimate_at, table, prevalence, level))
    assert_agrees(found, expected, not_offered=["f1"])


def two_raters(given, weights="none"):
    if "table" in given:
        return stats.AgreementTable(given["table"], weights)
    return stats.AgreementTable.from_ratings(*zip(*given["ratings"], strict=True), weights, given["categories"])


@cases("kappa")
def test_kappa_and_its_errors_agree(given, expected):
    plain = two_raters(given)
    found = {
        "po": plain.observed_agreement,
        "pe": plain.chance_agreement,
        "pabak": plain.pabak,
        "kappa_max": defined(lambda: plain.max_kappa),
        "positive_agreement": defined(lambda: plain.specific_agreement(plain.categories[0])),
        "negative_agreement": defined(lambda: plain.specific_agreement(plain.categories[1])),
    }
    for weights, prefix in (("none", ""), ("linear", "linear_"), ("quadratic", "quadratic_")):
        table = two_raters(given, weights)
        estimate = defined(partial(table.kappa_estimate, given["conf"]))
        values = named(estimate, value="kappa", p="p", **INTERVAL) | {"se_null": estimate and table.null_se}
        values["z"] = values["kappa"] / values["se_null"] if values["se_null"] else None
        found |= {prefix + name: value for name, value in values.items()}
    clipped = {name: max(-1, min(value, 1)) for name, value in expected.items() if "ci_" in name and value}
    assert_agrees(found, expected | clipped, not_offered=["_index"])


def test_kappa_is_the_nearest_float_to_its_fraction_and_has_the_right_band():
    exact = [case for case in CASES if case.get("exact", {}).get("kappa_fraction")]
    assert len(exact) > 10
    for case in exact:
        kappa = two_raters(case["input"]).kappa
        assert kappa == float(Fraction(case["exact"]["kappa_fraction"]))
        assert stats.kappa_label(kappa) == case["exact"]["band_lecture"]
        assert stats.kappa_label(kappa, "landis-koch") == case["exact"]["band_landis_koch"]


@cases("fleiss")
def test_fleiss_kappa_agrees(given, expected):
    kappa = defined(lambda: stats.fleiss_kappa(stats.Ratings(given["ratings"], given["categories"])))
    found = named(kappa and kappa.estimate(given["conf"]), value="kappa", p="p", **INTERVAL)
    found |= {"se_null": kappa and kappa.null_se, "z": kappa and kappa.null_se and kappa.value / kappa.null_se}
    complete = stats.Ratings(row for row in given["ratings"] if None not in row)
    found["listwise_kappa"] = defined(lambda: stats.fleiss_kappa(complete).value)
    assert_agrees(found, expected)


@cases("gwet")
def test_gwet_ac_agrees(given, expected):
    ratings = stats.Ratings(given.get("ratings") or rows_of(given["table"]), given.get("categories"))
    found = {}
    for weights, name in (("none", "ac1"), ("linear", "ac2_linear"), ("quadratic", "ac2_quadratic")):
        names = {field: f"{name}_{suffix}" for field, suffix in INTERVAL.items()}
        found |= named(stats.gwet_ac(ratings, weights).estimate(given["conf"]), value=name, **names)
    assert_agrees(found, expected, not_offered=["tableform"])


@cases("krippendorff")
def test_alpha_agrees_at_every_level(given, expected):
    ratings = stats.Ratings(given["ratings"], given["categories"])
    assert_agrees({level: stats.krippendorff_alpha(ratings, level).value for level in stats.Level}, expected)


@cases("auc")
def test_auc_agrees(given, expected):
    roc = stats.Roc([score if given["higher_is_positive"] else -score for score in given["score"]], given["truth"])
    found = named(roc.auc_estimate(given["conf"]), value="auc", **INTERVAL)
    assert_agrees(found | {"max_youden": roc.best_cut_off().table.youden}, expected)


@cases("auc_paired")
def test_the_paired_delong_test_agrees(given, expected):
    first, second = (stats.Roc(given[name], given["truth"]) for name in ("score1", "score2"))
    found = named(first.compare(second, given["conf"]), value="difference", p="p", **INTERVAL)
    assert_agrees(found | {"auc1": first.auc, "auc2": second.auc, "z": found["difference"] / found["se"]}, expected)


@cases("mcnemar")
def test_mcnemar_agrees(given, expected):
    assert_agrees({"p_exact": stats.AgreementTable(given["table"]).mcnemar_p}, expected, not_offered=["chi2", "mid"])


@cases("icc")
def test_all_six_iccs_agree(given, expected):
    icc, found = stats.Icc(given["ratings"]), {}
    for name in ("icc1", "icc2", "icc3", "icc1k", "icc2k", "icc3k"):
        estimate = defined(partial(icc.estimate, name, given["conf"]))
        found |= named(estimate, value=name, low=f"{name}_lo", high=f"{name}_hi", p=f"{name}_p")
    assert_agrees(found, expected, not_offered=["_f"])
    assert ("icc2k" in expected) == (found["icc2k"] is not None)


@cases("bland_altman")
def test_bland_altman_agrees(given, expected):
    differences = stats.BlandAltman(*zip(*given["ratings"], strict=True))
    lower, upper = differences.limits(given["conf"])
    found = with_limits("bias", partial(differences.bias, given["conf"]))
    assert_agrees(found | {"sd": differences.sd, "loa_lo": lower.value, "loa_hi": upper.value}, expected)


@cases("sample_size")
def test_sample_size_agrees(given, expected):
    plan = (given[name] for name in ("measure", "expected", "prevalence", "half_width", "conf"))
    assert stats.sample_size(*plan) == expected["n_total"]
