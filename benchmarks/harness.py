"""What the benchmarks share: corpora as folders, timing, and figures beside their targets."""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

LISD = str(Path(sys.executable).with_name("lisd"))
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def run_parts(description, parts):
    """A benchmark's main: runs the parts named, or all, each with (data, scratch)."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(by_name))
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--scratch", type=Path, help="keep the unpacked corpora here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.scratch or Path(temporary)).resolve()
        scratch.mkdir(exist_ok=True)
        for name in options.parts or by_name:
            print(f"\n== {name}", flush=True)
            by_name[name](options.data, scratch)


def figure(label, value, target="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{label:<52} {value:<34} {target:<20} {verdict}".rstrip(), flush=True)


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def records(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def reuters_texts(data):
    articles = [a for a in records(data / "reuters.jsonl.gz") if a["body"]]
    return {
        f"{a['id'] // 1000:02}/{a['id']:05}.txt": f"{a['title']}\n\n{a['body']}\n" for a in articles
    }


def cranfield_texts(data):
    return {f"{a['id']}.txt": a["text"] + "\n" for a in records(data / "cranfield" / "docs.jsonl")}


def recombined_texts(data, count):
    """Distinct documents, each of passages from two articles, as long as an article on average."""
    articles = [
        text.replace("\n\n", "\n    ").split("\n    ") for text in reuters_texts(data).values()
    ]
    source, texts = random.Random(0), {}
    while len(texts) < count:
        halves = [
            source.sample(a, (len(a) + source.randrange(2)) // 2)
            for a in source.sample(articles, 2)
        ]
        texts["\n\n".join(halves[0] + halves[1]) + "\n"] = None
    return {f"{number // 1000:03}/{number:06}.txt": text for number, text in enumerate(texts)}


def folder_of(scratch, name, make_texts):
    folder = scratch / name
    if not folder.exists():
        for relative, text in make_texts().items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_text(text, encoding="utf-8")
    return folder


def reuters(data, scratch):
    return folder_of(scratch, "reuters", lambda: reuters_texts(data))


def cranfield(data, scratch):
    return folder_of(scratch, "cranfield", lambda: cranfield_texts(data))


@contextmanager
def new_folder(scratch):
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield Path(folder)


def allocated_mib(folder):
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) / 2048


def family(pid):
    """A process and its descendants."""
    found = [pid]
    for parent in found:
        try:
            for task in Path(f"/proc/{parent}/task").iterdir():
                found += map(int, (task / "children").read_text().split())
        except OSError:
            continue
    return found


def memory_mib(pid, field):
    """A field of /proc/PID/status, such as VmRSS or RssAnon, summed over a process's family."""
    total = 0
    for member in family(pid):
        try:
            lines = Path(f"/proc/{member}/status").read_text().splitlines()
        except OSError:
            continue
        total += sum(int(line.split()[1]) for line in lines if line.startswith(field + ":"))
    return total / 1024


def measure(command):
    """Wall seconds, and the peak resident MiB of all its processes together."""
    os.sync()  # or the first to commit would pay for what others have written
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    done = threading.Event()

    def sample():
        nonlocal peak
        while not done.wait(0.05):
            peak = max(peak, memory_mib(process.pid, "VmRSS"))

    threading.Thread(target=sample).start()
    status = process.wait()
    elapsed = time.perf_counter() - start
    done.set()
    if status:
        raise subprocess.CalledProcessError(status, command)
    return elapsed, peak


def mean_average_precision(library, data):
    """On Cranfield, as free text, over the top 1,000."""
    relevant = {}
    for line in (data / "cranfield" / "qrels.tsv").read_text().splitlines():
        query, document, gain = map(int, line.split())
        if gain > 0:
            relevant.setdefault(query, set()).add(f"{document}.txt")
    averages = []
    for query in records(data / "cranfield" / "queries.jsonl"):
        wanted, hits = (
            relevant[query["id"]],
            library.paths(query["text"], limit=1000, any_word=True),
        )
        ranks = [rank for rank, path in enumerate(hits, 1) if Path(path).name in wanted]
        averages.append(sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted))
    return sum(averages) / len(averages)
