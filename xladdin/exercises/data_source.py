"""What the rest of xladdin asks about how an exercise's inputs vary."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from xladdin.exercises.exercise import Exercise, Values
from xladdin.progress import Progress, silent

if TYPE_CHECKING:
    from xladdin.exercises.solver import Solver


class DataSource(Protocol):
    """Each set of inputs has a value for every one of `Exercise.inputs`, and nothing else."""

    @property
    def solver(self) -> "Solver":
        """The master."""
        ...

    def draw(
        self, seed: str, ids: Sequence[str], taken: Iterable[Values] = (), progress: Progress = silent
    ) -> list[Values]:
        """The inputs for each id. `taken` has the keys (inputs and answers) of those who were served before."""
        ...

    def draw_alone(self, seed: str, ids: Sequence[str]) -> Iterable[Values]:
        """What each id would get with nobody else in the class, so that several processes can share the work."""
        ...

    def draw_again(self, seed: str, alone: Mapping[str, Values]) -> Iterator[tuple[str, Values]]:
        """The ids that `draw` would not leave with the data that they got `alone`, and its inputs for them.

        `alone` has the keys of the whole class, in order.
        """
        ...

    def key(self, inputs: Values) -> Values:
        """What `solver.solve` gives for them, by the quickest way. The solver may be left on other data."""
        ...

    def sharing_notes(self, drawn: Iterable[Values]) -> list[str]:
        """A sentence if data that varies is the same for some of a class."""
        ...

    def probes(self, seed: str) -> Iterator[Values]:
        """Up to a few hundred other sets of inputs, far from any student's and from one another. They may not solve."""
        ...

    def changes(self, revised: Exercise) -> list[str]:
        """A sentence for each way in which a revised exercise from the same source would give students other data."""
        ...
