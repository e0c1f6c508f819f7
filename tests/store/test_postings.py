import random
from collections import Counter

import lmdb
import pytest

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
