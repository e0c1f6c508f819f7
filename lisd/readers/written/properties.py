"""A note's own keys and values, from front matter, a header or keywords, as its fields."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from lisd.model.values import FieldValue, field_name
from lisd.readers.content import MAX_FIELD, Content
from lisd.readers.dates import written_dates
from lisd.readers.metadata import parse_date
from lisd.readers.written.references import WIKI_LINK, link_fields

Property = tuple[str, object]
"""A key and its value: a scalar, or lists and dictionaries of them."""

TITLE_KEYS = ("title",)
TAG_KEYS = ("tags", "tag", "filetags")
_AUTHOR_KEYS = ("author", "authors")
_DATE_KEYS = ("date", "created", "date-created", "created_at", "creation-date", "published")
BUILT_IN_KEYS = (*TITLE_KEYS, *TAG_KEYS, *_AUTHOR_KEYS, "date")

MOST_VALUES = 1000  # of one note
_DEEPEST = 4  # levels of lists and tables
_NOTHING = ("", "null", "~")
_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(?:\.\d+)?")  # 007 and longer runs are names
_TIME_KEY = re.compile("date|created|updated|modified|published|time")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")  # in seconds or milliseconds, from 2001 to 2033
_AROUND_A_DATE = re.compile(r"[<\[]?(?:\w+, )?\0(?: \w{2,3}\.?)?(?:[T ,]+\d\d?:\d\d.{0,20})?[>\]]?")


def with_properties(content: Content, properties: Iterable[Property], source: str) -> Content:
    """What the properties say outranks what the content had."""
    values: dict[str, list[str]] = {}
    room = MOST_VALUES
    for key, value in properties:
        for name, text in islice(_flattened(field_name(key), value, _DEEPEST), MOST_VALUES):
            if name and text not in _NOTHING and (room := room - 1) >= 0:
                values.setdefault(name, []).append(text)
    links = [link for texts in values.values() for text in texts for link in _links(text)]

    def take(keys: tuple[str, ...]) -> list[str]:
        return [_unlinked(text) for key in keys for text in values.pop(key, ())]

    title, author, tags = take(TITLE_KEYS), take(_AUTHOR_KEYS), _tags(take(TAG_KEYS))
    dates = (_day(key, _unlinked(text)) for key in _DATE_KEYS for text in values.get(key, ()))
    date = next(filter(None, dates), None)
    values.pop("date", None)
    fields = (
        FieldValue(name, _typed(name, _unlinked(text)), source)
        for name, texts in values.items()
        for text in texts
    )
    return replace(
        content,
        title=" ".join(title) or content.title,
        author=", ".join(author) or content.author,
        date=date or content.date,
        date_source=source if date else content.date_source,
        tags=tags + content.tags,
        fields=tuple(dict.fromkeys((*fields, *link_fields(links, source), *content.fields))),
    )


def _flattened(name: str, value: object, depth: int) -> Iterable[tuple[str, str]]:
    """`book: {isbn: 1}` gives `book.isbn`, but `author: {name: Ann}` gives `author`."""
    if isinstance(value, dict | list) and not (depth and value):
        yield name, ""  # it counts towards the limit, or YAML's aliases could make millions
    elif isinstance(value, dict):
        for key, member in value.items():
            inner = name if key == "name" else field_name(f"{name}.{key}")
            yield from _flattened(inner, member, depth - 1)
    elif isinstance(value, list):
        for member in value:
            yield from _flattened(name, member, depth - 1)
    else:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        yield name, " ".join(text[:MAX_FIELD].encode(errors="replace").decode().split())


def _typed(name: str, text: str) -> str | float | datetime.date:
    if date := _unix_day(name, text):
        return date
    if _NUMBER.fullmatch(text):
        return float(text)
    if len(text) < 60 and re.search(r"\d{4}", text):
        for found in written_dates(text)[:1]:
            is_whole = _AROUND_A_DATE.fullmatch(f"{text[: found.start]}\0{text[found.end :]}")
            if is_whole and found.has_day and len(found.readings) == 1:
                return found.readings[0]
    return text


def _day(name: str, text: str) -> datetime.date | None:
    return _unix_day(name, text) or parse_date(text)


def _unix_day(name: str, text: str) -> datetime.date | None:
    if (found := _UNIX_TIME.fullmatch(text)) and _TIME_KEY.search(name):
        return datetime.date.fromtimestamp(int(found[1]))
    return None


def _tags(written: list[str]) -> tuple[str, ...]:
    return tuple(tag.strip() for text in written for tag in re.split(r",|(?:^|\s)#", text))


def _links(text: str) -> list[str]:
    return WIKI_LINK.findall(text) if "[[" in text else []


def _unlinked(text: str) -> str:
    return WIKI_LINK.sub(r"\1", text) if "[[" in text else text
