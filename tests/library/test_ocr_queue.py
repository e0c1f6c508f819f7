"""Scans are read after everything else, once, and their text goes when they are forgotten."""

import zipfile

import pytest
from homes import picture_of_text

from lisd.ingest import ocr_queue


@pytest.fixture
def recognised(monkeypatch):
    """The pictures that were handed to OCR."""
    pictures, run_each = [], ocr_queue.run_each

    def spy(executor, function, items, size):
        pictures.extend(items)
        return run_each(executor, function, items, size)

    monkeypatch.setattr(ocr_queue, "run_each", spy)
    return pictures


def test_the_life_of_a_scan(home, recognised, shared_workers):
    home.write("note.txt", "violin")
    picture_of_text(home / "a.png", "Walrus receipt")
    with zipfile.ZipFile(home / "box.zip", "w") as archive:
        archive.write(picture_of_text(home.base / "b.png", "Pelican lease"), "in/b.png")
        archive.write(home / "a.png", "copy.png")

    def stop_after_one(stage, done, total):
        if stage == "Reading scans":
            assert home.hits("violin") == {"note.txt"}
            if done == 1:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        home.library.index(home.folder, progress=stop_after_one)
    home.library.tags.add("keep", home / "a.png")
    recognised.clear()
    report = home.index()
    assert (len(recognised), report.skipped) == (1, ())
    assert home.hits("walrus") == {"a.png", "box.zip#copy.png"}

    (home / "a.png").rename(home / "filed.png")
    home.index()
    home.library.rebuild()
    assert len(recognised) == 1
    assert home.hits("walrus tag:keep") == {"filed.png"}
    assert home.hits("pelican") == {"box.zip#in/b.png"}
    assert (home.library.status().unread, home.library.check()) == (0, [])

    home.library.forget(home.folder)
    files = [path.read_bytes().lower() for path in home.store.rglob("*") if path.is_file()]
    assert not any(b"walrus" in data for data in files)


def test_turned_off_it_says_what_is_unread(home):
    (home.store / "settings.toml").write_text("ocr = false")
    picture_of_text(home / "receipt.png", "Walrus receipt")
    assert [problem.reason for problem in home.index().skipped] == ["no text without OCR"]
    assert (home.hits("receipt"), home.hits("walrus")) == ({"receipt.png"}, set())
    assert b"turned off" in home.run("status").stderr
