"""Deltas that other processes find, in runs that are made short here."""

import pytest

from lisd import Library
from lisd.ingest import bulk, queue


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(bulk, "RUN", 20)
    monkeypatch.setattr(bulk, "_FEWEST_CONCEPTS", 1500)


def lattice(library):
    assert library.check() == []
    assert library.status().pending == 0
    described = {path: set(library.show(path).description) for path in library.paths()}
    return library.lattice_stats(), described


def by_the_writer_alone(home, monkeypatch, workers):
    monkeypatch.setattr(bulk, "RUN", 10**6)
    alone = Library(home.base / "alone")
    alone.index(home.folder, executor=workers)
    return lattice(alone)


def test_the_lattice_is_the_one_that_the_writer_would_build(home, monkeypatch, workers):
    home.fill(300)
    home.write("empty.txt", "")
    with monkeypatch.context() as patch:
        patch.setattr(queue, "describe", None)
        home.index()
    assert lattice(home.library) == by_the_writer_alone(home, monkeypatch, workers)


def test_it_extends_a_stored_lattice_and_leaves_tagged_documents_to_the_writer(home):
    home.fill(210)
    home.index()
    home.fill(400)
    home.write("a.md", "---\ntags: [red]\n---\ntomato")
    assert home.index().added == 191
    assert "tag:red" in lattice(home.library)[1][str(home / "a.md")]


def tag(home, other):
    other.tags.add("red", query="in:garden")


def remove(home, other):
    gone = other.paths("in:music")
    for path in gone:
        (home / path).unlink()
    other.refresh(gone)


def shorten(home, other):
    (home.store / "settings.toml").write_text("key_terms = 3\n")


@pytest.mark.parametrize("at", [40, 260])
@pytest.mark.parametrize("interfere", [tag, remove, shorten])
def test_deltas_from_before_another_write_are_dropped(home, workers, interfere, at):
    home.fill(300)
    due = [interfere]

    def progress(stage, done, total):
        if stage == "Describing" and done >= at and due:
            due.pop()(home, Library(home.store))

    home.library.index(home.folder, progress=progress, executor=workers)
    _, described = lattice(home.library)
    assert not due
    assert all(described.values())
    red = {path for path in described if "tag:red" in described[path]}
    assert red == set(home.library.paths("tag:red"))
    assert (max(map(len, described.values())) == 3) == (interfere is shorten)


def test_the_writer_does_the_work_of_a_task_that_fails(home, monkeypatch, workers):
    home.fill(100)
    monkeypatch.setattr(bulk, "grow", int)  # which raises, given a list
    home.index()
    assert lattice(home.library) == by_the_writer_alone(home, monkeypatch, workers)


def test_a_load_that_is_interrupted_before_it_commits_is_not_tried_again(home, monkeypatch):
    home.fill(300)
    loads, run = [], bulk.BulkLoad.run

    def interrupted(load, *arguments):
        loads.append(load)
        Library(home.store).tags.add(f"tag{len(loads)}", home.library.paths()[0])
        run(load, *arguments)

    monkeypatch.setattr(bulk.BulkLoad, "run", interrupted)
    monkeypatch.setattr(queue, "SLICE_SECONDS", 0)
    monkeypatch.setattr(queue, "writer_waits", lambda folder: True)  # a round for each document
    home.index()
    assert len(loads) == 1
    assert all(lattice(home.library)[1].values())


def test_no_more_workers_find_deltas_than_the_writer_can_follow(home, monkeypatch):
    home.fill(100)
    counts = []
    monkeypatch.setattr(bulk.BulkLoad, "run", lambda load, pool, report: counts.append(pool.count))
    library = Library(home.store)
    (home.store / "settings.toml").write_text("workers = 8\n")
    library.index(home.folder)
    assert counts == [3]
