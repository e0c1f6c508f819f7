"""A store of each released format opens whole. Never make these archives again.

Each is a backup of a store of the folder /srv/notes, which is absent here like an unplugged drive.
"""

import json
import subprocess
from pathlib import Path

import pytest

from lisd import Library

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.gz"))
NAMES = [archive.name for archive in ARCHIVES]


@pytest.fixture(params=ARCHIVES, ids=NAMES)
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


@pytest.mark.parametrize("library", ARCHIVES[1:], ids=NAMES[1:], indirect=True)
def test_what_came_with_format_2_is_kept(library):
    solar = {"old.zip#bread/0.txt", "old.zip#sky/0.txt"}
    for query, names in {
        "status:paid": {"invoice.txt"},
        "rating:3..5": {"garden/seedlings.md"},
        "from:example.org": {"inbox.mbox#1@example.org"},
        "warranty type:png": {"scan.png"},
        'about:"solar panel"': solar,
        "tag:costly": solar,
    }.items():
        assert set(library.paths(query)) == {f"/srv/notes/{name}" for name in names}, query
    assert library.count("crust") and not library.count("about:crust")
    assert library.map().subjects
    assert [waiting.path for waiting in library.status().waiting] == ["/srv/notes/gone.txt"]
    (library.path / "current").unlink()
    library.rebuild()
    assert library.topics.hidden() == ["crust"]
    assert [tag.queries for tag in library.tags.counts() if tag.queries] == [("amount:100",)]
    assert any('"fields": {"status": ["paid"]}' in line for line in library.tags.dump())
