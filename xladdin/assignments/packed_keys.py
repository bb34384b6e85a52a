"""A class's keys, kept small. Unpacked, those of 6,000 students can take gigabytes."""

from collections.abc import Iterator, Mapping

from xladdin.assignments.issued_work import PackedKey
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of

_MOST_UNPACKED_CELLS = 2_000_000
"""About 80 MB. The keys of most classes fit, and are then unpacked only once."""


class PackedKeys(Mapping[str, Values]):
    """Each student's whole key. Go through them student by student, as each look-up may unpack one."""

    def __init__(self, packed: Mapping[str, PackedKey]) -> None:
        self.packed = dict(packed)
        self._unpacked: dict[str, Values] = {}
        self._cells = 0

    def __getitem__(self, student_id: str) -> Values:
        if student_id in self._unpacked:
            return self._unpacked[student_id]
        key = self.packed[student_id].unpacked()
        if self._cells < _MOST_UNPACKED_CELLS:
            self._unpacked[student_id] = key
            self._cells += sum(map(len, map(cells_of, key.values())))
        return key

    def put(self, student_id: str, key: PackedKey) -> None:
        """It is unpacked now, if there is room, while other processes still have work to share."""
        self.packed[student_id] = key
        self._unpacked.pop(student_id, None)
        if self._cells < _MOST_UNPACKED_CELLS:
            self.get(student_id)

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)
