import asyncio
import os
import time

import pytest
from textual import events

from lisd import Library
from lisd_cli.browse.background import Background
from lisd_cli.browse.browser import Browser

DOCUMENTS = {
    "aero/wing.txt": "Wing flutter\n\nThe wing fluttered in the tunnel. Flutter ruins wings.",
    "aero/tail.txt": "Tail flutter\n\nA tail may flutter at speed.",
    "aero/lift.txt": "Wing lift\n\nA wing gives lift at speed.",
    "farm/hen.txt": "Hen care\n\nClip one wing of each hen.",
    "farm/wheat.txt": "Wheat harvest\n\nThe wheat harvest was late.",
}


class User:
    """Presses keys through Textual's pilot, and reads what is on the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def press(self, *keys):
        """All in one burst. A key in quotes, such as "'wing'", is that text."""
        for key in keys:
            for name in key[1:-1] if key.startswith("'") else [key]:
                named = {"/": "slash", "?": "question_mark", " ": "space"}.get(name, name)
                self.app.post_message(events.Key(named, name if len(name) == 1 else None))

    def rows(self):
        return self.app.screen._compositor.render_strips()

    def screen(self):
        return "\n".join(row.text for row in self.rows())

    async def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen() for text in texts))

    async def is_at(self, query):
        await self.until(lambda: self.app.answer.query == query and f"❯ {query}  " in self.screen())

    async def click(self, text, times=1):
        await self.sees(text)
        y, row = next((y, row.text) for y, row in enumerate(self.rows()) if text in row.text)
        await self.pilot.click(offset=(row.index(text), y), times=times)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "docs"


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "store") as library:
        yield library


@pytest.fixture
def add(library, folder):
    def add(documents=DOCUMENTS):
        for name, text in documents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        library.index(folder)

    return add


@pytest.fixture
def browse(library, opened):
    """Runs a scenario, which is given a `User`, on an 80 by 24 screen."""

    async def run(scenario, browser):
        async with browser.run_test(size=(80, 24)) as pilot:
            await scenario(User(pilot))

    def browse(scenario, query=""):
        with Background(library) as background:
            asyncio.run(run(scenario, Browser(background, query)))

    return browse


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The file in which a stand-in for the desktop's opener notes its arguments."""
    log, programs = tmp_path / "opened", tmp_path / "bin"
    log.touch()
    programs.mkdir()
    for name in ("xdg-open", "open"):
        script = f'#!/bin/sh\nprintf "%s\\0" "$@" >> "{log}"\nexit "${{OPENER_STATUS:-0}}"\n'
        (programs / name).write_text(script)
        (programs / name).chmod(0o700)
    monkeypatch.setenv("PATH", os.fspath(programs))
    return log
