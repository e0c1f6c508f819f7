"""The little of WordNet's database files that the relatedness table needs."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_WORD_LINKS = ("+", "\\", "<")  # derivation, pertainym, participle


@dataclass(frozen=True)
class Sense:
    """One meaning of one headword."""

    part: str
    is_name: bool
    uses: int  # in WordNet's tagged corpus
    rank: int  # among the word's senses in this part of speech, from 1
    synonyms: frozenset[str]
    linked: frozenset[str]
    definition: str


@dataclass(frozen=True)
class _Synset:
    words: list[str]
    links: list[tuple[int, tuple[str, str], int]]  # own word, other synset, its word
    definition: str


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("ascii").splitlines() if not line.startswith(" ")]


def _synset(line: str) -> _Synset:
    head, _, gloss = line.partition(" | ")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    links = []
    for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        symbol, offset, part, ends = fields[at : at + 4]
        if symbol in _WORD_LINKS and ends != "0000":
            target = part.replace("s", "a"), offset
            links.append((int(ends[:2], 16) - 1, target, int(ends[2:], 16) - 1))
    words = [re.sub(r"\(.*", "", word) for word in fields[4:end:2]]
    return _Synset(words, links, gloss.partition('"')[0].strip("; "))


def read_senses(folder: Path) -> dict[str, list[Sense]]:
    """The senses of each headword that is one word of letters, by its lower-case form."""
    synsets = {
        (part, line[:8]): _synset(line)
        for part, name in PARTS.items()
        for line in _lines(folder / f"data.{name}")
    }
    uses = {}
    for line in _lines(folder / "cntlist.rev"):
        key, rank, count = line.split()
        word, _, rest = key.partition("%")
        uses[word, _PART_OF_KEY[rest[0]], int(rank)] = int(count)
    senses = defaultdict(list)
    for part, name in PARTS.items():
        for line in _lines(folder / f"index.{name}"):
            word, _, count, *fields = line.split()
            if not word.isalpha():
                continue
            for rank, offset in enumerate(fields[-int(count) :], 1):
                synset = synsets[part, offset]
                linked = {
                    synsets[target].words[other].lower()
                    for own, target, other in synset.links
                    if synset.words[own].lower() == word
                }
                sense = Sense(
                    part=part,
                    is_name=word not in synset.words,
                    uses=uses.get((word, part, rank), 0),
                    rank=rank,
                    synonyms=frozenset(other.lower() for other in synset.words),
                    linked=frozenset(linked),
                    definition=synset.definition,
                )
                senses[word].append(sense)
    return dict(senses)


def read_exceptions(folder: Path) -> dict[str, set[tuple[str, str]]]:
    """The (base, part of speech) of each irregular inflection."""
    exceptions = defaultdict(set)
    for part, name in PARTS.items():
        for line in _lines(folder / f"{name}.exc"):
            word, *bases = line.split()
            exceptions[word].update((base, part) for base in bases if base != word)
    return dict(exceptions)
