# mypyc: compile
"""The columns that a document belongs to."""

import os
from functools import lru_cache

from lisd.model.tags import Entailment, without
from lisd.store.columns import AUTOMATIC, DOCUMENTS, TAGGED, Facet
from lisd.store.documents import Document


def facets(document: Document, entailment: Entailment) -> list[Facet]:
    found = [
        DOCUMENTS,
        ("type", document.type),
        ("lang", document.language),
        *_with_ancestors("in", os.fsdecode(document.path.rpartition(b"/")[0])),
        *_with_ancestors("date", document.date),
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


@lru_cache(maxsize=1024)
def _with_ancestors(field: str, value: str) -> tuple[Facet, ...]:
    found = []
    while value:
        found.append((field, value))
        value = value.rpartition("/")[0]
    return tuple(found)
