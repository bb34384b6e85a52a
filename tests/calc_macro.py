"""Runs inside LibreOffice as a Python macro, and does there what `tests.calc.Calc` asks over a local socket."""

import json
import os
import socket
import time
import traceback

import uno
import unohelper
from com.sun.star.beans import PropertyValue
from com.sun.star.task import XInteractionHandler
from com.sun.star.ucb import XCommandEnvironment

CONTEXT = uno.getComponentContext()


def service(name):
    return CONTEXT.ServiceManager.createInstanceWithContext(name, CONTEXT)


class Approval(unohelper.Base, XCommandEnvironment, XInteractionHandler):
    """Says yes when the extension manager asks whether to install."""

    def getInteractionHandler(self):
        return self

    def getProgressHandler(self):
        return None

    def handle(self, request):
        request.getContinuations()[0].select()


def shown(cell):
    """A number, a text, or {"error": what the cell shows}."""
    if cell.getError():
        return {"error": cell.getString()}
    return cell.getDataArray()[0][0]


class Session:
    document = None

    def add_extension(self, url):
        manager = CONTEXT.getValueByName("/singletons/com.sun.star.deployment.ExtensionManager")
        manager.addExtension(url, (), "user", None, Approval())

    def open(self, url="private:factory/scalc"):
        if self.document:
            self.document.close(True)
        hidden = PropertyValue(Name="Hidden", Value=True)
        self.document = service("com.sun.star.frame.Desktop").loadComponentFromURL(url, "_blank", 0, (hidden,))

    def save(self, url, filter_name):
        self.document.storeToURL(url, (PropertyValue(Name="FilterName", Value=filter_name),))

    def cells(self, address):
        sheet, _, address = address.rpartition("!")
        return self.document.Sheets[sheet or 0].getCellRangeByName(address)

    def add_sheet(self, name):
        self.document.Sheets.insertNewByName(name, len(self.document.Sheets))

    def name(self, name, address):
        cells = self.cells(address)
        self.document.NamedRanges.addNewByName(name, cells.AbsoluteName, cells[0, 0].CellAddress, 0)

    def block(self, corner, rows):
        cells = self.cells(corner)
        cursor = cells.Spreadsheet.createCursorByRange(cells)
        cursor.collapseToSize(len(rows[0]), len(rows))
        return cursor

    def put(self, corner, rows):
        self.block(corner, rows).setDataArray([["" if cell is None else cell for cell in row] for row in rows])

    def put_formulas(self, corner, rows):
        self.block(corner, rows).setFormulaArray(rows)

    def type(self, address, formula):
        """Enter a formula as a person would; over several cells, as an array."""
        cells = self.cells(address)
        if ":" in address:
            cells[0, 0].FormulaLocal = formula
            cells.setArrayFormula(cells[0, 0].Formula)
        else:
            cells.FormulaLocal = formula
        return self.read(address)

    def read(self, address):
        cells = self.cells(address)
        if ":" not in address:
            return shown(cells)
        return [[shown(cells[row, column]) for column in range(len(cells.Columns))] for row in range(len(cells.Rows))]

    def insert_rows(self, address):
        area = self.cells(address).RangeAddress
        self.cells(address).Spreadsheet.Rows.insertByIndex(area.StartRow, area.EndRow - area.StartRow + 1)

    def delete_rows(self, address):
        area = self.cells(address).RangeAddress
        self.cells(address).Spreadsheet.Rows.removeByIndex(area.StartRow, area.EndRow - area.StartRow + 1)

    def insert_column(self, address):
        self.cells(address).Spreadsheet.Columns.insertByIndex(self.cells(address).RangeAddress.StartColumn, 1)

    def rename_sheet(self, old, new):
        self.document.Sheets[old].Name = new

    def move_sheet(self, name, place):
        self.document.Sheets.moveByName(name, place)

    def copy_sheet(self, name, new):
        self.document.Sheets.copyByName(name, new, len(self.document.Sheets))

    def cut_and_paste(self, source, target):
        self.cells(source).Spreadsheet.moveRange(self.cells(target).CellAddress, self.cells(source).RangeAddress)

    def fill_down(self, address):
        self.cells(address).fillAuto(0, 1)

    def sort(self, address, column):
        field = uno.createUnoStruct("com.sun.star.table.TableSortField", Field=column, IsAscending=True)
        fields = uno.Any("[]com.sun.star.table.TableSortField", (field,))
        self.cells(address).sort((PropertyValue(Name="SortFields", Value=fields),))

    def filter(self, address, column, text):
        field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField", Field=column, StringValue=text)
        field.Operator = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
        descriptor = self.cells(address).createFilterDescriptor(True)
        descriptor.ContainsHeader = True
        descriptor.setFilterFields((field,))
        self.cells(address).filter(descriptor)

    def pivot(self, source, target, rows, columns):
        """Count the first column by two others."""
        tables = self.cells(target).Spreadsheet.DataPilotTables
        descriptor = tables.createDataPilotDescriptor()
        descriptor.SourceRange, descriptor.ShowFilterButton = self.cells(source).RangeAddress, False
        for place, role in ((rows, "ROW"), (columns, "COLUMN"), (0, "DATA")):
            descriptor.DataPilotFields[place].Orientation = uno.Enum(
                "com.sun.star.sheet.DataPilotFieldOrientation", role
            )
        descriptor.DataPilotFields[0].Function = uno.Enum("com.sun.star.sheet.GeneralFunction", "COUNT")
        tables.insertNewByName("Counts", self.cells(target).CellAddress, descriptor)

    def recalculate(self):
        """The seconds that it takes."""
        start = time.perf_counter()
        self.document.calculateAll()
        return time.perf_counter() - start

    def help(self, name):
        """What the function wizard shows."""
        about = {item.Name: item.Value for item in service("com.sun.star.sheet.FunctionDescriptions").getByName(name)}
        return [about["Description"], [[argument.Name, argument.Description] for argument in about["Arguments"]]]


def main(*_):
    session = Session()
    try:
        with socket.create_connection(("127.0.0.1", int(os.environ["XLADDIN_TEST_PORT"]))) as connection:
            for line in connection.makefile("rb"):
                method, arguments = json.loads(line)
                try:
                    reply = {"result": getattr(session, method)(*arguments)}
                except Exception:
                    reply = {"failure": traceback.format_exc()}
                connection.sendall(json.dumps(reply).encode() + b"\n")
    finally:
        if session.document:
            session.document.close(True)
        service("com.sun.star.frame.Desktop").terminate()
