"""What the grader found in each file. It is stored apart from what the instructor decided."""

from pathlib import Path
from typing import Literal

import msgspec

from xladdin.exercises.assignment import FORMAT, read_stored
from xladdin.files import write_atomic
from xladdin.lms.model import Sender

Verdict = Literal["correct", "follow_through", "typed", "wrong", "blank", "missing", "review"]
FOLDER = "marking"
LEDGER = f"{FOLDER}/files.json"


class Answer(msgspec.Struct, omit_defaults=True):
    verdict: Verdict
    formula: str = ""
    value: str = ""
    note: str = ""
    """The named mistake, or why the answer needs review. Students see it."""
    constant: float | None = None
    """The number, when the cell reads no other cell."""


class Marking(msgspec.Struct, omit_defaults=True):
    """The result of one file's content, whatever it is called and whoever sent it."""

    problem: str = ""
    """Why it could not be marked, and what to do."""
    foreign: bool = False
    """It is whole, but no handout of this assignment."""
    retry: bool = False
    """Another run might do better with the same file."""
    claimed: str = ""
    """The student whom it names."""
    owner: str = ""
    """The student whose data it was marked against."""
    doubt: str = ""
    answers: dict[str, Answer] = {}
    edit: str = ""
    saved_at: str = ""


class Entry(msgspec.Struct):
    """One file that was handed in."""

    key: str
    label: str
    origin: str
    digest: str
    batch: int
    modified: float
    sender: Sender | None
    version: str
    marking: Marking


class Ledger(msgspec.Struct):
    format: int = FORMAT
    entries: list[Entry] = []

    @classmethod
    def load(cls, folder: Path) -> "Ledger":
        path = folder / LEDGER
        return read_stored(path, cls) if path.exists() else cls()

    def save(self, folder: Path) -> None:
        write_atomic(folder / LEDGER, msgspec.json.encode(self))
