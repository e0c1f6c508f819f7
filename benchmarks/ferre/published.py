"""Ferré's algorithm as the report gives it, for the set of concepts."""

from bordat import descend
from librt.vecs import append, vec
from mypy_extensions import i32, i64
from ordered_sets import key


def concepts(rows: list[list[int]], width: int) -> dict[bytes, vec[i32]]:
    extents: dict[bytes, vec[i32]] = {}
    columns = vec[vec[i32]]([vec[i32]()] * width)
    objects = vec[i32]()
    for obj, row in enumerate(rows):
        description = vec[i32](row)
        associative = descend(columns, objects, description)
        associative.setdefault(key(description), vec[i32]())
        for intent, extent in associative.items():
            known = extents.get(intent)
            if known is None:  # a new concept; any other is modified
                known = vec[i32](extent)
            extents[intent] = append(known, obj)
        objects = append(objects, obj)
        for attribute in description:
            columns[i64(attribute)] = append(columns[i64(attribute)], obj)
    return extents
