"""Content that would not fit in memory for a very large class. It moves to a temporary file once it is large."""

import hashlib
import io
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import IO

_MOST_IN_MEMORY = 16_000_000


class ScratchFile:
    def __init__(self) -> None:
        self.stream = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        self._reading = threading.Lock()
        weakref.finalize(self, self.stream.close)

    def __len__(self) -> int:
        return self.stream.seek(0, io.SEEK_END)

    def __bytes__(self) -> bytes:
        with self._reading:  # The app may be asked for one download twice at once.
            self.stream.seek(0)
            return self.stream.read()

    def digest(self) -> bytes:
        self.stream.seek(0)
        return hashlib.file_digest(self.stream, "sha256").digest()

    def copy_to(self, target: IO[bytes]) -> None:
        self.stream.seek(0)
        shutil.copyfileobj(self.stream, target)


class ScratchFiles(Mapping[str, bytes]):
    """Many small contents, by name."""

    def __init__(self) -> None:
        self._all = ScratchFile()
        self._places: dict[str, tuple[int, int]] = {}

    def __setitem__(self, name: str, content: bytes) -> None:
        self._places[name] = len(self._all), len(content)
        self._all.stream.write(content)

    def __getitem__(self, name: str) -> bytes:
        start, size = self._places[name]
        self._all.stream.seek(start)
        return self._all.stream.read(size)

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
