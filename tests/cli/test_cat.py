import io
import os
import pty
import subprocess
import zipfile

from homes import LISD
from sample_files import mail, mbox, pdf


def test_the_text_comes_from_the_store(home):
    (home / "a.pdf").write_bytes(pdf(["Heating", "Mind the valve."]))
    long = "Grüße\taus Köln\n" * 5000
    home.write("b.txt", long)
    (home / "locked.pdf").write_bytes(pdf(["Secret"], locked=True))
    home.index()
    assert b"password" in home.run("cat", home / "locked.pdf", status=1).stderr
    assert home.run("cat", "--raw", home / "a.pdf").stdout == (home / "a.pdf").read_bytes()
    (home / "b.txt").unlink()
    assert home.run("cat", home / "a.pdf").stdout.split() == b"Heating Mind the valve.".split()
    assert home.run("cat", home / "b.txt", home / "b.txt").stdout.decode() == long * 2
    assert b"no such file" in home.run("cat", "--raw", home / "b.txt", status=1).stderr
    assert b"no such file" in home.run("cat", home / "c.txt", status=1).stderr


def test_raw_gives_a_message_or_a_member_alone(home):
    roof, valve = (mail([f"The {word}."], word, message_id=word) for word in ("roof", "valve"))
    locked, archive = pdf(["Secret"], locked=True), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("in/locked.pdf", locked)
    (home / "a.zip").write_bytes(archive.getvalue())
    (home / "inbox").write_bytes(mbox([roof, valve]))
    home.index()
    assert home.run("cat", "--raw", home / "a.zip#in/locked.pdf").stdout == locked
    assert b"The valve." in home.run("cat", home / "inbox#valve").stdout
    assert b"FILE#PART" in home.run("cat", home / "inbox", status=1).stderr
    (home / "inbox").write_bytes(mbox([valve]))
    assert home.run("cat", "--raw", home / "inbox#valve").stdout.strip() == valve.strip()
    assert b"no longer there" in home.run("cat", "--raw", home / "inbox#roof", status=1).stderr


def test_a_terminal_is_sent_no_control_codes(home):
    path = home.write("a.txt", "A note\n\tand \x1b]0;title\x07 more\n" + "Plain words. " * 20)
    home.index()
    for options in ([], ["--raw"]):
        screen, terminal = pty.openpty()
        subprocess.run([*LISD, "--store", home.store, "cat", *options, path], stdout=terminal)
        os.close(terminal)
        with open(screen, "rb", buffering=0) as shown:
            assert b"A note\r\n\tand \\x1b]0;title\\x07 more" in shown.read(1000)
