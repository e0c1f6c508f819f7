"""How far steps reach, and how fast fields are in a large library."""

import datetime
import random
import time
from functools import cache
from statistics import median

import harness
from harness import figure

from lisd import Library
from lisd.ingest.facets import facets
from lisd.ingest.writer import write
from lisd.model.values import FieldValue

DOCUMENTS = 200_000
BATCH = 20_000
MOST_STEPS = 8
FEW_HITS = 10


def share_reached(library, count=200):
    """Of random documents, those that subjects, topics and the rest bring among a few hits."""

    @cache
    def ways(query):
        steps = library.query(query, limit=0).refinements
        wanted = [step for step in steps if step.kind in ("subject", "topic", "rest")]
        return [library.narrowed(query, s.add) for s in sorted(wanted, key=lambda s: s.count)]

    hits = cache(lambda query: frozenset(library.paths(query)))

    def is_reached(path):
        query = ""
        for _ in range(MOST_STEPS):
            query = next((way for way in ways(query) if path in hits(way)), query)
            if len(hits(query)) <= FEW_HITS:
                return True
        return False

    chosen = random.Random(0).sample(sorted(hits("")), count)
    return sum(map(is_reached, chosen)) / count


def corpus(data, scratch, name):
    if name == "reuters":
        return harness.reuters(data, scratch)
    rows = harness.records(data / f"{name}.jsonl.gz")
    return harness.folder_of(scratch, name, lambda: {row["path"]: row["text"] for row in rows})


def reach(data, scratch):
    for name in ("notes", "posts", "reuters"):
        folder = corpus(data, scratch, name)
        library = Library(folder.with_name(folder.name + "-store"))
        library.index(folder)
        share = share_reached(library)
        figure(f"Reached in eight steps, {name}", f"{share:.1%}", "95%", share >= 0.95)


def values(source, various):
    """Five usual fields. In a various library, also a sender of 20,000 and three keys of 5,000."""
    found = {
        "size": float(int(source.lognormvariate(10, 2))),
        "amount": round(source.lognormvariate(5, 2), 2),
        "rating": float(source.randrange(1, 6)),
        "status": source.choice(["draft", "final", "in review"]),
        "due": datetime.date(2015, 1, 1) + datetime.timedelta(source.randrange(4000)),
    }
    if various:
        person = int(20_000 ** source.random())
        found["from"] = f"Person {person} <p{person}@host{person % 500}.example.org>"
        found |= {f"key{source.randrange(5000)}": f"v{source.randrange(9)}" for _ in range(3)}
    return tuple(FieldValue(name, value, "") for name, value in found.items())


def synthetic(scratch, various):
    """Copies of one record without words, written straight to the store: reading takes minutes."""
    folder = scratch / f"fields-{various}"
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    (folder / "docs" / "note.txt").write_text("tomato")
    library, source = Library(folder / "store"), random.Random(0)
    library.index(folder / "docs")

    def fill(writer):
        transaction = writer.transaction
        model, start = transaction.documents[0], transaction.id_limit
        for document in range(start, min(start + BATCH, DOCUMENTS)):
            record = model._replace(fields=values(source, various))
            transaction.documents.put(document, record)
            transaction.quantities.refile(document, (), record.values)
            for facet in facets(record, writer.entailment):
                transaction.columns.edit(facet).add(document)
        transaction.days.reserve(DOCUMENTS)
        transaction.lengths.reserve(DOCUMENTS)

    while library.count() < DOCUMENTS:
        write(library.store, fill)
    return library


def milliseconds(library, call, query):
    """Of CPU, the median of five, each with nothing cached."""
    times = []
    for _ in range(5):
        library.close()
        library.count()
        start = time.process_time()
        call(query)
        times.append(time.process_time() - start)
    return median(times) * 1e3


def fields(data, scratch):
    for various in (False, True):
        library = synthetic(scratch, various)
        kind = "5,000 keys" if various else "5 fields"
        queries = ["amount:400..2000", "size:>10mb", "due:2017-03-05..2021-06", "status:final"]
        for query in queries + ["from:host7.example.org", "key7:v1"] * various:
            found = milliseconds(library, library.count, query)
            figure(f"{kind}: hits of {query}", f"{found:.1f} ms", "20 ms", found < 20)
            whole = milliseconds(library, library.query, query)
            figure(f"{kind}: with all ways on", f"{whole:.1f} ms", "100 ms", whole < 100)
        for field in ("amount", "due", "status"):
            cost = milliseconds(
                library, lambda name, at=library: at.paths(limit=10, sort=name), field
            )
            figure(f"{kind}: first ten by {field}", f"{cost:.1f} ms", "100 ms", cost < 100)


if __name__ == "__main__":
    harness.run_parts(__doc__, [reach, fields])
