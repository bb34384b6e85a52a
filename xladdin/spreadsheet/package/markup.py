"""Small steps on XML. Elements are found by their local names, so that Strict files need no code of their own."""

import re
from collections.abc import Sequence
from html import escape

from lxml import etree

from xladdin.spreadsheet.grid import Error, Unavailable, Value
from xladdin.spreadsheet.safe_xml import parse_xml
from xladdin.spreadsheet.text import clean

Element = etree._Element

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_LONGEST_TEXT = 32_767


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def namespace(element: Element) -> str:
    return element.tag[1:].partition("}")[0]


def find(parent: Element, name: str) -> Element | None:
    return parent.find(f"{{*}}{name}")


def descendants(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def add(parent: Element, tag: str, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, f"{{{namespace(parent)}}}{tag}", attributes)


def fragment(parent: Element, xml: str) -> Element:
    """An element from text that names no namespace, ready to go into `parent`."""
    return parse_xml(f'<x xmlns="{namespace(parent)}">{xml}</x>')[0]


def schema_order(names: str) -> list[str]:
    """The children that an element may have, in the order that the schema demands."""
    return names.split()


def child(parent: Element, name: str, order: Sequence[str]) -> Element:
    """The child with this name. A missing one is added."""
    found = find(parent, name)
    return insert(parent, add(parent, name), order) if found is None else found


def insert(parent: Element, element: Element, order: Sequence[str]) -> Element:
    """Put a child where the schema's `order` wants it."""
    earlier = order[: order.index(local_name(element)) + 1]
    places = [place for place, other in enumerate(parent, 1) if other is not element and local_name(other) in earlier]
    parent.insert(max(places, default=0), element)
    return element


def remove(element: Element, *, empty_parents: int = 0) -> None:
    """Take an element out, with up to so many levels of lists that it leaves empty, which Excel would refuse."""
    parent = element.getparent()
    if parent is None:
        return
    parent.remove(element)
    if parent.get("count"):
        parent.set("count", str(len(parent)))
    if empty_parents and not len(parent):
        remove(parent, empty_parents=empty_parents - 1)


def drop_attributes(element: Element, *names: str) -> None:
    for name in names:
        if name in element.attrib:
            del element.attrib[name]


def link_id(element: Element) -> str:
    """The id of the relationship that an element uses."""
    return next((str(value) for key, value in element.items() if str(key).endswith("relationships}id")), "")


def read_text(item: Element) -> str:
    """The text of a shared or inline string, without its phonetic guide."""
    is_plain = len(item) == 1 and local_name(item[0]) == "t"
    runs = item if is_plain else [*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")]
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), "".join([run.text or "" for run in runs]))


def escaped(text: str) -> str:
    return escape(clean(text))


def text_xml(text: str) -> str:
    kept = _ESCAPED.sub(r"_x005F\g<0>", text[:_LONGEST_TEXT])
    return f'<t xml:space="preserve">{escaped(kept)}</t>'


def cell_ending(value: Value, formula: str = "") -> str:
    """A cell's XML from its type on. `formula` is a whole <f> element, and the value is then its saved result."""
    match value:
        case None | Unavailable():
            return f">{formula}</c>"
        case bool():
            return f' t="b">{formula}<v>{value:d}</v></c>'
        case Error(code):
            return f' t="e">{formula}<v>{escaped(code)}</v></c>'
        case str() if formula:
            return f' t="str">{formula}<v>{escaped(value)}</v></c>'
        case str():
            return f' t="inlineStr"><is>{text_xml(value)}</is></c>'
        case _:
            number = repr(value + 0.0).removesuffix(".0")  # The sum turns -0 into 0.
            return f">{formula}<v>{number}</v></c>"
