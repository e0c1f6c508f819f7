import datetime
import errno
import json
import os
import pickle
import random
import subprocess
import sys
from contextlib import suppress

import pytest
import sample_files as make
from xxhash import xxh3_128_digest

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers import limits
from lisd.readers.content import Content
from lisd.readers.files import attribute_tags, read_bytes, read_file, read_part
from lisd.readers.formats import FORMATS, TEXT
from lisd.readers.versions import reader_version

LINES = ["Pruning the orchard", "Die Säure & the pears"]
GIF = b"GIF89a" + bytes(200)


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return bytes(tmp_path / name)

    return save


def reason(path):
    with pytest.raises(UnreadableError) as caught:
        read_file(path)
    return str(caught.value)


@pytest.mark.parametrize("extension", make.FORMATS)
def test_every_format_gives_its_words_and_metadata(saved, extension):
    maker, kind = make.FORMATS[extension]
    data = maker(LINES, title="Äpfel im März", author="Gärtnerei", date="2024-03-05")
    digest, content = read_file(saved(f"a.{extension}", data))
    assert digest == xxh3_128_digest(data)
    assert all(line in content.text for line in LINES)
    assert (content.type, content.title, content.author) == (kind, "Äpfel im März", "Gärtnerei")
    assert content.date == datetime.date(2024, 3, 5)
    assert pickle.loads(pickle.dumps(content)) == content


@pytest.mark.parametrize("extension", make.FORMATS)
def test_without_metadata_the_first_line_is_the_title(extension):
    content = read_bytes(make.FORMATS[extension][0](LINES), f"a.{extension}")
    assert (content.title, content.date) == ("" if extension == "md" else LINES[0], None)


@pytest.mark.parametrize("extension", make.FORMATS)
@pytest.mark.parametrize("name", ["SCAN.{}", "no extension", "Dr. No", "wrong.doc"])
def test_a_file_is_read_by_what_it_is(extension, name):
    maker, kind = make.FORMATS[extension]
    content = read_bytes(maker(LINES, title="Pears"), name.format(extension.upper()))
    assert content.title == "Pears"
    assert content.type == kind or (kind, content.type) == ("md", "txt")


@pytest.mark.parametrize("extension", make.FORMATS)
def test_damage_gives_text_or_a_reason_and_no_other_error(extension):
    whole = make.FORMATS[extension][0](LINES, title="Pears", date="2024-03-05")
    chance = random.Random(3)
    for _ in range(100):
        data = bytearray(whole[: chance.choice([None, None, chance.randrange(len(whole))])] + b" ")
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(UnreadableError):
            assert isinstance(read_bytes(bytes(data), f"a.{extension}").text.encode(), bytes)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.txt", GIF, "not a document (image/gif)"),
        ("a.eml", GIF, "not a document (image/gif)"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(200), "damaged (not a whole picture)"),
        ("a.zip", make.package({"a.txt": "words"})[:-9], "damaged (not a whole archive)"),
        ("a.jar", make.package({"a.txt": "words"}), "not a document (a packed program)"),
        ("a.txt.gz", b"\x1f\x8b\x08" + bytes(9), "damaged (cannot be unpacked)"),
        ("a.eps", b"%!PS-Adobe-3.0\n", "not a document (application/postscript)"),
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"words", "damaged (not a pdf file inside)"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged (not a whole PDF)"),
        ("a.pdf", make.pdf([]), "no text"),
        ("a.pdf", make.pdf(LINES, locked=True), "needs a password"),
        ("a.docx", make.docx(LINES)[:-30], "damaged (a part is missing or cut short)"),
        (
            "a.docx",
            b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "needs a password",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_reasons(saved, name, data, expected):
    assert reason(saved(name, data)) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (GIF, Cause.NOT_A_DOCUMENT),
        (b"%PDF-1.4 and no more", Cause.DAMAGED),
        (make.pdf([]), Cause.NO_TEXT),
        (make.pdf(LINES, locked=True), Cause.LOCKED),
        (errno.EACCES, Cause.DENIED),
        (errno.ENOENT, Cause.CHANGED),
        (errno.EIO, Cause.IO),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_causes(saved, monkeypatch, data, expected):
    def fail(*_):
        raise OSError(data, os.strerror(data))

    path = saved("a", data if isinstance(data, bytes) else b"words")
    with monkeypatch.context() as patch, pytest.raises(UnreadableError) as caught:
        if isinstance(data, int):
            patch.setattr(os, "pread", fail)
        read_file(path)
    assert caught.value.cause is expected


def test_every_type_has_its_readers_version():
    by_type = {kind: row.version for row in FORMATS for kind in row.types.split()}
    for _, kind in make.FORMATS.values():
        assert kind in by_type or kind in ("html", "md")
    assert (reader_version("pdf"), reader_version("py")) == (by_type["pdf"], TEXT.version)
    assert reader_version("mail") == reader_version("") > max(by_type.values())


def test_an_empty_text_file_is_a_document(saved):
    assert read_file(saved("a.txt", b""))[1] == Content("", "txt")


def test_what_is_not_a_file_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    assert reason(bytes(tmp_path / "pipe.txt")) == "not a regular file"
    assert reason(bytes(tmp_path)) == "not a regular file"
    assert "symbolic links" in reason(bytes(tmp_path / "loop.txt"))
    assert reason(bytes(tmp_path / "gone.txt")) == "no such file or directory"


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "not a document (video/mp4)"),
        (b"words\n" * 20_000, "larger than 100 MiB"),
        (b"%PDF-1.4\n", "larger than 1024 MiB"),
    ],
    ids=["video", "text", "pdf"],
)
def test_a_huge_file_is_refused_from_its_first_bytes(saved, head, expected):
    path = saved("huge", head)
    os.truncate(path, 200 * limits.MAX_FILE)
    assert reason(path) == expected


def test_a_long_file_is_read_and_hashed_to_its_end(saved):
    data = ("Säure überall. " * 30_000 + "Ende").encode()
    digest, content = read_file(saved("caf\udce9.txt", data))
    assert (digest, content.text) == (xxh3_128_digest(data), data.decode())


def test_attribute_tags(saved):
    path = saved("a.txt", b"words")
    assert attribute_tags(path) == ()
    try:
        os.setxattr(path, "user.xdg.tags", "to read, Bücher,,to read".encode())
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    assert attribute_tags(path) == ("to read", "Bücher")


def test_plain_text_loads_no_format_library(saved):
    script = "import sys; from lisd.readers.files import *; read_file(sys.argv[1].encode())"
    command = [
        sys.executable,
        "-c",
        f"{script}; print(*sys.modules)",
        saved("a.md", "# ä".encode()),
    ]
    loaded = subprocess.check_output(command, text=True).split()
    assert not {"yaml", "anydoc", "pypdfium2", "selectolax", "email"} & set(loaded)


@pytest.mark.parametrize("folder", ["formats", "more-formats"])
def test_public_samples(shared_data, folder):
    for name, expected in json.loads((shared_data / folder / "expected.json").read_text()).items():
        path = bytes(shared_data / folder / name)
        if expected["status"] == "encrypted":
            assert reason(path) == "needs a password"
            continue
        _, read = read_file(path)
        if name.startswith("testOCR"):  # test_ocr.py reads them
            assert (read.text, len(read.pictures)) == ("", 1)
            continue
        contents = [read_part(path, part) for part in read] if isinstance(read, list) else [read]
        text = " ".join(content.text + content.aside for content in contents).lower()
        assert [word for word in expected["words"] if word.lower() not in text] == [], name
