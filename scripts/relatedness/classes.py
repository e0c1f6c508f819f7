"""Build lisd/text/data/wordnet_classes.txt, whose format lisd/text/word_classes.py describes.

Needs Debian's wordnet-base. A word's class comes from how often WordNet's tagged corpus uses it as
each part of speech. Words whose class follows from their ending or their singular are left out.
"""

import argparse
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

from wordnet import Sense, read_exceptions, read_senses

from lisd.text import word_classes as classes
from lisd.text.languages import is_topical
from lisd.text.repair.inflection import possible_bases

TABLE = Path(__file__).parents[2] / "lisd" / "text" / "data" / "wordnet_classes.txt"

ENDINGS = {
    "-ly": classes.VERB,
    "-ed": classes.PARTICIPLE,
    "-ing": classes.GERUND,
    **dict.fromkeys(["-ize", "-izes", "-ify", "-ifies"], classes.VERB),
    **dict.fromkeys(["-ous", "-able", "-ible", "-ical", "-less", "-ful"], classes.ADJECTIVE),
}
UNSEEN = 0.5  # uses granted to each sense, since the tagged corpus is small
FORM_SHARE = 0.25  # of a verb's uses are in any one inflected form


def uses(senses: list[Sense]) -> Counter[str]:
    found: Counter[str] = Counter()
    for sense in senses:
        found[sense.part] += sense.uses + UNSEEN
    return found


def class_of(word: str, own: Counter[str], as_form: float) -> int:
    """`as_form` counts its uses as a participle or past tense of some verb."""
    noun, verb = own["n"], own["v"] + as_form
    if own["r"] > max(noun, verb, own["a"]):
        return classes.VERB
    if as_form > max(noun, own["v"]):
        return classes.GERUND if word.endswith("ing") else classes.PARTICIPLE
    if own["a"] > max(noun, verb):
        return classes.ADJECTIVE
    if not noun:
        return classes.VERB
    if verb > 4 * noun:
        return classes.SELDOM_NOUN
    return classes.OFTEN_NOUN if verb > noun / 10 else classes.NOUN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, nargs="?", default=Path("/usr/share/wordnet"))
    folder = parser.parse_args().wordnet
    used = defaultdict(Counter, {word: uses(s) for word, s in read_senses(folder).items()})
    irregular = read_exceptions(folder)
    listed = dict(ENDINGS)
    endings = classes.endings_in(listed)
    for word in sorted({*used, *irregular}, key=len):  # a singular comes before its plural
        bases = {base for base, part in irregular.get(word, ()) if part == "v"}
        bases |= {base for base, parts in possible_bases(word) if parts == "v"}
        as_form = 0 if word.endswith("s") else FORM_SHARE * sum(used[b]["v"] for b in bases)
        if word.isalpha() and is_topical(word, "en") and (used[word] or as_form):
            found = class_of(word, used[word], as_form)
            if found != classes.class_among(listed, endings, word, "en"):
                listed[word] = found
    lines = ["# Made from WordNet 3.0 by scripts/relatedness/classes.py. See WORDNET-NOTICE.txt."]
    for name, number in classes.NAMES.items():
        words = " ".join(sorted(word for word in listed if listed[word] == number))
        lines += [f"en {name} {line}" for line in textwrap.wrap(words, 500, break_on_hyphens=False)]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
