"""Damage is noticed and named, and nothing that the user said is lost."""

import errno
import os
import random
import resource
import shutil
import signal

import pytest

from lisd import Library, LisdError
from lisd.model.errors import DamagedStoreError, StoreError
from lisd.model.marks import Marks
from lisd.store import maintenance
from lisd.store.database import Database
from lisd.store.store import FORMAT


@pytest.fixture
def filled(home):
    home.fill(40)
    home.write("a.txt", "the sonata of the glider")
    home.index()
    home.library.tags.add("keep/this", home / "a.txt")
    home.library.tags.imply("keep", "safe")
    return home


def data_file(home):
    return home.store / "current" / "data.mdb"


def zero_pages(path):
    with path.open("r+b") as file:
        file.seek(8192)
        file.write(bytes(path.stat().st_size - 8192))


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 3),
    "zeroed": zero_pages,
    "overwritten": lambda path: path.write_bytes(random.Random(0).randbytes(path.stat().st_size)),
    "deleted": lambda path: shutil.rmtree(path.resolve().parent),
    "pointer lost": lambda path: path.parent.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_and_rebuilt(filled, damage):
    DAMAGE[damage](data_file(filled))
    for use in (filled.library.count, filled.index, Library(filled.store).status):
        with pytest.raises(DamagedStoreError, match="lisd rebuild"):
            use()
    assert filled.library.check()
    (filled / "a.txt").rename(filled / "moved meanwhile.txt")
    filled.library.rebuild()
    assert filled.hits("tag:safe") == {"moved meanwhile.txt"}
    assert filled.library.count() == 41
    assert filled.library.check() == []
    assert len(list(filled.store.glob("db-*"))) == 1


def test_rot_that_leaves_no_trace_on_the_file_is_no_death_by_signal(filled):
    filled.library.close()
    os.truncate(data_file(filled), 8192)
    (filled.store / "current" / "seal").write_bytes(b"open".ljust(40))
    for command in ("query", "check"):
        assert b"lisd rebuild" in filled.run(command, status=1).stderr


def first(table, prefix=b""):
    return next(row for row in table.scan(prefix) if row[1])


def last(table):
    return list(table.scan())[-1]


def swap_values(table):
    rows = list(table.scan())
    (one, a), (other, b) = rows[-1], next(row for row in rows[2:] if row[1] != rows[-1][1])
    table.put(one, b)
    table.put(other, a)


TAMPERING = [
    ("concepts", lambda table: table.delete(last(table)[0]), "concepts"),
    ("concepts", lambda table: table.put(last(table)[0] + b"\x7f", b""), "concepts"),
    ("concepts", lambda table: table.put(last(table)[0], b""), "covers"),
    ("rows", swap_values, "descriptions"),
    ("extents", lambda table: table.delete(first(table)[0]), "descriptions"),
    ("postings", lambda table: table.delete(first(table)[0]), "postings"),
    (
        "postings",
        lambda table: table.put(first(table)[0], first(table)[1][:-1] + b"\xe0"),
        "postings",
    ),
    ("sequences", swap_values, "postings"),
    ("words", lambda table: table.delete(first(table)[0]), "vocabulary"),
    ("stems", lambda table: table.delete(first(table)[0]), "terms"),
    ("columns", lambda table: table.delete(first(table, b"tag")[0]), "facets"),
    ("files", lambda table: table.delete(first(table)[0]), "no file"),
    ("documents", lambda table: table.put(first(table)[0], b"\xc1"), "decoded"),
    ("texts", lambda table: table.put(first(table)[0], b"nonsense"), "text"),
    ("marks", lambda table: table.clear(), "journal"),
    ("numbers", lambda table: table.put(first(table, b"term f")[0], bytes(4080)), "counts"),
]


def test_check_detects_each_kind_of_mismatch(filled):
    for number, (table, tamper, expected) in enumerate(TAMPERING):
        filled.library.backup(filled.base / f"copy{number}")
        copy = Library(filled.base / f"copy{number}")
        assert copy.check() == []
        with copy.store.database().transaction(write=True) as tables:
            tamper(tables[table])
        assert expected in " ".join(Library(copy.path).check()), table
    filled.store = copy.path
    filled.run("check", status=1)


