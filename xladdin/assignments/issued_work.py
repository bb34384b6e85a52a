"""What was issued, as the store keeps it and as the workers that mark files read it."""

import sqlite3
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from xladdin.assignments import database
from xladdin.exercises.exercise import Exercise, Values
from xladdin.spreadsheet.grid import Error, Unavailable

_Plain = float | int | str | bool | None
_WITHOUT_ERRORS = msgspec.msgpack.Decoder(dict[str, tuple[_Plain, ...] | _Plain])
"""Three times as quick as looking at each cell for an error value."""


def pack(values: Values) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(values), 3)


def unpack(packed: bytes) -> Values:
    content = zlib.decompress(packed)
    try:
        values: Values = _WITHOUT_ERRORS.decode(content)
    except msgspec.ValidationError:
        values = {name: _with_errors(value) for name, value in msgspec.msgpack.decode(content).items()}
    return {name: _with_shared_texts(value) for name, value in values.items()}


def _with_errors(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_with_errors, value))
    if isinstance(value, dict):
        return Error(**value) if "code" in value else Unavailable(**value)
    return value


def _with_shared_texts(value: Any) -> Any:
    """Or a large class would hold millions of copies of a few labels."""
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        with suppress(TypeError):  # Raised by the first cell that is no text.
            return tuple(map(sys.intern, value))
    return value


class PackedKey(NamedTuple):
    """As the store keeps it."""

    inputs: bytes
    answers: bytes
    """The steps and the answers."""

    @classmethod
    def of(cls, inputs: Values, key: Values) -> Self:
        return cls(pack(inputs), pack_answers(inputs, key))

    def unpacked(self) -> Values:
        return unpack(self.inputs) | unpack(self.answers)


def pack_answers(inputs: Values, key: Values) -> bytes:
    return pack({name: value for name, value in key.items() if name not in inputs})


def read_exercise(connection: sqlite3.Connection, code: str) -> Exercise:
    (body,) = connection.execute("SELECT body FROM exercises WHERE code = ?", [code]).fetchone()
    return msgspec.json.decode(body, type=Exercise)


@dataclass(frozen=True)
class StoredWork:
    """An `IssuedWork` that is small to send to a worker, and reads the store once it is there."""

    folder: Path
    exercise_code: str
    scheme_code: str
    token: str
    seed: str

    @cached_property
    def _handouts(self) -> dict[str, tuple[str, PackedKey]]:
        query = "SELECT student, exercise, inputs, body FROM handouts JOIN keys USING (student) WHERE scheme = ?"
        with database.reading(self.folder) as connection:
            rows = connection.execute(f"{query} ORDER BY handouts.rowid", [self.scheme_code])
            return {student: (exercise, PackedKey(inputs, key)) for student, exercise, inputs, key in rows}

    @cached_property
    def _exercises(self) -> dict[str, Exercise]:
        codes = {self.exercise_code, *(code for code, _ in self._handouts.values())}
        with database.reading(self.folder) as connection:
            return {code: read_exercise(connection, code) for code in codes}

    @property
    def exercise(self) -> Exercise:
        return self._exercises[self.exercise_code]

    @property
    def student_ids(self) -> list[str]:
        return list(self._handouts)

    def key(self, student_id: str) -> Values:
        return self._handouts[student_id][1].unpacked()

    def issued_as(self, student_id: str) -> Exercise:
        return self._exercises[self._handouts[student_id][0]]
