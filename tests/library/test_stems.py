"""Stem groups through a real library."""

import gzip
import json
import random
from pathlib import Path

import pytest

from lisd.model.errors import LisdError, UsageError


@pytest.fixture
def library(home):
    return home.library


def add(home, *texts):
    """Each text is a document, named by a number so that its name finds nothing."""
    for text in texts:
        home.write(f"{len(list(home.folder.iterdir()))}.txt", text)
    home.index()


def hits(library, query):
    return sorted(Path(path).read_text(encoding="utf-8") for path in library.paths(query))


def use(library, repair):
    (library.path / "settings.toml").write_text(f'stem_repair = "{repair}"\n')
    library.index()


def test_unrelated_words_of_one_stem_are_kept_apart_everywhere(home, library):
    add(home, "experiment", "experiments", "experience", "experiences")
    add(home, "universe", "universes", "university", "universities")
    for field in ("", "about:"):
        assert hits(library, f"{field}experiment") == ["experiment", "experiments"]
        assert hits(library, f"{field}experience") == ["experience", "experiences"]
        assert hits(library, f"{field}universe") == ["universe", "universes"]
        assert hits(library, f"{field}university") == ["universities", "university"]
    assert len(library.context().attributes) == 4
    assert library.check() == []


def test_a_word_that_the_library_lacks_finds_only_its_relatives(home, library):
    add(home, "universe")
    assert hits(library, "university") == []
    assert hits(library, "universal") == ["universe"]


def test_a_word_that_links_two_groups_joins_them_while_it_is_there(home, library):
    add(home, "engine", "engineering")
    apart = hits(library, "engine")
    add(home, "engineer")
    assert (apart, hits(library, "engine")) == (["engine"], ["engine", "engineer", "engineering"])
    assert library.check() == []
    Path(library.paths('"engineer"')[0]).unlink()
    home.index()
    assert hits(library, "about:engine") == ["engine"]
    assert library.check() == []


def test_repair_can_be_switched_off_and_on(home, library):
    add(home, "universe", "university")
    use(library, "off")
    assert hits(library, "about:universe") == ["universe", "university"]
    use(library, "table")
    assert hits(library, "about:universe") == ["universe"]
    assert library.check() == []


def test_overrides_need_no_files_and_survive_a_rebuild(home, library):
    add(home, "physics", "physical", "physically", "mouse", "mice", "new", "news")
    folder = home.folder
    away = folder.rename(folder.with_name("away"))
    library.stems.split("Physics", "physical")
    library.stems.merge("mouse", "mice")
    library.stems.merge("new", "news")
    away.rename(folder)
    for _ in range(2):
        assert hits(library, "about:physical") == ["physical", "physically"]
        assert hits(library, "about:mice") == hits(library, "mouses") == ["mice", "mouse"]
        assert hits(library, "news") == ["new", "news"]
        assert library.status().pending == 0
        assert library.check() == []
        library.rebuild()
    assert library.stems.reset("mice") == 1
    assert hits(library, "about:mice") == ["mice"]
    assert library.check() == []


def test_an_override_holds_for_words_that_come_later(home, library):
    add(home, "colour", "color")
    library.stems.merge("colour", "color")
    add(home, "colours", "colored")
    assert hits(library, "colored") == ["color", "colored", "colour", "colours"]
    library.stems.split("color", "colour")
    assert hits(library, "colored") == ["color", "colored"]


def test_overrides_work_in_other_languages_and_without_accents(home, library):
    sentence = "Wir haben gestern in der Schule sehr lange über {} gesprochen, und das war gut."
    add(home, sentence.format("Säure"), sentence.format("Säuren"))
    assert library.count("säure") == 2
    [cluster] = library.stems.split("saure", "sauren")
    assert (cluster.language, cluster.groups) == ("de", [["säure"], ["säuren"]])
    assert library.count("säure") == 1


@pytest.mark.parametrize(
    ("method", "words", "error", "message"),
    [
        ("split", ["wing", "tail"], LisdError, "do not share a stem"),
        ("merge", ["wing", "WING"], UsageError, "two different words"),
        ("merge", ["wing", "nose"], LisdError, "no document has nose"),
        ("merge", ["wing", "the"], LisdError, "stop word"),
        ("explain", ["wing tail"], UsageError, "not one word"),
        ("reset", ["wing"], LisdError, "no split or merge"),
        ("learn", [], LisdError, 'stem_repair = "collocates"'),
    ],
)
def test_a_pointless_request_is_refused(home, library, method, words, error, message):
    add(home, "the wing and the tail")
    with pytest.raises(error, match=message):
        getattr(library.stems, method)(*words)


