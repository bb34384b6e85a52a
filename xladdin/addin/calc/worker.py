"""Answers the extension's calls, a line of JSON each, so that Calc needs no packages in its own Python."""

import json
import sys

from xladdin.udfs import FUNCTIONS


def serve() -> None:
    """Answer until Calc closes the pipe."""
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        name, arguments = json.loads(line)
        try:
            result = FUNCTIONS[name].call(*arguments)
        except Exception:  # One cell's failure must not cost the others their Python.
            result = "#VALUE!"
        print(json.dumps(result), file=answers, flush=True)
