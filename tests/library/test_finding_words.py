"""A word that people can see in a file finds that file, through a real library."""

import random
from pathlib import Path

import pytest

from lisd import Library
from lisd.text.words import words

HTML_MAIL = (
    b"From: someone@mail.test\nSubject: Report\nContent-Type: text/html; charset=us-ascii\n\n"
    b"<html><style>td { padding: 0 }</style><blockquote>Mir ist &#252;bel</blockquote></html>\n"
)
SOUR = "Die Säure löst das Metall, während es wärmer wird."
GERMAN = "Die Kinder spielen heute in den Gärten, weil die Schule geschlossen ist: running shoes."

FILES = {
    "01.txt": "Gödel",
    "02.txt": "Go\u0308del",
    "03.txt": "deﬁnition",
    "04.txt": "quite under-\nstandable, a thin shock-\nwave front",
    "05.txt": "boundary-layer",
    "06.txt": "Harry’s",
    "07.txt": "C",
    "08.txt": "C++",
    "09.txt": "ann@example.org",
    "10.txt": "北京大学的图书馆",
    "11.txt": "physically",
    "12.txt": "to be or not to be",
    "13.txt": SOUR.encode("cp1252"),
    "14.txt": SOUR.encode("utf-16"),
    "15.eml": HTML_MAIL,
    "16.txt": GERMAN,
    "17.txt": "tools used, prices included",
    "18.txt": "e-mail parseXMLFile 1,250.50 5€",
    "19.txt": "JavaScript, see § 535 and §536",
    "20.txt": "Java, 535 pages, 1.234,56 or 7890,12",
}


def indexed(root, files, workers):
    (root / "documents").mkdir()
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        (root / "documents" / name).write_bytes(data)
    library = Library(root / "store")
    library.index(root / "documents", executor=workers)
    return library


@pytest.fixture(scope="module")
def library(tmp_path_factory, workers):
    with indexed(tmp_path_factory.mktemp("words"), FILES, workers) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("godel", [1, 2]),
        ("Gödel", [1, 2]),
        ("definition", [3]),
        ("understandable", [4]),
        ('"thin shock wave front"', [4]),
        ("boundary layer", [5]),
        ("boundary-layer", [5]),
        ("harry", [6]),
        ("C", [7]),
        ("C++", [8]),
        ("ann@example.org", [9]),
        ("example.org", [9]),
        ("图书馆", [10]),
        ("书", [10]),
        ("physical", [11]),
        ('"physics"', []),
        ('"to be or not to be"', [12]),
        ('"not to be or"', []),
        ("säure", [13, 14]),
        ("übel", [15]),
        ("blockquote OR padding OR style", []),
        ("garten lang:de", [16]),
        ("kind", [16]),
        ("running", [16]),
        ("use include", [17]),
        ('"use"', []),
        ("about:used", []),
        ("email xml 1250.50 €", [18]),
        ("about:email", []),
        ("java", [19, 20]),
        ('"java"', [20]),
        ('"§ 535" "§ 536"', [19]),
        ('"§ 535" pages', []),
        ("1234,56 1234.56 1.234,56 7.890,12", [20]),
        ('"email" OR "书"', [10, 18]),
    ],
)
def test_a_query_finds_exactly_these_files(library, query, expected):
    assert sorted(int(Path(path).stem) for path in library.paths(query)) == expected


def test_any_chunk_of_any_document_finds_it(tmp_path, workers):
    draw = random.Random(5)
    pieces = [*"aBéßİ1図書한ก€-'’.,+#_&@/", "ing", "the", "ﬁ", "\u00ad", "\u0301", " ", " ", "-\n"]
    files = {f"{n}.md": "x " + "".join(draw.choices(pieces, k=30)) for n in range(40)}
    files["long.md"] = "x" * 600 + " " + "é" * 600
    with indexed(tmp_path, files, workers) as library:
        for name in files:
            path = str(tmp_path / "documents" / name)
            for chunk in filter(words, library.text(path).split()):
                assert path in library.paths(f'"{chunk}"'), chunk
                assert all(path in library.paths(word) for word in words(chunk)), chunk
