"""Where an assignment stands, and the one thing to do next."""

from typing import Literal

import msgspec

from xladdin.assignments.class_state import ClassState
from xladdin.assignments.outputs import LastPublished
from xladdin.assignments.review_queue import review_queue
from xladdin.assignments.store import reading

Step = Literal["issue", "collect", "mark", "review", "publish", "done"]


class Overview(msgspec.Struct, frozen=True):
    title: str
    students: int
    graded: int
    waiting: int
    missing: int
    files: int
    unmarked: int
    """Stored files that a kill or an upgrade has left to mark."""
    to_review: int
    """The length of the review queue."""
    next_step: Step


def overview(state: ClassState) -> Overview:
    facts, statuses, to_review = state.facts, state.statuses, len(review_queue(state))
    with reading(facts.folder) as store:
        published = store.record(LastPublished) == LastPublished(facts.class_changes, state.decisions.last_action)
    steps: dict[Step, object] = {
        "issue": not state.results,
        "collect": not (facts.unmarked or to_review or statuses["graded"]),
        "mark": facts.unmarked,
        "review": to_review,
        "publish": not published,
        "done": True,
    }
    counts = len(state.results), statuses["graded"], statuses["review"], statuses["missing"], len(state.files)
    return Overview(state.exercise.title, *counts, facts.unmarked, to_review, next(filter(steps.get, steps)))
