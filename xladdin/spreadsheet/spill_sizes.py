"""Whether a formula that spills fills the same cells on any data."""

from functools import lru_cache

from xladdin.spreadsheet.excel_functions import GIVES_ONE_VALUE, SIZED_BY_ARGUMENTS
from xladdin.spreadsheet.formulas import Call, Node, parse


@lru_cache(maxsize=4096)
def keeps_its_size(formula: str) -> bool:
    """True for =SUM(IF(A1:A9>0,1)) and =MMULT(A1:C1,E1:G3). False if in doubt. A name is taken for a plain range."""
    return _keep_size(parse(formula))


def _keep_size(nodes: list[Node]) -> bool:
    return all(_call_keeps_size(node) for node in nodes if isinstance(node, Call))


def _call_keeps_size(call: Call) -> bool:
    if call.function in GIVES_ONE_VALUE:
        return True
    return (not call.function or call.function in SIZED_BY_ARGUMENTS) and all(map(_keep_size, call.arguments))
