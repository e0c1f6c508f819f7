import json
import shutil

import pytest

from lisd import Library, LisdError


@pytest.fixture
def tags(home):
    home.write("a.txt", "invoice for the roof")
    home.write("b.txt", "invoice for the boiler")
    home.write("c.md", "---\ntags: [home/roof]\n---\nthe roof leaks")
    home.index()
    yield home.library.tags
    assert home.library.status().pending == 0
    assert home.library.check() == []


def test_a_tag_entails_those_above_it_in_queries_and_the_lattice(home, tags):
    tags.add(" Finance / tax ", home / "a.txt")
    assert home.hits("tag:finance") == home.hits("tag:FINANCE/Tax") == {"a.txt"}
    assert {"tag:Finance", "tag:Finance/tax"} <= set(home.library.show(home / "a.txt").description)
    assert tags.remove("finance", home / "a.txt").entailed == (str(home / "a.txt"),)
    assert tags.remove("finance/tax", home / "a.txt").changed == 1
    assert home.hits("tag:finance") == set()


def test_rules(home, tags):
    tags.add("invoice", query="invoice")
    tags.imply("invoice", "finance/bills")
    assert home.hits("tag:finance") == {"a.txt", "b.txt"}
    assert "tag:finance" in home.library.show(home / "a.txt").description
    for premise, conclusion in (("finance", "invoice"), ("finance", "finance/x"), ("a", "A")):
        with pytest.raises(LisdError, match="cycle"):
            tags.imply(premise, conclusion)
    tags.imply("Invoice", "finance/bills", holds=False)
    assert home.hits("tag:finance") == set()


def test_renaming_moves_what_is_below_and_the_rules(home, tags):
    tags.add("bills/roof", home / "a.txt")
    tags.add("money", home / "b.txt")
    tags.imply("bills", "todo")
    tags.imply("bills", "money")
    tags.rename("bills", "money")
    assert home.tags("a.txt") == {"money/roof"}
    assert home.hits("tag:todo") == {"a.txt", "b.txt"}
    assert home.hits("tag:bills") == set()
    with pytest.raises(LisdError, match="no tag"):
        tags.rename("nothing", "something")


def test_a_rename_that_makes_a_cycle_changes_nothing(home, tags):
    tags.add("c", home / "a.txt")
    tags.imply("a", "b")
    tags.imply("b", "c")
    with pytest.raises(LisdError, match="cycle"):
        tags.rename("c", "a")
    assert home.tags("a.txt") == {"c"}


def test_the_files_own_tags_are_kept_apart(home, tags):
    tags.add("urgent", home / "c.md")
    assert tags.remove("home/roof", home / "c.md").in_files == (str(home / "c.md"),)
    assert tags.rename("home", "house").in_files == (str(home / "c.md"),)
    home.write("c.md", "---\ntags: garden\n---\nthe roof is mended")
    home.index()
    assert home.tags("c.md") == {"garden", "urgent", "house/roof"}


def test_a_file_can_be_tagged_before_it_is_indexed(home, tags):
    tags.add("new", home.write("d.txt", "just arrived"))
    assert home.hits("tag:new arrived") == {"d.txt"}


def test_nothing_is_tagged_if_one_file_is_wrong(home, tags):
    with pytest.raises(LisdError, match="no such file"):
        tags.add("x", home / "a.txt", home / "missing.txt")
    with pytest.raises(LisdError, match="query is empty"):
        tags.add("x", query=" ")
    for bad in ("", " / ", "a\x1bb", "x" * 3000):
        with pytest.raises(LisdError, match="cannot be a tag"):
            tags.add(bad, home / "a.txt")
    assert home.hits("is:tagged") == {"c.md"}


def test_the_list_has_counts_rules_and_manual_tags(home, tags):
    tags.imply("home", "private")
    tags.set_manual("todo")
    listed = [(entry.tag, entry.count, entry.implies, entry.manual) for entry in tags.counts()]
    assert listed == [
        ("home", 1, ("private",), False),
        ("home/roof", 1, (), False),
        ("private", 1, (), False),
        ("todo", 0, (), True),
    ]


