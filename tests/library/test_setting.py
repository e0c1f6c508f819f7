"""The user's own values outrank the file's, and follow their document as tags do."""

import datetime

import pytest

from lisd import Library, LisdError

NOTE = "---\ntitle: Draft\nstatus: open\ndate: 2020-01-02\n---\nthe glider left the runway at noon"


@pytest.fixture
def note(home):
    path = home.write("a.md", NOTE)
    home.index()
    yield path
    assert home.library.check() == []


def test_setting_and_unsetting(home, note):
    before = home.library.show(note)
    for assignment in ("status=In Review", "Rating=4", "title=Flight log", "date=25.03.2024"):
        home.run("set", assignment, note)
    assert home.hits('status:"in review" rating:>3 title:flight date:2024-03-25') == {"a.md"}
    assert home.hits("status:open OR title:draft OR date:2020") == set()
    shown = home.json("show", note)
    assert (shown["fields"]["rating"], shown["sources"]["date"]) == ([4], "lisd set")
    for field in ("status", "rating", "title", "date"):
        assert home.library.unset(field, query="glider") == 1
    assert home.library.show(note) == before


def test_values_follow_edits_moves_rebuilds_and_dumps(home, note):
    home.library.set("due", datetime.date(2030, 1, 1), note)
    home.library.set("author", ["Ann", "Bob"], note)
    note.rename(home / "b.md").write_text(NOTE + " today")
    home.index()
    home.library.rebuild()
    assert home.hits("due:2030 author:bob") == {"b.md"}
    other = Library(home.base / "other")
    other.index(home.folder)
    other.tags.restore(home.library.tags.dump())
    assert other.count("due:2030 author:bob") == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [("date", "01/02/2024"), ("date", "soon"), ("", "a"), ("a", " "), ("tag", "a")],
)
def test_what_cannot_be_meant_is_refused(home, note, field, value):
    with pytest.raises(LisdError):
        home.library.set(field, value, note)
    assert list(home.library.tags.dump()) == []
