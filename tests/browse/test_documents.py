import os
import random
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest
from rich.cells import cell_len
from sample_files import mail, mbox, pdf
from textual import events

from lisd.model.errors import UsageError
from lisd.store.locks import writer_lock
from lisd_cli.browse.background import Background
from lisd_cli.browse.page import wrapped_rows

HAY = "Some hay lies in a very large barn."


@pytest.fixture
def install(opened, tmp_path, monkeypatch):
    """Makes a stand-in, which notes its name and arguments, the desktop's program for all files."""
    programs, entry = tmp_path / "bin", tmp_path / "share/applications/chosen.desktop"
    entry.parent.mkdir(parents=True)
    monkeypatch.setenv("XDG_DATA_HOME", os.fspath(tmp_path / "share"))

    def install(name, more=""):
        scripts = {
            "xdg-mime": '[ "$2" = default ] && echo chosen.desktop || echo some/type',
            name: f'printf "%s\\0" {name} "$@" >> "{opened}"',
        }
        for program, script in scripts.items():
            (programs / program).write_text(f"#!/bin/sh\n{script}\n")
            (programs / program).chmod(0o700)
        entry.write_text(f"[Desktop Entry]\nExec={programs / name} %U\n{more}")

    return install


async def opens(user, log, key="ctrl+o"):
    log.write_bytes(b"")
    user.press(key)
    await user.until(log.read_bytes)
    return log.read_text().split("\0")[:-1]


def test_a_viewer_opens_at_the_page_of_the_current_match(add, browse, folder, opened, install):
    lines = ["A manual", *[HAY] * 120, "Mind the red valve.", *[HAY] * 100, "A red valve leaks."]
    path = os.fspath(folder / "a {manual}.pdf")

    async def scenario(user):
        await user.sees("Mind the red valve.", "page 3")
        install("evince")
        assert await opens(user, opened) == ["evince", "--page-index=3", path]
        user.press("ctrl+n")
        await user.sees("A red valve leaks.", "page 5")
        install("firefox")
        assert await opens(user, opened) == ["firefox", f"{Path(path).as_uri()}#page=5"]
        install("unheard-of")
        assert await opens(user, opened) == [path]
        install("zathura", "Terminal=true")
        assert await opens(user, opened) == [path]

    folder.mkdir()
    Path(path).write_bytes(pdf(lines))
    add({})
    browse(scenario, '"red valve"')


def test_an_editor_opens_at_the_line(add, browse, folder, opened, install, monkeypatch):
    path = os.fspath(folder / "note.md")

    async def scenario(user):
        await user.sees("A valve leaks.", "line 8")
        install("code")
        assert await opens(user, opened) == ["code", "--goto", f"{path}:8"]
        user.press("down", "e")
        await user.sees("set $VISUAL or $EDITOR")
        install("nano")
        monkeypatch.setenv("EDITOR", "nano -w")
        monkeypatch.setattr(user.app, "suspend", nullcontext)  # a test has no terminal
        assert await opens(user, opened, "e") == ["nano", "-w", "+8", path]

    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)
    add({"note.md": "---\ntags: [home]\n---\n# Heating\n\nIt is old.\n\nA valve leaks.\n"})
    browse(scenario, "valve")


def test_a_message_opens_alone(add, browse, folder, opened):
    messages = [mail([f"About the {word}."], word, message_id=word) for word in ("roof", "valve")]

    async def scenario(user):
        await user.sees("About the valve.")
        (copy,) = map(Path, await opens(user, opened))
        assert copy.suffix == ".eml"
        assert copy.read_bytes().strip() == messages[1].strip()
        assert not copy.parent.stat().st_mode & 0o077

    folder.mkdir()
    (folder / "inbox.mbox").write_bytes(mbox(messages))
    add({})
    browse(scenario, "valve")


def test_stepping_visits_each_real_match_of_a_book_in_turn(add, browse):
    filler = f"{HAY} It is red. It has a valve.\n" * 1500

    async def scenario(user):
        for name in ("first", "second", "third", "first"):
            await user.sees(f"The {name} red valve.")
            user.press("ctrl+n")

    places = [f"{filler}\nThe {name} red valve.\n" for name in ("first", "second", "third")]
    add({"book.txt": "".join(places) + filler})
    browse(scenario, '"red valve"')


def test_opening_passes_the_path_as_one_argument(add, browse, folder, opened, monkeypatch):
    name = os.fsdecode(b"-a $(b); 'c' \xe9.txt")
    once = os.fsencode(folder / name) + b"\0"

    async def scenario(user):
        await user.sees("Odd name")
        user.press("ctrl+o")
        await user.until(lambda: opened.read_bytes() == once)
        monkeypatch.setenv("OPENER_STATUS", "3")
        await user.click("Odd name", times=2)
        await user.sees("could not open it (exit status 3)")
        assert opened.read_bytes() == once * 2
        monkeypatch.setenv("PATH", os.fspath(folder))
        user.press("o")
        await user.sees("cannot run")
        (folder / name).unlink()
        user.press("enter")
        await user.sees("is gone")

    add({name: "Odd name\n\nSome text."})
    browse(scenario)


