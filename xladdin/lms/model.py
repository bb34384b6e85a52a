"""What passes between the learning management systems and the rest of the product."""

import msgspec

from xladdin.files import Content

DAY = 86_400
_UNITS = ((DAY, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


class Student(msgspec.Struct, frozen=True, omit_defaults=True):
    """One row of a roster. Stored in assignment folders."""

    id: str
    name: str = ""
    section: str = ""
    email: str = ""
    accounts: dict[str, str] = {}
    """For each system, what it calls this student in its grade file and in the names of downloaded files."""


class GradeFile(msgspec.Struct, frozen=True):
    """The instructor's own download, kept byte for byte to be filled in. Stored in assignment folders."""

    system: str
    name: str
    content: bytes


class Roster(msgspec.Struct, frozen=True):
    """The students that one or more files list, and the file that takes their marks, if any."""

    students: list[Student]
    grade_file: GradeFile | None = None
    notes: list[str] = []
    """What the instructor should be told about how the files were read, a line each."""


class Sender(msgspec.Struct, frozen=True):
    """Who handed a file in, as far as its path in a download tells. Stored in assignment folders."""

    system: str
    account: str
    name: str = ""
    attempt: str = ""
    """Sorts a student's attempts from the first to the last; empty when the path does not tell."""
    path: str = ""


class Lateness(msgspec.Struct, frozen=True):
    """How late some work was handed in."""

    seconds: int | None = None
    """None when the system says that it was late, but not by how much."""

    @property
    def known(self) -> bool:
        return self.seconds is not None

    @property
    def started_days(self) -> int:
        """The days to charge for. An unknown time counts as one, the least that it can be."""
        return 1 if self.seconds is None else -(-self.seconds // DAY)

    def __str__(self) -> str:
        """The two largest units that are not zero, as in "2 days 3 hours late"."""
        if self.seconds is None:
            return "late, by an unknown time"
        parts, rest = [], self.seconds
        for size, unit in _UNITS:
            count, rest = divmod(rest, size)
            if count:
                parts.append(f"{count} {unit}" if count == 1 else f"{count} {unit}s")
        return " ".join([*parts[:2], "late"])


class Mark(msgspec.Struct, frozen=True):
    """One student's result."""

    share: float | None
    """From 0 to 1; None for no submission or a pending review."""
    comment: str = ""
    feedback: bytes | None = None
    """The feedback page, as HTML."""
    sender: Sender | None = None
    marked_copy: bytes | None = None
    """The student's own workbook, with the marks added."""


class Exported(msgspec.Struct, frozen=True, omit_defaults=True):
    """What an upload file held for one student. It may never have been uploaded. Stored in assignment folders."""

    place: str
    """Which mark in the system this is: the system, the student's account and the column."""
    download: str
    """A hash of the grade file that was filled in, which cannot show what this upload did."""
    points: str | None = None
    """None when the row only repeated a teacher's mark."""
    comment: str | None = None
    """None when the row had no comment cell."""


class Delivery(msgspec.Struct, frozen=True):
    """Files for the instructor to pass on, and what to tell them."""

    files: dict[str, Content] = {}
    """By name, in the order to upload them."""
    steps: dict[str, str] = {}
    """What to do with a file, by its name. The step of a whole zip also covers its parts."""
    notes: list[str] = []
    """What to know before uploading, a line each."""
    exported: dict[str, Exported] = {}
    """By student id. Add these to the earlier ones, and give them all to the next `hand_back`."""
    kept: list[str] = []
    """The ids of the students who keep a teacher's mark in place of ours."""

    @property
    def advice(self) -> list[str]:
        """Every line to print."""
        return [*self.notes, *self.steps.values()]

    def add(self, name: str, content: Content, step: str) -> None:
        self.files[name] = content
        self.steps[name] = step


class Steps(msgspec.Struct, frozen=True):
    """What an instructor does in one system at each stage of an assignment, a sentence or two for each step."""

    system: str
    """Its name as people write it; empty for a class with a plain list."""
    prepare: tuple[str, ...]
    hand_out: tuple[str, ...]
    collect: tuple[str, ...]
    hand_back: tuple[str, ...]
