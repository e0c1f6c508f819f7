"""Ranking, refinements and the speed of queries, beside tantivy and an empty Typer command."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from statistics import fmean, median

import harness
import tantivy
from harness import figure, seconds

from lisd import Library
from lisd.query.search.evaluate import Evaluator
from lisd.text.languages import is_topical
from lisd.text.words import words

FACETS = ("about", "subject", "in", "type", "date", "lang")


@cache
def indexed(folder):
    library = Library(folder.with_name(folder.name + "-store"))
    library.index(folder)
    return library


def sample_words(library, data, fewest, most, count):
    """Seeded: words, other than stop words, in so many documents."""
    having = document_counts(data)
    found = [w for w in sorted(having) if having[w] >= fewest and library.count(w) <= most]
    return random.Random(0).sample(found, min(count, len(found)))


@cache
def document_counts(data):
    texts = harness.reuters_texts(data).values()
    having = Counter(word for text in texts for word in set(words(text)))
    return {w: n for w, n in having.items() if w.isalpha() and is_topical(w, "en")}


def ranking(data, scratch):
    value = harness.mean_average_precision(indexed(harness.cranfield(data, scratch)), data)
    figure("MAP of --any on Cranfield", f"{value:.3f}", "0.35; goal 0.40", value >= 0.35)


def has_topical_word(label):
    return any(is_topical(word, "en") for word in words(label))


def coverage(data, scratch):
    library, shares, offered = indexed(harness.reuters(data, scratch)), [], set()
    for word in sample_words(library, data, 50, 2000, 400):
        answer = library.query(word, limit=0)
        topics = [step.add for step in answer.refinements if step.kind == "topic"][:10]
        shares.append(library.count(f"{word} ({' OR '.join(topics)})") / answer.count)
        offered.update(topic.removeprefix("about:") for topic in topics)
    share = fmean(shares)
    figure("Hits covered by ten topics, 400 words", f"{share:.1%}", "60%", share >= 0.6)
    labels = [topic.strip('"').partition("@")[0] for topic in offered]
    bad = [t for t in labels if not (has_topical_word(t) and library.count(f'"{t}"'))]
    figure("Stop words, numbers or stems among them", f"{len(bad)} of {len(offered)}", "0", not bad)


def facets_of(library):
    """By path: the values from which lisd chooses its steps, at the level that it first offers."""
    with library.store.read() as snapshot:
        name = Evaluator(snapshot).name
        rows = {
            os.fsdecode(record.path): {
                "about": [name(topic).value for topic in snapshot.topics_of(document)],
                "in": os.fsdecode(os.path.dirname(record.path)),
                "type": record.type,
                "date": record.date[:4],
                "lang": record.language,
            }
            for document, record in snapshot.documents
        }
    for subject in library.map().subjects:
        for path in library.paths(subject.query):
            rows[path]["subject"] = subject.query
    return rows


def commonest(facet):
    """By default tantivy would spell out a hundred values, which one segment has no need of."""
    return {"terms": {"field": facet, "size": 10, "segment_size": 10}}


class Tantivy:
    """With the same texts, key terms, subjects and other facets as a library."""

    def __init__(self, library, folder):
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("path", stored=True, tokenizer_name="raw")
        builder.add_text_field("body", stored=True, tokenizer_name="en_stem", index_option="freq")
        for facet in FACETS:
            builder.add_text_field(facet, fast=True, tokenizer_name="raw", index_option="basic")
        self.schema = builder.build()
        self.index = tantivy.Index(self.schema, str(folder))
        writer = self.index.writer(200_000_000, 1)
        for path, facets in facets_of(library).items():
            writer.add_document(tantivy.Document(path=path, body=library.text(path), **facets))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def search(self, text):
        """The number of hits, ten with their snippets, and each facet's ten commonest values.

        That leaves out what tantivy has no call for: Rest, Broader and Nearby.
        """
        query, searcher = self.index.parse_query(text or "*", ["body"]), self.searcher
        found = searcher.search(query, 10)
        snippets = tantivy.SnippetGenerator.create(searcher, query, self.schema, "body")
        hits = [searcher.doc(address) for _, address in found.hits]
        shown = [snippets.snippet_from_doc(hit) for hit in hits]
        steps = {facet: commonest(facet) for facet in FACETS}
        return (
            found.count,
            [
                (hit["path"], s.fragment(), s.highlighted())
                for hit, s in zip(hits, shown, strict=True)
            ],
            searcher.aggregate(query, steps),
        )

    def topics(self, text):
        """The least that would still navigate: ten paths, and the ten commonest key terms."""
        query, searcher = self.index.parse_query(text or "*", ["body"]), self.searcher
        paths = [searcher.doc(address)["path"] for _, address in searcher.search(query, 10).hits]
        return paths, searcher.aggregate(query, {"about": commonest("about")})


def cpu_seconds(search, query):
    start = time.process_time()
    search(query)
    return time.process_time() - start


def speed(data, scratch):
    library = indexed(harness.reuters(data, scratch))
    kinds = {
        "very rare (5 to 50 hits)": sample_words(library, data, 5, 50, 100),
        "rare (100 to 400)": sample_words(library, data, 100, 400, 100),
        "common (1,000 to 3,000)": sample_words(library, data, 1000, 3000, 100),
        "very common (over 4,000)": sample_words(library, data, 4000, 99_999, 100),
        "empty": [""] * 20,
    }
    with harness.new_folder(scratch) as folder:
        peer = Tantivy(library, folder)
        searches = library.query, peer.search, peer.topics
        for kind, queries in kinds.items():
            rounds = [
                [median(cpu_seconds(search, q) for q in queries) for search in searches]
                for _ in range(5)
            ]
            ours, theirs, least = map(min, zip(*rounds, strict=True))
            value = f"{ours * 1e3:.2f} ms, tantivy {theirs * 1e3:.2f}: {theirs / ours:.1f}x"
            figure(f"Query, {kind}", value, "2x", theirs >= 2 * ours)
            figure("  tantivy with only paths and key terms", f"{least * 1e3:.2f} ms")


def start(data, scratch):
    store = indexed(harness.reuters(data, scratch)).path
    empty = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]
    commands = [[harness.LISD, "--store", store, "query", "oil"], empty]
    options = {"stdout": subprocess.DEVNULL, "check": True}
    rounds = [[seconds(subprocess.run, c, **options) for c in commands] for _ in range(30)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    value = f"{ours * 1e3:.0f} ms, Typer {theirs * 1e3:.0f}: {ours / theirs:.2f}x"
    figure("The whole `lisd query oil`", value, "at most 1.5x", ours <= 1.5 * theirs)


if __name__ == "__main__":
    harness.run_parts(__doc__, [ranking, coverage, speed, start])
