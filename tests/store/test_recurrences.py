import random
from collections import Counter

import lmdb
import pytest

from lisd.store.recurrences import KEY_BITS, Recurrences
from lisd.store.table import Table

pytestmark = pytest.mark.kernel


def test_counts_equal_a_counter_and_leave_nothing_behind(tmp_path):
    rng, model = random.Random(0), Counter()
    keys = [0, 2**KEY_BITS - 1, *(rng.getrandbits(bits) for bits in [KEY_BITS, 19] * 40)]
    with lmdb.open(str(tmp_path), lib_version=0) as env, env.begin(write=True) as transaction:
        table = Table(transaction, None)
        for _ in range(5):
            recurrences = Recurrences(table)
            for key in rng.choices(keys, k=150):
                step = rng.choice([1, 1, -1]) if model[key] else 1
                recurrences.shift(key, step)
                model[key] += step
            recurrences.flush()
            assert [Recurrences(table).count(key) for key in keys] == [model[key] for key in keys]
        assert recurrences.differs(Recurrences())
        for key in model.elements():
            recurrences.shift(key, -1)
        recurrences.flush()
        assert len(table) == 0


def test_a_count_that_overflows_stays_high_and_spares_its_neighbour():
    recurrences = Recurrences()
    for step in [1] * 9000 + [-1] * 500:
        recurrences.shift(6, step)
    assert (recurrences.count(6), recurrences.count(7)) == (8191, 0)
