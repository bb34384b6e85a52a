"""The class on one page: marks, hard questions, common mistakes, and what is left to do."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median, quantiles

import msgspec

from xladdin.lms import Student
from xladdin.phrases import natural_order
from xladdin.results.html import page
from xladdin.results.model import FileStatus, Line, Result

_PLACE = re.compile(r"^The first wrong cell is \w+\. ?")
"""It helps the student, but does not say what the mistake was."""
_BINS = 10
_MISTAKES_FOR_CLASS, _MISTAKES_FOR_SECTION = 8, 3


class Group(msgspec.Struct, frozen=True):
    """The class, or one section."""

    name: str
    size: int
    average: float | None
    mistakes: list[tuple[int, str, list[str]]]
    """How many students made it, its feedback, and its questions."""


def _group(name: str, results: Sequence[Result], limit: int) -> Group:
    shares = [result.share for result in results if result.share is not None]
    students: Counter[str] = Counter()
    prompts: dict[str, dict[str, None]] = defaultdict(dict)
    for result in results:
        wrong = [line for line in result.lines if line.answer.verdict == "wrong" and line.max_points]
        named = [(note, line.question.prompt) for line in wrong if (note := _PLACE.sub("", line.feedback))]
        students.update(list(dict.fromkeys(note for note, _ in named)))
        for note, prompt in named:
            prompts[note][prompt] = None
    mistakes = [(count, note, list(prompts[note])) for note, count in students.most_common(limit)]
    return Group(name, len(results), fmean(shares) if shares else None, mistakes)


def _difficulty(lines: Sequence[Line]) -> dict[str, object]:
    marked = [line.points / line.max_points for line in lines if line.points is not None and line.max_points]
    verdicts = Counter("decided" if line.decided else line.answer.verdict for line in lines)
    return {"question": lines[0].question, "verdicts": verdicts, "earned": fmean(marked) if marked else None}


def _bins(shares: Sequence[float]) -> list[int]:
    counts = Counter(min(_BINS - 1, int(share * _BINS + 1e-9)) for share in shares)
    return [counts[place] for place in range(_BINS)]


def _sections(results: Sequence[Result]) -> list[Group]:
    sections: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        sections[result.student.section].append(result)
    names = sorted(sections, key=natural_order)
    return [_group(name, sections[name], _MISTAKES_FOR_SECTION) for name in names] if any(names) else []


def _waiting(results: Sequence[Result]) -> list[tuple[Student, Line]]:
    return [(result.student, line) for result in results for line in result.lines if line.points is None]


def report_page(title: str, results: Sequence[Result], files: Sequence[FileStatus]) -> bytes:
    return page("report.html", title=title, **report_values(results, files))


def report_values(results: Sequence[Result], files: Sequence[FileStatus]) -> dict[str, object]:
    marked = [result for result in results if result.file]
    shares = [result.share for result in results if result.share is not None]
    return {
        "size": len(results),
        "handed_in": len(marked),
        "graded": len(shares),
        "median": median(shares) if shares else None,
        "quartiles": quantiles(shares, method="inclusive") if len(shares) > 1 else None,
        "bins": _bins(shares),
        "questions": [_difficulty(lines) for lines in zip(*(result.lines for result in marked), strict=True)],
        "everyone": _group("", marked, _MISTAKES_FOR_CLASS),
        "sections": _sections(marked),
        "missing": [result.student for result in results if result.status == "missing"],
        "answers": _waiting(marked),
        "files": [file for file in files if file.status == "review"],
    }
