"""Tags follow their document, and the store follows the folder."""

import os
import shutil

import pytest

from lisd import LisdError
from lisd.ingest import reconcile

TEXT = "the glider left the runway with its rudder and wing in order"


@pytest.fixture
def tagged(home):
    path = home.write("sub/a.txt", TEXT)
    home.write("other.txt", "flour and butter")
    home.index()
    home.library.tags.add("keep", path)
    yield path
    assert home.library.check() == []


def test_an_edit(home, tagged):
    tagged.write_text("something else entirely")
    assert home.index().updated == 1
    assert home.hits("tag:keep entirely") == {"sub/a.txt"}
    assert home.hits("glider") == set()


def test_an_edit_that_keeps_size_and_time(home, tagged):
    before = tagged.stat()
    tagged.write_text(TEXT.replace("glider", "flying"))
    os.utime(tagged, ns=(before.st_atime_ns, before.st_mtime_ns))
    home.index()
    assert home.hits("flying") == {"sub/a.txt"}


@pytest.mark.parametrize("scan_between", [False, True])
@pytest.mark.parametrize("backup", ["a.txt~", None])
def test_an_atomic_save(home, tagged, scan_between, backup):
    if backup:
        tagged.rename(tagged.with_name(backup))
    # Once the path has been seen empty, only a version of the text is an edit.
    text = f"{TEXT} and wholly new" if backup and scan_between else "a wholly new text"
    new = home.write("sub/a.new.txt", text)
    if scan_between:
        home.index()
    new.replace(tagged)
    home.index()
    assert home.hits("tag:keep") == home.hits("wholly") == {"sub/a.txt"}
    assert home.library.count() == 2


def test_a_slow_save_through_a_visible_backup(home, tagged):
    backup = tagged.rename(tagged.with_name("a.bak.txt"))
    home.index()
    tagged.write_text(TEXT + " and its cockpit too")
    backup.unlink()
    home.index()
    assert home.hits("tag:keep") == {"sub/a.txt"}
    assert home.library.status().waiting == ()


def test_a_move_reads_no_text_again(home, tagged, monkeypatch):
    found = []
    commit_reading = reconcile.commit.commit_reading

    def spy(writer, change, job, reading):
        found.append(reading.found)
        return commit_reading(writer, change, job, reading)

    monkeypatch.setattr(reconcile.commit, "commit_reading", spy)
    tagged.rename(home / "renamed.txt")
    assert home.index().moved == 1
    assert set(found) == {None}
    assert home.hits("tag:keep name:renamed glider") == {"renamed.txt"}
    assert home.hits("name:a") == home.hits("in:sub") == set()


def test_a_move_and_an_edit_at_once(home, tagged):
    moved = tagged.rename(home / "b.txt")
    moved.write_text(TEXT + " today")
    home.index()
    assert home.hits("tag:keep") == {"b.txt"}


def test_likeness_alone_attaches_nothing_but_names_the_successor(home, tagged):
    home.write("unrelated.txt", "the glider is in the shed")
    home.write("b.txt", TEXT + " today")
    tagged.unlink()
    home.index()
    assert home.hits("tag:keep") == set()
    (waiting,) = home.library.status().waiting
    assert (waiting.path, waiting.tags) == (str(tagged), ("keep",))
    assert waiting.successor == str(home / "b.txt")
    assert f"{waiting.id}  {tagged}: keep (now " in home.run("status").stdout.decode()
    home.run("tag", "attach", tagged)
    assert home.hits("tag:keep") == {"b.txt"}
    assert home.library.status().waiting == ()


def test_a_look_at_the_edited_file_finds_its_backup_too(home, tagged):
    tagged.rename(tagged.with_name("a.orig"))
    tagged.write_text(TEXT + " today")
    home.library.refresh([tagged])
    assert home.hits("tag:keep") == {"sub/a.txt", "sub/a.orig"}


def test_dropped_marks_do_not_return(home, tagged):
    tagged.write_text(TEXT + " today")
    home.index()
    tagged.unlink()
    home.index()
    home.run("tag", "drop", tagged)
    assert b"no tags wait" in home.run("tag", "drop", tagged, status=1).stderr
    tagged.write_text(TEXT)
    home.index()
    assert (home.hits("tag:keep"), list(home.library.tags.dump())) == (set(), [])


def test_several_that_wait_at_one_path_are_told_apart(home, tagged):
    for text in ("pension mortgage dividend", "sonata chorus octave"):
        tagged.unlink()
        home.index()
        tagged.write_text(text)
        home.library.tags.add(text.split()[0], tagged)
    with pytest.raises(LisdError, match="by its id"):
        home.library.tags.attach(tagged, home / "other.txt")
    home.library.tags.attach(home.library.status().waiting[0].id, home / "other.txt")
    assert home.tags("other.txt") == {"pension"}
    home.library.tags.restore(list(home.library.tags.dump()))
    assert home.tags("sub/a.txt") == {"sonata"}


