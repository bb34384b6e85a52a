"""Writing the results: only what has changed, and without losing what the instructor did to the earlier ones."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from xladdin.assignments.store import Store, reading, writing
from xladdin.files import Content, FileInUseError, digest_of, read_if_there, write_atomic, write_if_changed

ANSWER_KEY, PRACTICE, REPORT = "answer-key.xlsx", "practice.xlsx", "results/report.html"


class Written(msgspec.Struct):
    """What was last written into the folder."""

    sources: dict[str, str] = {}
    """For a file, a digest of all that it was made from."""
    workbooks: dict[str, list[str]] = {}
    """For a workbook that people may edit, the digests that show that they have not."""
    folders: dict[str, list[str]] = {}
    """The files in a folder that is replaced as a whole."""


class LastPublished(msgspec.Struct, frozen=True):
    """How far the class and the decisions had got when the results were last written."""

    class_changes: int = -1
    last_action: int = 0


def source_of(*parts: object) -> str:
    return digest_of(msgspec.json.encode(parts))[:16]


class Outputs:
    """Writes every file that it can, and collects the names of those that another program holds open."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reading(folder) as store:
            self._written = store.record(Written)
        self.locked: list[str] = []

    def write(self, name: str, content: Content) -> None:
        try:
            write_if_changed(self._folder / name, content)
        except (FileInUseError, PermissionError):
            self.locked.append(name)

    def remove_outdated(self, sources: Mapping[str, str]) -> None:
        """Call it before `refresh`. A kill then leaves no old mark, and no new file with an old source on record."""
        stale = [name for name, source in sources.items() if self._written.sources.get(name, source) != source]
        for name in stale:
            del self._written.sources[name]
            with suppress(PermissionError):  # Writing it again reports that it is open.
                (self._folder / name).unlink(missing_ok=True)
        if stale:
            self.save()

    def refresh(self, name: str, source: str, make: Callable[[], bytes]) -> bytes:
        """A file's content, made and written again only if its source has changed. Empty content is no file."""
        if self._written.sources.get(name) == source and (kept := self._read(name)):
            return kept
        if content := make():
            self.write(name, content)
        if content and name not in self.locked:
            self._written.sources[name] = source
        return content

    def _read(self, name: str) -> bytes | None:
        try:
            return read_if_there(self._folder / name)
        except PermissionError:
            return None

    def write_editable(self, name: str, content: bytes) -> Path | None:
        """Write a workbook that people may edit. One that was edited is first copied; the copy is returned."""
        path, copy, old = self._folder / name, None, self._read(name)
        if old is None and path.exists():
            self.locked.append(name)
            return None
        if old is not None and digest_of(old) not in self._written.workbooks.get(name, []):
            saved = datetime.fromtimestamp(path.stat().st_mtime)
            copy = path.with_stem(f"{path.stem}-edited-{saved:%Y-%m-%d}-{digest_of(old)[:6]}")
            write_atomic(copy, old)
        # Both are noted first, so that a kill leaves neither looking edited.
        self._written.workbooks[name] = [digest_of(version) for version in (old, content) if version is not None]
        self.save()
        self.write(name, content)
        return copy

    def keep_only(self, name: str, files: list[str]) -> None:
        """Remove the files that an earlier run wrote into a folder, and this one does not."""
        stuck = []
        for relative in set(self._written.folders.get(name, [])) - set(files):
            try:
                (self._folder / name / relative).unlink(missing_ok=True)
            except PermissionError:
                stuck.append(relative)
                self.locked.append(f"{name}/{relative}")
        if self._written.folders.get(name, []) != [*files, *stuck]:
            self._written.folders[name] = [*files, *stuck]
            self.save()

    def replace_folder(self, name: str, files: Mapping[str, Content]) -> None:
        self.keep_only(name, list(files))
        for relative, content in files.items():
            self.write(f"{name}/{relative}", content)

    def save(self) -> None:
        with writing(self._folder, class_changes=False) as store:
            self.save_in(store)

    def save_in(self, store: Store) -> None:
        store.put_record(self._written)
