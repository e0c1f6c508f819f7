"""The numbers of fields, against the documents. Their other values are columns."""

from collections import defaultdict
from collections.abc import Iterator

from lisd.store.quantities import numbers_in
from lisd.store.snapshot import Snapshot


def check_values(snapshot: Snapshot) -> Iterator[str]:
    expected: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for document, record in snapshot.documents:
        for field, number in numbers_in(record.values):
            expected[field].append((document, number))
    stored = {field: series.pairs() for field, series in snapshot.quantities}
    for field in sorted(stored.keys() | expected.keys()):
        if stored.get(field) != expected.get(field):
            yield f"fields: the numbers of {field} are not those of the documents"
