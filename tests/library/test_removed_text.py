"""Removed text leaves the store's files, and no backup has it."""

import time
import zipfile

import pytest

from lisd import Library
from lisd.ingest.writer import record_all
from lisd.operations.purging import GRACE_SECONDS
from lisd.store.database import Database
from lisd.store.events import MANUAL, Fact

# So many that some become keys in LMDB's branch pages, which outlive their rows.
WORDS = [f"zq{a}{b}{c}ology" for a in "abcdefghijkl" for b in "mnoprstu" for c in "aeiouy"]
NOTE = "---\ntitle: zqtitle\ntags: [zqtag]\nzqkey: zqvalue\nzqsum: 7\n---\n"


def traces(store):
    """The files in which any of those words stands."""
    marks = [word.encode() for word in (*WORDS, "zqtitle", "zqtag", "zqkey", "zqvalue", "zqsum")]
    files = [path for path in store.rglob("*") if path.is_file()]
    return [file.name for file in files if any(mark in file.read_bytes() for mark in marks)]


@pytest.fixture
def secret(home):
    home.fill(30)
    (folder := home.base / "secret").mkdir()
    for number in range(8):
        sentences = " ".join(f"The {word} report is here." for word in WORDS[number % 2 :: 2])
        (folder / f"{number}.md").write_text(f"{NOTE}{sentences} {number}")
    home.index(home.folder, folder)
    assert traces(home.store)
    yield folder
    assert home.library.count() == 30
    assert home.library.check() == []


def test_forgetting(home, secret):
    home.library.tags.add("keep", secret / "1.md")
    home.library.forget(secret)
    assert traces(home.store) == []


def test_a_new_ignore_rule(home, secret):
    (secret / ".lisdignore").write_text("*.md")
    home.index()
    assert traces(home.store) == []


def test_a_deleted_file_is_in_no_backup_and_goes_by_itself(home, secret, monkeypatch):
    for file in secret.iterdir():
        file.unlink()
    home.index()
    home.library.backup(home.base / "backup")
    assert traces(home.base / "backup") == []
    assert Library(home.base / "backup").check() == []
    later = time.time() + GRACE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    home.index()
    assert traces(home.store) == []


def test_a_writer_during_the_purge_loses_nothing(home, secret, monkeypatch):
    rewrite_to, calls = Database.rewrite_to, []

    def rewrite_beside_a_writer(database, folder):
        copy = rewrite_to(database, folder)
        if not calls:
            calls.append(record_all(home.library.store, [Fact((MANUAL, "meanwhile"))]))
        return copy

    monkeypatch.setattr(Database, "rewrite_to", rewrite_beside_a_writer)
    home.library.forget(secret)
    assert traces(home.store) == []
    assert [count.tag for count in home.library.tags.counts()] == ["meanwhile"]


@pytest.mark.parametrize("then", ["forget", "index", "tag"])
@pytest.mark.parametrize("moment", ["commit.commit_absence", "note_roots"])
def test_an_interrupted_forget_is_finished_by_the_next_write(home, secret, then, moment):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"lisd.ingest.reconcile.{moment}", interrupt)
        home.library.forget(secret)
    if then == "tag":
        home.library.tags.add("keep", query="tomato")
    else:
        home.run(then, *[secret][: then == "forget"])
    assert traces(home.store) == []


def test_a_new_rule_reaches_into_an_archive(home):
    with zipfile.ZipFile(home / "backup.zip", "w") as archive:
        archive.writestr("private/diary.txt", WORDS[0])
        archive.writestr("plan.txt", "violin")
    home.index()
    home.write(".lisdignore", "private/")
    home.index()
    assert (home.hits(), traces(home.store)) == ({"backup.zip#plan.txt"}, [])
    (home / ".lisdignore").unlink()
    assert home.index().added == 1
