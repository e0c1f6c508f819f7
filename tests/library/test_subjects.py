"""Subjects: found, named, kept up, and shown as a map."""

import random
import shlex
import shutil

import pytest
from homes import EXAMPLES, SUBJECTS, prose

from lisd.ingest import regrouping
from lisd.ingest.reconcile import reconcile
from lisd.ingest.subjects import outline
from lisd.ingest.writer import Writer, write
from lisd.operations.topics import Topics
from lisd.store.subjects import FILED, SUBJECT

pytestmark = pytest.mark.kernel


def filing(home):
    return {subject.name: home.hits(subject.query) for subject in home.library.map().subjects}


def assert_subjects_are_the_folders(home):
    found = {frozenset(name.split("/")[0] for name in hits) for hits in filing(home).values()}
    assert found == {frozenset([folder.name]) for folder in home.folder.iterdir()}
    assert set().union(*filing(home).values()) == home.hits()
    assert home.library.check() == []


def assert_exact(home, subjects, hits):
    """Each query finds its count, inside its parent's and apart from its siblings'."""
    for subject in subjects:
        own = home.hits(subject.query)
        assert len(own) == subject.count > 0
        assert own <= hits
        hits = hits - own
        assert_exact(home, subject.subjects, own)


def test_an_untagged_folder_falls_into_its_subjects(home):
    home.fill(250)
    home.index()
    assert_subjects_are_the_folders(home)
    for name, hits in filing(home).items():
        assert name.split()[0].rstrip("s") in SUBJECTS[min(hits).split("/")[0]]
    subjects = home.library.map().subjects
    assert any(subject.subjects for subject in subjects)
    inner = subjects[0].query
    for query in ("", "tomato OR violin", "-wing", inner, f"-{inner}", f"{inner} OR oven", "zebra"):
        found = home.library.map(query)
        assert found.count == len(home.hits(query))
        assert_exact(home, found.subjects, home.hits(query))
    assert [s.query for s in home.library.map(inner).subjects] == [
        s.query for s in subjects[0].subjects or subjects[:1]
    ]


def test_documents_outside_the_sample_are_filed_too(home, monkeypatch):
    monkeypatch.setattr(outline, "SAMPLE", 60)
    home.fill(150)
    home.index()
    assert_subjects_are_the_folders(home)


def test_more_unrelated_subjects_than_seeds_all_find_a_place(home):
    source = random.Random(0)
    for subject in range(50):
        words = ["".join(source.choices("bdklmnprt", k=5)) + "ium" for _ in range(5)]
        for number in range(3):
            home.write(f"{subject}/{number}.txt", " the ".join(source.choices(words, k=14)))
    home.index()
    assert len(filing(home)) <= 25
    assert set().union(*filing(home).values()) == home.hits()


def test_the_examples_get_a_map_like_their_folders(home):
    shutil.copytree(EXAMPLES, home.folder, dirs_exist_ok=True)
    home.index()
    subjects = filing(home).values()
    assert 5 <= len(subjects) <= 7
    folders = [[name.split("/")[0] for name in hits] for hits in subjects]
    assert sum(max(map(names.count, names)) for names in folders) >= 0.8 * len(home.hits())


def test_a_new_document_has_its_subject_as_soon_as_it_is_searchable(home, workers):
    home.fill(60)
    home.index()
    before = filing(home)
    home.write("music/new.txt", prose(random.Random(1), "music"))
    reconcile(home.library.store, [b"/"], executor=workers)
    (name,) = [name for name, hits in filing(home).items() if "music/new.txt" in hits]
    assert all(hit.startswith("music/") for hit in before[name])


def test_names_stay_as_the_library_grows_and_a_new_subject_appears(home):
    home.fill(60)
    home.index()
    before = filing(home)
    source, sea = random.Random(1), "harbour anchor keel mast tide buoy compass cabin"
    for step in range(4):
        for number in range(30):
            subject = source.choice(list(SUBJECTS))
            home.write(f"{subject}/{step}-{number}.txt", prose(source, subject))
        for number in range(6):
            home.write(
                f"sea/{step}-{number}.txt", " and the ".join(source.choices(sea.split(), k=14))
            )
        home.index()
    after = filing(home)
    assert_subjects_are_the_folders(home)
    assert all(hits & after[name] for name, hits in before.items())


