# mypyc: compile
"""What tells whether two documents have the same wording."""

from array import array
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.model.best import best
from lisd.store.numbers import Numbers
from lisd.store.sequences import BODY, Tally, main_words

_WORDS: Final = 4  # in a shingle
_MULTIPLIER: Final = 1_540_483_477  # any large odd number will do
_PRIME: Final = 2**31 - 1
_HASH_MASK: Final = 2**24 - 1  # more bits would give each hash a roaring container of its own


def shingles(sequence: bytes) -> BitMap:
    """A hash of each run of four words in the body, or of all its words if it has fewer."""
    words = main_words(sequence, BODY)
    width: i64 = min(_WORDS, len(words))
    if not width:
        return BitMap()
    hashes = vec[i32]([0] * (len(words) - width + 1))
    for start in range(len(hashes)):
        mixed: i64 = 0
        for at in range(start, start + width):
            mixed = (mixed + words[at]) * _MULTIPLIER % _PRIME
        hashes[start] = i32(mixed & _HASH_MASK)
    return BitMap(array("I", bytes(memoryview(hashes))))


def rarest_shared_words(sequence: bytes, frequency: Numbers, most: int) -> list[int]:
    """Of the body's words that some other document has too."""
    words = main_words(sequence, BODY)
    tally = Tally(len(words))
    for word in words:
        if frequency.values[word] > 1:
            tally.add(word, 1)
    rarity = vec[float]([-float(frequency.values[word]) for word in tally.items])
    return [tally.items[at] for at in best(rarity, vec[i64](range(len(rarity))), most)]
