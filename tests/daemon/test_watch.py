"""A real daemon, on a real folder."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import sample_files
from homes import LISD, SUBJECTS, eventually

from lisd_daemon.hints import EVERYWHERE, Hints


@contextmanager
def daemon(home, command=LISD, ready="Watching", **environment):
    log = home.base / "log"
    with log.open("w") as stderr:
        arguments = [*command, "--store", home.store, "watch", home.folder]
        process = subprocess.Popen(arguments, stderr=stderr, env=os.environ | environment)
    try:
        eventually(lambda: ready in log.read_text())
        yield process
        process.terminate()
        assert process.wait(20) == 0
    finally:
        process.kill()
    assert "Traceback" not in log.read_text()


def sees(home, query, *names):
    eventually(lambda: home.hits(query) == set(names))


def test_it_follows_every_kind_of_change(home):
    path = home.write("a.txt", "violin")
    with daemon(home):
        sees(home, "violin", "a.txt")
        home.library.tags.add("keep", path)
        path.rename(home / "a.txt~")
        home.write("a.txt", "trumpet")
        (home / "a.txt~").unlink()
        sees(home, "tag:keep about:trumpet", "a.txt")

        (home / "x/y/z").mkdir(parents=True)
        path.rename(home / "x/y/z/b.txt")
        sees(home, "tag:keep", "x/y/z/b.txt")
        (home / "x").rename(home.base / "away")
        sees(home, "")
        (home.base / "away").rename(home / "back")
        sees(home, "tag:keep", "back/y/z/b.txt")
        home.write("back/y/z/b.txt", "chorus")
        sees(home, "chorus", "back/y/z/b.txt")

        home.write("late.pdf", "")
        home.write(".lisdignore", "back/")
        sees(home, "chorus")
        (home / "late.pdf").write_bytes(sample_files.pdf(["its text came late"]))
        sees(home, "text", "late.pdf")
        assert home.library.status().skipped == ()
        assert "chorus" not in (home.base / "log").read_text()
    assert home.library.check() == []


def test_sigterm_during_a_load_leaves_a_sound_store_and_no_process(home):
    home.fill(3000)
    with daemon(home) as process:
        tasks = Path(f"/proc/{process.pid}/task")
        readers = eventually(
            lambda: " ".join(f.read_text() for f in tasks.glob("*/children")).split()
        )

    def is_gone(pid):
        with suppress(OSError):
            return ") Z " in Path(f"/proc/{pid}/stat").read_text()
        return True

    eventually(lambda: all(map(is_gone, readers)))
    assert home.library.check() == []


def test_it_survives_its_folder_being_replaced(home):
    home.write("a.txt", "violin")
    with daemon(home):
        sees(home, "violin", "a.txt")
        home.folder.rename(home.base / "unplugged")
        eventually(lambda: "Its index is kept" in (home.base / "log").read_text())
        sees(home, "violin", "a.txt")
        home.write("b.txt", "trumpet")
        sees(home, "", "b.txt")
        shutil.rmtree(home.folder)
        home.write("c.txt", "chorus")
        sees(home, "", "c.txt")
        home.write("d.txt", "octave")
        sees(home, "octave", "d.txt")


def test_it_works_beside_other_commands(home):
    home.write("a.txt", "violin")
    (other := home.base / "other").mkdir()
    with daemon(home) as process:
        assert f"process {process.pid}" in home.run("watch", status=1).stderr.decode()
        assert home.library.status().daemon
        home.index(other)
        (other / "b.txt").write_text("trumpet")
        sees(home, "trumpet", "../other/b.txt")
        home.library.forget(other)
        (other / "c.txt").write_text("trumpet")

        home.library.tags.add("keep", home / "a.txt")
        os.truncate(home.store / "current/data.mdb", 9000)
        eventually(lambda: "lisd rebuild" in (home.base / "log").read_text())
        home.library.rebuild()
        home.write("a.txt", "sonata")
        sees(home, "tag:keep sonata", "a.txt")
        sees(home, "trumpet")
    assert not home.library.status().daemon


def test_it_catches_up_after_events_were_lost(home):
    queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queue > 100_000:
        pytest.skip("this kernel's event queue is too long to fill")
    noise = [home.write(name, "") for name in (".a", ".b")]
    with daemon(home) as process:
        home.write("first.txt", "violin")
        sees(home, "violin", "first.txt")
        process.send_signal(signal.SIGSTOP)
        for number in range(2 * queue):
            os.utime(noise[number % 2])
        home.write("unheard/a.txt", "trumpet")
        process.send_signal(signal.SIGCONT)
        sees(home, "trumpet", "unheard/a.txt")
        assert "Events were lost" in (home.base / "log").read_text()


def test_it_applies_tags_only_above_a_threshold_that_the_user_set(home):
    home.fill(100)
    home.index()
    for subject in SUBJECTS:
        home.library.tags.add(subject, query=f"in:{subject}")
    with daemon(home) as process:
        home.write("before.txt", SUBJECTS["music"])
        sees(home, "name:before", "before.txt")
        (home.store / "settings.toml").write_text("auto_tag = 0.7")
        process.send_signal(signal.SIGHUP)
        eventually(lambda: "Reloaded" in (home.base / "log").read_text())
        home.write("after.txt", SUBJECTS["music"])
        sees(home, "is:automatic is:untagged tag:music", "after.txt")
    assert home.library.tags.undo_automatic().changed == 1
    assert home.hits("is:untagged -tag:music") == {"before.txt", "after.txt"}


AT_THE_LIMIT = """
from watchdog.observers.inotify_c import InotifyFD
def add_callback(*arguments, **options):
    raise OSError(28, "inotify watch limit reached")
