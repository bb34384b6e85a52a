"""Turning what was typed in copies of review.xlsx into decisions. Only the cells that were changed count."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from xladdin.assignments.decisions import SHARES, Decision, Topic, marks_to_add, name_of, out_of, share_of
from xladdin.assignments.outputs import ANSWER_KEY, PRACTICE
from xladdin.assignments.review_layout import ASK_AGAIN, FILE, FILE_NAME, WHOLE, Cells, Edition, ReviewRecord
from xladdin.assignments.store import Settings, Store, reading, writing
from xladdin.errors import UserError
from xladdin.files import ZIP_ERRORS, digest_of, read_if_there, write_atomic
from xladdin.grading.issued import StudentIds
from xladdin.phrases import some_of
from xladdin.spreadsheet.text import tidy

COPIES = "marking"
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".numbers")
_NOT_COPIES = (FILE_NAME, ANSWER_KEY, PRACTICE)
_MOST_NAMED = 10
_MOST_SEARCHED = 50_000_000
"""Bytes of a workbook, unpacked."""
_TYPE_AGAIN = f"To change that, close {FILE_NAME}, open it again and type there."


def review_content(folder: Path) -> bytes | None:
    try:
        return read_if_there(folder / FILE_NAME)
    except PermissionError:
        raise UserError(f"Cannot read {folder / FILE_NAME}. Close it in Excel and try again.") from None


def read_reviews(folder: Path, content: bytes | None, copies: Sequence[Path] = ()) -> list[str]:
    """Take in review.xlsx, whose `content` is given, then other copies: all or none. Returns what to tell of them."""
    files = {FILE_NAME: content} if content is not None else {}
    others = (path for path in copies if path.resolve() != (folder / FILE_NAME).resolve())
    files |= {_copy_name(path): _copy_content(path) for path in others}
    with reading(folder) as store:
        known = store.record(ReviewRecord).read
    files = {name: body for name, body in files.items() if digest_of(body) not in known}
    if not files:
        return []
    with writing(folder, class_changes=False) as store:
        notes = [note for name, body in files.items() for note in _Copy(store, name, body).take_in()]
        for body in files.values():
            write_atomic(folder / COPIES / f"review-read-{digest_of(body)[:8]}{_suffix(body)}", body)
    return notes


def _copy_name(path: Path) -> str:
    """Only the folder's own workbook is called plain review.xlsx."""
    return str(path.resolve() if str(path) == FILE_NAME else path)


