"""The passes over packed bytes that skip most of them, against decoding everything."""

import random

import pytest

from lisd.store.directory import Directory
from lisd.store.occurrences import Finder
from lisd.store.phrases import Phrase
from lisd.store.sequences import BODY, TITLE
from lisd.store.shingles import Sketch, shingles
from lisd.store.varints import pack_one

pytestmark = pytest.mark.kernel

# Of one to four bytes, and many end in the same one or two.
WORDS = [3, 5, 127, 128, 3 << 7, 5 << 7 | 3, 5 << 14, 5 << 14 | 3 << 7, 5 << 14 | 3, 5 << 21]


def sequence(body, title=()):
    return b"".join(map(pack_one, [*body, 1, *title, 1, 1, 1]))


def starts(words, places):
    last = len(words) - len(places)
    return [at for at in range(last + 1) if all(map(list.__contains__, places, words[at:]))]


@pytest.mark.parametrize("seed", range(3))
def test_phrases_are_found_among_words_that_share_their_last_bytes(seed):
    rng = random.Random(seed)
    for _ in range(60):
        places = [rng.sample(WORDS, rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
        texts = {BODY: rng.choices(WORDS, k=rng.randrange(12)), TITLE: rng.choices(WORDS, k=3)}
        packed = sequence(texts[BODY], texts[TITLE])
        for section, words in texts.items():
            expected = starts(words, places)
            phrase = Phrase(places, rng.randrange(len(places)), section)
            assert phrase.occurs_in(packed) == bool(expected)
            assert list(Finder([places]).find(packed, section).starts) == expected


def test_a_directory_finds_a_piece_only_before_the_end_of_the_word():
    rng = random.Random(0)
    keys = [bytes(rng.choices(b"ab\0", k=rng.randint(1, 7))) for _ in range(300)]
    directory = Directory(keys)
    assert [directory.key(number) for number in range(len(directory))] == keys
    for piece in (b"a", b"ab", b"bab", b"b\0", b"c"):
        assert list(directory.having(piece)) == [n for n, key in enumerate(keys) if piece in key]
        before = [n for n, key in enumerate(keys) if piece in b"".join(key.partition(b"\0")[:2])]
        assert list(directory.having(piece, 0)) == before


def test_a_sketch_never_rules_out_a_pair_that_overlaps_more():
    rng, ruled_out = random.Random(0), 0
    for _ in range(200):
        words = rng.choices(range(3, rng.choice([6, 500])), k=rng.choice([2, 30, 400]))
        edited = [w if rng.random() > rng.choice([0.01, 0.5]) else w + 1 for w in words]
        one, other = sequence(words), sequence(edited[: rng.randint(1, 500)])
        bound = Sketch(one).most_overlap(Sketch(other))
        assert bound >= shingles(one).jaccard_index(shingles(other))
        ruled_out += bound < 0.7
    assert ruled_out > 50
