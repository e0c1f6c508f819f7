"""Each feature as a command, a call and a web page, on ten files, long documents and 200,000.

The figures are milliseconds of CPU, with nothing cached. The long documents are 243 papers, and
the PDFs in the folder $MANUALS if that is set.
"""

import os
import random
import resource
import subprocess
import time

import harness
import scale
from harness import LISD
from web import cpu_ms, fetcher, serving

from lisd import fca
from lisd.text.languages import is_topical
from lisd.text.words import words


def features(library, folder):
    """Each one's name, command, call and page. A seeded sentence of the longest file is sought."""
    file = library.paths(sort="size", reverse=True, limit=1)[0]
    text = [word for word in words(library.text(file)) if word.isalpha()]
    at = random.Random(0).choice([n for n, w in enumerate(text[:-2]) if is_topical(w, "en")])
    word, phrase = text[at], '"{}"'.format(" ".join(text[at : at + 3]))
    subject = next((s.query for s in library.map().subjects), "subject:none")
    steps = library.query(word).refinements
    rest = library.narrowed(word, steps[-1].add) if steps else word
    topic = next(a for a in library.show(file).description if a.startswith("about:"))
    suggestions = library.suggestions

    def search(name, query, **options):
        flags = [f"--{option}={value}" for option, value in options.items()]
        page = None if "steps" in options else ("/search", {"q": query, **options})
        return name, ["query", *flags, query], lambda: library.query(query, **options), page

    def rule():
        library.tags.imply_query(word, "ruled")
        library.query("tag:ruled")
        library.tags.withdraw_query(word, "ruled")

    def hide():
        library.topics.hide(topic)
        library.topics.unhide(topic)

    def rules():
        return fca.findings(library.context(phrase, ["size", "in"]))

    yield "map", ["map"], library.map, ("/map", {})
    yield "map WORD", ["map", word], lambda: library.map(word), ("/map", {"q": word})
    yield search("a word", word)
    yield search("a phrase", phrase)
    yield search("*word*", f"*{word[1:4]}*")
    yield search("subject:", subject)
    yield search("rest", rest)
    yield search("--steps 100", word, steps=100)
    yield search("a range", "size:1kb..60kb date:2000..")
    yield search("--offset 5000", "the", offset=5000)
    for field in ("date", "size", "title", "path"):
        yield search(f"--sort {field}", "*", sort=field)
    yield "all paths by title", ["query", "--paths", "--sort=title"], by_title(library), None
    yield "fields", ["fields"], library.fields, None
    yield "duplicates", ["duplicates"], library.duplicates, ("/duplicates", {})
    yield "cat", ["cat", file], lambda: library.text(file), None
    yield "a page", None, lambda: library.page(file, word), ("/document", {"file": file, "q": word})
    yield "suggest FILE", ["suggest", file], lambda: suggestions.for_file(file), None
    yield "suggest FOLDER", ["suggest", folder], lambda: suggestions.for_folder(folder), None
    yield "lattice --with", ["lattice", "rules", "--with=size", "--with=in", phrase], rules, None
    yield "status", ["status"], library.status, ("/status", {})
    yield "a rule: state, ask, withdraw", None, rule, None
    yield "topic hide and unhide", None, hide, None


def by_title(library):
    return lambda: library.paths(sort="title")


def command_ms(library, arguments):
    def spent():
        return 1000 * sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run([LISD, "--store", library.path, *arguments], check=True, capture_output=True)
    return spent() - before


def call_ms(library, call):
    library.close()
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def page_ms(server, page):
    pid, address = server
    before = cpu_ms(pid)
    fetcher(address)(*page)
    return cpu_ms(pid) - before


def report(library, folder):
    """The server keeps its caches from page to page, as it would in use."""
    print(f"{'':<30}{'command':>10}{'library':>10}{'web':>10}")
    with serving(library.path) as server:
        page_ms(server, ("/search", {"q": "the"}))  # loads the code
        for name, arguments, call, page in features(library, folder):
            cells = (
                arguments and command_ms(library, arguments),
                call_ms(library, call),
                page and page_ms(server, page),
            )
            row = "".join(f"{'-' if ms is None else f'{ms:,.0f}':>10}" for ms in cells)
            print(f"{name:<30}{row}", flush=True)


def ten(data, scratch):
    posts = random.Random(0).sample(harness.records(data / "posts.jsonl.gz"), 10)
    folder = harness.folder_of(scratch, "ten-posts", lambda: {p["path"]: p["text"] for p in posts})
    report(scale.indexed(folder), folder)


def long(data, scratch):
    papers = harness.records(data / "keyphrases" / "semeval2010.jsonl.gz")
    texts = {f"{paper['id'][0]}/{paper['id']}.txt": paper["text"] for paper in papers}
    folder = harness.folder_of(scratch, "papers-by-area", lambda: texts)
    library = scale.indexed(folder)
    library.index(*filter(None, [os.environ.get("MANUALS")]))
    report(library, folder / "C")


def huge(data, scratch):
    folder = scale.recombined(data, scratch, scale.HUGE)
    report(scale.indexed(folder), folder / "007")


if __name__ == "__main__":
    harness.run_parts(__doc__, [ten, long, huge])
