"""What once stalled the store: huge files, a growing log, deep tags and identical files."""

import base64
import random
import shutil
import subprocess
import time
from itertools import islice
from statistics import median

import harness
from harness import LISD, figure, seconds
from watching import cpu_seconds, drop_times, until, watching

from lisd import Library

SIZE = 90 * 10**6


def lines_of(kind, chance):
    while True:
        if kind == "csv":
            yield ",".join(f"{chance.uniform(0, 1e6):.3f}" for _ in range(8))
        elif kind == "log":
            clock = f"{chance.randrange(24):02}:{chance.randrange(60):02}"
            yield f"2024-03-05 {clock} INFO request {chance.getrandbits(64):x} served from cache"
        elif kind == "out":  # a log with few distinct words
            yield f"INFO worker {chance.randrange(500)} served a request from the cache"
        else:
            yield base64.b64encode(chance.randbytes(57)).decode()


def peak_mib(pid):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def huge_files(data, scratch):
    for kind in ("csv", "log", "b64", "out"):
        with harness.new_folder(scratch) as base:
            with (huge := base / f"huge.{kind}").open("w") as file:
                for line in lines_of(kind, random.Random(0)):
                    if file.write(line + "\n") and file.buffer.tell() > SIZE:
                        break
            (inbox := base / "inbox").mkdir()
            (first := inbox / "first.txt").write_text("first")
            with watching(base / "store", inbox) as (daemon, library):
                until(lambda library=library: library.count("first"))
                huge.rename(inbox / huge.name)
                start, tags, notes, rounds_after = time.monotonic(), [], [], 0
                while rounds_after < 3:  # it is described once it can be found
                    rounds_after += library.count("name:huge")
                    command = [LISD, "--store", library.path, "tag", "add", f"t{len(tags)}", first]
                    tags.append(seconds(subprocess.run, command, check=True, capture_output=True))
                    notes += drop_times(library, inbox, ["a note"], 0)
                took, peak = time.monotonic() - start, peak_mib(daemon.pid)
                waits = f"{max(tags):.2f} s; {max(notes):.2f} s"
                label = f"90 MB .{kind}, in {took:.0f} s: slowest tag; new note"
                figure(label, waits, "2 s", max(tags + notes) < 2)
                figure("  the daemon's peak", f"{peak:.0f} MiB", "500 MiB", peak < 500)


def written_mb(pid):
    with open(f"/proc/{pid}/io") as io:
        return next(int(line.split()[1]) for line in io if line.startswith("write_bytes")) / 1e6


def growing_log(data, scratch):
    """Over two minutes, after the first readings, which come at once."""
    lines = lines_of("log", random.Random(0))
    with harness.new_folder(scratch) as base:
        texts = {"server.log": "\n".join(islice(lines, 15_000)), "note.txt": "flour and butter"}
        folder = harness.folder_of(base, "docs", lambda: texts)
        with watching(base / "store", folder) as (daemon, library):
            until(lambda: library.count("served"))
            for second in range(130):
                if second == 10:
                    cpu, written = cpu_seconds(daemon.pid), written_mb(daemon.pid)
                with (folder / "server.log").open("a") as log:
                    log.write(f"\n{next(lines)}")
                time.sleep(1)
            cpu, written = cpu_seconds(daemon.pid) - cpu, written_mb(daemon.pid) - written
    figure("A 1 MB log that gains a line a second: CPU", f"{cpu / 120:.1%}", "2%", cpu < 0.02 * 120)
    figure("  written in a minute", f"{written / 2:.1f} MB", "10 MB", written / 2 < 10)


def deep_tags(data, scratch):
    texts, chance = list(harness.reuters_texts(data).values()), random.Random(0)

    def note(text):
        tags = ["/".join(f"{level}{chance.randrange(4)}" for level in "abcd") for _ in range(8)]
        return f"---\ntags: [{', '.join(tags)}]\n---\n{text}"

    def tag_all(count):
        with harness.new_folder(scratch) as base:
            notes = {f"{number}.md": note(texts[number]) for number in range(count)}
            library = Library(base / "store")
            library.index(harness.folder_of(base, "notes", lambda: notes))
            return seconds(library.tags.add, "all", query="()")

    few, many = median(tag_all(200) for _ in range(3)), tag_all(2000)
    value = f"{many:.2f} s, {many / few:.1f}x that of 200"
    figure("Tagging 2,000 documents that have eight deep tags", value, "15x", many / few <= 15)


def identical_files(data, scratch):
    def move_and_delete(count):
        with harness.new_folder(scratch) as base:
            (old := base / "docs" / "old").mkdir(parents=True)
            (base / "docs" / "other.txt").write_text("flour and butter")
            for number in range(count):
                (old / f"{number}.txt").write_text("the glider left the runway")
            library = Library(base / "store")
            library.index(old.parent)
            library.tags.add("keep", query="glider")
            new = old.rename(old.with_name("new"))
            times = [seconds(library.index)]
            shutil.copytree(new, old)
            shutil.rmtree(new)
            times.append(seconds(library.index))
            assert library.count("tag:keep in:old") == count
            shutil.rmtree(old)
            return [*times, seconds(library.index)]

    labels = ("Renaming", "Copying and deleting", "Deleting")
    for label, few, many in zip(labels, move_and_delete(200), move_and_delete(2000), strict=True):
        value = f"{many:.2f} s, {many / few:.1f}x that of 200"
        figure(f"{label} 2,000 identical tagged files", value, "15x", many / few <= 15)


if __name__ == "__main__":
    harness.run_parts(__doc__, [huge_files, growing_log, deep_tags, identical_files])