def _copy_content(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give a copy of {FILE_NAME} that someone has filled in.")
    return path.read_bytes()


def _suffix(content: bytes) -> str:
    if b"opendocument.spreadsheet" in content[:100]:
        return ".ods"
    return ".xlsx" if content.startswith(b"PK") else ".xls"


def _as_xlsx(content: bytes) -> bytes:
    if _suffix(content) == ".xlsx":
        return content
    from xladdin.grading.collect.converting import as_xlsx

    return dict(as_xlsx([("", content)]))[""]


def stray_copies(folder: Path) -> list[str]:
    """Files beside review.xlsx that look like unread copies of it, as a sync program or Save As leaves them."""
    with reading(folder) as store:
        known = store.record(ReviewRecord).read
    return [
        path.name
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in _WORKBOOKS and path.name not in _NOT_COPIES and not path.name.startswith(("~$", "."))
        if path.is_file() and ("review" in path.name.casefold() or _has_stamp(path)) and not _was_read(path, known)
    ]


def _has_stamp(path: Path) -> bool:
    """Whether a workbook under any name, such as an assistant's, has the edition's code and our column of files."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
            if sum(part.file_size for part in parts) > _MOST_SEARCHED:
                return False
            text = b"".join(map(archive.read, parts))
    except ZIP_ERRORS:
        return False
    return b"Edition " in text and FILE.encode() in text


def _was_read(path: Path, known: Sequence[str]) -> bool:
    try:
        return digest_of(path.read_bytes()) in known
    except OSError:
        return False


class _Copy:
    """One copy of review.xlsx that has not been read before."""

    def __init__(self, store: Store, name: str, content: bytes) -> None:
        from xladdin.assignments.review_reading import ReviewReader
        from xladdin.assignments.review_sheets import ReviewSheets

        self._store, self._name, self._digest = store, name, digest_of(content)
        self._settings, self._record, self._log = store.record(Settings), store.record(ReviewRecord), store.decisions()
        self._exercise = store.exercise(self._settings.versions[-1])
        self._sheets = ReviewSheets(name, _as_xlsx(content))
        self._code, self._edition = self._find_edition()
        ids = StudentIds(student.id for student in store.students(removed=True))
        self._rows = ReviewReader(self._sheets, self._exercise, ids).read()
        self._notes = [f'The sheet "{sheet}" in {name} is a copy, and was not read.' for sheet in self._sheets.unread]

    def _find_edition(self) -> tuple[str, Edition]:
        code, token = self._sheets.stamp() or ("", tidy(self._settings.token))
        if token != tidy(self._settings.token):
            raise UserError(f"{self._name} belongs to another assignment ({token}). Move it to that one's folder.")
        if edition := self._store.edition(Edition, code):
            return code, edition
        if code.startswith("2.") and self._name == FILE_NAME:
            raise UserError(
                f"{FILE_NAME} is newer than the other records in its folder, which must come from an older"
                " backup. Put the newest ones back. Or rename this file, and give it as an assistant's copy."
            )
        latest = self._store.edition(Edition, self._record.written) or Edition()
        return code, Edition(batch=latest.batch, digests=latest.digests, out_of=latest.out_of)

    def take_in(self) -> list[str]:
        from xladdin.assignments.review_reading import at

        still_open = self._record.still_open if self._name == FILE_NAME else None
        before = still_open[1] if still_open and still_open[0] == self._code else self._edition
        shown = {cells.topic: cells for cells in before.shown}
        gone = [topic for topic in shown if topic not in self._rows and topic in self._log.current]
        if self._edition.whole:
            self._rows |= {topic: (self._name, Cells(topic)) for topic in gone}
        elif gone and self._name == FILE_NAME:
            self._notes.append(
                f"Rows were deleted from {FILE_NAME}, but their decisions still apply: {len(gone)}."
                " To take a decision back, clear its yellow cells."
            )
        typed, decisions = [], []
        for topic, (place, cells) in self._rows.items():
            if cells != (old := shown.get(topic, Cells(topic))):
                typed.append(cells)
                with at(place):
                    decisions += self._decide(cells, old, before.last_action)
        self._note_what_is_lacking({cells.topic for cells in typed})
        self._save(typed, decisions)
        return self._notes

    def _note_what_is_lacking(self, typed: set[Topic]) -> None:
        """A cell that was typed in and cleared again looks like that of an older copy, so it takes nothing back."""
        if self._name == FILE_NAME and self._record.still_open and self._record.still_open[0] == self._code:
            return
        topics = dict.fromkeys(cells.topic for cells in self._edition.taken if cells.topic not in typed)
        earlier = filter(None, map(self._log.current.get, topics))
        if lacking := [decision.describe() for decision in earlier if decision.by == self._name]:
            self._notes.append(
                f"{self._name} no longer has these decisions, but they still apply:"
                f" {some_of(lacking, _MOST_NAMED, '; ')}. {_TYPE_AGAIN}"
            )

    def _save(self, typed: list[Cells], decisions: list[Decision]) -> None:
        action = self._store.add_decisions(decisions) if decisions else self._log.last_action
        if withdrawn := sum(decision.is_empty for decision in decisions):
            self._notes.append(f"Decisions that were cleared in {self._name}, and so no longer apply: {withdrawn}.")
        taken = tuple(dict.fromkeys((*self._edition.taken, *typed)))
        if self._code:
            self._store.put_edition(self._code, replace(self._edition, taken=taken))
        record = replace(self._record, read=(*self._record.read, self._digest))
        if self._name == FILE_NAME:
            shown = tuple(cells for _, cells in self._rows.values() if cells.value or cells.comment)
            record = replace(record, still_open=(self._code, Edition(shown=shown, last_action=action)))
        self._store.put_record(record)

    def _decide(self, cells: Cells, old: Cells, last_seen: int) -> list[Decision]:
        """What a changed row comes to, given what else was decided since the copy was written."""
        topic, current = cells.topic, self._log.latest.get(cells.topic) or Decision(*cells.topic)
        wanted = replace(
            current, by=self._name, comment=current.comment if cells.comment == old.comment else cells.comment
        )
        if cells.value != old.value:
            wanted = replace(wanted, value=self._value(cells), conflict="")
        if cells.value != old.value or current.is_empty:
            wanted = replace(wanted, digest=self._edition.digests.get(topic.subject, ""), batch=self._edition.batch)
        if replace(wanted, by=current.by, batch=current.batch) == current and topic.kind != "file":
            return []
        if current.action <= last_seen or (current.is_empty and cells not in self._edition.taken):
            return [wanted] if not (wanted.is_empty and current.is_empty) else []
        return self._against_later(cells, wanted, current)

    def _against_later(self, cells: Cells, wanted: Decision, current: Decision) -> list[Decision]:
        """The topic was decided after this copy was written."""
        differs = wanted.value != current.value and (current.value is not None or bool(current.conflict))
        if cells in self._edition.taken or wanted.is_empty:
            if differs and self._may_change(current):
                self._notes.append(
                    f"{self._name} seems to be an old copy, so a later decision stays: {current.describe()}."
                    f" {_TYPE_AGAIN}"
                )
            return []
        if current.by != self._name and current.comment not in wanted.comment:
            wanted = replace(wanted, comment=f"{current.comment} {wanted.comment}".strip())
        if not differs:
            return [replace(wanted, conflict="" if wanted.value is not None else current.conflict)]
        if self._may_change(current):
            was = "a conflict" if current.conflict else current.outcome()
            self._notes.append(f"{self._name} changes {name_of(current.topic)} from {was} to {wanted.outcome()}.")
            return [wanted]
        return self._conflict(wanted, current)

    def _may_change(self, current: Decision) -> bool:
        """The instructor may change any decision, and an assistant their own."""
        return self._name == FILE_NAME or (self._name == current.by and not current.conflict)

    def _conflict(self, wanted: Decision, current: Decision) -> list[Decision]:
        earlier = current.conflict or f"{_source(current)} says {current.outcome()}."
        conflict = f"{earlier} {_source(wanted)} says {wanted.outcome()}."
        if current.kind not in (*SHARES, "file"):
            self._notes.append(f"Conflict about {name_of(current.topic)}: {conflict} The first one counts.")
            return []
        self._notes.append(f"Conflict about {name_of(current.topic)}: {conflict} It waits for your decision.")
        return [replace(wanted, value=None, conflict=conflict)]

    def _value(self, cells: Cells) -> float | str | None:
        topic = cells.topic
        if not cells.value:
            return None
        if topic.kind in SHARES:
            return share_of(cells.value, self._out_of(topic))
        if topic.kind == "adjustment":
            return marks_to_add(cells.value, self._out_of(topic))
        if cells.value == ASK_AGAIN:
            raise UserError(f"{ASK_AGAIN} is not a decision. Type one, or leave the cell empty.")
        return cells.value

    def _out_of(self, topic: Topic) -> float:
        """As the copy showed it, in case the marks were revised since."""
        return self._edition.out_of.get(topic.question or WHOLE) or out_of(self._exercise, self._log, topic.question)


def _source(decision: Decision) -> str:
    return "/".join(Path(decision.by).parts[-2:]) or "The app"
