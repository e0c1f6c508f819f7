"""Indexing beside Recoll and omindex (Debian: recollcmd, xapian-omega), and heavy tags.

The manuals are those installed under /usr/share/doc, unless the scratch folder has `html` and
`pdf` folders already.
"""

import mailbox
import random
import resource
import shutil
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import harness
from harness import LISD, allocated_mib, figure, measure, seconds

from lisd import Library

ROUNDS = 3


class Run(NamedTuple):
    wall: float
    cpu: float
    memory: float
    size: float
    rescan: float


def _cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _index_with(tool, folder, scratch):
    with harness.new_folder(scratch) as base:
        store = base / tool
        store.mkdir()
        if tool == "lisd":
            (store / "settings.toml").write_text("ocr = false\n")  # the others do without it too
        elif tool == "recoll":
            (store / "recoll.conf").write_text(f"topdirs = {folder}\nidxniceprio = 0\n")
        command = {
            "lisd": [LISD, "--store", store, "index", folder],
            "recoll": ["recollindex", "-c", store],
            "omindex": ["omindex", "--db", store, "--url", "/", folder],
        }[tool]
        before = _cpu_seconds()
        wall, memory = measure(command)
        cpu, size = _cpu_seconds() - before, allocated_mib(store)
        return Run(wall, cpu, memory, size, median(measure(command)[0] for _ in range(3)))


def _medians(tools, folder, scratch):
    """Over some rounds, in each of which another tool goes first and warms the caches."""
    runs = {tool: [] for tool in tools}
    for turn in range(ROUNDS):
        for tool in tools[turn:] + tools[:turn]:
            runs[tool].append(_index_with(tool, folder, scratch))
    return [Run(*map(median, zip(*runs[tool], strict=True))) for tool in tools]


def _speed(label, ours, peer, theirs, factor):
    ratio = theirs.wall / ours.wall
    value = f"{ours.wall:.2f} s, {peer} {theirs.wall:.2f}: {ratio:.1f}x"
    figure(label, value, f"{factor}x", ratio >= factor)
    figure("  CPU", f"{ours.cpu:.2f} s, {peer} {theirs.cpu:.2f}: {theirs.cpu / ours.cpu:.1f}x")


def _beside_recoll(label, folder, scratch):
    ours, recoll = _medians(["lisd", "recoll"], folder, scratch)
    _speed(label, ours, "recoll", recoll, 2)


def reuters(data, scratch):
    tools = ["lisd", "recoll", "omindex"]
    ours, recoll, omindex = _medians(tools, harness.reuters(data, scratch), scratch)
    _speed("Indexing, lattice included", ours, "omindex", omindex, 2)
    _speed("Indexing, lattice included", ours, "recoll", recoll, 3)
    value = f"{ours.rescan:.2f} s, recoll {recoll.rescan:.2f}"
    figure("Rescan with nothing changed", value, "no slower", ours.rescan <= recoll.rescan)
    share = ours.size / recoll.size
    value = f"{ours.size:.0f} MiB, recoll {recoll.size:.0f}: {share:.0%}"
    figure("Store size", value, "at most 70%", share <= 0.7)
    value = f"{ours.memory:.0f} MiB, recoll {recoll.memory:.0f}"
    figure("Peak memory of all processes", value, "no more", ours.memory <= recoll.memory)


def _texts_by_path(path, suffix):
    return {str(Path(r["path"]).with_suffix(suffix)): r["text"] for r in harness.records(path)}


def mail(data, scratch):
    posts = partial(_texts_by_path, data / "posts.jsonl.gz", ".eml")
    _beside_recoll("Posts as .eml files", harness.folder_of(scratch, "mail", posts), scratch)


def mbox(data, scratch):
    if not (folder := scratch / "mbox").exists():
        folder.mkdir()
        box = mailbox.mbox(folder / "posts.mbox")
        for post in harness.records(data / "posts.jsonl.gz"):
            box.add(post["text"].encode())
        box.close()
    _beside_recoll("Posts in one mbox", folder, scratch)


def markdown(data, scratch):
    notes = partial(_texts_by_path, data / "notes.jsonl.gz", ".md")
    _beside_recoll("Markdown notes", harness.folder_of(scratch, "notes", notes), scratch)


def long_texts(data, scratch):
    def papers():
        found = harness.records(data / "keyphrases" / "semeval2010.jsonl.gz")
        return {f"{paper['id']}.txt": paper["text"] for paper in found}

    _beside_recoll("Papers as text", harness.folder_of(scratch, "papers", papers), scratch)


def _manuals(extension, scratch):
    if not (folder := scratch / extension).exists():
        folder.mkdir()
        found = filter(Path.is_file, Path("/usr/share/doc").rglob(f"*.{extension}"))
        for number, path in enumerate(sorted(found)):
            shutil.copy(path, folder / f"{number}-{path.name}")
    count = len(list(folder.rglob(f"*.{extension}")))
    _beside_recoll(f"{count:,} .{extension} files of manuals", folder, scratch)


def html(data, scratch):
    _manuals("html", scratch)


def pdf(data, scratch):
    _manuals("pdf", scratch)


def tags(data, scratch):
    source, names = random.Random(0), [f"tag{number}" for number in range(200)]
    texts = list(harness.reuters_texts(data).values())[:1000]
    notes = {
        f"{number}.md": f"---\ntags: [{', '.join(source.sample(names, 30))}]\n---\n{text}"
        for number, text in enumerate(texts)
    }
    with harness.new_folder(scratch) as base:
        library = Library(base / "store")
        elapsed = seconds(library.index, harness.folder_of(base, "notes", lambda: notes))
        found = sum(library.count(f"tag:{name}") for name in names)
    value = f"{elapsed:.1f} s, {found:,} tags found"
    figure("1,000 documents with 30 of 200 tags", value, "seconds; 30,000", found == 30_000)


if __name__ == "__main__":
    harness.run_parts(__doc__, [reuters, mail, mbox, markdown, long_texts, html, pdf, tags])
