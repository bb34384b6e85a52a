"""docs/functions.md."""

import json
import re
from pathlib import Path

import pytest

from xladdin import udfs
from xladdin.addin.reference import reference

PAGE = (Path(__file__).parents[2] / "docs" / "functions.md").read_text(encoding="utf-8")


def test_the_page_is_in_step_with_the_functions():
    assert reference() == PAGE, "Run: python -m xladdin.addin.reference docs/functions.md"


def test_every_example_gives_what_the_page_says():
    data = {
        name: [json.loads(f"[{row}]") for row in cells.split(";")]
        for name, cells in re.findall(r"\| `(data_\d+)` \|.*`\{(.*)\}`", PAGE)
    }
    examples = re.findall(r"`=(?:INDEX\()?(\w+)\((.*?)\)(?:, (\d+), (\d+)\))?` gives `(.*?)`", PAGE)
    assert [name for name, *_ in examples] == list(udfs.FUNCTIONS)
    for name, arguments, row, column, promised in examples:
        result = getattr(udfs, name)(*(data.get(text) or json.loads(text or "null") for text in arguments.split(", ")))
        value = result[int(row) - 1][int(column) - 1] if row else result
        assert value == pytest.approx(json.loads(promised), abs=1e-6), name
