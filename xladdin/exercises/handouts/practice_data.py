"""The data of the practice file, which is never a student's."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from xladdin.errors import UserError
from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import cells_of, matches
from xladdin.exercises.solver import Solver
from xladdin.spreadsheet.formulas import literal
from xladdin.spreadsheet.grid import Error, Unavailable, Value

PRACTICE_ID = "practice"
_MOST_COMPARED, _TYPICAL = 8, 100
_WITHHELD = Unavailable("it is the students' answer too")


def practice_key(source: DataSource, seed: str, keys: Collection[Values]) -> Values:
    """The first set of data on which the most questions can be checked."""
    solver = source.solver
    possible = len(_reading(solver, set(solver.inputs)))
    best: Values = {}
    most = 0
    for key in islice(_solvable(source, seed, keys), _MOST_COMPARED if possible else 0):
        if (count := len(checkable(solver, key, keys))) > most:
            best, most = key, count
        if most == possible:
            break
    if not most:
        raise UserError(
            "A practice file needs data that no student has, or it would give the answers away, and no such data"
            " could be found for this exercise. Let some inputs vary, or leave out the practice file."
        )
    return best


def typical_keys(keys: Collection[Values]) -> list[Values]:
    """Enough of them to tell what the class has in common."""
    return list(islice(keys, _TYPICAL))


def _solvable(source: DataSource, seed: str, keys: Collection[Values]) -> Iterator[Values]:
    """Keys with no error that the students' keys do not have too."""
    solver = source.solver
    some = typical_keys(keys)
    clean = [name for name in solver.questions if not (some and all(_has_error(key[name]) for key in some))]
    for key in map(solver.solve, _candidates(source, seed, keys)):
        if not any(_has_error(key[name]) for name in clean):
            yield key


def _candidates(source: DataSource, seed: str, keys: Collection[Values]) -> Iterator[Values]:
    if not all(entry.fixed for entry in source.solver.exercise.inputs):
        with suppress(UserError):  # The students have used up every set that can be drawn.
            yield from source.draw(f"{seed}/{PRACTICE_ID}", [PRACTICE_ID], keys)
    # A seed of its own, so that these are not the probes that the grader tries.
    yield from source.probes(f"{seed}/{PRACTICE_ID}")


def _has_error(value: object) -> bool:
    return any(isinstance(cell, Error) for cell in cells_of(value))


def _reading(solver: Solver, inputs: set[str]) -> list[Question]:
    """The questions, not marked by hand, that are computed from any of these inputs."""
    return [q for q in solver.questions.values() if q.kind != "written" and solver.ancestors(q.id) & inputs]


def checkable(solver: Solver, practice: Values, keys: Collection[Values]) -> dict[str, tuple[Value, ...]]:
    """The values that the file may hold, by question: those that tell nothing about the students' answers."""
    if any(all(key[name] == practice[name] for name in solver.inputs) for key in keys):
        return {}
    some = typical_keys(keys)
    own = {name for name in solver.inputs if not some or any(key[name] != practice[name] for key in some)}
    found = {q.id: _without_shared_cells(solver, q, practice, some) for q in _reading(solver, own)}
    return {name: cells for name, cells in found.items() if not all(isinstance(c, Unavailable) for c in cells)}


def _without_shared_cells(
    solver: Solver, question: Question, practice: Values, keys: Sequence[Values]
) -> tuple[Value, ...]:
    """Where everyone has the same data for a question, other data can leave some of its answers as they are."""
    cells = cells_of(practice[question.id])
    read = solver.ancestors(question.id) & solver.inputs.keys()
    if not keys or not all(solver.inputs[name].fixed for name in read):
        return cells
    pairs = zip(cells, cells_of(keys[0][question.id]), strict=True)
    formula = solver.formula(question.id)
    return tuple(
        _WITHHELD if _is_telling(own, formula) and matches(question, own, real) else own for own, real in pairs
    )


def _is_telling(value: Value, formula: str) -> bool:
    """Zero, TRUE and a word that the formula chooses are the same by chance too often to tell anything."""
    if isinstance(value, str):
        return bool(value) and literal(value) not in formula
    return isinstance(value, float) and value != 0