assert InotifyFD.add_callback
InotifyFD.add_callback = add_callback
import lisd_cli.__main__
"""


def test_it_polls_at_the_watch_limit_and_says_so(home):
    home.write("a.txt", "violin")
    with daemon(home, [sys.executable, "-c", AT_THE_LIMIT]):
        sees(home, "violin", "a.txt")
        home.write("b.txt", "trumpet")
        sees(home, "trumpet", "b.txt")
        assert "max_user_watches" in (home.base / "log").read_text()


def test_the_timed_rescan_finds_what_sends_no_event(home):
    (home.store / "settings.toml").write_text("rescan_seconds = 0.5")
    (target := home.base / "outside.txt").write_text("violin")
    (home / "link.txt").symlink_to(target)
    with daemon(home):
        sees(home, "violin", "link.txt")
        target.write_text("trumpet")
        sees(home, "trumpet", "link.txt")


def test_it_speaks_to_systemd_and_reloads_on_sighup(home):
    home.write("a.txt", "violin")
    heard = []

    def hears(start):
        while not any(line.startswith(start) for line in heard[-2:]):
            heard.extend(systemd.recv(4096).decode().split("\n"))

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(home.base / "notify"))
        systemd.settimeout(30)
        environment = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "400000"}
        with daemon(home, JOURNAL_STREAM="1:1", **environment) as process:
            for expected in ("READY=1", "STATUS=1 documents", "WATCHDOG=1"):
                hears(expected)
            (home.store / "settings.toml").write_text('ignore = ["a.txt"]')
            process.send_signal(signal.SIGHUP)
            for expected in ("RELOADING=1", "READY=1", "STATUS=0 documents"):
                hears(expected)
        hears("STOPPING=1")
    assert (home.base / "log").read_text().startswith("<6>Watching")


def test_hints_wait_for_quiet_and_collapse_when_there_are_too_many():
    hints = Hints()
    hints.add("/a", "/b")
    hints.add("/b")
    assert sorted(hints.take(5)) == ["/a", "/b"]
    for number in range(11_000):
        hints.add(f"/{number}")
    assert hints.take(5) == [EVERYWHERE]
    assert hints.take(0) == []


def test_hints_let_a_large_file_rest_if_it_keeps_changing(tmp_path):
    hints, log, note = Hints(), tmp_path / "log", tmp_path / "note"
    log.write_bytes(b"x" * 2**20)
    note.write_text("short")
    for expected in [[log, note]] * 3 + [[note]]:
        hints.add(str(log))
        hints.add(str(note))
        taken = []
        while str(note) not in taken:
            taken += hints.take(5)
        assert sorted(taken) == list(map(str, expected))
    log.unlink()
    hints.add(str(log))
    assert hints.take(5) == [str(log)]


def test_a_folder_stays_watched_after_quick_moves(home):
    home.write("a/a/first.txt", "violin")
    with daemon(home) as process:
        sees(home, "violin", "a/a/first.txt")
        process.send_signal(signal.SIGSTOP)
        (home / "b").mkdir()
        (home / "a").rename(home.base / "away")
        (home / "a").mkdir()
        (home.base / "away").rename(home / "b/b")
        process.send_signal(signal.SIGCONT)
        sees(home, "violin", "b/b/a/first.txt")
        for word in ("trumpet", "chorus", "sonata"):
            home.write("b/b/a/first.txt", word)
            sees(home, word, "b/b/a/first.txt")


def test_it_waits_for_a_damaged_database_to_be_rebuilt(home):
    home.write("a.txt", "violin")
    home.index()
    home.library.close()
    os.truncate(home.store / "current" / "data.mdb", 5000)
    with daemon(home, ready="lisd rebuild"):
        home.library.rebuild()
        home.write("b.txt", "trumpet")
        sees(home, "trumpet", "b.txt")


def test_it_hears_a_folder_that_has_become_a_link(home):
    home.write("a.txt", "violin")
    with daemon(home):
        sees(home, "violin", "a.txt")
        link, home.folder = home.folder, home.folder.rename(home.base / "disk2")
        link.symlink_to(home.folder)
        (link / "b.txt").write_text("trumpet")
        sees(home, "", "a.txt", "b.txt")
        (link / "c.txt").write_text("sonata")
        sees(home, "sonata", "c.txt")


SLOW_TO_READ = """
import time
from lisd.ingest import reconcile
run_each = reconcile.run_each
def stalling(executor, function, jobs, size):
    jobs = list(jobs)
    if any(job.path.endswith(b"large.log") for job in jobs):
        time.sleep(1000)
    return run_each(executor, function, jobs, size)
reconcile.run_each = stalling
import lisd_cli.__main__
"""


def test_a_note_does_not_wait_for_a_large_file(home):
    with daemon(home, [sys.executable, "-c", SLOW_TO_READ]):
        home.write("large.log", "all is well\n" * 500_000)
        for name in ("violin", "trumpet"):
            home.write(f"{name}.txt", name)
            sees(home, name, f"{name}.txt")
        home.library.tags.add("keep", home / "violin.txt")
        assert home.hits("well") == set()


def test_it_purges_what_a_new_rule_ignores(home):
    home.write("a.txt", "zqsecret")
    with daemon(home):
        sees(home, "zqsecret", "a.txt")
        home.write(".lisdignore", "a.txt")
        search = ["grep", "-rqs", "zqsecret", home.store]
        eventually(lambda: subprocess.run(search).returncode == 1)


def test_it_finds_subjects_by_itself(home):
    with daemon(home):
        home.fill(40)
        eventually(lambda: sum(s.count for s in home.library.map().subjects) == 40)
    assert len(home.library.map().subjects) >= len(SUBJECTS)
    assert home.library.check() == []
