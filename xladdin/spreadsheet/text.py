"""The one place where text is normalised. Each function forgives more than the one before it."""

import re
import unicodedata

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NO_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")
_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹０１２３４５６７８９．，－−", "0123456789" * 3 + ".,--")
_SIGNS = str.maketrans("−–٫٪", "--.%")
_ARABIC_VARIANTS = str.maketrans("ةىیک", "هييك", "ـ")


def clean(text: str) -> str:
    """Text without the characters that a workbook cannot hold."""
    if text.isprintable():
        return text
    return _NO_CHARACTERS.sub("\ufffd", _CONTROLS.sub(" ", text))


def tidy(text: str) -> str:
    """Text to show: without direction marks and stray spaces."""
    if not text.isascii():
        text = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", text))
    return " ".join(text.split())


def comparable(text: str) -> str:
    """Text to compare: also without case, invisible characters, and other forms of the minus, point and percent."""
    if not text.isascii():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf").translate(_SIGNS)
    return tidy(text.casefold())


def fold(text: str) -> str:
    """A heading or a name to look up: only its letters and digits, without accents or Arabic spelling variants."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())).translate(_ARABIC_VARIANTS)


def western_digits(text: str) -> str:
    """Text with 0 to 9 in place of Arabic-Indic and full-width digits."""
    return text.translate(_DIGITS)
