"""Through any history of the files, tags stay with their document and reach no stranger."""

import os
import random

import pytest
from lives import Life

from lisd import Library


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("LISD_SEEDS", "0 8").split())))
def test_tags_follow_the_true_identity(tmp_path, shared_workers, seed):
    life = Life(tmp_path, Library(tmp_path / "store"), random.Random(seed))
    for _ in range(150):
        life.step()
    life.scan()
    assert life.library.check() == []
