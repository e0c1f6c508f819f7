"""Bordat's batch algorithm (1986): from the top down, each concept gives its sub-concepts.

Ferré's algorithm runs this same descent on the sub-context, so the two share every line of it.
"""

from librt.vecs import append, vec
from mypy_extensions import i32, i64
from ordered_sets import common, includes, inserted, key


def descend(
    columns: vec[vec[i32]], objects: vec[i32], attributes: vec[i32]
) -> dict[bytes, vec[i32]]:
    """The concepts that have an object, on some of the attributes: intent -> extent."""
    found: dict[bytes, vec[i32]] = {}
    if len(objects):
        top = vec[i32]([a for a in attributes if len(columns[i64(a)]) == len(objects)])
        found[key(top)] = objects
        _visit(columns, objects, top, attributes, found)
    return found


def _visit(
    columns: vec[vec[i32]],
    extent: vec[i32],
    intent: vec[i32],
    candidates: vec[i32],
    found: dict[bytes, vec[i32]],
) -> None:
    restricting, extents = vec[i32](), vec[vec[i32]]()  # the report's Incr
    for attribute in candidates:
        if attribute not in intent:
            restricted = common(extent, columns[i64(attribute)])
            if len(restricted):
                restricting, extents = append(restricting, attribute), append(extents, restricted)

    # The report's sub-nodes: the maximal extents, each with the attributes that give it.
    dropped = vec[bool]([False] * len(extents))
    for index in range(len(extents)):
        if dropped[index]:
            continue
        sub_extent, sub_intent = extents[index], inserted(intent, restricting[index])
        for other in range(len(extents)):
            if other == index or dropped[other]:
                continue
            if includes(sub_extent, extents[other]):
                dropped[other] = True
                if len(extents[other]) == len(sub_extent):
                    sub_intent = inserted(sub_intent, restricting[other])
            elif includes(extents[other], sub_extent):
                dropped[index] = True
                break
        if not dropped[index] and (name := key(sub_intent)) not in found:
            found[name] = sub_extent
            _visit(columns, sub_extent, sub_intent, restricting, found)


def concepts(rows: list[list[int]], width: int) -> dict[bytes, vec[i32]]:
    columns = vec[vec[i32]]([vec[i32]()] * width)
    for obj, row in enumerate(rows):
        for attribute in row:
            columns[attribute] = append(columns[attribute], obj)
    return descend(
        columns,
        vec[i32](range(len(rows))),
        vec[i32](range(width)),
    )