def test_the_next_writer_applies_what_only_reached_the_journal(filled):
    journal = filled.library.store.journal
    with filled.library.store.read() as snapshot:
        place = snapshot.documents[0].place
    journal.append([Marks(place, ("late",))], journal.extent()[1])
    with journal.path.open("ab") as file:
        file.write(b'{"path": "half a li')
    assert filled.library.check() == []
    filled.library.tags.add("more", filled / "a.txt")
    assert filled.library.paths("tag:late") == [os.fsdecode(place.path)]
    filled.library.rebuild()
    assert filled.hits("tag:more") == {"a.txt"}


@pytest.mark.parametrize("damage", ["deleted", "emptied", "garbled"])
def test_a_lost_journal_is_written_again_from_the_database(filled, damage):
    journal = filled.library.store.journal.path
    if damage == "deleted":
        journal.unlink()
    else:
        journal.write_bytes(b"" if damage == "emptied" else b"??" + journal.read_bytes()[2:])
    assert "journal" in " ".join(filled.library.check())
    filled.library.rebuild()
    assert filled.hits("tag:safe") == {"a.txt"}
    assert filled.library.check() == []


def test_an_older_journal_is_refused_with_the_way_to_use_it(filled):
    journal = filled.library.store.journal.path
    older = journal.read_bytes()
    filled.library.tags.add("newer", filled / "a.txt")
    journal.write_bytes(older)
    with pytest.raises(StoreError, match=r"older than the database.*delete the link"):
        filled.library.rebuild()
    assert journal.read_bytes() == older
    (filled.store / "current").unlink()
    filled.library.rebuild()
    assert filled.tags("a.txt") == {"keep/this"}


def test_a_kept_journal_without_its_last_newline(filled):
    filled.library.tags.add("last", filled / "a.txt")
    (new := filled.base / "new").mkdir()
    (new / "journal.jsonl").write_bytes(filled.library.store.journal.path.read_bytes().rstrip())
    filled.library = Library(new)
    filled.library.rebuild()
    filled.library.tags.add("later", filled / "a.txt")
    filled.library.rebuild()
    assert filled.tags("a.txt") == {"keep/this", "last", "later"}


@pytest.mark.parametrize(
    "line",
    [
        "[1]",
        "null",
        '{"fact": [], "holds": true}',
        '{"fact": ["rule", "a"], "holds": true}',
        '{"fact": ["folder", 1], "holds": true}',
        '{"fact": "folder", "holds": true}',
        '{"path": "/a", "hash": "", "tags": "a"}',
        '{"path": "/a", "hash": "", "tags": [""]}',
        '{"path": "/a", "hash": "", "fields": {"date": ["soon"]}}',
        '{"path": "/a", "hash": "", "tags": ["a"], "changed": 1e999}',
        '{"path": "/a", "hash": "", "tags": ["a"], "was": [1]}',
    ],
)
def test_a_line_that_means_nothing_gets_a_message(home, line):
    with home.library.store.journal.path.open("a") as journal:
        journal.write(line + "\n")
    for use in (home.index, home.library.rebuild):
        with pytest.raises(StoreError, match="line at byte 0"):
            use()


def test_the_journal_does_not_grow_for_ever(filled, monkeypatch):
    monkeypatch.setattr("lisd.store.store._SMALL_JOURNAL", 2000)
    monkeypatch.setattr("lisd.ingest.identity.decision.KEPT_VERSIONS", 1)
    for number in range(30):
        filled.write("a.txt", f"version {number}")
        filled.index()
    assert filled.library.store.journal.path.stat().st_size < 5000
    assert filled.library.check() == []
    filled.library.rebuild()
    assert filled.hits("tag:safe") == {"a.txt"}


def test_a_tag_given_during_a_rebuild_is_kept(filled):
    other, given = Library(filled.store), []

    def meanwhile(stage, done, total):
        if done <= 1 and stage not in given:
            given.append(stage)
            other.tags.add(stage, filled / "a.txt")
            with pytest.raises(StoreError, match="another rebuild"):
                other.rebuild()

    filled.library.rebuild(meanwhile)
    assert len(given) >= 2
    assert set(other.show(filled / "a.txt").tags) == {"keep/this", *given}
    assert other.check() == []


def test_an_interrupted_first_index_resumes(home, monkeypatch):
    monkeypatch.setattr("lisd.ingest.batches._BATCH_BYTES", 2000)
    home.fill(60)

    def interrupt(stage, done, total):
        if done == 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        home.library.index(home.folder, progress=interrupt)
    done = home.library.count()
    assert 0 < done < 60
    assert home.library.check() == []
    assert home.index().added == 60 - done


