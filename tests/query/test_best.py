import random

import pytest
from librt.vecs import vec
from mypy_extensions import i32, i64

from lisd.model.best import best

pytestmark = pytest.mark.kernel


def test_it_agrees_with_sorting():
    source = random.Random(0)
    for _ in range(300):
        values = [float(source.randrange(-2, 4)) for _ in range(30)]
        ties = [source.randrange(3) for _ in values]
        among, most = source.sample(range(30), source.randrange(31)), source.randrange(35)
        plain = sorted(among, key=lambda at: (-values[at], at))
        tied = sorted(among, key=lambda at: (-values[at], -ties[at], at))
        assert best(vec[float](values), vec[i64](among), most) == plain[:most]
        assert best(vec[float](values), vec[i64](among), most, vec[i32](ties)) == tied[:most]
