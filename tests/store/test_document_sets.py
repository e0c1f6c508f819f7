import random
from collections import defaultdict

import lmdb
import pytest

from lisd.store.document_sets import DocumentSets
from lisd.store.table import Table

pytestmark = pytest.mark.kernel


@pytest.fixture
def table(tmp_path):
    with lmdb.open(str(tmp_path), lib_version=0) as env, env.begin(write=True) as transaction:
        yield Table(transaction, None)


@pytest.mark.parametrize("seed", range(6))
def test_sets_grow_and_shrink_like_those_of_python(table, seed):
    rng, model = random.Random(seed), defaultdict(set)
    documents = [0, 2**31 - 1, *rng.sample(range(300_000), 10 * seed + 2)]
    attributes = [0, 2**30, *rng.sample(range(70_000), 6)]
    for share_joining in (1.0, 0.9, 0.5, 0.1, 0.8):
        sets = DocumentSets(table, b"t")
        for document in rng.choices(documents, k=rng.choice([3, 150])):
            some, joins = rng.sample(attributes, 3), rng.random() < share_joining
            (sets.add if joins else sets.discard)(document, some)
            for attribute in some:
                (model[attribute].add if joins else model[attribute].discard)(document)
        assert {a: set(found) for a, found in sets} == {a: d for a, d in model.items() if d}
        assert all(set(sets.get(attribute)) == model[attribute] for attribute in attributes)
    held = {attribute for attribute in attributes if model[attribute]}
    for document in documents:
        sets.discard(document, attributes)
    sets.flush()
    assert (len(table), held <= sets.emptied) == (0, True)