def test_random_changes_keep_the_outline_sound(home):
    source = random.Random(2)
    home.fill(70)
    for _ in range(12):
        home.index()
        assert home.library.check() == []
        assert_exact(home, home.library.map().subjects, home.hits())
        for path in source.sample(sorted(home.folder.rglob("*.txt")), source.choice([1, 2, 9])):
            action = source.randrange(3)
            if action == 0:
                path.unlink()
            elif action == 1:
                path.write_text(prose(source))
            else:
                path.rename(path.with_stem(path.stem + "x"))
    shutil.rmtree(home.folder)
    home.write("last.txt", "violin")
    home.index()
    assert home.library.map().subjects == ()
    assert home.library.check() == []


def test_a_word_of_removed_documents_leaves_names_and_centroids(home, monkeypatch):
    home.fill(60)
    for number in range(8):
        extra = "the zanzibar, " * 4 if number else ""
        home.write(f"isle/{number}.txt", extra + ["a lagoon, a reef", "a dhow, a reef"][number % 2])
    home.write("isle/8.txt", "the zanzibar, a lagoon")
    home.write("isle/9.txt", "the zanzibar, a dhow")
    home.index()
    assert "isle/0.txt" in filing(home)["zanzibar"]
    monkeypatch.setattr(regrouping, "_TURNOVER", 1)
    for number in range(1, 10):
        (home / f"isle/{number}.txt").unlink()
    reconcile(home.library.store, [b"/"])
    write(home.library.store, Writer.drop_unused_words)
    assert {"isle/0.txt"} in filing(home).values()
    with home.library.store.read() as snapshot:
        for table in ("subjects", "columns"):
            assert not any(b"zanzibar" in k + v for k, v in snapshot._tables[table].scan())
    assert home.library.check() == []


def test_a_hidden_topic_names_no_subject(home):
    home.fill(60)
    home.index()
    name, hits = min(filing(home).items())
    Topics(home.library.store).hide(name)
    home.index()
    assert name not in filing(home)
    assert hits in filing(home).values()


def test_a_write_during_a_regrouping_is_not_lost(home, workers, monkeypatch):
    home.fill(60)
    subjects = outline.Outliner.subjects

    def interrupted(outliner):
        monkeypatch.undo()
        min(home.folder.glob("garden/*")).unlink()
        reconcile(home.library.store, [b"/"], executor=workers)
        home.write("music/new.txt", prose(random.Random(1), "music"))  # it takes the free id
        reconcile(home.library.store, [b"/"], executor=workers)
        return subjects(outliner)

    monkeypatch.setattr(outline.Outliner, "subjects", interrupted)
    home.index()
    home.index()
    assert_subjects_are_the_folders(home)


@pytest.mark.parametrize("facet", [FILED, (SUBJECT, "stray"), None])
def test_check_notices_damage(home, facet):
    home.fill(30)
    home.index()
    first = (SUBJECT, home.library.map().subjects[0].name)
    damage = range(31) if facet else range(30)
    write(home.library.store, lambda w: w.transaction.columns.edit(facet or first).update(damage))
    assert any(problem.startswith("subjects:") for problem in home.library.check())


def test_the_command_shows_how_to_tag_a_subject(home):
    assert b"library is empty" in home.run("map").stderr
    home.fill(3)
    home.index()
    assert b"no subjects yet" in home.run("map").stderr
    home.fill(40)
    home.index()
    shown, first = home.run("map").stdout.decode(), home.json("map")["subjects"][0]
    assert set(first) == {"name", "query", "count", "terms", "subjects"}
    assert f"{first['count']}  {first['name']}" in shown
    home.run(*shlex.split(shown.rpartition("Tag it")[2])[1:])
    assert home.hits("is:tagged") == home.hits(first["query"])
