"""What the rest of the package asks of a learning management system."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime

import msgspec

from xladdin.lms.model import Lateness, Sender, Steps
from xladdin.spreadsheet.tables import Table, TextForm


class GradeColumn(msgspec.Struct, frozen=True):
    """A column that can take marks."""

    index: int
    title: str
    maximum: str
    """As the file writes it; empty when it does not say."""
    key: str = ""
    """What tells it from the file's other columns in any later download."""
    decimals: int | None = None
    """How many decimals the file shows, where it rounds the marks."""


class HandedIn(msgspec.Struct, frozen=True):
    """What a grade file says about one student's work."""

    time: datetime | None = None
    """Given only where the system has no deadline of its own."""
    late: Lateness | None = None


class Gradebook(msgspec.Struct, frozen=True):
    """Where things are in a system's grade file."""

    table: Table
    header: int
    accounts: dict[int, str]
    """The row of each student, and the system's own key for them."""
    ids: Sequence[int | None]
    """The columns that may hold a student's id, the best first."""
    grades: Sequence[GradeColumn]
    name: int | None = None
    """The column of names, where its heading does not tell."""
    comments: int | None = None
    """The column of comments that the student sees."""
    private_notes: int | None = None
    """The column of teachers' notes, where an upload with comments must hold it too."""
    comment_columns: frozenset[int] = frozenset()
    """Every column that an upload without comments leaves out."""
    writable: frozenset[int] = frozenset()
    """Every column that an upload would write into the system's gradebook."""
    subheadings: Sequence[int] = ()
    """The rows under the header that every upload needs."""
    locked: frozenset[int] = frozenset()
    """The rows whose marks the system will not change."""
    submissions: dict[int, HandedIn] | None = None
    """By row, for those who have handed in; None when the file does not tell."""
    by_group: bool = False
    """Whether students hand in as groups. A zip cannot give each student a file then."""
    handout_notes: Sequence[str] = ()
    """Settings that keep handouts from the students, and what to change."""
    upload_notes: Sequence[str] = ()
    """The same for marks and feedback."""


class System(ABC):
    """One system's file formats. To add one, subclass this and list it in `registry.py`."""

    key: str
    steps: Steps
    distinctive = True
    """Whether the names in its downloads are unlike any that a person would type."""
    accounts_by_assignment = False
    """Whether a student's account is another one in each assignment."""
    wants_marked_copies = False
    """Whether a marked copy of the workbook is the only feedback that it can return."""
    old_download_risk = "the upload replaces any mark that was typed in since"
    """What goes wrong when the grade file is not fresh."""
    feedback_step = ""
    """What to do with the feedback zip, which is named `{file}`."""
    handout_step = ""
    """The same for the zip of handouts; empty when the system cannot give each student a file."""

    @property
    def title(self) -> str:
        return self.steps.system

    @abstractmethod
    def gradebook(self, table: Table, header: int) -> Gradebook | None:
        """The table as this system's grade file, if the given row is the header of one."""

    @abstractmethod
    def sender(self, part: str, path: str) -> Sender | None:
        """Who sent a file, if this system wrote the given part of its path."""

    @abstractmethod
    def is_debris(self, path: str) -> bool:
        """Whether the system itself added this file to a download."""

    @abstractmethod
    def upload_step(self, file: str, form: TextForm) -> str:
        """What to do with the grade file once it is filled in."""

    def possible_accounts(self, sender: Sender) -> list[str]:
        """The accounts that a sender may have, the likeliest first."""
        return [sender.account]

    def possible_logins(self, sender: Sender) -> list[str]:
        """The university ids or usernames that a sender may have, the likeliest first."""
        return []

    def is_late(self, sender: Sender) -> bool:
        """Whether the file's name in the download says that it was late."""
        return False

    def entry_for_account(self, account: str, file: str) -> str | None:
        """The name in a zip that gives a file to a student in the grade file, if the system has one."""
        return None

    def entry_for_sender(self, sender: Sender, file: str) -> str | None:
        """The name in a zip that returns a file to a sender, if the system has one."""
        return self.entry_for_account(sender.account, file)
