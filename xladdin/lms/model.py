"""What passes between the learning management systems and the rest of the product."""

from dataclasses import dataclass, field

import msgspec


class Student(msgspec.Struct, frozen=True, omit_defaults=True):
    """One row of a roster. Stored in assignment.json."""

    id: str
    name: str = ""
    section: str = ""
    email: str = ""
    accounts: dict[str, str] = {}
    """For each system, what it calls this student in its grade file and in the names of downloaded files."""


class GradeFile(msgspec.Struct, frozen=True):
    """The instructor's own download, kept byte for byte to be filled in. Stored in assignment.json."""

    system: str
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Roster:
    """The students that one or more files list, and the file that takes their marks, if any."""

    students: list[Student]
    grade_file: GradeFile | None = None
    notes: list[str] = field(default_factory=list)
    """What the instructor should be told about how the files were read, a line each."""


@dataclass(frozen=True, slots=True)
class Sender:
    """Who handed a file in, as far as its path in a download tells."""

    system: str
    account: str
    name: str = ""
    attempt: str = ""
    """Sorts a student's attempts from the first to the last; empty when the path does not tell."""
    path: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """One student's result."""

    share: float | None
    """From 0 to 1; None for no submission or a pending review."""
    comment: str = ""
    feedback: bytes | None = None
    """The feedback page, as HTML."""
    sender: Sender | None = None


@dataclass(frozen=True, slots=True)
class Delivery:
    """Files for the instructor to pass on, by name, and a line or two on what to do with them."""

    files: dict[str, bytes] = field(default_factory=dict)
    advice: list[str] = field(default_factory=list)
