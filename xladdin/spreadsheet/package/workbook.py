"""A package as a workbook: its sheets, defined names and properties."""

from collections.abc import Sequence
from functools import cached_property
from posixpath import dirname, join
from typing import NamedTuple, Self

from xladdin.phrases import free_name
from xladdin.spreadsheet.grid import Area, Cell, Value
from xladdin.spreadsheet.package.cell_styles import NO_STYLES, CellStyles
from xladdin.spreadsheet.package.empty_workbook import empty_parts
from xladdin.spreadsheet.package.markup import (
    Element,
    add,
    child,
    descendants,
    drop_attributes,
    link_id,
    local_name,
    namespace,
    read_text,
    remove,
    schema_order,
)
from xladdin.spreadsheet.package.page import SELECTED, Page
from xladdin.spreadsheet.package.parts import CONTENT_TYPE, ROOT, PackageError, Parts, zipped
from xladdin.spreadsheet.package.shared_texts import add_texts, replace_texts
from xladdin.spreadsheet.package.sheet import Sheet
from xladdin.spreadsheet.package.sheet_references import with_sheet_renamed

ORDER = schema_order("""
    fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews sheets functionGroups
    externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes
    webPublishing fileRecoveryPr webPublishObjects extLst
""")
FORMULA_ELEMENTS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula")


class Name(NamedTuple):
    """A defined name. `formula` has no "=", and `sheet` is empty unless the name belongs to one."""

    name: str
    formula: str
    sheet: str = ""