def test_a_full_disk_loses_nothing(filled):
    filled.fill(900, seed=2)
    limit = data_file(filled).stat().st_size

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert b"cannot use the store" in filled.run("index", status=1, preexec_fn=no_room).stderr
    assert filled.library.check() == []
    filled.index()
    assert filled.hits("tag:safe") == {"a.txt"}


def test_compaction_keeps_everything_and_yields_to_a_writer(filled, monkeypatch):
    monkeypatch.setattr(maintenance, "_LEAST_WASTE", 0)
    size, copy_to = data_file(filled).stat().st_size, Database.copy_to

    def copy_while_tagging(database, folder):
        copy = copy_to(database, folder)
        filled.library.tags.add("meanwhile", filled / "a.txt")
        return copy

    with monkeypatch.context() as patch:
        patch.setattr(Database, "copy_to", copy_while_tagging)
        maintenance.compact(filled.library.store)
    assert data_file(filled).stat().st_size >= size
    maintenance.compact(filled.library.store)
    assert data_file(filled).stat().st_size < size
    assert filled.hits("tag:meanwhile") == {"a.txt"}
    assert filled.library.check() == []


def test_a_backup_is_a_private_store(filled):
    filled.library.backup(filled.base / "backup")
    filled.library.tags.remove("keep/this", filled / "a.txt")
    assert Library(filled.base / "backup").count("tag:safe") == 1
    for store in (filled.store, filled.base / "backup"):
        assert not any(path.stat().st_mode & 0o077 for path in (store, *store.rglob("*")))
    with pytest.raises(LisdError, match="exists already"):
        filled.library.backup(filled.folder)


def test_a_store_on_a_read_only_disk_can_be_checked_and_copied(filled, monkeypatch):
    real_open = os.open

    def refusing(path, flags, *rest, **options):
        if str(path).startswith(str(filled.store)) and flags & (os.O_RDWR | os.O_WRONLY):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real_open(path, flags, *rest, **options)

    monkeypatch.setattr(os, "open", refusing)
    assert filled.library.check() == []
    assert not filled.library.status().daemon
    filled.library.backup(filled.base / "copy")
    assert Library(filled.base / "copy").count("tag:safe") == 1


def test_a_newer_format_is_refused_untouched(filled):
    filled.library.close()
    (filled.store / "format").write_text(f"{FORMAT + 1}\n")

    def contents():
        return {path: path.read_bytes() for path in filled.store.rglob("*") if path.is_file()}

    before = contents()
    for command in ("index", "query", "rebuild"):
        assert b"Upgrade lisd" in filled.run(command, status=1).stderr
    assert contents() == before


def test_a_copy_that_followed_links_can_be_rebuilt(filled):
    copy = Library(shutil.copytree(filled.store, filled.base / "copy"))
    with pytest.raises(DamagedStoreError, match="not a link"):
        copy.count()
    copy.rebuild()
    assert copy.count("tag:safe") == 1
    assert len(list(copy.path.glob("db-*"))) == 1


def test_a_journal_that_was_edited_by_hand_can_be_rebuilt_from(filled):
    journal = filled.library.store.journal.path
    journal.write_text(journal.read_text().replace("keep/this", "keep/this one"))
    filled.library.rebuild()
    assert filled.tags("a.txt") == {"keep/this one"}
    assert filled.library.check() == []


def test_the_lock_file_has_its_space_before_the_disk_fills(filled):
    filled.library.backup(filled.base / "backup")
    for store in (filled.store, filled.base / "backup"):
        with (store / "current" / "lock.mdb").open("rb") as file:
            assert os.lseek(file.fileno(), 0, os.SEEK_HOLE) == os.fstat(file.fileno()).st_size


def test_a_failed_backup_leaves_nothing_behind(filled):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))

    filled.run("backup", filled.base / "backup", status=1, preexec_fn=no_room)
    assert not (filled.base / "backup").exists()


def test_a_rebuild_names_an_unplugged_drive(filled):
    drive = filled.folder.rename(filled.base / "drive")
    filled.folder.mkdir()
    assert b"run `lisd index` when it is back" in filled.run("rebuild").stderr
    drive.replace(filled.folder)
    filled.index()
    assert filled.hits("tag:safe") == {"a.txt"}