def test_tagging_and_untagging(add, browse, library, folder):
    async def scenario(user):
        await user.sees("Wheat harvest")
        user.press("ctrl+t", "'to read'", "enter")
        await user.sees("Tagged it to read.", "Wheat harvest  to read")
        assert library.show(folder / "farm/wheat.txt").tags == ("to read",)
        user.press("ctrl+t")
        await user.sees("Has")
        user.press("down", "end", "x")
        await user.sees("Removed to read.")
        assert library.show(folder / "farm/wheat.txt").tags == ()
        user.press("ctrl+t", "'//'", "enter")
        await user.sees("cannot be a tag")

    add()
    browse(scenario, "wheat")


def test_accepting_and_rejecting_suggestions(add, browse, library, folder):
    def suggested(name):
        (advice,) = library.suggestions.for_file(folder / name)
        return [s.attribute for s in advice.suggestions if s.kind == "tag"]

    async def scenario(user):
        await user.sees("Crop 6")
        user.press("ctrl+t")
        await user.sees("Suggested", "% grain", "on 6 of 6 tagged documents")
        user.press("down", "enter")
        await user.sees("Tagged it grain.")
        user.press("ctrl+u", "'name:crop name:7'")
        await user.sees("Crop 7", "1 document")
        user.press("ctrl+t")
        await user.sees("% grain")
        user.press("down", "x")
        await user.sees("grain will not be suggested")

    texts = {"crop": "Wheat and barley harvest in tonnes.", "bank": "Loan interest and deposits."}
    add({f"{k} {n}.txt": f"{k.title()} {n}\n\n{t}" for k, t in texts.items() for n in range(8)})
    for kind, tag in (("crop", "grain"), ("bank", "money")):
        library.tags.add(tag, *(folder / f"{kind} {n}.txt" for n in range(6)))
    assert suggested("crop 7.txt") == ["tag:grain"]
    browse(scenario, "name:crop name:6")
    assert library.show(folder / "crop 6.txt").tags == ("grain",)
    assert library.show(folder / "crop 7.txt").tags == ()
    assert suggested("crop 7.txt") == []


def test_a_write_that_must_wait_holds_nothing_up_and_survives_quitting(add, browse, library):
    held, release = threading.Event(), threading.Event()

    def other_writer():
        with writer_lock(library.path):
            held.set()
            release.wait(60)

    async def scenario(user):
        await user.sees("Wheat harvest")
        user.press("ctrl+t", "'one'", "enter", "ctrl+t", "'two'", "enter")
        await user.sees("Saving…")
        user.press("ctrl+u", "'tail'")
        await user.sees("A tail may flutter")
        assert not library.count("is:tagged")
        user.press("ctrl+q")
        await user.until(lambda: user.app.return_code == 0)
        threading.Timer(0.2, release.set).start()

    add()
    threading.Thread(target=other_writer, daemon=True).start()
    held.wait()
    browse(scenario, "wheat")
    assert library.count("wheat tag:one tag:two") == 1


def test_a_write_that_fails_after_quitting_is_reported(library):
    with pytest.raises(UsageError), Background(library) as background:
        background.write(lambda library: library.tags.add("", "a.txt"))


def test_users_text_stays_text(add, browse, library, folder):
    name = os.fsdecode(b"[b]\x1b[2J\xff/[red]\x1b[1m\xe9.md")
    text = "# [/] [@click=app.quit]odd[/] \u202e\n\nodd [bold]text[/bold] \x1b]0;title\x07 \x9b1m"

    def is_plain(user):
        return all(row.text.isprintable() for row in user.rows())

    async def scenario(user):
        await user.click("[@click")
        await user.sees("[bold]text[/bold] \\x1b]0;title\\x07", "[b]x[i]", "in:")
        assert is_plain(user)
        user.press("ctrl+t")
        await user.sees("Has", "  [b]x[i]")
        assert is_plain(user)
        user.press("escape", "/")
        user.app.post_message(events.Paste(" [/b]\x1b[31m"))
        await user.sees("odd [/b]\\x1b[31m", "Fails on")
        assert is_plain(user)

    add({name: text, "other.txt": "Another\n\nIt is odd, but less so, and it goes on and on. " * 9})
    library.tags.add("[b]x[i]", folder / name)
    browse(scenario, "odd")


def test_wrapping_loses_nothing_and_fits():
    chance = random.Random(1)
    for _ in range(500):
        pieces = ["a", "word", " ", "   ", "\n", "漢字", "é", "x" * 30]
        text, width = "".join(chance.choices(pieces, k=40)), chance.randint(2, 120)
        rows = [text[start:end] for start, end in wrapped_rows(text, width)]
        assert "".join("".join(rows).split()) == "".join(text.split())
        assert all(cell_len(row.replace("\n", " ")) <= width for row in rows)
