"""The values that users give to fields. They are kept as typed, and their kind is read off."""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress

from lisd.model.values import FieldValue

GIVEN = "lisd set"  # the source of such a value
PROPERTIES = ("title", "author", "date")  # every document has these, apart from its fields

_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?"  # a postcode such as 04109 is none
_DAY = r"\d{4}-\d\d-\d\d"


def typed(text: str) -> str | float | datetime.date:
    if re.fullmatch(_NUMBER, text, re.ASCII):
        return float(text)
    if re.fullmatch(_DAY, text):
        with suppress(ValueError):
            return datetime.date.fromisoformat(text)
    return text


def values_of(given: Mapping[str, tuple[str, ...]]) -> list[FieldValue]:
    return [
        FieldValue(name, typed(text), GIVEN)
        for name, texts in given.items()
        if name not in PROPERTIES
        for text in texts
    ]
