"""What makes a Python function a cell function."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeAlias, get_args

from xladdin.stats import StatsError
from xladdin.udfs.errors import error_text

P = ParamSpec("P")
Rows: TypeAlias = list[list[float | str]]
Result: TypeAlias = float | str | Rows


@dataclass(frozen=True, slots=True)
class Argument:
    """One argument, as the function wizard describes it."""

    name: str
    help: str
    optional: bool


@dataclass(frozen=True, slots=True)
class Block:
    """A range of cells in an example."""

    title: str
    rows: tuple[tuple[float | str | None, ...], ...]


@dataclass(frozen=True, slots=True)
class Example:
    """A call with a known answer. `at` is that answer's row and column in a spilled result, from 0."""

    about: str
    arguments: tuple[Block | float | str | None, ...]
    expected: float | str
    at: tuple[int, int] = (0, 0)


@dataclass(frozen=True, slots=True)
class CellFunction:
    """A function with all that an add-in or a manual needs to know about it."""

    name: str
    summary: str
    group: str
    arguments: tuple[Argument, ...]
    spills: bool
    call: Callable[..., Result]
    example: Example


REGISTERED: dict[str, CellFunction] = {}


def cell_function(
    group: str, example: Example, *, explains: bool = False
) -> Callable[[Callable[P, Result]], Callable[P, Result]]:
    """Register a function and turn its refusals into error values; one that `explains` gives the cause too.

    The docstring is the summary, each argument is `Annotated` with its help, and a function that returns `Rows` spills.
    """

    def register(function: Callable[P, Result]) -> Callable[P, Result]:
        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> Result:
            try:
                return function(*args, **kwargs)
            except StatsError as error:
                return [[str(error)], [error_text(error)]] if explains else error_text(error)

        signature = inspect.signature(function)
        arguments = tuple(
            Argument(name, get_args(parameter.annotation)[-1], optional=parameter.default is None)
            for name, parameter in signature.parameters.items()
        )
        summary = " ".join((function.__doc__ or "").split())
        spills = signature.return_annotation == Rows
        REGISTERED[function.__name__] = CellFunction(
            function.__name__, summary, group, arguments, spills, call, example
        )
        return call

    return register