def test_a_removed_tag_does_not_return_with_an_earlier_version(home, tagged):
    tagged.write_text(TEXT + " today")
    home.library.tags.remove("keep", tagged)
    tagged.write_text(TEXT)
    home.index()
    assert home.hits("tag:keep") == set()


def test_a_rewritten_file_keeps_what_it_was_given_when_the_old_content_returns(home, tagged):
    away = tagged.rename(home.base / "away")
    tagged.write_text("pension mortgage dividend")
    home.library.tags.add("own", tagged)
    assert home.tags("sub/a.txt") == {"keep", "own"}
    away.rename(home / "filed.txt")
    home.index()
    assert (home.tags("sub/a.txt"), home.tags("filed.txt")) == ({"own"}, {"keep"})


def test_an_unreadable_file_is_found_by_name_and_keeps_its_tags(home):
    data = b"%PDF-1.4 cut short"
    (home / "lease.pdf").write_bytes(data)
    home.index()
    home.library.tags.add("keep", home / "lease.pdf")
    (home / "flat.pdf").write_bytes(data)
    (home / "lease.pdf").unlink()
    home.index()
    assert home.hits("flat tag:keep type:pdf") == {"flat.pdf"}
    assert "damaged" in home.library.show(home / "flat.pdf").reason


def test_tagging_a_file_that_was_moved_and_edited_unseen(home, tagged):
    tagged.rename(home / "b.txt").write_text(TEXT + " today")
    home.library.tags.add("more", home / "b.txt")
    assert home.tags("b.txt") == {"keep", "more"}


def test_a_look_at_only_the_old_place_still_finds_the_new_one(home, tagged):
    tagged.rename(home / "b.txt").write_text(TEXT + " today")
    home.library.refresh([tagged])
    assert home.hits("tag:keep") == {"b.txt"}


def test_a_reused_inode_or_name_is_no_move(home, tagged):
    tagged.rename(home / "a.txt").write_text("pension mortgage dividend")
    home.index()
    assert home.hits("tag:keep") == set()


def test_two_files_swap_names(home, tagged):
    home.library.tags.add("second", home / "other.txt")
    tagged.rename(home / "x")
    (home / "other.txt").rename(tagged)
    (home / "x").rename(home / "other.txt")
    home.index()
    assert home.hits("tag:keep") == home.hits("glider") == {"other.txt"}
    assert home.hits("tag:second") == {"sub/a.txt"}


def test_a_new_file_takes_the_place_of_a_moved_one(home, tagged):
    tagged.rename(home / "old.txt")
    home.write("sub/a.txt", "a fresh start")
    home.index()
    assert home.hits("tag:keep") == {"old.txt"}


def test_a_copy(home, tagged):
    shutil.copy(tagged, home / "copy.txt")
    home.index()
    assert home.hits("glider") == {"sub/a.txt", "copy.txt"}
    assert home.hits("tag:keep") == {"sub/a.txt"}


@pytest.mark.parametrize("scan_between", [False, True])
def test_a_move_between_disks(home, tagged, scan_between):
    shutil.copy2(tagged, home / "there.txt")
    if scan_between:
        home.index()
    tagged.unlink()
    home.index()
    assert home.hits("tag:keep") == {"there.txt"}


@pytest.mark.parametrize("back_as", ["sub", "elsewhere"])
def test_an_absence(home, tagged, back_as):
    away = (home / "sub").rename(home.base / "away")
    (home / "sub").mkdir()
    home.index()
    assert home.hits() == {"other.txt"}
    (home / "sub").rmdir()
    away.rename(home / back_as)
    home.index()
    assert home.hits("tag:keep") == {f"{back_as}/a.txt"}


def test_a_spell_of_being_unreadable(home, tagged):
    tagged.write_bytes(b"%PDF-1.4 half written")
    assert [problem.path for problem in home.index().skipped] == [str(tagged)]
    assert home.index().skipped == (), "it is not tried again until it changes"
    assert len(home.library.status().skipped) == 1
    tagged.write_text("whole again")
    home.index()
    assert home.hits("tag:keep") == {"sub/a.txt"}
    assert home.library.status().skipped == ()


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive(home, tagged, mount_point_stays):
    home.folder.rename(home.base / "drive")
    if mount_point_stays:
        home.folder.mkdir()
    assert [problem.path for problem in home.index().unavailable] == [str(home.folder)]
    assert len(home.library.status().unavailable) == 1
    assert home.hits("tag:keep") == {"sub/a.txt"}


def test_deleting_the_last_file(home):
    path = home.write("a.txt", TEXT)
    home.index()
    path.unlink()
    home.index()
    assert home.library.count() == 0
    assert home.library.lattice_stats().concepts == 1
    assert home.library.check() == []


