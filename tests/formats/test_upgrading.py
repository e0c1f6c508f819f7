"""An upgrade happens once, by itself, and loses nothing however it ends."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import lmdb
import pytest
from homes import LISD

from lisd import Library, LisdError

ARCHIVE = Path(__file__).with_name("1.tar.gz")


@pytest.fixture
def store(tmp_path):
    subprocess.run(["tar", "-xzf", ARCHIVE, "--no-same-owner", "-C", tmp_path], check=True)
    return tmp_path / "store"


def assert_whole(store):
    library = Library(store)
    assert library.paths("tag:finance colour") == ["/srv/notes/invoice.txt"]
    assert library.check() == []
    assert (store / "format").read_text() == "2\n"
    assert len(list(store.glob("db-*"))) == 1


def test_it_reports_progress_and_happens_once(store):
    stages = []
    for _ in range(2):
        Library(store, progress=lambda stage, *_: stages.append(stage))
        stages.append("opened")
    assert (stages[0], stages[-2:]) == ("Upgrading the store", ["opened", "opened"])
    assert_whole(store)


KILL = """
import os, sys
from lisd import Library
from lisd.store.store import Store
real, calls = getattr(Store, sys.argv[2]), iter(range(int(sys.argv[3])))
def dying(*arguments):
    if next(calls, None) is None:
        os._exit(9)
    return real(*arguments)
setattr(Store, sys.argv[2], dying)
Library(sys.argv[1])
"""


@pytest.mark.parametrize("moment", ["write 1", "write 2", "switch_to 0", "note_format 0"])
def test_a_kill_loses_nothing(store, moment):
    assert subprocess.run([LISD[0], "-c", KILL, store, *moment.split()]).returncode == 9
    assert_whole(store)


def test_a_full_disk_loses_nothing(store):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    command = [*LISD, "--store", store, "status"]
    done = subprocess.run(command, preexec_fn=no_room, capture_output=True)
    assert (done.returncode, b"cannot use the store" in done.stderr) == (1, True)
    assert (store / "format").read_text() == "1\n"
    assert_whole(store)


def test_two_commands_meet_it_at_once(store):
    command = [*LISD, "--store", store, "query", "--count", "colour"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [process.communicate()[0] for process in both] == [b"2\n", b"2\n"]
    assert_whole(store)


def test_a_running_daemon_of_format_1_cannot_open_the_new_database(store):
    """It follows `current`, and opens all its tables before it reads the journal or writes."""
    Library(store).close()
    with (
        lmdb.open(str(store / "current"), readonly=True, max_dbs=64, lib_version=0) as environment,
        pytest.raises(lmdb.NotFoundError),
    ):
        environment.open_db(b"messages", create=False)


def test_on_a_read_only_disk_it_says_how_to_open_a_copy(store, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    with pytest.raises(LisdError, match=r"read-only\. Open a copy: `cp -a"):
        Library(store)
    assert (store / "format").read_text() == "1\n"


@pytest.mark.parametrize("lost", ["journal.jsonl", "current/data.mdb"])
def test_either_the_journal_or_the_database_is_enough_for_the_tags(store, lost):
    (store / lost).unlink()
    library = Library(store)
    library.rebuild()
    assert len(list(library.tags.dump())) == 4


def test_a_newer_analysis_starts_from_the_stored_texts(home, monkeypatch):
    home.write("a.md", "---\nstatus: final\n---\n# Seedlings\nThe tomatoes need compost.")
    with monkeypatch.context() as patch:
        patch.setattr("lisd.store.store.VERSION", "an earlier one")
        home.index()
        home.library.tags.add("keep", home / "a.md")
        before = home.library.show(home / "a.md")
    home.folder.rename(home.base / "unplugged")
    library = Library(home.store)
    assert library.show(home / "a.md") == before
    assert library.count("tomato status:final tag:keep") == 1
    assert library.check() == []
    monkeypatch.setattr("lisd.store.store.VERSION", "an earlier one")
    with pytest.raises(LisdError, match="another lisd has upgraded"):
        home.library.tags.set_manual("keep")
