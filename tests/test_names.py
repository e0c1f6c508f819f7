"""One name for one thing."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_two_public_classes_share_a_name():
    sources = [path for top in ("lisd", "cli", "daemon") for path in (ROOT / top).rglob("*.py")]
    text = "\n".join(source.read_text() for source in sources)
    names = Counter(re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
