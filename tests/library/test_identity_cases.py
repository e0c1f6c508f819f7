"""Histories in which tags were lost or given to strangers.

Each is played with scans at no, some or all of its moments, with a rebuild in place of the scans,
and under the daemon. The outcome must be the same.
"""

import os
import shutil
import subprocess

import pytest
from homes import LISD, eventually
from lives import INVOICE

TEXT = "the glider left the runway with its rudder and wing in good order before noon"
OTHER = "pension mortgage dividend receipt salary budget"


class Stage:
    def __init__(self, home, mode):
        self.home, self._mode = home, mode

    def tagged(self, name, text, tag):
        path = self.home.write(name, text)
        self.home.index()
        self.home.library.tags.add(tag, path)
        return path

    def moment(self):
        """A scan may happen here."""
        if self._mode in ("every scan", "rebuild"):
            self.scan()

    def scan(self):
        if self._mode == "rebuild":
            self.home.library.rebuild()
        else:
            self.home.library.index()

    def expect(self, **holders):
        def found():
            return {tag: self.home.hits(f"tag:{tag}") for tag in holders}

        if self._mode == "daemon":
            eventually(lambda: found() == holders)
        else:
            self.scan()
        assert found() == holders


@pytest.fixture(params=["few scans", "every scan", "rebuild", "daemon"])
def stage(request, home, shared_workers):
    if request.param != "daemon":
        yield Stage(home, request.param)
    else:
        command = [*LISD, "--store", home.store, "watch", home.folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as daemon:
            try:
                while b"Watching" not in (line := daemon.stderr.readline()):
                    assert line, "the daemon has ended"
                yield Stage(home, request.param)
                assert daemon.poll() is None
            finally:
                daemon.kill()
    assert home.library.check() == []


def test_an_edit_with_a_backup(stage, home):
    path = stage.tagged("a.txt", TEXT, "keep")
    subprocess.run(["sed", "-i.bak", "s/glider left/Zeppelin quit/; s/noon/12/", path], check=True)
    stage.expect(keep={"a.txt", "a.txt.bak"})
    (home / "a.txt.bak").unlink()
    stage.expect(keep={"a.txt"})
    assert home.library.status().waiting == ()


@pytest.mark.parametrize("named", ["a.txt", "filed.txt"])
def test_tagging_after_a_stranger_took_the_name(stage, home, named):
    stage.tagged("a.txt", TEXT, "keep").rename(home / "filed.txt")
    home.write("a.txt", OTHER)
    home.library.tags.add("more", home / named)
    assert home.hits("tag:keep") == {"filed.txt"}
    stage.expect(keep={"filed.txt"}, more={named})


def test_a_return_after_a_stranger_took_the_name(stage, home):
    away = stage.tagged("a.txt", TEXT, "keep").rename(home.base / "away")
    home.write("a.txt", OTHER)
    stage.moment()
    away.rename(home / "filed.txt")
    stage.expect(keep={"filed.txt"})


def test_a_copy_is_filed_and_the_name_is_used_again(stage, home):
    path = stage.tagged("a.txt", TEXT, "keep")
    shutil.copy2(path, home / "filed.txt")
    stage.moment()
    path.unlink()
    home.write("a.txt", OTHER)
    stage.expect(keep={"filed.txt"})


def test_a_stranger_at_a_path_that_was_seen_empty(stage, home):
    stage.tagged("a.txt", TEXT, "keep").unlink()
    stage.scan()
    home.write("a.txt", OTHER)
    stage.scan()
    stage.expect(keep=set())


@pytest.mark.parametrize("name", ["a.txt", "b.txt"])
def test_invoices_from_one_template(stage, home, name):
    first = INVOICE.format(1041, "2024-03-05", "Ann", "Lee", "120.00", "4.50")
    stage.tagged("a.txt", first, "paid").unlink()  # which frees its inode for the next
    if name == "a.txt":
        stage.scan()
    home.write(name, INVOICE.format(1077, "2024-04-11", "Bob", "Ray", "86.20", "5.90"))
    stage.scan()
    stage.expect(paid=set())
    home.write("back.txt", first)
    stage.expect(paid={"back.txt"})


def test_the_next_invoice_after_one_was_filed_under_a_longer_name(stage, home):
    first = INVOICE.format(1041, "2024-03-05", "Ann", "Lee", "120.00", "4.50")
    stage.tagged("scan.txt", first, "paid").rename(home / "scan.march.txt")
    home.write("scan.txt", INVOICE.format(1077, "2024-04-11", "Ann", "Lee", "86.20", "4.50"))
    stage.expect(paid={"scan.march.txt"})


def test_a_twin_inherits(stage, home):
    path = stage.tagged("a.txt", TEXT, "keep")
    shutil.copy(path, home / "b.txt")
    stage.scan()
    path.unlink()
    stage.expect(keep={"b.txt"})


def test_an_edit_in_a_renamed_folder(stage, home):
    path, old = stage.tagged("a.txt", TEXT, "keep"), home.folder
    path.write_text(TEXT + "\nand came back")
    home.folder = old.rename(home.base / "renamed")
    home.index()
    stage.moment()
    home.library.forget(old)
    stage.expect(keep={"a.txt"})


def test_a_folder_is_renamed_and_renamed_back(stage, home):
    stage.tagged("a.txt", TEXT, "keep")
    renamed = home.folder.rename(home.base / "renamed")
    home.index(renamed)
    home.library.tags.add("second", renamed / "a.txt")
    stage.moment()
    renamed.rename(home.folder)
    stage.moment()
    home.library.forget(renamed)
    stage.expect(keep={"a.txt"}, second={"a.txt"})


@pytest.mark.parametrize("how", ["rename the root", "copy and delete"])
def test_identical_files_keep_their_own(stage, home, how):
    for name in ("one", "two", "three"):
        stage.tagged(f"old/{name}/a.txt", TEXT, name)
    if how == "rename the root":
        old, home.folder, now = home.folder, home.folder.rename(home.base / "renamed"), "old"
        home.index()
        home.library.forget(old)
    else:
        now = shutil.copytree(home / "old", home / "new").name
        stage.moment()
        shutil.rmtree(home / "old")
    stage.expect(**{name: {f"{now}/{name}/a.txt"} for name in ("one", "two", "three")})


def test_hard_links_keep_their_own(stage, home):
    first = stage.tagged("a.txt", TEXT, "a")
    for name in "bc":
        os.link(first, home / f"{name}.txt")
        home.library.tags.add(name, home / f"{name}.txt")
    for name in "ab":
        (home / f"{name}.txt").rename(home / f"{name}2.txt")
    stage.expect(a={"a2.txt"}, b={"b2.txt"}, c={"c.txt"})


SEPARATOR = "From ann@example.org Mon Jan  1 00:00:00 2024\n"


def message(body, extra=""):
    return f"{extra}From: ann@example.org\nSubject: Notes\nMessage-ID: <1@example.org>\n\n{body}\n"


def test_a_message_changes_its_container(stage, home):
    path = stage.tagged("mail/cur/1.host:2,S", message(TEXT), "keep")
    mailbox = home.write("archive.mbox", SEPARATOR + message(TEXT, "Status: RO\n"))
    stage.moment()
    path.unlink()
    stage.expect(keep={"archive.mbox#1@example.org"})
    mailbox.unlink()
    stage.moment()
    home.write("mail/cur/2.host:2,S", message(TEXT, "X-TUID: abcdefghijkl\n"))
    stage.expect(keep={"mail/cur/2.host:2,S"})


@pytest.mark.parametrize("second_is_tagged", [True, False])
def test_two_messages_share_an_id(stage, home, second_is_tagged):
    mailbox = home.write("in.mbox", SEPARATOR + message(TEXT) + "\n" + SEPARATOR + message(OTHER))
    home.index()
    home.library.tags.add("first", query="glider")
    if second_is_tagged:
        home.library.tags.add("second", query="pension")
    mailbox.write_text(SEPARATOR + message(OTHER))
    stage.expect(first=set(), second={"in.mbox#1@example.org"} if second_is_tagged else set())
