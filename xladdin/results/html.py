"""The templates of the pages. Everything that goes into them is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from xladdin.spreadsheet.direction import is_right_to_left, with_formulas_in_order

VERDICTS = {
    "correct": "Correct",
    "follow_through": "Right method",
    "typed": "Typed",
    "wrong": "Wrong",
    "blank": "Blank",
    "missing": "Not handed in",
    "review": "With the instructor",
}


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def direction(text: str) -> str:
    """For the dir attribute. Its "auto" goes by the first letter, which may begin an English function name."""
    return "rtl" if is_right_to_left(text) else "ltr"


@cache
def environment() -> Environment:
    found = Environment(
        loader=PackageLoader("xladdin.results", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Looking for constants takes longer than it saves.
    )
    found.filters |= {"number": number, "direction": direction, "in_order": with_formulas_in_order}
    found.globals["verdicts"] = VERDICTS
    return found


def compile_pages() -> None:
    """Otherwise each is compiled when it is first used."""
    for template in environment().list_templates():
        environment().get_template(template)


def page(template: str, **values: object) -> bytes:
    return environment().get_template(template).render(values).encode()
