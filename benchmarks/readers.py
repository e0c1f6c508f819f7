"""How the readers scale, and what indexing adds to extracting PDFs.

    python benchmarks/readers.py [scaling] [small] [mailbox] [pdfs] [typeset] [--data DIR]

Files are generated from Reuters' text. Each reading is measured in a fresh process.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

import sample_files as make  # noqa: E402

from lisd.readers.files import read_file  # noqa: E402

PAGE = 50  # lines
EXTRACT = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).iterdir():
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""
MEASURE = """
import sys, time
from lisd.readers.files import read_file, read_part

def read(path):
    found = read_file(path.encode())[1]
    for span in found if isinstance(found, list) else ():
        read_part(path.encode(), span)

def peak():
    return int(next(s for s in open("/proc/self/status") if "VmHWM" in s).split()[1])

read(sys.argv[1])  # loads the format's library
memory, start = peak(), time.process_time()
read(sys.argv[2])
print(time.process_time() - start, (peak() - memory) / 1024)
"""


def corpus_lines(data: Path) -> list[str]:
    with gzip.open(data / "reuters.jsonl.gz", "rt") as file:
        texts = [json.loads(record)["body"] for record in islice(file, 8000)]
    lines = (line.strip() for text in texts for line in text.splitlines())
    return [line for line in lines if line.isascii() and line.isprintable() and line]


def mailbox_of(lines: list[str]) -> bytes:
    head = "From: desk@example.org\nSubject: news\nMessage-ID: <{}@example.org>\n\n"
    pages = range(0, len(lines), PAGE)
    return make.mbox(
        (head.format(n) + "\n".join(lines[n : n + PAGE]) + "\n").encode() for n in pages
    )


def files_of(lines: list[str]) -> dict[str, bytes]:
    return {f"{n}.txt": make.text(lines[n : n + PAGE]) for n in range(0, len(lines), PAGE)}


def scaling(data: Path, scratch: Path) -> None:
    lines = corpus_lines(data)
    makers: dict[str, Callable[[list[str]], bytes]] = {
        "txt": make.text,
        "cp1252.txt": lambda lines: "\n".join([*lines, "café"]).encode("cp1252"),
        **{extension: maker for extension, (maker, _) in make.FORMATS.items()},
        "pptx": lambda lines: make.pptx(
            [" ".join(lines[n : n + PAGE]) for n in range(0, len(lines), PAGE)]
        ),
        "mbox": mailbox_of,
        "mbox.gz": lambda lines: gzip.compress(mailbox_of(lines), 1),
        "txt.gz": lambda lines: gzip.compress(make.text(lines), 1),
        "zip": lambda lines: make.package(files_of(lines)),
        "tar.gz": lambda lines: make.tar(files_of(lines), "gz"),
        "zip.zip": lambda lines: make.package({"in.zip": make.package(files_of(lines))}),
        "portfolio.pdf": lambda lines: make.portfolio(files_of(lines)),
        "winmail.dat": lambda lines: make.winmail(files_of(lines)),
        "attached.eml": lambda lines: make.mail(["body"], attachments=files_of(lines)),
    }
    print(f"{'format':14}{'200 pages':>22}{'2,000 pages':>22}   time ratio")
    for extension, maker in makers.items():
        paths = [scratch / f"{pages}.{extension}" for pages in (1, 200, 2000)]
        for path, pages in zip(paths, (1, 200, 2000), strict=True):
            path.write_bytes(maker(list(islice(cycle(lines), pages * PAGE))))
        outputs = (
            subprocess.check_output([sys.executable, "-c", MEASURE, paths[0], p]) for p in paths[1:]
        )
        small, large = ([float(figure) for figure in output.split()] for output in outputs)
        cells = "".join(
            f"{seconds * 1000:10.1f} ms{memory:5.0f} MiB" for seconds, memory in (small, large)
        )
        print(f"{extension:14}{cells}{large[0] / small[0]:13.1f}")


def small(data: Path, scratch: Path) -> None:
    lines = corpus_lines(data)
    paths = [scratch / f"{n}.txt" for n in range(5000)]
    for n, path in enumerate(paths):
        path.write_bytes(make.text(lines[n * 10 : n * 10 + 15]))
    names = [bytes(path) for path in paths]
    bare = _cpu(lambda: [path.read_text() for path in paths]) / len(paths)
    ours = _cpu(lambda: [read_file(name) for name in names]) / len(paths)
    print(f"a small text file: {ours * 1e6:.0f} µs; Path.read_text {bare * 1e6:.0f} µs")


def mailbox(data: Path, scratch: Path) -> None:
    lines = corpus_lines(data)
    path, piece = scratch / "Inbox", mailbox_of(lines)
    with path.open("wb") as file:
        for copy in range(2 * 10**9 // len(piece)):
            file.write(piece.replace(b"Message-ID: <", b"Message-ID: <%d." % copy))
    start = time.process_time()
    spans = read_file(bytes(path))[1]
    assert isinstance(spans, list)
    print(
        f"a 2 GB mailbox of {len(spans):,} messages: scanned in {time.process_time() - start:.1f} s"
    )


def pdfs(data: Path, scratch: Path) -> None:
    """The hard case: bare text in a built-in font, all different, costs pypdfium2 very little."""
    source = cycle(corpus_lines(data))
    files = (make.pdf(list(islice(source, (1 + n % 20) * PAGE))) for n in range(300))
    _index_against_extracting("300 generated PDFs", files, scratch)


def typeset(data: Path, scratch: Path) -> None:
    """The easy case: real fonts and layout, but the same few words again and again."""
    samples = [
        (data / "formats" / name).read_bytes() for name in ("testPDF.pdf", "testPDFVarious.pdf")
    ]
    _index_against_extracting("600 copies of two real PDFs", samples * 300, scratch)


def _index_against_extracting(label: str, files: Iterable[bytes], scratch: Path) -> None:
    """Both sides are whole processes, so start-up counts."""
    folder = scratch / "pdfs"
    folder.mkdir()
    for n, data in enumerate(files):
        (folder / f"{n}.pdf").write_bytes(data)
    lisd = [Path(sys.executable).with_name("lisd"), "--store", scratch / "store", "index", folder]
    peer, ours = _timed([sys.executable, "-c", EXTRACT, folder]), _timed(lisd)
    for clock, theirs, own in zip(("wall", "CPU"), peer, ours, strict=True):
        print(f"{label}, {clock}: lisd {own:.2f} s, pypdfium2 {theirs:.2f} s, {own / theirs:.2f}×")


def _cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _timed(command: list[str | Path]) -> tuple[float, float]:
    """Wall and CPU seconds, children included."""
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    parts = {part.__name__: part for part in (scaling, small, mailbox, pdfs, typeset)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
