"""From bytes to a workbook, or to the reason why they are none."""

import io
import zipfile
from dataclasses import dataclass, field

from lxml import etree

from xladdin.calculation.live_workbook import FileFacts
from xladdin.calculation.loading import MAX_FORMULAS, open_book, read_xml
from xladdin.files import MAX_UNPACKED_BYTES, ZIP_ERRORS
from xladdin.spreadsheet.engine import MAX_CELLS, Book, EngineError, TooLargeError
from xladdin.spreadsheet.grid import Value

TOO_LARGE = (
    f"It unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB, or has over {MAX_CELLS:,} cells"
    f" or {MAX_FORMULAS:,} formulas."
    " Mark it by hand, or ask for it without the extra cells."
)
DAMAGED = "The workbook is damaged. If Excel can open it, save a copy and grade that; otherwise ask for it again."
PASSWORD = "It is password-protected. Ask for it without the password."
_OLE = b"\xd0\xcf\x11\xe0"
_XLS_START = bytes.fromhex("0908100000060500")  # An .xls names its parts at the end, which may be lost.
_CUT_SHORT = "The file is cut short or damaged. Ask for it again."
_PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"RIFF", b"II*\0", b"MM\0*")
_VALUE_ROWS, _VALUE_COLUMNS = 3000, 100


class UnreadableError(Exception):
    """A file that cannot be marked. It is `foreign` when it is whole, but not a workbook."""

    def __init__(self, reason: str, *, foreign: bool = False) -> None:
        super().__init__(reason)
        self.foreign = foreign


@dataclass(frozen=True, slots=True)
class Opened:
    book: Book
    facts: FileFacts = field(default_factory=FileFacts)
    properties: dict[str, str] = field(default_factory=dict)
    saved_at: str = ""
    drawings: int = 0
    """How many charts and pictures it has."""


def legacy_format(content: bytes) -> str | None:
    """The suffix of a spreadsheet that the engine cannot read itself."""
    if content.startswith(_OLE):
        return ".xls" if "Workbook".encode("utf-16-le") in content and not _encrypted(content) else None
    if content.startswith(b"PK") and b"application/vnd.oasis.opendocument.spreadsheet" in content[:200]:
        return ".ods"
    return ".xlsb" if content.startswith(b"PK") and b"xl/workbook.bin" in content else None


def _encrypted(content: bytes) -> bool:
    return "EncryptedPackage".encode("utf-16-le") in content


def open_archive(content: bytes) -> zipfile.ZipFile:
    if not content:
        raise UnreadableError("The file is empty. Ask for it again.")
    if content.startswith(_OLE) and _encrypted(content):
        raise UnreadableError(PASSWORD)
    if content.startswith(_OLE) and _XLS_START in content:
        raise UnreadableError(_CUT_SHORT)
    if not content.startswith(b"PK"):
        picture = content.startswith(_PICTURES) or content[4:8] == b"ftyp"
        kind = "a PDF" if content.startswith(b"%PDF") else "a photo" if picture else "some other kind of file"
        raise UnreadableError(f"It is {kind}, not a workbook. Ask for the .xlsx file.", foreign=True)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_ERRORS:
        raise UnreadableError(_CUT_SHORT) from None
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableError(TOO_LARGE)
    return archive


def open_workbook(content: bytes) -> Opened:
    archive = open_archive(content)
    names = archive.namelist()
    if not any(name.lstrip("/").startswith(("xl/", "xl\\")) for name in names):
        kind = "a Numbers document" if any(name.endswith(".iwa") for name in names) else "a document or a zip"
        raise UnreadableError(f"It is {kind}, not an Excel workbook. Ask for it as .xlsx.", foreign=True)
    try:
        book, facts = open_book(content, archive)
        properties = {
            str(entry.get("name")): "".join(map(str, entry.itertext())).strip()
            for entry in read_xml(archive, "docProps/custom.xml").iter("{*}property")
        }
        saved_at = "".join(entry.text or "" for entry in read_xml(archive, "docProps/core.xml").iter("{*}modified"))
    except TooLargeError:
        raise UnreadableError(TOO_LARGE) from None
    except (EngineError, etree.LxmlError, *ZIP_ERRORS):
        raise UnreadableError(DAMAGED) from None
    drawings = sum(name.startswith(("xl/charts/chart", "xl/media/")) for name in names)
    return Opened(book, facts, properties, saved_at, drawings)


def open_values(content: bytes) -> Opened:
    """A workbook of the values that an .xls or .ods file shows, without its formulas."""
    import python_calamine

    if content.startswith(b"PK"):
        open_archive(content)
    try:
        workbook = python_calamine.load_workbook(io.BytesIO(content))
        sheets = {name: workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names}
        rows = {name: sheet.to_python(skip_empty_area=False, nrows=_VALUE_ROWS) for name, sheet in sheets.items()}
    except python_calamine.PasswordError:
        raise UnreadableError(PASSWORD) from None
    except python_calamine.CalamineError:
        raise UnreadableError(DAMAGED) from None
    values = {name: [[_value(cell) for cell in row[:_VALUE_COLUMNS]] for row in found] for name, found in rows.items()}
    return Opened(Book.from_values(values))


def _value(cell: object) -> Value:
    if isinstance(cell, bool):
        return cell
    return float(cell) if isinstance(cell, int | float) else str(cell) or None
