# mypyc: compile
"""The columns that a document belongs to."""

import os
from functools import lru_cache

from lisd.model.tags import Entailment, without
from lisd.model.values import DATES, NUMBERS, field_name, kind_of, text_of
from lisd.store.columns import AUTOMATIC, DOCUMENTS, HAS, TAGGED, Facet, family_of
from lisd.store.documents import Document


def facets(document: Document, entailment: Entailment) -> list[Facet]:
    found = [
        DOCUMENTS,
        ("type", document.type),
        ("lang", document.language),
        *_with_ancestors("in", os.fsdecode(document.path.rpartition(b"/")[0])),
        *_with_ancestors("date", document.date),
        *_of_fields(document),
    ]
    user_tags = document.user_tags
    if user_tags:
        user_tags = entailment.closure(user_tags)
        found += [TAGGED, *[("tag", tag) for tag in user_tags]]
    if document.automatic_tags:
        found.append(AUTOMATIC)
        for tag in without(entailment.closure(document.automatic_tags), user_tags):
            found += [("tag", tag), ("automatic tag", tag)]
    return found


def _of_fields(document: Document) -> list[Facet]:
    """Numbers have no columns of their own: `lisd.store.quantities` has them."""
    found: list[Facet] = []
    if document.title:
        found.append((HAS, "title/stated"))
    if document.author:
        found.append((HAS, "author/stated"))
    if document.date_source:
        found.append((HAS, "date/stated"))
    for value in document.values:
        key = field_name(value.name)
        kind = kind_of(key, value.value)
        if kind:
            found.append((HAS, f"{key}/{kind}"))
        if kind == DATES:
            found += _with_ancestors(family_of(kind, key), text_of(value.value).replace("-", "/"))
        elif kind and kind != NUMBERS:
            found.append((family_of(kind, key), text_of(value.value)))
    return found


@lru_cache(maxsize=1024)
def _with_ancestors(family: str, value: str) -> tuple[Facet, ...]:
    found = []
    while value:
        found.append((family, value))
        value = value.rpartition("/")[0]
    return tuple(found)
