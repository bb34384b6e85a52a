"""The cases in reference-values.json, which other tools computed."""

import json
from pathlib import Path

import pytest

from xladdin import stats

_FILE = Path(__file__).parents[1] / "data" / "reference-values.json"
CASES = json.loads(_FILE.read_text(encoding="utf-8"))["cases"]


def cases(kind):
    """Run a test once for each case of a kind, as `given` and `expected`."""
    chosen = [pytest.param(case["input"], case["expected"], id=case["id"]) for case in CASES if case["kind"] == kind]
    assert chosen
    return pytest.mark.parametrize(("given", "expected"), chosen)


def defined(compute):
    """A result, or None where it divides by zero."""
    try:
        return compute()
    except stats.UndefinedError:
        return None


def named(estimate, **names):
    """An estimate's fields under the reference file's names."""
    return {name: estimate and getattr(estimate, field) for field, name in names.items()}


def assert_agrees(found, expected, not_offered=()):
    """Every expected value is found, but for those whose names contain one of `not_offered`."""
    wanted = {name: value for name, value in expected.items() if not any(part in name for part in not_offered)}
    slack = 1e-7 if expected.get("se") == 0 else 1e-12
    for name, value in wanted.items():
        assert found[name] == (None if value in (None, "inf") else pytest.approx(value, rel=1e-9, abs=slack)), name


def rows_of(table):
    """One pair of ratings for each subject in a table."""
    return [[i, j] for i, row in enumerate(table) for j, count in enumerate(row) for _ in range(count)]
