"""How many of the words on scans lisd reads, beside Tesseract, and what a photo costs.

    python benchmarks/ocr.py [receipts] [turned] [pdfs] [photos] [--data DIR] [--photos DIR]

A word counts if it has three letters or more. Times are CPU seconds on one thread.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from lisd.readers.content import Content
from lisd.readers.files import read_file
from lisd.readers.ocr import recognise
from lisd.readers.ocr.engine import engine_for

ROOT = Path(__file__).resolve().parent.parent
PHONE = 4000  # pixels along a photo's longer side


def lisd(path: Path) -> str:
    content = read_file(bytes(path))[1]
    assert isinstance(content, Content)
    return "\n".join(recognise(bytes(path), None, key) for key in content.pictures)


def tesseract(path: Path) -> str:
    one_thread = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", path, "-"]
    return subprocess.run(command, env=one_thread, capture_output=True, text=True).stdout


def score(label: str, read: Callable[[Path], str], expected: dict[Path, list[str]]) -> int:
    start = sum(os.times()[:4])
    missed = sum(
        len(set(words) - set(re.findall(r"[^\W\d_]+", read(path).lower())))
        for path, words in expected.items()
    )
    seconds = (sum(os.times()[:4]) - start) / len(expected)
    total = sum(map(len, expected.values()))
    print(
        f"{label:28}{1 - missed / total:7.1%} read, {missed:4} of {total} missed, {seconds:.2f} s"
    )
    return missed


def scans(data: Path, suffix: str) -> dict[Path, list[str]]:
    expected = json.loads((data / "scans" / "expected.json").read_text(encoding="utf-8"))
    return {data / "scans" / name: expected[name] for name in expected if name.endswith(suffix)}


def receipts(arguments: argparse.Namespace, scratch: Path) -> None:
    ours = score("receipts", lisd, scans(arguments.data, ".jpg"))
    if shutil.which("tesseract"):
        theirs = score("receipts, Tesseract", tesseract, scans(arguments.data, ".jpg"))
        print(f"lisd misses {ours / theirs:.2f} times as many")


def turned(arguments: argparse.Namespace, scratch: Path) -> None:
    expected = {}
    for number, (path, words) in enumerate(scans(arguments.data, ".jpg").items()):
        copy = scratch / path.name
        Image.open(path).rotate(90 * (1 + number % 3), expand=True).save(copy, quality=95)
        expected[copy] = words
    score("receipts, turned", lisd, expected)


def pdfs(arguments: argparse.Namespace, scratch: Path) -> None:
    for path, words in scans(arguments.data, ".pdf").items():
        score(path.name, lisd, {path: words})


def photos(arguments: argparse.Namespace, scratch: Path) -> None:
    """Each is brought to the size of a phone's. scikit-learn's two serve if no folder is given."""
    if arguments.photos is None:
        import sklearn

        arguments.photos = Path(sklearn.__file__).parent / "datasets" / "images"
    seconds, with_text = [], 0
    for path in sorted(arguments.photos.rglob("*.jpg")):
        photo = Image.open(path).convert("RGB")
        size = [side * PHONE // max(photo.size) for side in photo.size]
        photo.resize((size[0], size[1])).save(scratch / "photo.jpg", quality=92)
        start = time.process_time()
        with_text += bool(lisd(scratch / "photo.jpg"))
        seconds.append(time.process_time() - start)
    print(
        f"{len(seconds)} photos: median {statistics.median(seconds):.2f} s, "
        f"longest {max(seconds):.2f} s; text was read in {with_text}"
    )


def main() -> None:
    parts = {part.__name__: part for part in (receipts, turned, pdfs, photos)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--photos", type=Path, help="a folder of JPEG photos without text")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    engine_for(None)
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments, Path(scratch))


if __name__ == "__main__":
    main()
