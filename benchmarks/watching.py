"""The daemon: how soon a file is found, what it costs at rest, and how it holds up over time."""

import os
import random
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import harness
from harness import LISD, figure, memory_mib, seconds

from lisd import Library
from lisd.operations.indexing import update
from lisd.workers import LocalWorkers


@contextmanager
def watching(store, *folders):
    process = subprocess.Popen(
        [LISD, "--store", store, "watch", *folders], stderr=subprocess.DEVNULL
    )
    try:
        yield process, Library(store)
    finally:
        process.terminate()
        process.wait()


def until(condition):
    while not condition():
        time.sleep(0.01)


def settled(library, documents):
    until(lambda: library.count() == documents and not library.status().pending)


def drop_times(library, inbox, texts, pause):
    """Seconds from writing each file to finding it."""
    times = []
    for text in texts:
        time.sleep(pause)
        word = f"marker{time.time_ns()}"
        (inbox / f"{word}.txt").write_text(f"{text} {word}")
        times.append(seconds(until, lambda word=word: library.count(word)))
    return times


def cpu_seconds(pid):
    stats = (Path(f"/proc/{member}/stat").read_text() for member in harness.family(pid))
    ticks = sum(int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def latency(data, scratch):
    texts = list(harness.cranfield_texts(data).values())
    with harness.new_folder(scratch) as base:
        (inbox := base / "inbox").mkdir()
        (inbox / "first.txt").write_text("first")
        with watching(base / "store", harness.reuters(data, scratch), inbox) as (daemon, library):
            until(lambda: library.count("first in:inbox") or library.count() > 4000)
            waits = []
            while library.count() < 19_780 or library.status().pending:
                command = [LISD, "--store", library.path, "tag", "add", f"t{len(waits)}"]
                waits.append(
                    seconds(
                        subprocess.run,
                        [*command, inbox / "first.txt"],
                        check=True,
                        stderr=subprocess.DEVNULL,
                    )
                )
            value = f"at most {max(waits):.2f} s of {len(waits)}"
            figure("`lisd tag add` during the bulk load", value, "2 s", max(waits) < 2)
            for label, count, pause in (("busy", 40, 0.2), ("at rest", 10, 7)):
                times = drop_times(library, inbox, texts[:count], pause)
                high = quantiles(times, n=20, method="inclusive")[-1]
                value = f"median {median(times):.2f} s, 95% {high:.2f} s"
                figure(f"A dropped file is found, daemon {label}", value, "1 s", high < 1)
            time.sleep(10)
            before = cpu_seconds(daemon.pid)
            time.sleep(60)
            share, own = (cpu_seconds(daemon.pid) - before) / 60, memory_mib(daemon.pid, "RssAnon")
            figure("Own memory at rest, after that load", f"{own:.0f} MiB", "50 MiB", own < 50)
            figure("CPU at rest, over a minute", f"{share:.3%}", "0.1%", share < 0.001)
            problems = library.check()
            figure("`lisd check` afterwards", f"{len(problems)} problems", "0", not problems)


def growth(data, scratch):
    """One file at a time, through the call that the daemon makes."""
    texts = list(harness.cranfield_texts(data).items())
    with harness.new_folder(scratch) as base:
        for start, stops in (("nothing", (10, 1000)), ("Reuters", (len(texts),))):
            (inbox := base / start).mkdir()
            library = Library(base / f"{start}-store")
            library.index(inbox, *[harness.reuters(data, scratch)] * (start == "Reuters"))
            with LocalWorkers(1) as workers:
                for number, (name, text) in enumerate(texts[: stops[-1]], 1):
                    (inbox / name).write_text(text)
                    update(library.store, [inbox / name], executor=workers)
                    if number in stops:
                        steps = library.query("wing" if number > 10 else "").refinements[:6]
                        print(
                            f"{start} + {number}: about:flutter {library.count('about:flutter')};",
                            end=" ",
                        )
                        print(", ".join(f"{step.add} {step.count}" for step in steps))


def edits(data, scratch):
    """50,000 edits of 2,000 files, a tenth of them tagged, each with a word never seen before."""
    texts, source = list(harness.reuters_texts(data).values()), random.Random(0)
    with harness.new_folder(scratch) as base:
        folder = harness.folder_of(
            base, "docs", lambda: {f"{n}.txt": texts[n] for n in range(2000)}
        )
        with watching(base / "store", folder) as (daemon, library):
            settled(library, 2000)
            library.tags.add("tenth", *(folder / f"{n}.txt" for n in range(200)))
            for done in range(500, 50_001, 500):
                for number in source.sample(range(2000), 500):
                    word = f"edit{done}x{number}"
                    (folder / f"{number}.txt").write_text(f"{source.choice(texts)} {word}")
                until(lambda word=word: library.count(word) and not library.status().pending)
                if done % 10_000 == 0:
                    size, busy = (
                        harness.allocated_mib(library.path),
                        memory_mib(daemon.pid, "RssAnon"),
                    )
                    time.sleep(8)
                    own = memory_mib(daemon.pid, "RssAnon")
                    figure(
                        f"After {done:,} edits",
                        f"store {size:.1f} MiB; memory {busy:.0f}, at rest {own:.0f}",
                    )
            figure(
                "Still tagged",
                str(library.count("tag:tenth")),
                "200",
                library.count("tag:tenth") == 200,
            )


if __name__ == "__main__":
    harness.run_parts(__doc__, [latency, growth, edits])
