"""The data of an exercise that came from a template: each student's own, and other data for probes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse

import msgspec

from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.toml.changes import data_changes
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.pieces import Piece
from xladdin.exercises.toml.schema import Template
from xladdin.exercises.toml.variations import variations
from xladdin.progress import Progress, silent

MAX_REPEATS = 50
_MOST_TAKEN_IN_A_ROW = 200
"""After this many draws that others already have, the template has nothing new to give."""


def template_of(exercise: Exercise) -> Template:
    return msgspec.json.decode(exercise.recipe, type=Template)


class TemplateData:
    """A `DataSource`."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self.model = Model(template_of(exercise))

    @cached_property
    def solver(self) -> Solver:
        return Solver(self._exercise)

    @cached_property
    def pieces(self) -> list[Piece]:
        questions = {question.id: question for question in self._exercise.questions}
        return [Piece(self.model, names, questions) for names in self.model.independent_names()]

    def draw(
        self, seed: str, ids: Sequence[str], taken: Iterable[Values] = (), progress: Progress = silent
    ) -> list[Values]:
        """The inputs for each id. No two have the same answers, nor those of `taken`, unless all the data is fixed."""
        found = dict(self._draw(seed, ids, {self.signature(values) for values in taken}, {}, progress))
        return [found[name] for name in ids]

    def draw_again(self, seed: str, alone: Mapping[str, Values]) -> Iterator[tuple[str, Values]]:
        return self._draw(seed, list(alone), set(), alone, silent)

    def _draw(
        self, seed: str, ids: Sequence[str], seen: set[Hashable], first: Mapping[str, Values], progress: Progress
    ) -> Iterator[tuple[str, Values]]:
        """Each id and its inputs, but for those that keep their `first` draw."""
        if seen or first:
            self._expect_success()
        all_fixed = all(piece.fixed for piece in self.pieces)
        served: set[str] = set()
        taken_in_a_row = 0
        for repeat in range(MAX_REPEATS):
            waiting = list(filterfalse(served.__contains__, ids))
            is_known = bool(first) and not repeat
            streams = [_stream(seed, name, repeat) for name in waiting]
            cases = first.values() if is_known else self.cases(streams, progress)
            for name, case in zip(waiting, cases, strict=True):
                signature = self.signature(case)
                if all_fixed or signature not in seen:
                    seen.add(signature)
                    served.add(name)
                    taken_in_a_row = 0
                    progress("Drawing data", len(served), len(ids))
                    if not is_known:
                        yield name, self._inputs(case)
                elif (taken_in_a_row := taken_in_a_row + 1) >= _MOST_TAKEN_IN_A_ROW:
                    raise _too_few(len(seen), len(ids) - len(served))
            if len(served) == len(ids):
                return
        raise _too_few(len(seen), len(ids) - len(served))

    def _expect_success(self) -> None:
        """Data has been drawn before, so a long search is bad luck and not a fault of the template."""
        for piece in self.pieces:
            piece.has_succeeded = True

    def draw_alone(self, seed: str, ids: Sequence[str]) -> list[Values]:
        return list(map(self._inputs, self.cases([_stream(seed, name, 0) for name in ids])))

    def cases(self, streams: Sequence[str], progress: Progress = silent) -> Iterator[Values]:
        """For each stream of random numbers, a draw with its steps and answers. Two may be the same."""
        for stream in streams:
            yield {name: value for piece in self.pieces for name, value in piece.draw(stream, progress).items()}

    def signature(self, values: Values) -> Hashable:
        """What no two students share: their answers, or their inputs where every answer is written."""
        names = [question.id for question in self._exercise.questions if question.kind != "written"]
        names = names or [entry.name for entry in self._exercise.inputs]
        cells = (cell for name in names for cell in cells_of(values.get(name)))
        return tuple(f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells)

    def key(self, inputs: Values) -> Values:
        """Rows that are only counted are sorted first. Few cells then differ from those of the student before."""
        in_order = dict(inputs)
        for sampler in (sampler for piece in self.pieces if not piece.needs_rows for sampler in piece.samplers):
            if not sampler.data.hidden:
                names = [column.name for column in sampler.data.columns]
                rows = sorted(zip(*map(inputs.__getitem__, names), strict=True))
                in_order.update(zip(names, zip(*rows, strict=True), strict=True))
        return self.solver.solve(in_order) | self._inputs(inputs)

    def sharing_notes(self, drawn: Iterable[Values]) -> list[str]:
        """`draw` refuses a class that is too large."""
        return []

    def probes(self, seed: str) -> Iterator[Values]:
        return map(self._inputs, variations(self.model, seed))

    def changes(self, revised: Exercise) -> list[str]:
        return list(data_changes(self.model.template, template_of(revised)))

    def _inputs(self, case: Values) -> Values:
        return {entry.name: case[entry.name] for entry in self._exercise.inputs}


def _stream(seed: str, student_id: str, repeat: int) -> str:
    return f"{seed}/{student_id}/{repeat}"


def _too_few(served: int, left: int) -> UserError:
    return UserError(
        f"The template has too few different draws: it can serve about {served:,} students, and {served + left:,} need"
        " one. Widen its ranges, or add rows or questions."
    )
