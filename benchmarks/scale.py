"""Ten times the usual size, and every command on a tiny, a long-winded and a huge library."""

import random
import resource
import subprocess
import time
from functools import cache
from statistics import median

import harness
import watching
from harness import LISD, figure, seconds

from lisd import Library, fca

HUGE = 200_000
QUERIES = [
    *("", "the", "oil", "oil price -crude", "said OR mln OR dlrs", "-oil", "pro*"),
    *("c*", "s*", "co*", "title:c*", "1*", "name:1*"),  # each of the files has a number for a name
    *("*oil*", "*ing", "*e*", "*1*"),
    *("about:bank about:loan", "in:007 date:2000..", "title:the", "oill prise", "tag:some"),
]
PHRASES = ['"of the"', '"crude oil"', '"the company said it"', "of-c*"]


def recombined(data, scratch, count):
    return harness.folder_of(
        scratch, f"recombined{count}", lambda: harness.recombined_texts(data, count)
    )


@cache
def indexed(folder):
    """With the documents that say `oil` or `bank` tagged, up to 4,000 of each."""
    library = Library(folder.with_name(folder.name + "-store"))
    library.index(folder)
    for tag, word in (("some", "oil"), ("other", "bank")):
        if paths := library.paths(word, limit=4000):
            library.tags.add(tag, *paths)
    return library


def indexing(data, scratch):
    runs = []
    for count in (HUGE // 10, HUGE):
        folder = recombined(data, scratch, count)
        with harness.new_folder(scratch) as base:
            elapsed, peak = harness.measure([LISD, "--store", base, "index", folder])
            concepts, size = Library(base).lattice_stats().concepts, harness.allocated_mib(base)
        figure(f"{count:,} documents", f"{elapsed:.1f} s, {concepts:,} concepts, {size:.0f} MiB")
        runs.append(elapsed)
    figure(
        "Ten times the documents",
        f"{runs[1] / runs[0]:.1f}x the time",
        "15x",
        runs[1] <= 15 * runs[0],
    )
    figure("Peak memory of all processes", f"{peak:.0f} MiB", "under 1 GiB", peak < 1024)


def writer(data, scratch):
    """What a cluster can take over, and what stays with the one writer."""
    folder, marks = recombined(data, scratch, HUGE), {}

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.process_time()

    def progress(stage, done, total):
        if stage == "Describing" and not marks:
            marks["read"] = spent()

    with harness.new_folder(scratch) as base:
        start = spent()
        Library(base).index(folder, progress=progress)
        stages = {"Reading": (start, marks["read"]), "The lattice": (marks["read"], spent())}
    for stage, ends in stages.items():
        workers, own = ((end - begin) / HUGE * 1e6 for begin, end in zip(*ends, strict=True))
        figure(f"{stage}, CPU a document", f"workers {workers:.0f} µs, writer {own:.0f}")


def queries(data, scratch):
    library = indexed(recombined(data, scratch, HUGE))
    for query in QUERIES + PHRASES:
        elapsed = median(seconds(library.query, query) for _ in range(3))
        candidates = library.count(query.strip('"').replace("-", " ")) if query in PHRASES else 0
        allowed = 0.1 + 2e-6 * candidates
        value = f"{elapsed * 1e3:.1f} ms, {library.count(query):,} hits"
        figure(f"Query `{query}`", value, f"{allowed * 1e3:.0f} ms", elapsed < allowed)
    text = "what did the bank say about the rise in crude oil prices last year"
    elapsed = median(seconds(library.query, text, any_word=True) for _ in range(3))
    figure("Free text of 13 words", f"{elapsed * 1e3:.1f} ms", "100 ms", elapsed < 0.1)


def drop(data, scratch):
    library = indexed(recombined(data, scratch, HUGE))
    texts = list(harness.cranfield_texts(data).values())
    with harness.new_folder(scratch) as inbox:
        with watching.watching(library.path, inbox):
            watching.drop_times(library, inbox, texts[:1], 0)
            times = watching.drop_times(library, inbox, texts[1:6], 7)
        library.forget(inbox)
    figure(
        "A dropped file is found, daemon at rest",
        f"at most {max(times):.2f} s",
        "1 s",
        max(times) < 1,
    )


def commands(data, scratch):
    """Seconds as a command / as a call on an open library."""
    articles = list(harness.reuters_texts(data).values())
    books = {f"{n}.txt": "\n".join(random.Random(n).sample(articles, 1200)) for n in range(100)}
    folders = {
        "10 files": harness.folder_of(
            scratch, "ten", lambda: {f"{n}.txt": articles[n] for n in range(10)}
        ),
        "100 books": harness.folder_of(scratch, "books", lambda: books),
        "200,000": recombined(data, scratch, HUGE),
    }
    rows = {}
    for folder in folders.values():
        for name, cell in _time_commands(indexed(folder), scratch / "drawing.svg"):
            rows.setdefault(name, []).append(cell)
    for name, cells in {"": folders, **rows}.items():
        print(f"{name:<22}" + "".join(f"{cell:>22}" for cell in cells))


def _time_commands(library, drawing):
    file = library.paths("said")[0]

    def draw():
        fca.write_drawing(fca.hasse_diagram(library.context("oil")), drawing)

    def key():
        answer = library.query(library.unfinished("said compan"))
        library.preview(answer.documents[0].address, answer.query)

    calls = {
        ("query", "oil"): lambda: library.query("oil"),
        ("tag", "add", "x", file): lambda: library.tags.add("y", file),
        ("tag", "remove", "x", file): lambda: library.tags.remove("y", file),
        ("suggest", file): lambda: library.suggestions.for_file(file),
        ("related", file): lambda: library.related(file),
        ("show", file): lambda: library.show(file),
        ("status",): library.status,
        ("lattice", "stats"): library.lattice_stats,
        ("lattice", "rules", "oil"): lambda: fca.findings(library.context("oil")),
        ("lattice", "draw", str(drawing), "oil"): draw,
        ("index",): library.index,
    }
    for arguments, call in calls.items():
        name = " ".join(word for word in arguments if word.isalpha() and word != "x")
        yield name, f"{_command(library, arguments):.2f} / {seconds(call):.4f}"
    yield "a key in browse", f"- / {seconds(key):.4f}"
    for name in ("check", "rebuild"):
        yield name, f"{_command(library, [name]):.2f} / -"


def _command(library, arguments):
    command = [LISD, "--store", library.path, *arguments]
    return seconds(subprocess.run, command, check=True, capture_output=True)


if __name__ == "__main__":
    harness.run_parts(__doc__, [indexing, writer, queries, drop, commands])
