"""Templates, and the few ways in which they write values. All that is written is escaped."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from lisd.model.values import Span
from lisd.query.language.syntax import BUILT_IN_FIELDS, OWN, quoted
from lisd_cli.answers import copies_note
from lisd_cli.output import plural, safe, short_path
from lisd_cli.tagging import chance, claim
from lisd_cli.web.parameters import pack, url

PAGE_SIZE = 20  # of a list


class Screen:
    """A template, and what it is given."""

    def __init__(self, template: str, status: int = 200, /, **values: Any) -> None:
        self.template = template
        self.status = status
        self.values = values


@dataclass(frozen=True, slots=True)
class Paging:
    """Where a page lies in a list."""

    offset: int
    size: int
    total: int

    @classmethod
    def at(cls, offset: int | None, total: int, size: int = PAGE_SIZE) -> "Paging":
        """An offset past the end, as after documents have gone, gives the last page."""
        last = max(total - 1, 0) // size * size
        return cls(last if (offset or 0) >= total else offset or 0, size, total)

    @property
    def end(self) -> int:
        return min(self.offset + self.size, self.total)


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    text = _environment.get_template(f"{template}.html").render(values)
    return HTMLResponse(text.encode(errors="replace"), status)


def _marked(text: str, highlights: Iterable[Span]) -> Markup:
    pieces, position = [], 0
    for start, end in highlights:
        pieces += [escape(text[position:start]), Markup("<mark>%s</mark>") % text[start:end]]
        position = end
    return Markup().join([*pieces, escape(text[position:])]).strip("\r\n")


def _value_of(condition: str) -> str:
    """`about:"crude oil"` is `crude oil`, under a heading that names the field."""
    value = condition.partition(":")[2] or condition
    return re.sub(r'\\(["\\])', r"\1", value[1:-1]) if value.startswith('"') else value


def condition(field: str, value: object) -> str:
    return f"{field}:{quoted(str(value))}"


def _own_condition(key: str, value: object) -> str:
    """For a document's own key, whose name a built-in field may have too."""
    is_plain = key[0].isalpha() and key not in BUILT_IN_FIELDS
    return condition(key if is_plain else OWN + key, value)


def _written(value: object) -> object:
    """A name's control characters are shown, and cannot turn the text around them."""
    return safe(value) if type(value) is str else value


_environment = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_written,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(
    url=url, plural=plural, claim=claim, condition=condition, own_condition=_own_condition
)
_environment.filters.update(
    chance=chance,
    copies_note=copies_note,
    marked=_marked,
    number="{:,}".format,
    pack=pack,
    percent="{:.2%}".format,
    short_path=short_path,
    value_of=_value_of,
)
