"""The web view: how soon it answers, and whether ten browsers beside a busy daemon all get on."""

import asyncio
import http.client
import os
import random
import shutil
import subprocess
import threading
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

import harness
from harness import LISD, figure
from watching import watching

from lisd import Library

WORDS = "oil wheat bank dollar coffee trade gold japan merger dividend strike shipping".split()  # noqa: SIM905
QUERIES = [*WORDS, "", "said", "oil pri", '"interest rates"', "about:oil -opec", "in:05 bank"]
BROWSERS, ROUNDS = 10, 2
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def serving(store):
    command = [LISD, "--store", store, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.pid, server.stdout.readline().strip()
        finally:
            server.terminate()


def cpu_ms(pid):
    """Of all threads of a process and its workers. A busy machine changes this far less."""
    stats = [Path(f"/proc/{member}/stat").read_text() for member in harness.family(pid)]
    ticks = sum(int(n) for stat in stats for n in stat.rpartition(")")[2].split()[11:13])
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


def fetcher(address):
    """A function that asks for a page, and follows any redirection."""
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.hostname, url.port)
    cookie = {"Cookie": f"lisd-{url.port}={url.query.partition('=')[2]}"}

    def get(path, values):
        connection.request("GET", f"{path}?{urlencode(values)}".rstrip("?"), headers=cookie)
        response = connection.getresponse()
        body = response.read()
        if response.status == 303:
            get(response.headers["Location"], {})
        else:
            assert body and response.status == 200, (path, values)

    return get


def time_requests(label, server, path, requests, target=None):
    """Each is asked once, after one more that loads the code."""
    pid, get = server[0], fetcher(server[1])
    first = 1000 * harness.seconds(get, path, requests[0])
    before = cpu_ms(pid)
    times = [1000 * harness.seconds(get, path, values) for values in requests[1:]]
    cpu, high = (cpu_ms(pid) - before) / len(times), quantiles(times, n=20, method="inclusive")[-1]
    wanted = (f"< {target} ms", high < target) if target else ()
    figure(f"{label}: median, 95th percentile", f"{median(times):.0f}, {high:.0f} ms", *wanted)
    figure("  mean CPU; the very first request", f"{cpu:.0f}, {first:.0f} ms")


def indexed_reuters(data, scratch):
    store = scratch / "store-of-reuters"
    subprocess.run([LISD, "--store", store, "index", harness.reuters(data, scratch)], check=True)
    return store


def screens(data, scratch):
    store = indexed_reuters(data, scratch)
    with Library(store) as library, serving(store) as server:
        searches = [{"q": query, "typing": 1} for query in ["cocoa", *QUERIES]]
        time_requests("Search", server, "/search", searches, 50)
        keys = [{"q": word[:n], "typing": 1} for word in WORDS for n in range(1, len(word))]
        time_requests("Search, at each key", server, "/search", keys, 50)
        subjects = [{"q": subject.query} for subject in library.map().subjects]
        time_requests("Map", server, "/map", [{}, {}, *subjects])
        hits = [{"file": library.paths(word, limit=1)[0], "q": word} for word in WORDS]
        time_requests("Document", server, "/document", hits)


def pages(data, scratch):
    """Every PDF and scan of the shared data."""
    with harness.new_folder(scratch) as store, Library(store) as library:
        (store / "settings.toml").write_text("ocr = false\n")
        library.index(data / "formats", data / "scans")
        readable = library.paths("(type:pdf has:pages) OR type:jpg", sort="type", reverse=True)
        requests = [{"file": file, "q": "the"} for file in readable]
        with serving(store) as server:
            time_requests("Page image", server, "/image", requests, 300)
            thumbnails = [{"file": file, "width": 200} for file in readable]
            time_requests("Thumbnail", server, "/image", thumbnails)


async def use(browser, address, number, statuses):
    """One user, who searches, takes a step, opens a hit and tags it."""
    page = await (await browser.new_context()).new_page()
    page.set_default_timeout(60_000)
    page.on("response", lambda response: statuses.update([response.status]))
    page.on("pageerror", lambda error: statuses.update([str(error)]))
    waits = []
    for turn, word in enumerate(random.Random(number).sample(WORDS, ROUNDS)):
        await page.goto(address)
        await page.locator("#query").press_sequentially(word, delay=100)
        await page.wait_for_url(f"**/search?q={word}&*")
        await page.locator("#ways li a").first.click()
        await page.wait_for_url(lambda url: "typing" not in url)
        await page.locator(".hits h2 a").first.click()
        await page.wait_for_url(lambda url: "/document?" in url)
        await page.locator("#tag").fill(f"user/{number}-{turn}")
        start = time.perf_counter()
        await page.keyboard.press("Enter")
        await page.locator("#notices .notice").wait_for()
        waits.append(time.perf_counter() - start)
    return waits


async def use_together(address, statuses):
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        program = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=QUIET)
        users = [use(browser, address, number, statuses) for number in range(BROWSERS)]
        return [wait for waits in await asyncio.gather(*users) for wait in waits]


def crowd(data, scratch):
    """Each browser is a session of its own in one Chromium. Twenty files arrive each second."""
    texts, done, statuses = harness.recombined_texts(data, 20_000), threading.Event(), Counter()
    with harness.new_folder(scratch) as folder:
        store, inbox = folder / "store", folder / "inbox"
        inbox.mkdir()
        with Library(indexed_reuters(data, scratch)) as library:
            library.backup(store)

        def drop():
            for number, text in enumerate(texts.values()):
                (inbox / f"{number}.txt").write_text(text)
                if done.wait(0.05):
                    return

        with watching(store, inbox) as (_, library), serving(store) as (_, address):
            before = library.count()
            (dropper := threading.Thread(target=drop)).start()
            try:
                waits = asyncio.run(use_together(address, statuses))
            finally:
                done.set()
                dropper.join()
            tags, arrived = len(library.tags.counts()) - 1, library.count() - before
    errors = sum(count for status, count in statuses.items() if status not in (200, 303, 304))
    figure("Failed requests", f"{errors} of {statuses.total():,}", "none", not errors)
    figure("Tags that were kept", f"{tags} of {len(waits)}", "all", tags == len(waits))
    figure("Tagging: median, worst", f"{median(waits):.1f}, {max(waits):.1f} s")
    figure("Files that the daemon took in meanwhile", f"{arrived:,}")


if __name__ == "__main__":
    harness.run_parts(__doc__, [screens, pages, crowd])
