"""The names in a zip that a system wrote, and the zips that take files to students."""

import contextlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xladdin.files import file_stem
from xladdin.lms.model import Delivery, Student
from xladdin.scratch import ScratchFile

SMALL_UPLOAD = 2 * 2**20
"""PHP's default limit on an upload. A larger zip is also given by section."""
_UTF8_FLAG = 0x800


class Parcel(NamedTuple):
    """A file for a student, and its name in the zip."""

    student: Student
    entry: str
    read: Callable[[], bytes]


def member_name(member: zipfile.ZipInfo) -> str:
    """A member's path, separated by "/". Brightspace and macOS write UTF-8 without the flag that says so."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def add_zips(delivery: Delivery, name: str, parcels: Sequence[Parcel], step: str) -> None:
    """Add one zip of the parcels, and one for each section too if it is large. The step names it as `{file}`."""
    whole, step = _zip(parcels), step.format(file=f"{name}.zip")
    sections: dict[str, list[Parcel]] = defaultdict(list)
    for parcel in parcels:
        sections[slug(parcel.student.section.lower()) or "no-section"].append(parcel)
    if len(whole) <= SMALL_UPLOAD or len(sections) == 1:
        delivery.add(f"{name}.zip", whole, step)
        return
    step += f" If it is over the upload limit, give it each zip in {name}-by-section instead."
    delivery.add(f"{name}.zip", whole, step)
    delivery.files.update({f"{name}-by-section/{section}.zip": _zip(group) for section, group in sections.items()})


def slug(text: str) -> str:
    """A text's first words, as part of a file's name."""
    return file_stem("-".join(re.findall(r"\w+", text))[:60])


def _zip(parcels: Sequence[Parcel]) -> ScratchFile:
    """The same bytes on any day and any system. Workbooks are already compressed."""
    content = ScratchFile()
    with zipfile.ZipFile(content.stream, "w") as archive:
        for parcel in parcels:
            info = zipfile.ZipInfo(parcel.entry)
            info.create_system, info.external_attr = 3, 0o100644 << 16
            method = zipfile.ZIP_STORED if parcel.entry.endswith(".xlsx") else zipfile.ZIP_DEFLATED
            archive.writestr(info, parcel.read(), method, compresslevel=3)
    return content