WORDS = "engine engines engineer engineering new news mouse mice general generate generator".split()  # noqa: SIM905


def test_any_history_ends_in_the_groups_that_a_rebuild_gives(home, library):
    draw, folder = random.Random(3), home.folder
    add(home, " ".join(WORDS))
    for step in range(30):
        action = draw.choice(["write", "write", "split", "merge", "reset"])
        if action == "write":
            (folder / f"{draw.randrange(4)}.txt").write_text(" ".join(draw.sample(WORDS, 4)))
            home.index()
        else:
            count = {"split": draw.randint(1, 2), "merge": 2, "reset": 1}[action]
            try:
                getattr(library.stems, action)(*draw.sample(WORDS, count))
            except LisdError:
                continue
        assert library.check() == []
        if step % 10 == 9:
            before = library.stems.clusters()
            library.rebuild()
            assert library.stems.clusters() == before


def company():
    """Words, each with its kind of neighbour. The forms of a noun share theirs, but for arm."""
    for noun in ("wing", "tail", "engine", "cabin", "rudder", "wheel", "seat", "door"):
        yield from ((noun, noun[::-1]), (f"{noun}s", noun[::-1]))
    yield from (("arms", "knight"), ("arm", "elbow"))


def phrases(word, kind):
    return [f"{word} {kind}{first}{second}x" for first in "bcdfghjk" for second in "bcdfghjk"]


@pytest.mark.parametrize("source", ["library", "files"])
def test_halls_method_learns_from_the_library_or_from_ngrams(home, library, tmp_path, source):
    if source == "library":
        add(home, *(" ".join(phrases(*pair)) for pair in company()))
        files = []
    else:
        add(home, *(word for word, _ in company()))
        files = [tmp_path / "2gm-0000.gz"]
        lines = [f"{phrase}\t40\n" for pair in company() for phrase in phrases(*pair)]
        files[0].write_bytes(gzip.compress("".join(lines).encode()))
    use(library, "collocates")
    assert [cluster.groups for cluster in library.stems.learn(*files)] == [[["arm"], ["arms"]]]
    library.stems.learn(*files)
    (tmp_path / "empty.txt").touch()
    with pytest.raises(LisdError, match="too few n-grams"):
        library.stems.learn(tmp_path / "empty.txt")
    library.rebuild()
    assert all("arms" not in text for text in hits(library, "arm"))
    assert library.stems.explain("arm")[0].pairs[0].reason == "they share few collocates"
    [apart] = json.loads(home.run("stems", "explain", "arm", "--json").stdout)["pairs"]
    assert apart["scores"]["dice"] < 0.1
    assert apart["scores"]["range"] > apart["scores"]["limit"]
    whole = home.run("stems", "explain", "wing").stdout.decode()
    assert "A stem is doubted above" in whole
    assert "wing = wings: the stem is not doubted (Dice " in whole
    use(library, "table")
    assert library.stems.clusters(only_split=True) == []
    assert library.check() == []


def test_the_commands(home, library):
    add(home, "experiment experiments experience wing wings tail")

    def stems(*arguments):
        return home.run("stems", *arguments).stdout.decode()

    assert [json.loads(line) for line in stems("list", "--json").splitlines()] == [
        {
            "stem": "experi",
            "groups": [["experience"], ["experiment", "experiments"]],
            "language": "en",
        },
        {"stem": "wing", "groups": [["wing", "wings"]], "language": "en"},
    ]
    assert stems("split", "wings") == "wing: wing | wings\n"
    assert (
        stems("merge", "experience", "experiment") == "experi: experience experiment experiments\n"
    )
    explained = stems("explain", "experiment")
    assert " 2 experiment   ·  ×  ×\n" in explained
    assert "experiment = experiments: forms of one word\n" in explained
    assert "Your override: merge experience experiment\n" in explained
    stems("reset", "wings")
    assert stems("list", "--split") == ""
