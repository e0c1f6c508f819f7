import html
import http.client
import os
import re
import shutil
import signal
import subprocess
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

import pytest
import sample_files as make
from homes import LISD, Home

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>\"'{{7*7}}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def links(self, start):
        found = re.findall(r'(?:href|src)="([^"]*)"', self.text)
        return [html.unescape(link) for link in found if link.startswith(start)]


class Site:
    """A running `lisd serve`, asked as its own pages would ask. A header of None is left out."""

    def __init__(self, home, address):
        self.home, self.library, self.address = home, home.library, address
        self.port, self.token = urlsplit(address).port, address.partition("token=")[2]
        self.origin = f"http://127.0.0.1:{self.port}"

    def ask(self, method, target, body=None, **headers):
        usual = {"Cookie": f"lisd-{self.port}={self.token}"}
        usual |= {"Origin": self.origin} if method == "POST" else {}
        given = {name.replace("_", "-"): v for name, v in (usual | headers).items() if v}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)) as connection:
            connection.request(method, target, body, given)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def url(self, path, **values):
        return f"{path}?{urlencode(values, errors='surrogateescape')}" if values else path

    def get(self, path, **values):
        return self.ask("GET", self.url(path, **values))

    def form(self, name, **values):
        """For a change to one document."""
        return urlencode({"document": quote(os.fsencode(self.home / name)), **values})

    def post(self, path, name, **values):
        return self.ask("POST", path, self.form(name, **values))


@contextmanager
def serving(home, *options):
    command = [*LISD, "--store", home.store, "serve", *(options or ["--port", "0"])]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            site = Site(home, server.stdout.readline().strip())
            yield site
        finally:
            server.send_signal(signal.SIGINT)
            logged = server.communicate(timeout=60)[1]
    assert server.returncode == 0 and "Traceback" not in logged and site.token not in logged, logged


@pytest.fixture(name="serving")
def serving_fixture():
    return serving


def message(number, body):
    answers = "References: <1@example.org>\n" if number > 1 else ""
    return (
        f"From x Mon Mar  4 10:00:00 2024\nFrom: Bo <bo@example.org>\nSubject: Roof\n{answers}"
        f"Date: {number} Mar 2024 10:00:00 +0000\nMessage-ID: <{number}@example.org>\n\n{body}\n\n"
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory, workers):
    home = Home(tmp_path_factory.mktemp("site"), workers)
    (home.store / "settings.toml").write_text("ocr = false\n")
    home.fill(60)
    for number in range(6):
        front = f"---\ndate: 202{number % 3}-05-01\nrating: {number % 4}\n---\n"
        home.write(f"books/{number}.md", f"{front}# Novel {number}\n\nA lighthouse, part {number}.")
    pages = [f"{make.pdf_string(line)} Tj" for line in ("Orchard", "Old medlars", "One medlar")]
    (home / "orchard.pdf").write_bytes(make.drawn_pdf(pages, title="The orchard"))
    (home / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    home.write("inbox.mbox", message(1, "Slate is dear.") + message(2, "Take shingles, then."))
    for name in ("letter.txt", "letter copy.txt"):
        home.write(name, "Dear neighbour, your quince hangs over the fence.")
    home.write("page.html", "<title>Trap</title><p>mousetrap</p><script>alert(3)</script>")
    home.write("drawing.svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(4)"/>')
    home.write("<i onclick=x>.txt", f"{MARKUP}\n\nA zebra {MARKUP}")
    home.write(".hidden.txt", "classified")
    (home.base / "outside.txt").write_text("classified")
    home.index()
    home.library.tags.add(MARKUP.replace("/", ""), home / "<i onclick=x>.txt")
    home.library.set("note", MARKUP, home / "<i onclick=x>.txt")
    for subject in ("garden", "money"):
        home.library.tags.add(subject, *home.library.paths(f"in:{subject}", sort="path")[:5])
    with serving(home) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, site):
    """Let in, on the map. No script may fail or open a dialog, and none may ask another host."""
    with browser.new_context(base_url=site.origin, reduced_motion="reduce") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda r: r.url.startswith(site.origin) or faults.append(r.url))
        page.goto(site.address)
        yield page
        assert not faults
