"""Pages and snippets in PDF manuals, judged by pdftotext, and the time of a hit in a long book.

The manuals are the PDFs in the folder $MANUALS, such as those of Debian's r-doc-pdf, octave-doc
and texlive-latex-recommended-doc.
"""

import gc
import os
import random
import re
import subprocess
import time
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import median

import harness
from harness import figure

from lisd import Library

TRIALS = 500
FEWEST_PAGES = 20


def manuals():
    if "MANUALS" not in os.environ:
        raise SystemExit("Set MANUALS to a folder of PDF files.")
    return Path(os.environ["MANUALS"]).resolve()


@cache
def indexed(scratch):
    library = Library(scratch / "manuals-store")
    library.index(manuals())
    return library


def plain_words(text):
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


@cache
def books(scratch):
    """The pages of each long manual, as pdftotext reads them."""
    found = {}
    for path in sorted(manuals().glob("*.pdf")):
        text = scratch / "pdftotext" / f"{path.stem}.txt"
        if not text.exists():
            text.parent.mkdir(exist_ok=True)
            subprocess.run(["pdftotext", "-q", path, text], check=True)
        if len(pages := text.read_text(errors="replace").split("\f")[:-1]) >= FEWEST_PAGES:
            found[path] = pages
    return found


class Book:
    def __init__(self, path, pages):
        self.path = path
        self.pages = [f" {' '.join(plain_words(page))} " for page in pages]
        self.spread = Counter(word for page in self.pages for word in set(page.split()))
        sentence = r"\b[A-Z][a-z]*(?:,?\s[^\W\d_]+){7,40}\."
        self.sentences = [plain_words(s) for page in pages for s in re.findall(sentence, page)]

    def pages_with(self, *phrases):
        numbered = enumerate(self.pages, 1)
        return {n for n, page in numbered if all(f" {phrase} " in page for phrase in phrases)}

    def phrase(self, chance):
        words, length = chance.choice(self.sentences), chance.randint(3, 6)
        start = chance.randrange(len(words) - length)
        return " ".join(words[start : start + length])

    def rare_words(self, chance):
        """The three of a sentence that are on the fewest pages."""
        words = sorted(set(chance.choice(self.sentences)))
        return sorted(words, key=lambda word: (len(word) < 4, self.spread[word]))[:3]

    def hit(self, library, query):
        hits = library.query(f'{query} path:"{self.path}"').documents
        return hits[0] if hits else None


@cache
def readable_books(scratch):
    found = [Book(path, pages) for path, pages in books(scratch).items()]
    return [book for book in found if len(book.sentences) >= FEWEST_PAGES]


def shows(snippet, phrase):
    """Whether or not a word is broken at the end of a line."""
    return phrase.replace(" ", "") in "".join(plain_words(snippet))


def phrases(data, scratch):
    library, chance, right = indexed(scratch), random.Random(0), 0
    for book in chance.choices(readable_books(scratch), k=TRIALS):
        phrase = book.phrase(chance)
        hit = book.hit(library, f'"{phrase}"')
        right += bool(hit and hit.page in book.pages_with(phrase) and shows(hit.snippet, phrase))
    share = right / TRIALS
    figure("A phrase gets its page and is shown", f"{share:.1%} of {TRIALS}", "98%", share >= 0.98)


def rare_words(data, scratch):
    library, chance, right, first = indexed(scratch), random.Random(0), 0, 0
    for book in chance.choices(readable_books(scratch), k=TRIALS):
        words = book.rare_words(chance)
        hit = book.hit(library, " ".join(words))
        right += bool(hit and hit.page in book.pages_with(*words))
        first += library.paths(" ".join(words), limit=1) == [str(book.path)]
    share = right / TRIALS
    figure("Three rare words get their page", f"{share:.1%} of {TRIALS}", "90%", share >= 0.9)
    figure("Their manual is the first hit", f"{first / TRIALS:.1%}")


def speed(data, scratch):
    library, chance = indexed(scratch), random.Random(0)
    book = max(readable_books(scratch), key=lambda book: len(book.pages))
    gc.freeze()  # or collecting would walk through pdftotext's sentences, in the middle of a query
    kinds = {
        "a phrase": lambda: f'"{book.phrase(chance)}"',
        "three rare words": lambda: " ".join(book.rare_words(chance)),
        "three words in a row": lambda: " ".join(book.phrase(chance).split()[:3]),
        "one word": lambda: chance.choice(chance.choice(book.sentences)),
    }
    for kind, make in kinds.items():
        times = []
        for query in [make() for _ in range(100)]:
            start = time.process_time()
            book.hit(library, query)
            times.append((time.process_time() - start) * 1e3)
        value = f"{median(times):.0f} ms of CPU, at most {max(times):.0f}"
        figure(f"{len(book.pages):,} pages, {kind}", value, "50 ms", max(times) < 50)


if __name__ == "__main__":
    harness.run_parts(__doc__, [phrases, rare_words, speed])
