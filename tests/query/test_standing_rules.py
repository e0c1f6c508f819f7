"""`lisd tag imply --query`."""

import pytest

from lisd import LisdError


@pytest.fixture
def library(home):
    home.write("a.md", "---\nrating: 5\n---\ntomato compost")
    home.write("b.md", "---\nrating: 2\ntags: [mine]\n---\ntomato violin main.py:12")
    home.write("c.md", "violin")
    home.index()
    return home.library


def counts(library):
    return {entry.tag: entry.count for entry in library.tags.counts()}


def test_a_rule_holds_now_and_later_and_everywhere(home, library):
    home.run("tag", "imply", "--query", "tomato rating:>3", "garden/best")
    library.tags.imply("garden", "outside")
    home.write("d.md", "---\nrating: 4\n---\ntomatoes")
    home.index()
    for query in ("tag:garden/best", "tag:Garden", "tag:outside", "is:tagged -tag:mine"):
        assert home.hits(query) == {"a.md", "d.md"}, query
    assert home.hits("is:untagged") == {"c.md"}
    assert counts(library) == {"garden": 2, "garden/best": 2, "mine": 1, "outside": 2}
    assert ("tag:outside", 2) in [(s.add, s.count) for s in library.query().refinements]
    assert library.query("compost").documents[0].tags == ("garden/best",)
    assert library.show(home / "a.md").origin("garden/best") == "by a rule"
    assert b"standing rule" in home.run("tag", "remove", "garden", home / "a.md", status=1).stderr
    assert library.check() == []

    home.write("a.md", "---\nrating: 1\n---\ntomato compost")
    library.rebuild()
    assert home.hits("tag:garden") == {"d.md"}
    home.run("tag", "imply", "--remove", "--query", "tomato  AND rating:>3", "garden/best")
    assert home.hits("tag:outside") == set()


def test_rules_build_on_each_other_and_follow_a_rename(home, library):
    library.tags.imply_query("tomato", "veg")
    library.tags.imply_query("tag:veg -tag:mine", "theirs")
    library.tags.rename("veg", "food/veg")
    library.tags.rename("theirs", "others")
    assert home.hits("tag:others") == {"a.md"}
    assert library.tags.counts()[-1].queries == ("tag:food/veg -tag:mine",)


@pytest.mark.parametrize(
    ("query", "tag"),
    [("-tag:X", "x"), ("tag:x", "x/y"), ("is:untagged", "inbox"), ("violin OR tag:veg", "seed")],
)
def test_a_rule_may_not_depend_on_its_own_result(library, query, tag):
    library.tags.imply_query("tag:seed tomato", "veg")
    with pytest.raises(LisdError, match="own result"):
        library.tags.imply_query(query, tag)
    assert tag not in counts(library)


def test_nor_may_it_come_to(library):
    library.tags.imply_query("-tag:seed", "veg")
    with pytest.raises(LisdError, match="own result"):
        library.tags.imply("veg", "seed")
    with pytest.raises(LisdError, match="own result"):
        library.tags.rename("veg", "seed/veg")


def test_a_rule_keeps_its_meaning(home, library, monkeypatch):
    monkeypatch.chdir(home.folder)
    library.tags.imply_query("path:c.md OR main.py:12 OR rating:5", "kept")
    monkeypatch.chdir(home.base)
    for name in ("a.md", "b.md"):
        home.write(name, "main.py:12" * (name == "b.md") + " words")
    home.index()
    assert home.hits("tag:kept") == {"b.md", "c.md"}
    library.tags.withdraw_query(library.tags.counts()[0].queries[0], "kept")
    assert counts(library) == {}


def test_a_query_is_not_taken_for_a_tag(home, library):
    assert b"--query" in home.run("tag", "imply", "about:tomato", "veg", status=2).stderr
    assert (
        b"did you mean rating:"
        in home.run("tag", "imply", "--query", "ratng:5", "veg", status=2).stderr
    )
    assert counts(library) == {"mine": 1}
