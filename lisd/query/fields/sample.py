# mypyc: compile
"""The values of some of the hits, by which steps are chosen before they are counted on all."""

import re
from typing import Final

from pyroaring import BitMap

from lisd.model.values import NAMES, WORDS, field_name, kind_of, text_of
from lisd.store.columns import family_of
from lisd.store.documents import Document
from lisd.store.snapshot import Snapshot

AUTHOR: Final = "author"
KEYS: Final = "keys"
_SIZE: Final = 400  # a value of one hit in a hundred is then met four times
_MOST_KEPT: Final = 20_000  # rows, about 10 MB

SampledValues = dict[str, list[str]]
"""A document's texts by their family of columns. It also has its AUTHORs, and all its KEYS."""


def spread(documents: BitMap) -> list[int]:
    """All of a few documents, and of many a sample from all over."""
    stride = max(-(-len(documents) // _SIZE), 1)
    return documents.to_array()[::stride].tolist()


def sample_of(snapshot: Snapshot, documents: BitMap) -> list[SampledValues]:
    known: dict[int, SampledValues] = snapshot.cached("rows of values", dict)
    if len(known) > _MOST_KEPT:
        known.clear()
    rows = []
    for document in spread(documents):
        row = known.get(document)
        if row is None:
            row = known[document] = _row(snapshot.documents[document])
        rows.append(row)
    return rows


def _row(record: Document) -> SampledValues:
    row: SampledValues = {}
    keys: dict[str, None] = {}
    for value in record.values:
        key = field_name(value.name)
        if kind := kind_of(key, value.value):
            keys[key] = None
            if kind in (NAMES, WORDS):
                row.setdefault(family_of(kind, key), []).append(text_of(value.value))
    row[KEYS] = list(keys)
    row[AUTHOR] = [] if "from" in keys else _people(record.author)  # a sender is offered as such
    return row


def _people(author: str) -> list[str]:
    """`Lee, Ann` is one person, and `Ann Lee, Bo Ray` is two. Addresses are left out."""
    people: list[str] = []
    if author:
        for listed in re.split(r";| and | & ", re.sub(r"<[^>]*>", "", author)):
            names = [name.strip() for name in listed.split(",") if name.strip()]
            people += names if all(" " in name for name in names) else [", ".join(names)]
    return people
