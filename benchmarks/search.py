"""Ranking, refinements and the speed of queries, beside tantivy and an empty Typer command."""

import random
import subprocess
import sys
from collections import Counter
from functools import cache
from statistics import fmean, median

import harness
import tantivy
from harness import figure, seconds

from lisd import Library
from lisd.text.languages import is_topical
from lisd.text.words import words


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
    figure("MAP of --any on Cranfield", f"{value:.3f}", "0.32; goal 0.35", value >= 0.32)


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


def tantivy_search(data, folder):
    """Ten hits, and the ten commonest words of all hits."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("path", stored=True, tokenizer_name="raw")
    builder.add_text_field("body", tokenizer_name="en_stem")
    builder.add_text_field("words", fast=True, tokenizer_name="raw", index_option="basic")
    index = tantivy.Index(builder.build(), str(folder))
    writer = index.writer(200_000_000, 1)
    for path, text in harness.reuters_texts(data).items():
        distinct = sorted({word for word in words(text) if word.isalpha()})
        writer.add_document(tantivy.Document(path=path, body=text, words=distinct))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(text):
        query = index.parse_query(text or "*", ["body"])
        hits = [searcher.doc(address) for _, address in searcher.search(query, 10).hits]
        return hits, searcher.aggregate(query, {"top": {"terms": {"field": "words", "size": 10}}})

    return search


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
        peer = tantivy_search(data, folder)
        for kind, queries in kinds.items():
            rounds = [
                [median(seconds(search, q) for q in queries) for search in (library.query, peer)]
                for _ in range(5)
            ]
            ours, theirs = map(min, zip(*rounds, strict=True))
            value = f"{ours * 1e3:.2f} ms, tantivy {theirs * 1e3:.2f}: {theirs / ours:.1f}x"
            figure(f"Query, {kind}", value, "2x", theirs >= 2 * ours)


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
