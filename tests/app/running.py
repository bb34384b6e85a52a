"""The app as a real process, and as a browser without script sees it."""

import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import lxml.html
import openpyxl
from jinja2 import MemcachedBytecodeCache
from werkzeug.datastructures import MultiDict

from xladdin.app.course import Course
from xladdin.app.memory import AppMemory
from xladdin.app.server import create_app

ARABIC, MARKUP = "طالبة نموذجية", "=<img src=x onerror=document.title=1> & Sample"
ROSTER = f"id,name,section\n001,{ARABIC},A\n002,{MARKUP},B\n003,Sample Three,A\n004,Sample Four,B\n"
_CODE = {}
_COMPILED = MemcachedBytecodeCache(SimpleNamespace(get=_CODE.get, set=_CODE.__setitem__))
"""Compiling the templates again would be most of each test's time."""


@contextmanager
def launched(folder, *options, **environment):
    """Gives the process, and the address that it printed."""
    command = [sys.executable, "-m", "xladdin", "app", *([str(folder)] if folder else []), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/\S*", process.stdout.readline())[0]
        finally:
            process.kill()


class Visitor:
    """Follows links and sends forms by the words on the page."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.memory = AppMemory(Course(folder), "secret")
        self.app = create_app(self.memory)
        self.app.jinja_env.bytecode_cache = _COMPILED
        self.client = self.app.test_client()
        self.open("/?token=secret")

    def open(self, address):
        return self._show(self.client.get(address, follow_redirects=True))

    def _show(self, reply):
        if reply.request.path.startswith("/working/"):
            for job in self.memory.jobs.running():
                assert job.finished.wait(120)
            return self.open(reply.request.path)
        self.reply = reply
        if reply.mimetype == "text/html":
            self.page, self.path = lxml.html.fromstring(reply.text), reply.request.path
        return self

    @property
    def text(self):
        return words(self.page)

    def inside(self, element_id):
        return words(self.page.get_element_by_id(element_id))

    def follow(self, label):
        links = [link for link in self.page.iter("a") if label in words(link)]
        assert links, f"No link {label!r} in: {self.text}"
        return self.open(min(links, key=lambda link: words(link) != label).get("href"))

    def download(self, label):
        assert "attachment" in self.follow(label).reply.headers.get("Content-Disposition", ""), self.text
        return self.reply.data

    def press(self, label, within=None, **fields):
        scope = self.page.get_element_by_id(within) if within else self.page
        buttons = [button for button in scope.iter("button") if label in words(button)]
        assert buttons, f"No button {label!r} in: {self.text}"
        if name := buttons[0].get("name"):
            fields = {name: buttons[0].get("value", "")} | fields
        return self._send(next(buttons[0].iterancestors("form")), fields)

    def drop(self, field, files, **fields):
        [box] = self.page.xpath(f"//input[@name='{field}']")
        uploads = [
            (io.BytesIO(body if isinstance(body, bytes) else body.encode()), name) for name, body in files.items()
        ]
        return self._send(next(box.iterancestors("form")), {field: uploads} | fields)

    def _send(self, form, fields):
        values = MultiDict((name, value or "") for name, value in form.form_values())
        for name, value in fields.items():
            values.setlist(name, value if isinstance(value, list) else [] if value is None else [value])
        if form.method == "GET":
            return self._show(self.client.get(self.path, query_string=values, follow_redirects=True))
        reply = self.client.post(form.action, data=values)
        if reply.location:
            address = urlsplit(reply.location)
            return self.open(f"{address.path}?{address.query}")
        return self._show(reply)


def words(element):
    return " ".join(re.sub("[\u2068\u2069]", "", element.text_content()).split())


def workbook_with_55_questions():
    book = openpyxl.Workbook()
    for row in range(1, 56):
        book.active.append([f"Dose {row}", row, f"=B{row}*{row + 1}+{row}"])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
