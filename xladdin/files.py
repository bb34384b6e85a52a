"""Writing files so that a kill, or a file that Excel holds open, loses nothing."""

import hashlib
import os
import re
import threading
import zipfile
import zlib
from pathlib import Path

from xladdin.errors import UserError, explain
from xladdin.scratch import ScratchFile

Content = bytes | ScratchFile
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, ValueError)
"""What reading a damaged zip can raise."""
MAX_UNPACKED_BYTES = 60_000_000
"""The limit on a workbook that is opened to be calculated or edited."""
_UNSAFE = re.compile(r"[^\w.@+-]|^[.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).", re.IGNORECASE)


class FileInUseError(UserError):
    """Another program, such as Excel, holds a file open."""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_atomic(path: Path, content: Content) -> None:
    """Replace a file in one step, so that it is either the old one or the new one."""
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.tmp")
    try:
        with draft.open("wb") as stream:
            if isinstance(content, bytes):
                stream.write(content)
            else:
                content.copy_to(stream)
        draft.replace(path)
    except PermissionError:
        raise FileInUseError(f"Cannot write {path}. If it is open in Excel, close it and try again.") from None
    except OSError as error:
        raise UserError(explain(error)) from None
    finally:
        draft.unlink(missing_ok=True)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_if_changed(path: Path, content: Content) -> bool:
    """Leave a file alone when it is right already, so that it does not matter if it is open."""
    if changed := not _has(path, content):
        write_atomic(path, content)
    return changed


def _has(path: Path, content: Content) -> bool:
    if isinstance(content, bytes):
        return read_if_there(path) == content
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest() == content.digest()


def file_stem(text: str) -> str:
    """A name that every system accepts for a file. Different texts give different names."""
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)
