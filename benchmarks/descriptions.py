"""Key terms beside YAKE's, the lattice of look-alikes, and offered topics for a reader to judge."""

import random
import re
from pathlib import Path
from statistics import fmean

import harness
import Stemmer
from harness import figure

from lisd import Library

SETS = ("inspec", "semeval2010", "kdd")
SCORED = 100  # documents of each set; the weights were chosen on the others
QUERIES = Path(__file__).with_name("topic_queries.txt")
GOODS = (
    "apples bacon bananas beans beer biscuits bread butter cabbage carrots cereal cheese chicken "
    "chocolate coffee cream eggs flour garlic grapes ham honey jam juice lemons lettuce milk "
    "mushrooms onions pasta pears peas potatoes rice salmon sausages soap sugar tea tomatoes"
)
stem_words = Stemmer.Stemmer("porter").stemWords


def stemmed(phrase):
    return " ".join(stem_words(re.findall(r"\w+", phrase.lower())))


def f1(found, listed):
    found, listed = set(map(stemmed, found[:10])), set(map(stemmed, listed))
    return 2 * len(found & listed) / (len(found) + len(listed))


def indexed(scratch, name, make_texts):
    folder = harness.folder_of(scratch, name, make_texts)
    library = Library(scratch / f"{name}-store")
    library.index(folder)
    return library, folder


def key_terms(data, scratch):
    import yake

    peer, ratios = yake.KeywordExtractor(lan="en", n=3, top=10), []
    for name in SETS:
        documents = harness.records(data / "keyphrases" / f"{name}.jsonl.gz")
        texts = {f"{number}.txt": d["text"] for number, d in enumerate(documents)}
        library, folder = indexed(scratch, name, texts.copy)
        ours, theirs = [], []
        for number, document in enumerate(documents[:SCORED]):
            shown = library.show(folder / f"{number}.txt").description
            terms = [term.removeprefix("about:").partition("@")[0] for term in shown]
            ours.append(f1(terms, document["phrases"]))
            phrases = [phrase for phrase, _ in peer.extract_keywords(document["text"])]
            theirs.append(f1(phrases, document["phrases"]))
        ratios.append(fmean(ours) / fmean(theirs))
        value = f"{fmean(ours):.3f}, YAKE {fmean(theirs):.3f}: {ratios[-1]:.2f}x"
        figure(f"F1 of ten key terms, {name}", value)
    figure("On average", f"{fmean(ratios):.2f}x", "1.4x; goal 2x", fmean(ratios) >= 1.4)


def receipts(count):
    rng = random.Random(0)
    baskets = (rng.sample(GOODS.split(), rng.randint(8, 16)) for _ in range(count))
    return {
        f"{number // 1000}/{number}.txt": "Corner Shop\n\n"
        + "".join(f"{good}  {rng.randint(50, 999) / 100:.2f}\n" for good in basket)
        for number, basket in enumerate(baskets)
    }


def lattice_size(data, scratch):
    for count in (2000, 20_000):
        library, _ = indexed(scratch, f"receipts-{count}", lambda count=count: receipts(count))
        each = library.lattice_stats().concepts / count
        figure(f"Concepts a document, {count:,} receipts", f"{each:.1f}", "50", each <= 50)
    library, _ = indexed(scratch, "reuters", lambda: harness.reuters_texts(data))
    concepts = library.lattice_stats().concepts
    figure("Concepts of Reuters", f"{concepts:,}", "434,000", concepts <= 434_000)


def topics(data, scratch):
    """Prints them. For the manuals, put PDFs from Debian's packages in SCRATCH/manuals."""
    for line in QUERIES.read_text().splitlines():
        name, _, queries = line.partition(": ")
        corpus = data / f"{name}.jsonl.gz"
        if corpus.exists() or (scratch / name).exists():
            texts = (
                {d["path"]: d["text"] for d in harness.records(corpus)} if corpus.exists() else {}
            )
            library, _ = indexed(scratch, name, texts.copy)
            for query in queries.split(", "):
                steps = [step for step in library.query(query).refinements if step.kind == "topic"]
                print(f"{name}, {query}:", *(step.add.removeprefix("about:") for step in steps))


if __name__ == "__main__":
    harness.run_parts(__doc__, [key_terms, lattice_size, topics])
