"""The stored lattice, descriptions and index through any history of the folder."""

import random

import pytest
from homes import SUBJECTS, prose
from lattice_oracle import closed_intents, covers

from lisd import Library


def brute_force(rows):
    return covers(closed_intents(rows))


def stored_lattice(library):
    with library.store.read() as snapshot:
        rows = [frozenset(row) for _, row in snapshot.lattice.descriptions()]
        concepts = snapshot.lattice.concepts()
        return rows, {frozenset(i): set(map(frozenset, covers)) for i, covers in concepts}


def change_something(home, source, step):
    files = sorted(home.folder.rglob("*.txt"))
    action = source.choice(["add", "add", "edit", "move", "delete", "tag"]) if files else "add"
    file = source.choice(files) if files else None
    if action == "add":
        home.write(
            f"{step % 3}/{step}.txt", prose(source, length=4) + f" only{chr(97 + step % 26)}x"
        )
    elif action == "edit":
        file.write_text(prose(source, length=4))
    elif action == "move":
        file.rename(home / f"moved{step}.txt")
    elif action == "delete":
        file.unlink()
    else:
        home.index()
        home.library.tags.add(source.choice(["a", "a/b", "c"]), file)


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(3))
def test_any_history_gives_the_brute_force_lattice_and_a_fresh_index(home, workers, seed):
    source = random.Random(seed)
    for step in range(40):
        change_something(home, source, step)
        if source.random() < 0.5:
            home.index()
            if source.random() < 0.5:
                home.library = Library(home.store)
            rows, concepts = stored_lattice(home.library)
            assert concepts == brute_force(rows)
            assert len(rows) == len(list(home.folder.rglob("*.txt")))
    home.index()
    assert home.library.check() == []
    fresh = Library(home.base / "fresh")
    fresh.index(home.folder, executor=workers)
    for query in [
        *" ".join(SUBJECTS.values()).split(),
        "in:1",
        "name:moved*",
        '"the wing"',
        "only*",
    ]:
        assert set(home.library.paths(query)) == set(fresh.paths(query)), query


def test_two_writers_take_turns_without_stale_caches(home, workers):
    other, source = Library(home.store), random.Random(1)
    for step in range(12):
        home.write(f"{step}.txt", prose(source))
        (other if step % 3 else home.library).index(home.folder, executor=workers)
    rows, concepts = stored_lattice(other)
    assert concepts == brute_force(rows)
    assert other.check() == []


def test_users_see_real_words(home):
    for number in range(3):
        home.write(f"{number}.txt", "cherries, " * 3 + "cherry")
    home.write("3.txt", "cherries")
    home.index()
    assert home.library.show(home / "0.txt").description == ("about:cherries",)
    assert home.library.count("about:cherry") == 4


def test_a_new_subject_appears_when_it_reaches_three_documents(home):
    home.fill(300)
    home.index()
    familiar = ", ".join(SUBJECTS["garden"].split() + SUBJECTS["music"].split())
    shown = []
    for number in range(3):
        home.write(f"new{number}.txt", f"Notes\n\n{familiar}, zeppelin")
        home.index()
        shown.append("about:zeppelin" in home.library.show(home / "new0.txt").description)
    assert shown == [False, False, True]
    assert home.library.count("about:zeppelin") == 3


def test_everything_is_described_again_when_the_collection_has_doubled(home):
    (home.store / "settings.toml").write_text("key_terms = 1")
    home.fill(210)
    for number in range(3):
        home.write(f"probe{number}.txt", "zeppelin zeppelin balloon")
    home.index()
    for number in range(220):
        home.write(f"more/{number}.txt", "zeppelin")
        if number in (100, 219):
            home.index()
            expected = "about:zeppelin" if number == 100 else "about:balloon"
            assert home.library.show(home / "probe0.txt").description == (expected,)


def test_a_changed_setting_takes_effect(home):
    home.fill(10)
    home.index()
    (home.store / "settings.toml").write_text("key_terms = 2")
    home.index()
    assert {len(home.library.show(path).description) for path in home.library.paths()} == {2}


def test_many_tags_cannot_explode_the_lattice_and_all_stay_searchable(home):
    source = random.Random(0)
    tags = {f"{n}.md": source.sample([f"t{t}" for t in range(40)], 30) for n in range(60)}
    for name, chosen in tags.items():
        home.write(name, f"---\ntags: [{', '.join(chosen)}]\n---\n{prose(source)}")
    home.index()
    for tag in ("t0", "t17", "t39"):
        assert home.hits(f"tag:{tag}") == {name for name in tags if tag in tags[name]}
    info = home.library.show(home / "0.md")
    assert len(info.description) <= 24
    assert {f"tag:{tag}" for tag in tags["0.md"]} <= {*info.description, *info.left_out}
    assert home.library.check() == []


def test_the_store_grows_by_itself_while_another_process_reads(home, monkeypatch):
    monkeypatch.setattr("lisd.store.database._HEADROOM", 1 << 16)
    small = Library(home.base / "small")
    home.fill(600)
    small.index(home.folder)
    assert small.count() == 600
    home.fill(2500, seed=1)
    home.store = small.path
    home.run("index")
    assert small.count() == len(list(home.folder.rglob("*.txt")))


def test_unused_words_and_ids_are_reused(home):
    for round_number in range(6):
        home.write("a.txt", " ".join(f"{round_number}{n:04}" for n in range(1500)))
        home.index()
    with home.library.store.read() as snapshot:
        assert snapshot.id_limit == 1
        assert max(word.id for word in snapshot.vocabulary.starting()) < 3200
    assert home.hits("50007") == {"a.txt"}
    assert home.hits("40007") == set()
    assert home.library.check() == []


def test_very_long_words_tags_and_paths(home):
    deep, word, tag = "/".join(["d" * 200] * 6), "w" * 700, "t" * 700
    for end in "ab":
        home.write(f"{deep}/{end}.txt", word + end)
    home.index()
    home.library.tags.add(tag + "a", home / f"{deep}/a.txt")
    home.library.tags.add(tag + "b", home / f"{deep}/b.txt")
    for query in (word + "a", f"tag:{tag}a", f"in:{deep} name:a"):
        assert home.hits(query) == {f"{deep}/a.txt"}
    assert home.index().added == 0
    assert home.library.check() == []