def test_a_dump_round_trips(home, tags, workers):
    tags.add('to read: "soon"', home / "a.txt", home / "b.txt")
    tags.reject("junk", home / "a.txt")
    (home / "b.txt").unlink()
    home.index()
    dump = list(tags.dump())
    other = Library(home.base / "other")
    other.index(home.folder, executor=workers)
    assert other.tags.restore(dump).waiting == (str(home / "b.txt"),)
    assert list(other.tags.dump()) == dump


def test_a_dump_carries_the_rules_only_if_asked(home, tags, workers):
    tags.add("invoice", home / "a.txt")
    tags.imply("invoice", "money")
    home.library.set("status", "paid", home / "b.txt")
    tags.imply_query(f'status:paid OR main.py:12 OR "a b" OR path:{home / "c.md"}', "done")
    tags.set_manual("todo")
    plain = home.run("tag", "dump")
    assert all("path" in json.loads(line) for line in plain.stdout.splitlines())
    assert b"--rules" in plain.stderr
    dump, home.store = home.run("tag", "dump", "--rules").stdout, home.base / "other"
    other = Library(home.store)
    for _ in range(2):  # before it has the field `status`, and when it has the rules already
        assert b"3 rules" in home.run("tag", "restore", "-", input=dump).stderr
        assert other.status().pending == 0
        other.index(home.folder, executor=workers)
    assert other.tags.counts() == tags.counts() and other.count("tag:done") == 2
    assert home.run("tag", "dump", "--rules").stdout == dump


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"tag": "b", "implies": "A"}, "cycle"),
        ({"query": "tag:b", "implies": "a"}, "cycle"),
        ({"query": "(", "implies": "a"}, "line 3"),
        ({"query": " ", "implies": "a"}, "line 3"),
        ({"query": "date:never", "implies": "a"}, "line 3"),
        ({"query": 5, "implies": "a"}, "line 3"),
        ({"tag": "c", "implies": ["d"]}, "line 3"),
        ({"tag": "c", "manual": False}, "line 3"),
    ],
)
def test_a_bad_rule_restores_nothing(home, tags, rule, cause):
    sound = [{"path": str(home / "a.txt"), "tags": ["x"]}, {"tag": "a", "implies": "b"}]
    with pytest.raises(LisdError, match=cause):
        tags.restore(map(json.dumps, [*sound, rule]))
    assert not list(tags.dump(rules=True))


@pytest.mark.parametrize("index_first", [True, False])
def test_a_dump_is_restored_onto_a_folder_that_has_moved(home, tags, workers, index_first):
    tags.add("one", home / "a.txt")
    tags.add("two", home / "b.txt")
    dump = list(tags.dump())
    moved = shutil.move(home.folder, home.base / "moved")
    (moved / "b.txt").rename(moved / "renamed.txt")
    other = Library(home.base / "other")
    if index_first:
        (moved / "a.txt").write_text("edited since")
        other.index(moved, executor=workers)
    other.tags.restore(dump)
    other.index(moved, executor=workers)
    assert other.paths("tag:one") == [str(moved / "a.txt")]
    assert other.paths("tag:two") == [str(moved / "renamed.txt")]


@pytest.mark.parametrize("bad", ["{", "[]", '{"path": "x"}', '{"path": "x", "tags": "abc"}'])
def test_a_bad_line_restores_nothing(home, tags, bad):
    with pytest.raises(LisdError, match="line 3"):
        tags.restore([json.dumps({"path": str(home / "a.txt"), "tags": ["x"]}), "", bad])
    assert home.hits("tag:x") == set()


def test_a_rename_cannot_make_a_tag_too_deep_to_query(home, tags):
    tags.add("a/b", home / "a.txt")
    with pytest.raises(LisdError, match="levels"):
        tags.rename("a", "x/" * 32)
    assert home.tags("a.txt") == {"a/b"}


@pytest.mark.parametrize("fault", [{"path": ""}, {"hash": "ab" * 600}, {"part": "\ud800"}])
def test_a_line_that_can_name_no_document_is_malformed(tags, fault):
    with pytest.raises(LisdError, match="line 1"):
        tags.restore([json.dumps({"path": "/a", "tags": ["x"]} | fault)])
