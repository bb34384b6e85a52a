"""Putting several raters' labels on one scale."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from xladdin import stats
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading.cells import Label, spelling
from xladdin.udfs.reading.records import Reading, Records, Row, labels_by_column
from xladdin.udfs.reading.vocabulary import (
    GRADED_PAIRS,
    INDETERMINATE,
    IS_POSITIVE,
    MEANS_YES,
    MISSING_CODES,
    Pair,
    missing_marks,
    recognised_pair,
)

_LIST_IT = "If it is a rating, list the scale in categories."


@dataclass(frozen=True, slots=True)
class Rated:
    """Subjects counted by their row of ratings. `scale` is None where the ratings must speak for themselves."""

    tally: Mapping[Row, int]
    scale: list[Label] | None
    spellings: Mapping[Label, str]
    columns: list[set[Label]]
    reading: Callable[[int], Reading]
    """What became of the rows, given the number used."""

    @property
    def raters(self) -> int:
        """The columns that hold any rating."""
        return sum(map(bool, self.columns))

    def ratings(self) -> "stats.Ratings":
        """The same, as the many-rater measures take it."""
        return stats.Ratings.from_tally(self.tally, self.scale)

    def name(self, category: Hashable) -> str:
        """A category as it was typed."""
        return self.spellings.get(category, spelling(category)) if isinstance(category, (str, float)) else str(category)


def on_one_scale(records: Records, categories: Mapping[Label, str], *, ranked: bool) -> Rated:
    """Read different recognised pairs alike, and refuse what is probably not a rating."""
    labels = records.labels
    if marks := [mark for mark in missing_marks(labels) if mark not in categories and not _all_pairs(records)]:
        raise records.refusal(marks, f"looks like a missing value, which should be left blank. {_LIST_IT}")
    tally, columns, scale = records.tally, records.columns, list(categories) or None
    if pair := _common_pair(records, categories):
        if not labels.issubset(pair):
            tally = _translated(tally, pair)
            columns = labels_by_column(tally)
        # One label alone does not show a scale of 1 and 0, and weights on text always need the order spelt out.
        if not categories and not ranked and labels != {1}:
            scale = list(pair)
    else:
        _refuse_doubtful_labels(records, categories, ranked=ranked)
    return Rated(tally, scale, {**records.spellings, **categories}, columns, records.reading)


def refuse_strangers(columns: Sequence[set[Label]]) -> None:
    """Refuse a rater who has no label in common with any other, as when the two use different codes."""
    users = Counter(chain.from_iterable(columns))
    for number, column in enumerate(columns, 1):
        if column and len(column) < users.total() and all(users[label] == 1 for label in column):
            raise CellError(
                f"Rater {number} has no label in common with the others. Select ratings alone, all in the same "
                "labels; or list the scale in categories."
            )


def _refuse_doubtful_labels(records: Records, categories: Collection[Label], *, ranked: bool) -> None:
    if not categories:
        _refuse_synonyms(records)
        _refuse_one_raters_word(records)
        if ranked:
            refuse_missing_codes(records)
    elif unlisted := records.labels.difference(categories):
        raise records.refusal(unlisted, "is not one of the categories.")


def _all_pairs(records: Records) -> bool:
    return all(recognised_pair(column) for column in records.columns if column)


def _common_pair(records: Records, categories: Collection[Label]) -> Pair | None:
    """The pair to read everyone in, if each rater keeps to some recognised pair."""
    if not _all_pairs(records) or (categories and len(categories) != 2):
        return None
    if all(records.labels.union(categories).intersection(pair) for pair in GRADED_PAIRS):
        return None
    return recognised_pair(categories or next(filter(None, records.columns), ()))


def _translated(tally: Mapping[Row, int], pair: Pair) -> Counter[Row]:
    merged: Counter[Row] = Counter()
    for row, subjects in tally.items():
        merged[tuple(None if label is None else pair[not IS_POSITIVE[label]] for label in row)] += subjects
    return merged


def _refuse_synonyms(records: Records) -> None:
    """Refuse YES beside Y where they cannot safely be merged: as two categories they would count as disagreeing."""
    seen: dict[bool, Label] = {}
    for label in sorted(records.labels & MEANS_YES.keys(), key=lambda label: (-len(str(label)), str(label))):
        if (other := seen.setdefault(MEANS_YES[label], label)) != label:
            problem = (
                f'may mean the same as "{records.spellings[other]}". Use one spelling, or list both in categories.'
            )
            raise records.refusal([label], problem)


def _refuse_one_raters_word(records: Records) -> None:
    """Among YES and NO, a word that only one rater uses is likelier a note, in any language, than a third rating."""
    words = records.labels - MEANS_YES.keys() - INDETERMINATE
    if len(records.labels & MEANS_YES.keys()) < 2 or not all(isinstance(word, str) for word in words):
        return
    users = Counter(label for column in records.columns for label in column & words if str(label)[0].isalpha())
    if users and set(users.values()) == {1}:
        refuse_strangers(records.columns)  # That says more, where it applies.
        problem = "is used by only one rater. If it is a mistake, correct it. If it means no rating, leave it blank."
        raise records.refusal(users, f"{problem} {_LIST_IT}")


def refuse_missing_codes(records: Records) -> None:
    """Refuse a 99 that lies further from the other ratings than they do from each other."""
    if far := far_codes({label for label in records.labels if isinstance(label, float)}):
        raise records.refusal(far, f"looks like a code for a missing value, which should be left blank. {_LIST_IT}")


def far_codes(numbers: set[float]) -> list[float]:
    """The usual codes for a missing value, such as 99, that lie far from the other numbers."""
    codes, others = numbers & MISSING_CODES, numbers - MISSING_CODES
    if not codes or len(others) < 2:
        return []
    low, high = min(others), max(others)
    return sorted(code for code in codes if max(code - high, low - code) > 2 * (high - low))
