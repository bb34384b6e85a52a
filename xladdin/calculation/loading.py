"""From the bytes of an .xlsx file to a workbook that recalculates."""

import io
import zipfile
from contextlib import suppress
from itertools import chain
from posixpath import basename

from lxml import etree

from xladdin.calculation.live_workbook import RELATIVE_NAME, FileFacts, LiveWorkbook
from xladdin.calculation.scanning import count_formulas, find_arrays, find_formulas
from xladdin.spreadsheet.corrections import corrected
from xladdin.spreadsheet.engine import Book, EngineError, TooLargeError
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.references import is_relative
from xladdin.spreadsheet.repairs import needs_repair, repaired
from xladdin.spreadsheet.safe_xml import parse_xml

MAX_FORMULAS = 50_000
_SMALL_PART = 2_000_000


def load_workbook(
    content: bytes, random_seed: int | None = None, most_formulas: int = 10 * MAX_FORMULAS
) -> LiveWorkbook:
    """Raises EngineError, or what zipfile and lxml raise, for a file that cannot be read."""
    return LiveWorkbook(*open_book(content, zipfile.ZipFile(io.BytesIO(content)), random_seed, most_formulas))


def open_book(
    content: bytes, archive: zipfile.ZipFile, random_seed: int | None = None, most_formulas: int = MAX_FORMULAS
) -> tuple[Book, FileFacts]:
    """The workbook before any calculation, and what the engine does not tell about it."""
    if "xl/workbook.xml" not in archive.NameToInfo:
        content = repaired(content)
        archive = zipfile.ZipFile(io.BytesIO(content))
    workbook = read_xml(archive, "xl/workbook.xml")
    sheets = _sheet_parts(archive, workbook)
    facts = FileFacts(formulas={}, pivots=_pivots(archive, sheets))
    broken = _scan_sheets(archive, sheets, facts, most_formulas)
    try:
        book = Book.open(repaired(content) if broken else content, random_seed)
    except TooLargeError:
        raise
    except EngineError:
        book = Book.open(repaired(content), random_seed)
    for name in workbook.iter("{*}definedName"):
        facts.names.append((name.get("name", ""), name.get("localSheetId", ""), name.text or ""))
    _correct_names(book, facts, {str(number): sheet for number, sheet in enumerate(sheets)})
    return book, facts


def _correct_names(book: Book, facts: FileFacts, sheets: dict[str, str]) -> None:
    for name, number, formula in facts.names:
        if "_xlop." in formula.lower() and not number:
            # The engine gives #VALUE! for a LAMBDA with an optional parameter, as our portable functions have. With the
            # name gone, a call to one of ours reaches the Python core, and a call to any other goes to review.
            book.undefine(name)
        elif is_relative(formula) and _is_used(name, facts):
            # The engine reads such a name as if it had $ signs, and would give a wrong value without a word.
            with suppress(EngineError):
                book.define(name, f"={RELATIVE_NAME}()", sheets.get(number))
        elif "(" in formula and corrected(formula) != formula:
            with suppress(EngineError):  # A name that the engine cannot read is reported where it is used.
                book.define(name, f"={corrected(formula)}", sheets.get(number))


def _is_used(name: str, facts: FileFacts) -> bool:
    if facts.formulas is None:
        return True
    formulas = chain(facts.formulas.values(), (formula for _, _, formula in facts.names))
    return name.casefold() in "\n".join(formulas).casefold()


def read_xml(archive: zipfile.ZipFile, name: str) -> etree._Element:
    """A small part of the file; an empty element if there is none."""
    if name not in archive.NameToInfo:
        return etree.Element("missing")
    with archive.open(name) as stream:
        return parse_xml(stream.read(_SMALL_PART))


def _sheet_parts(archive: zipfile.ZipFile, workbook: etree._Element) -> dict[str, str]:
    """The name of each sheet's file."""
    links = read_xml(archive, "xl/_rels/workbook.xml.rels").iter("{*}Relationship")
    targets = {link.get("Id"): basename(link.get("Target", "")) for link in links}
    return {
        sheet.get("name", ""): targets.get(str(value), "")
        for sheet in workbook.iter("{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id")
    }


def _pivots(archive: zipfile.ZipFile, sheets: dict[str, str]) -> list[Area]:
    """Where the PivotTables stand."""
    if not any("pivotTable" in name for name in archive.NameToInfo):
        return []
    return [
        Area.parse(sheet, place.get("ref", "A1"))
        for sheet, part in sheets.items()
        for link in read_xml(archive, f"xl/worksheets/_rels/{part}.rels").iter("{*}Relationship")
        for place in read_xml(archive, f"xl/pivotTables/{basename(link.get('Target', ''))}").iter("{*}location")
    ]


def _scan_sheets(archive: zipfile.ZipFile, sheets: dict[str, str], facts: FileFacts, most_formulas: int) -> bool:
    """Note the formulas, and refuse too many before any is computed. Says whether the file needs repair."""
    members = {basename(name): member for name, member in archive.NameToInfo.items()}
    total, broken = 0, False
    for sheet, part in sheets.items():
        member = archive.NameToInfo.get(f"xl/worksheets/{part}") or members.get(part)
        if member is None:
            facts.formulas = None
            continue
        with archive.open(member) as stream:
            xml = stream.read(member.file_size)
        total += (count := count_formulas(xml))
        if count and total <= most_formulas:
            found = find_formulas(sheet, xml, count)
            facts.formulas = None if found is None or facts.formulas is None else facts.formulas | found
            facts.arrays |= find_arrays(sheet, xml)
            facts.refers_to_spills = facts.refers_to_spills or b"ANCHORARRAY" in xml
            broken = broken or needs_repair(xml)
    if total + sum(area.size - 1 for area in facts.arrays) > most_formulas:
        raise TooLargeError(f"It has over {most_formulas:,} formulas.")
    return broken