def test_forgetting_a_folder_keeps_its_tags(home, tagged):
    assert home.library.forget(home.folder).removed == 2
    assert home.library.folders == []
    home.index()
    assert home.hits("tag:keep") == {"sub/a.txt"}
    with pytest.raises(LisdError, match="lisdignore"):
        home.library.forget(home / "sub")


def test_a_folder_inside_an_indexed_one(home, tagged):
    (home.base / "link").symlink_to(home.folder)
    assert home.index(home / "sub", home.base / "link").added == 0
    assert home.library.count() == 2
    home.library.forget(home.folder)
    assert home.hits() == {"sub/a.txt"}


def test_odd_entries_cost_nothing(home):
    from lisd import Library

    home.write("a.txt", TEXT)
    os.mkfifo(home / "pipe.txt")
    (home / "loop").symlink_to(home / "loop")
    (home / "up").symlink_to(home.folder)
    (home / "twin.txt").symlink_to(home / "a.txt")
    (home.base / "outside.txt").write_text("sonata")
    (home / "linked.txt").symlink_to(home.base / "outside.txt")
    home.library = Library(home / "store")
    home.index()
    assert home.hits() == {"a.txt", "linked.txt"}
    skipped = {os.path.basename(problem.path) for problem in home.library.status().skipped}
    assert skipped == {"pipe.txt", "loop", "up", "twin.txt"}
    assert "own store" in home.library.show(home / "store/format").reason
    assert home.library.show(home / "twin.txt").path == str(home / "a.txt")
    assert home.index().skipped == ()


def test_show_says_why_a_file_is_not_indexed(home):
    home.write(".git/notes.txt", TEXT)
    home.index()
    home.write("late.txt", TEXT)
    reasons = {".git/notes.txt": "rule .*", "late.txt": "not read yet", "no.txt": "no such file"}
    for name, reason in reasons.items():
        assert reason in home.library.show(home / name).reason
    assert home.library.show(__file__).reason == "not in an indexed folder"


def message(number):
    return (
        f"From a@example.org Mon Jan  1 00:00:00 2024\nFrom: a@example.org\n"
        f"Subject: about {number}\n"
        f"Message-ID: <m{number}@example.org>\n\nthe violin part{chr(97 + number)}\n\n"
    )


def test_messages_keep_their_tags_and_only_new_ones_are_read(home):
    inbox = home.write("inbox.mbox", message(0) + message(1))
    home.index()
    home.library.tags.add("keep", f"{inbox}#m1@example.org")
    inbox.write_text(message(0) + message(1) + message(2))
    report = home.index()
    assert (report.added, report.updated) == (1, 0)
    inbox.write_text(message(2) + message(1))
    assert home.index().removed == 1
    assert home.hits("tag:keep") == {"inbox.mbox#m1@example.org"}

    archive = home.write("archive.mbox", message(3) + message(1))
    inbox.write_text(message(2) + message(4))
    home.index()
    assert home.hits("tag:keep") == {"archive.mbox#m1@example.org"}
    archive.rename(home / "old.mbox")
    assert home.index().moved == 2
    assert home.hits("tag:keep") == {"old.mbox#m1@example.org"}
    inbox.unlink()
    home.index()
    assert home.library.count("violin") == 2
    assert home.library.check() == []


def test_a_removed_tag_does_not_return_from_an_earlier_place(home, tagged):
    moved = home.folder.rename(home.base / "moved")
    home.index(moved)
    assert home.library.tags.remove("keep", moved / "sub/a.txt").changed == 1
    home.library.forget(home.folder)
    assert home.library.count("tag:keep") == 0
    home.library.rebuild()
    home.library.tags.restore(list(home.library.tags.dump()))
    assert home.library.count("tag:keep") == 0


def test_a_message_is_written_to_another_maildir_and_then_deleted(home):
    message = f"From: ann@example.org\nSubject: Flight\nMessage-ID: <1@example.org>\n\n{TEXT}\n"
    old = home.write("inbox/cur/1.host:2,S", message)
    os.utime(old, (0, 0))
    home.index()
    home.library.tags.add("keep", old)
    home.write("archive/cur/2.host:2,S", message)
    home.index()
    old.unlink()
    home.index()
    assert home.hits("tag:keep") == {"archive/cur/2.host:2,S"}


@pytest.mark.parametrize("first", ["index", "tag", "forget"])
def test_a_folder_is_moved_and_a_link_left(home, tagged, first):
    disk = home.folder.rename(home.base / "disk2")
    home.folder.symlink_to(disk)
    tagged.write_text("wholly rewritten")
    if first == "forget":
        home.library.forget(home.folder)
        assert (home.library.count(), home.library.folders) == (0, [])
    elif first == "tag":
        home.library.tags.add("keep", tagged)
    home.index()
    assert home.library.folders == [str(disk)]
    assert home.library.count() == 2
    assert home.library.paths("tag:keep wholly") == [str(disk / "sub/a.txt")]