class Package:
    """An .xlsx or .xlsm file, opened for editing."""

    def __init__(self, content: bytes) -> None:
        self.parts = Parts(content)
        links = self.parts.links(ROOT, "officeDocument")
        if not links or not links[0].target.endswith(".xml"):
            raise PackageError("It is not an .xlsx file.")
        self.part, self.root = links[0].target, self.parts.xml(links[0].target)
        if local_name(self.root) != "workbook":
            raise PackageError("It is not a workbook.")
        self.parts.relationships = links[0].element.get("Type", "").rpartition("/")[0]
        self._sheets: dict[str, Sheet] = {}

    @classmethod
    def of(cls, pages: Sequence[Page]) -> Self:
        """A new workbook of our own sheets, which opens at the first."""
        package = cls(zipped(empty_parts()))
        for page in pages:
            package.add_page(page)
        return package

    def _entries(self) -> dict[str, Element]:
        return {entry.get("name", ""): entry for entry in self.root.iterfind("{*}sheets/{*}sheet")}

    def sheet_parts(self, *kinds: str) -> dict[str, str]:
        """The part of each sheet, in the order of the tabs. Kinds are "worksheet" and "chartsheet"."""
        targets = {link.id: link.target for link in self.parts.links(self.part, *kinds)}
        found = {name: targets.get(link_id(entry), "") for name, entry in self._entries().items()}
        return {name: part for name, part in found.items() if part in self.parts}

    @property
    def sheet_names(self) -> list[str]:
        """The sheets that have cells."""
        return list(self.sheet_parts("worksheet"))

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            part = self.sheet_parts("worksheet")[name]
            self._sheets[name] = Sheet(name, part, self.parts.xml(part), self.texts)
        return self._sheets[name]

    def sheets(self) -> list[Sheet]:
        return [self.sheet(name) for name in self.sheet_names]

    @cached_property
    def texts(self) -> list[str]:
        tables = map(self.parts.xml, self.parts.targets(self.part, "sharedStrings"))
        return [read_text(item) for table in tables for item in table.iterfind("{*}si")]

    def _text_table(self) -> Element:
        if not self.parts.targets(self.part, "sharedStrings"):
            self.add_part("sharedStrings", "sharedStrings.xml", f'<sst xmlns="{namespace(self.root)}"/>'.encode())
        return self.parts.xml(self.parts.targets(self.part, "sharedStrings")[0])

    def drop_unused_texts(self, first: Sequence[str] = ()) -> None:
        """A text stays in the file's table after its last cell is cleared. `first` take the table's first places."""
        sheets = map(self.parts.xml, self.sheet_parts().values())
        self.texts[:] = replace_texts(self._text_table(), sheets, first)

    @cached_property
    def styles(self) -> CellStyles:
        if not self.parts.targets(self.part, "styles"):
            self.add_part("styles", "styles.xml", NO_STYLES.format(namespace(self.root)).encode())
        return CellStyles(self.parts.xml(self.parts.targets(self.part, "styles")[0]))

    def add_part(self, kind: str, pattern: str, content: bytes) -> str:
        """Add a part that the workbook leads to, and give the id of the relationship."""
        return self.parts.add(self.part, kind, join(dirname(self.part), pattern), CONTENT_TYPE.format(kind), content).id

    def value(self, cell: Cell) -> Value:
        return self.sheet(cell.sheet).value(cell)

    def formula(self, cell: Cell) -> str:
        return self.sheet(cell.sheet).formula(cell)

    def number_format(self, cell: Cell) -> str:
        return self.styles.number_format(self.sheet(cell.sheet).style(cell))

    def write(self, cell: Cell, value: Value) -> None:
        self.sheet(cell.sheet).write(cell, value)

    def clear(self, area: Area) -> None:
        self.sheet(area.sheet).clear(area)

    def free_sheet_name(self, wanted: str) -> str:
        return free_name(wanted, self._entries())

    def add_page(self, page: Page, position: int | None = None, *, hidden: bool = False) -> None:
        """Add a sheet, by default as the last. Its name must be free."""
        if self.free_sheet_name(page.name) != page.name:
            raise PackageError(f"It already has a sheet called {page.name}.")
        before = list(self._entries())
        known, places = len(self.texts), dict[str, int]()
        content = page.to_xml(
            namespace(self.root), self.styles, lambda text: places.setdefault(text, known + len(places))
        )
        self.texts.extend(add_texts(self._text_table(), places))
        link = self.add_part("worksheet", "worksheets/sheet{}.xml", content)
        number = 1 + max((int(entry.get("sheetId", "0")) for entry in self._entries().values()), default=0)
        sheets = child(self.root, "sheets", ORDER)
        entry = add(sheets, "sheet", name=page.name, sheetId=str(number), **({"state": "hidden"} if hidden else {}))
        entry.set(f"{{{self.parts.relationships}}}id", link)
        sheets.insert(len(before) if position is None else position, entry)
        self._view()
        self._renumber(before)

    def remove_sheet(self, name: str) -> None:
        """Names that belong to it or point to it go too. Formulas that read it get #REF!."""
        before, entry = list(self._entries()), self._entries()[name]
        for link in self.parts.links(self.part):
            if link.id == link_id(entry):
                self.parts.unlink(link)
        remove(entry)
        self._sheets.pop(name, None)
        self._renumber(before)
        for defined in descendants(self.root, "definedName"):
            if with_sheet_renamed(defined.text or "", name, None) != (defined.text or ""):
                remove(defined, empty_parents=1)
        self._rewrite_references(name, None)

    def rename_sheet(self, old: str, new: str) -> None:
        """Formulas, names, charts and links follow."""
        self._entries()[old].set("name", new)
        self._rewrite_references(old, new)
        for part in self.parts.reachable("pivotCacheDefinition"):
            for source in descendants(self.parts.xml(part), "worksheetSource"):
                if source.get("sheet") == old:
                    source.set("sheet", new)

    def formula_parts(self) -> list[str]:
        """The parts that can hold formulas."""
        return [self.part, *self.parts.reachable("worksheet", "chart", "chartEx", "table")]

    def _rewrite_references(self, old: str, new: str | None) -> None:
        for root in map(self.parts.xml, self.formula_parts()):
            for formula in descendants(root, *FORMULA_ELEMENTS):
                if formula.text and "!" in formula.text:
                    formula.text = with_sheet_renamed(formula.text, old, new)
            for link in descendants(root, "hyperlink"):
                if location := link.get("location"):
                    link.set("location", with_sheet_renamed(location, old, new))
        for sheet in self._sheets.values():
            sheet.finish()
        self._sheets.clear()
        self._forget_calculation_order()

    def _view(self) -> Element:
        return child(child(self.root, "bookViews", ORDER), "workbookView", ["workbookView"])

    def _renumber(self, before: list[str]) -> None:
        """Names and views refer to sheets by their places among the tabs."""
        now = {name: str(place) for place, name in enumerate(self._entries())}
        places = {str(place): now[name] for place, name in enumerate(before) if name in now}
        for defined in descendants(self.root, "definedName"):
            if (place := defined.get("localSheetId")) in places:
                defined.set("localSheetId", places[place])
            elif place is not None:
                remove(defined, empty_parents=1)
        for view in descendants(self.root, "workbookView"):
            drop_attributes(view, "firstSheet")
            shown = next((now[name] for name in now if not self.is_hidden(name)), "0")
            view.set("activeTab", places.get(view.get("activeTab", "0"), shown))

    @property
    def counts_days_from_1904(self) -> bool:
        """As Excel for Mac did. The same number is then a date four years later."""
        return any(entry.get("date1904") in ("1", "true") for entry in self.root.iterfind("{*}workbookPr"))

    def is_hidden(self, name: str) -> bool:
        return self._entries()[name].get("state", "visible") != "visible"

    def unhide(self, name: str) -> None:
        drop_attributes(self._entries()[name], "state")

    def open_at(self, name: str) -> None:
        """Make it the only selected sheet: what is typed goes into every one that is selected."""
        self.unhide(name)
        self._view().set("activeTab", str(list(self._entries()).index(name)))
        for other, part in self.sheet_parts().items():
            content = self.parts.read(part)
            is_right = f"<sheetView{SELECTED}".encode() in content if other == name else b"tabSelected" not in content
            if not is_right:
                for view in self.parts.xml(part).iterfind("{*}sheetViews/{*}sheetView"):
                    view.set("tabSelected", str(int(other == name)))

    def names(self) -> list[Name]:
        return list(map(self._name, descendants(self.root, "definedName")))

    def _name(self, entry: Element) -> Name:
        sheets = {str(place): name for place, name in enumerate(self._entries())}
        return Name(entry.get("name", ""), entry.text or "", sheets.get(entry.get("localSheetId", ""), ""))

    @cached_property
    def _names_taken(self) -> set[str]:
        """Each name that is or was defined, so that a new one needs no search."""
        return {entry.get("name", "").casefold() for entry in descendants(self.root, "definedName")}

    def define(self, name: str, target: Area | str, sheet: str = "") -> None:
        """Name a range or a stored formula. A name for the whole workbook replaces each of that spelling."""
        if name.casefold() in self._names_taken:
            self.undefine(name, sheet or None)
        self._names_taken.add(name.casefold())
        entry = add(child(self.root, "definedNames", ORDER), "definedName", name=name)
        entry.text = target.reference if isinstance(target, Area) else target.removeprefix("=")
        if sheet:
            entry.set("localSheetId", str(list(self._entries()).index(sheet)))

    def undefine(self, name: str, sheet: str | None = None) -> None:
        for entry in descendants(self.root, "definedName"):
            if entry.get("name", "").casefold() == name.casefold() and sheet in (None, self._name(entry).sheet):
                remove(entry, empty_parents=1)

    def calculate_on_opening(self) -> None:
        settings = child(self.root, "calcPr", ORDER)
        drop_attributes(settings, "calcMode")
        settings.set("fullCalcOnLoad", "1")

    def _forget_calculation_order(self) -> None:
        """Excel makes the list again, and calls a file damaged if the list has a cell with no formula."""
        for link in self.parts.links(self.part, "calcChain"):
            self.parts.unlink(link)

    def contents(self) -> dict[str, bytes]:
        """Each part as it will be saved."""
        if self._sheets:
            self._forget_calculation_order()
        for sheet in self._sheets.values():
            sheet.finish()
        return self.parts.contents()

    def to_bytes(self) -> bytes:
        return zipped(self.contents())
