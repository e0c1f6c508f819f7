"""A store of each released format opens whole. Never make these archives again.

Each is a backup of a store of the folder /srv/notes, which is absent here like an unplugged drive.
"""

import json
import subprocess
from pathlib import Path

import pytest

from lisd import Library


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.gz")), ids=lambda path: path.name)
def library(request, tmp_path):
    subprocess.run(["tar", "-xzf", request.param, "--no-same-owner", "-C", tmp_path], check=True)
    return Library(tmp_path / "store")


def user_data(library):
    lines = [json.loads(line) for line in library.tags.dump()]
    marks = {line["relative"]: (line["tags"], line.get("rejected")) for line in lines}
    rules = {(t.tag, t.implies, t.manual) for t in library.tags.counts() if t.implies or t.manual}
    return library.folders, marks, rules


SAID = (
    ["/srv/notes"],
    {
        "boden.txt": ([], ["finance"]),
        "gone.txt": (["invoice"], None),
        "inbox.mbox": (["to read"], None),
        "invoice.txt": (["invoice"], None),
    },
    {("invoice", ("finance",), False), ("to read", (), True)},
)


def test_it_answers_as_it_did(library):
    for query, names in {
        "tomatoes lang:en": {"garden/seedlings.md", "garden/experiment.txt"},
        'tag:garden date:2024-03 title:seedlings "need compost"': {"garden/seedlings.md"},
        "experiments about:compost": {"garden/experiment.txt"},
        "colour": {"garden/experiment.txt", "invoice.txt"},
        "saure lang:de": {"boden.txt"},
        "tag:finance": {"invoice.txt"},
        'violin tag:"to read"': {"inbox.mbox#1@example.org"},
    }.items():
        assert set(library.paths(query)) == {f"/srv/notes/{name}" for name in names}, query
    assert library.query("violin").documents[0].snippet.endswith("Bring the violin.")
    assert len(library.status().skipped) == 1
    assert user_data(library) == SAID
    assert library.check() == []


def test_it_takes_new_documents(library, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "a.txt").write_text("tomato compost, in a fine color")
    library.index(tmp_path / "more")
    assert library.count("colour about:tomato") == 2
    assert library.check() == []


def test_its_journal_alone_is_enough(library):
    (library.path / "current").unlink()
    library.rebuild()
    assert user_data(library) == SAID
