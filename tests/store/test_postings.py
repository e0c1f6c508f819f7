import random
from collections import Counter

import lmdb
import pytest

from lisd.ingest.known_words import KnownWords
from lisd.store.chunks import CHUNK
from lisd.store.numbers import Numbers
from lisd.store.postings import Index
from lisd.store.sequences import BODY, FIRST_WORD, TITLE
from lisd.store.table import Table
from lisd.store.varints import pack_one

pytestmark = pytest.mark.kernel


def packed(words):
    return b"".join(map(pack_one, words))


@pytest.mark.parametrize("seed", range(3))
def test_many_words_at_once_equal_a_plain_count(tmp_path, seed):
    rng, frequency, sections = random.Random(seed), Numbers(), {}
    frequency.reserve(100)
    with lmdb.open(str(tmp_path), lib_version=0) as env, env.begin(write=True) as transaction:
        index = Index(Table(transaction, None), 0)
        for chunk in (0, 1, 3, 4):
            words = range(FIRST_WORD, 20 * chunk + 20)  # a later chunk has newer words too
            for offset in rng.sample(range(CHUNK), 6):
                body = rng.choices(words, k=4) + [rng.choice(words)] * rng.choice([1, 15, 40])
                title = rng.choices(words, k=2)
                sections[chunk * CHUNK + offset] = {BODY: body + title, TITLE: title}
                sequence = packed([*body, 1, *title, 1, 1, 1])
                index.changes.add(chunk * CHUNK + offset, sequence, frequency)
        index.flush(max(sections) + 1)
        for field in (BODY, TITLE):
            wanted = rng.sample(range(FIRST_WORD, 100), 50)
            expected = Counter(d for d in sections for w in sections[d][field] if w in wanted)
            for found in (
                index.postings(wanted, field),
                index.postings_of_many(wanted, field, frequency),
            ):
                assert sorted(zip(found.documents, found.counts, strict=True)) == sorted(
                    expected.items()
                )


def test_known_words_answer_as_a_dict_does():
    rng, known, ids = random.Random(0), KnownWords(), {"\0": 0}

    def look_up(spelling):
        assert spelling not in ids
        ids[spelling] = 1000 * len(ids)
        return ids[spelling]

    for _ in range(20):
        words = ["".join(rng.choices("abcdé图", k=rng.randint(1, 5))) for _ in range(100)]
        words += ["\0"]
        sequence = known.identify(["".join(word + " " for word in words).encode()], look_up)
        assert sequence == packed(ids[word] for word in words)
    assert known.count == len(ids) > 600
