"""Excel tables, and the formulas that refer to them by name."""

from typing import NamedTuple

from xladdin.spreadsheet.formulas import tokens
from xladdin.spreadsheet.grid import Area, Cell
from xladdin.spreadsheet.package.markup import Element
from xladdin.spreadsheet.package.workbook import Package


class ExcelTable(NamedTuple):
    name: str
    area: Area
    """With its headings and its totals."""
    root: Element


def tables(package: Package) -> list[ExcelTable]:
    return [
        ExcelTable(root.get("displayName", ""), Area.parse(sheet, root.get("ref", "A1")), root)
        for sheet, part in package.sheet_parts("worksheet").items()
        for root in map(package.parts.xml, package.parts.targets(part, "table"))
    ]


def spell_out_table_references(package: Package) -> bool:
    """Write Sales[] for Sales, and Sales[Units] for [Units] inside that table. Says whether any formula changed.

    Excel reads both spellings. The engine reads only the longer one.
    """
    found, changed = tables(package), False
    for sheet in package.sheets() if found else ():
        for cell in sheet.computed():
            formula = sheet.formula(cell)
            if (longer := "".join(_spelled_out(token, cell, found) for token in tokens(formula))) != formula:
                sheet.change_formula(cell, longer)
                changed = True
    return changed


def _spelled_out(token: str, cell: Cell, found: list[ExcelTable]) -> str:
    for table in found:
        if token.casefold() == table.name.casefold():
            return f"{token}[]"
        if token.startswith("[") and token.endswith("]") and table.area.contains(cell):
            return table.name + token
    return token
