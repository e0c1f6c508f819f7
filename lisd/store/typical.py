# mypyc: compile
"""The key terms that best stand for a set of documents."""

from typing import Final

from pyroaring import BitMap

from lisd.store.sequences import Tally
from lisd.store.snapshot import Snapshot

_SAMPLE: Final = 150  # documents in which candidates are sought; they are then counted in all
_CANDIDATES: Final = 3  # for each term wanted


def typical_attributes(
    snapshot: Snapshot, documents: BitMap, among: BitMap, most: int
) -> list[int]:
    """Those that many of the documents have, and few others `among` some more. The best first."""
    sample = documents.to_array()[:: len(documents) // _SAMPLE + 1]
    descriptions = [snapshot.topics_of(document) for document in sample]
    tally = Tally(sum([len(description) for description in descriptions]))
    for description in descriptions:
        for found in description:
            tally.add(found, 1)
    counted = [(-tally.counts[at], tally.items[at]) for at in range(len(tally.items))]
    candidates = [attribute for _, attribute in sorted(counted)]
    scored: list[tuple[float, int]] = []
    for attribute in candidates[: _CANDIDATES * most]:
        extent = snapshot.about(attribute)
        inside = extent.intersection_cardinality(documents)
        scored.append((-inside * inside / extent.intersection_cardinality(among), attribute))
    return [attribute for _, attribute in sorted(scored)[:most]]
