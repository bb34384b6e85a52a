"""The zip of parts that an .xlsx is, and the relationships between them."""

import io
import posixpath
import zipfile
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from xladdin.files import MAX_UNPACKED_BYTES, ZIP_ERRORS
from xladdin.spreadsheet.package.markup import Element, add, remove
from xladdin.spreadsheet.safe_xml import parse_xml

ROOT = ""
"""Stands for the package itself, as the source of a relationship."""
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPES = "[Content_Types].xml"
STANDARD = "http://schemas.openxmlformats.org"
_NO_LINKS = f'<Relationships xmlns="{STANDARD}/package/2006/relationships"/>'.encode()
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"

# Or a file's bytes would depend on whether openpyxl, which does the same, has been imported.
etree.register_namespace("r", RELATIONSHIPS)


class PackageError(Exception):
    """The bytes are no .xlsx that can be edited."""


class Link(NamedTuple):
    """A relationship. `kind` is the last word of its type, and `target` a part's name unless it is `external`."""

    id: str
    kind: str
    target: str
    external: bool
    element: Element


def zipped(parts: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """The same bytes on every run and system."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in parts.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _links_part(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Parts:
    """A part is parsed when it is first asked for. The others are saved byte for byte."""

    def __init__(self, content: bytes) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                    raise PackageError(f"It unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB.")
                self._parts: dict[str, bytes | Element] = {
                    member.filename.replace("\\", "/").lstrip("/"): archive.read(member) for member in members
                }
        except ZIP_ERRORS as error:
            raise PackageError("It is not an .xlsx file, or it is damaged or has a password.") from error
        self._spelling = {name.lower(): name for name in self._parts}
        self._unlinked = False
        self.relationships = RELATIONSHIPS
        """What the types of relationships begin with. Strict files have their own."""

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def read(self, name: str) -> bytes:
        part = self._parts[name]
        return part if isinstance(part, bytes) else etree.tostring(part, encoding="UTF-8", standalone=True)

    def xml(self, name: str) -> Element:
        """A part's root element. Changes to it are saved."""
        try:
            part = self._parts[name]
            root = self._parts[name] = parse_xml(part) if isinstance(part, bytes) else part
        except (KeyError, etree.LxmlError) as error:
            raise PackageError(f"It is damaged: {name} cannot be read.") from error
        return root

    def replace(self, name: str, content: bytes) -> None:
        self._parts[name] = content

    def add(self, source: str, kind: str, pattern: str, content_type: str, content: bytes) -> Link:
        """A new part and the relationship to it. A number in the place of `{}` makes its name new."""
        taken = {name.lower() for name in self._parts}
        name = pattern
        if "{}" in pattern:
            name = next(pattern.format(number) for number in count(1) if pattern.format(number).lower() not in taken)
        self._parts[name] = content
        self._spelling[name.lower()] = name
        self.set_content_type(name, content_type)
        self._parts.setdefault(_links_part(source), _NO_LINKS)
        ids = {link.id for link in self.links(source)}
        new_id = next(f"rId{number}" for number in count(len(ids) + 1) if f"rId{number}" not in ids)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(source)}")
        full_kind = kind if "/" in kind else f"{self.relationships}/{kind}"
        add(self.xml(_links_part(source)), "Relationship", Id=new_id, Type=full_kind, Target=target)
        return self.links(source)[-1]

    def content_type(self, name: str) -> str:
        entries = (entry for entry in self.xml(TYPES) if entry.get("PartName", "").lower() == f"/{name}".lower())
        return next((entry.get("ContentType", "") for entry in entries), "")

    def set_content_type(self, name: str, content_type: str) -> None:
        self._forget_type(name)
        add(self.xml(TYPES), "Override", PartName=f"/{name}", ContentType=content_type)

    def _forget_type(self, name: str) -> None:
        for entry in list(self.xml(TYPES)):
            if entry.get("PartName", "").lower() == f"/{name}".lower():
                remove(entry)

    def links(self, source: str, *kinds: str) -> list[Link]:
        """The relationships from a part: all, or those of some kinds."""
        if _links_part(source) not in self._parts:
            return []
        found = (self._link(source, entry) for entry in self.xml(_links_part(source)).iterfind("{*}Relationship"))
        return [link for link in found if not kinds or link.kind in kinds]

    def _link(self, source: str, entry: Element) -> Link:
        target, external = entry.get("Target", ""), entry.get("TargetMode") == "External"
        if not external:
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")
            target = self._spelling.get(path.lower()) or self._spelling.get(unquote(path).lower(), path)
        return Link(entry.get("Id", ""), entry.get("Type", "").rpartition("/")[2], target, external, entry)

    def targets(self, source: str, *kinds: str) -> list[str]:
        """The parts that one part leads to."""
        return [link.target for link in self.links(source, *kinds) if not link.external and link.target in self]

    def unlink(self, link: Link) -> None:
        """A part that nothing leads to any more is left out on saving."""
        remove(link.element)
        self._unlinked = True

    def reachable(self, *kinds: str) -> list[str]:
        """Every part that relationships lead to from the root, or those that they give one of these kinds."""
        found, waiting = {ROOT: ""}, [ROOT]
        while waiting:
            for link in self.links(waiting.pop()):
                if not link.external and link.target in self and link.target not in found:
                    found[link.target] = link.kind
                    waiting.append(link.target)
        return [name for name, kind in found.items() if name != ROOT and (not kinds or kind in kinds)]

    def drop_unreachable(self) -> None:
        kept = {ROOT, TYPES, *self.reachable()}
        kept |= {_links_part(name) for name in kept if self.links(name)}
        for name in self._parts.keys() - kept:
            del self._parts[name]
            self._forget_type(name)
        self._unlinked = False

    def contents(self) -> dict[str, bytes]:
        if self._unlinked:
            self.drop_unreachable()
        return {name: self.read(name) for name in sorted(self._parts, key=lambda name: name != TYPES)}
