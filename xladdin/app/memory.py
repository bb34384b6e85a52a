"""What the running app remembers between pages. Nothing here is needed after it quits."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from flask import current_app
from werkzeug.datastructures import MultiDict

from xladdin.app.course import Course
from xladdin.app.jobs import Jobs

Kept = TypeVar("Kept")
Tone = Literal["good", "note", "bad"]


@dataclass(frozen=True, slots=True)
class Notice:
    """A message for the next showing of a page."""

    text: str
    tone: Tone = "good"
    place: str = ""
    """The id of the form that it stands beside. Without one it goes at the top."""
    undo: str = ""
    """The address that takes the decision back."""
    typed: MultiDict[str, str] | None = None
    """What the refused form held, so that nobody types it twice."""


@dataclass
class AppMemory:
    course: Course
    secret: str
    jobs: Jobs = field(default_factory=Jobs)
    quitting: threading.Event = field(default_factory=threading.Event)
    notices: dict[str, list[Notice]] = field(default_factory=lambda: defaultdict(list))
    """By the path of the page that will show them."""
    actions: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each assignment, the decisions that Undo goes back through."""
    _kept: dict[tuple[type, str], Any] = field(default_factory=dict)

    def keep(self, name: str, value: object) -> None:
        """Hold a value, such as what a job found, for the page that shows it."""
        self._kept[type(value), name] = value

    def kept(self, kind: type[Kept], name: str) -> Kept | None:
        return self._kept.get((kind, name))

    def forget(self, kind: type, name: str) -> None:
        self._kept.pop((kind, name), None)


def memory() -> AppMemory:
    found: AppMemory = current_app.extensions["xladdin"]
    return found
