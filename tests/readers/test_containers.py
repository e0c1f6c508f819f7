import bz2
import datetime
import gzip
import io
import lzma
import os
import random
import tarfile
import zipfile
from contextlib import suppress
from functools import partial

import pytest
import sample_files as make
import zstandard
from xxhash import xxh3_128_digest

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers import container, limits
from lisd.readers.containers import compressed
from lisd.readers.disk import DiskFile
from lisd.readers.files import raw_part, read_file, read_part

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}
ARCHIVES = {
    "zip": make.package,
    "tar": make.tar,
    "tgz": partial(make.tar, compression="gz"),
    "tar.zst": lambda members: zstandard.compress(make.tar(members)),
    "zip.xz": lambda members: lzma.compress(make.package(members)),
    "pdf": make.portfolio,
}


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / "new").write_bytes(data)
        return bytes((tmp_path / "new").replace(tmp_path / name))

    return save


def texts(path):
    """By each part's name, its text or the cause for which it has none."""
    found = {}
    for part in read_file(path)[1]:
        try:
            found[part.name] = read_part(path, part).text.strip()
        except UnreadableError as error:
            found[part.name] = error.cause
    return found


def cause(path):
    with pytest.raises(UnreadableError) as caught:
        read_file(path)
    return caught.value.cause


@pytest.mark.parametrize("extension", ARCHIVES)
def test_members_are_read_as_files_are(saved, extension):
    members = {
        "a.txt": b"pears",
        "docs/b.docx": make.docx(["plums"]),
        "film": b"GIF89a" + bytes(99),
    }
    data = ARCHIVES[extension](members)
    path = saved(f"all.{extension}", data)
    assert texts(path) == {"a.txt": "pears", "docs/b.docx": "plums", "film": Cause.NOT_A_DOCUMENT}
    digest, parts = read_file(path)
    assert digest == xxh3_128_digest(data)
    assert [part.file_name for part in parts] == ["a.txt", "b.docx", "film"]
    for part in reversed(parts):
        assert raw_part(path, part) == members[part.name]
        assert part.digest == xxh3_128_digest(members[part.name])


@pytest.mark.parametrize("extension", PACKERS)
def test_a_compressed_file_is_the_file_in_it(saved, extension):
    data = PACKERS[extension](b"# Pears\n\n" + b"words " * 20_000 + b"end")
    digest, content = read_file(saved(f"note.md.{extension}", data))
    assert (digest, content.type, content.title) == (xxh3_128_digest(data), "md", "Pears")
    assert content.text.split()[-1] == "end"
    box = PACKERS[extension](make.mbox([make.mail(["plums"], message_id="1@x")]))
    assert "plums" in texts(saved(f"2024.mbox.{extension}", box))["1@x"]


def test_containers_within_containers_are_flattened(saved):
    box = make.mbox([make.mail(["plums"], message_id="1@x")])
    inner = make.tar({"a.txt.gz": gzip.compress(b"pears"), "Inbox": box}, "gz")
    found = texts(
        saved("all.zip", make.package({"in.tgz": inner, "bad.zip": b"PK\3\4 and no more"}))
    )
    assert list(found) == ["in.tgz/a.txt.gz", "in.tgz/Inbox/1@x", "bad.zip"]
    assert (found["in.tgz/a.txt.gz"], found["bad.zip"]) == ("pears", Cause.DAMAGED)


def test_nesting_has_a_limit(saved):
    data = b"core"
    for level in range(20, 0, -1):
        data = make.package({f"{level}.txt": f"level{level}", "in.zip": data})
    found = texts(saved("all.zip", data))
    assert found.pop("/".join(["in.zip"] * limits.MAX_DEPTH)) is Cause.TOO_LARGE
    assert list(found.values()) == [f"level{n + 1}" for n in range(limits.MAX_DEPTH)]
    for _ in range(20):
        data = gzip.compress(data)
    assert cause(saved("all.gz", data)) is Cause.TOO_LARGE


def test_names_as_programs_write_them(saved, tmp_path):
    names = ["../../up.txt", "/root.txt", "./here.txt", "win\\a.txt", "__MACOSX/._a", ".git/config"]
    data = make.package(dict.fromkeys([*names, "folder/", "BXXcher.txt"], "words"))
    path = saved("all.zip", data.replace(b"BXXcher", "Bücher".encode()))
    assert list(texts(path)) == ["up.txt", "root.txt", "here.txt", "win/a.txt", "Bücher.txt"]
    assert os.listdir(tmp_path) == ["all.zip"]


def test_two_members_of_one_name_and_a_link(saved):
    buffer = io.BytesIO(make.tar({"a.txt": b"old"}))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        link, again = tarfile.TarInfo("link"), tarfile.TarInfo("a.txt")
        link.type, link.linkname, again.size = tarfile.SYMTYPE, "a.txt", 3
        archive.addfile(link)
        archive.addfile(again, io.BytesIO(b"new"))
    assert list(texts(saved("all.tar", buffer.getvalue())).values()) == ["old", "new"]


def test_a_member_without_a_date_has_the_archives_entry(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.txt", (2011, 6, 7, 12, 0, 0)), "words")
        archive.writestr(zipfile.ZipInfo("undated.txt"), "words")
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        entry = tarfile.TarInfo("a.txt")
        entry.mtime = datetime.datetime(2011, 6, 7, 12).timestamp()
        archive.addfile(entry)
        archive.addfile(tarfile.TarInfo("undated.txt"))
    for path in map(bytes, tmp_path.iterdir()):
        dates = [read_part(path, part).date for part in read_file(path)[1]]
        assert dates == [datetime.date(2011, 6, 7), None]


def test_a_locked_or_huge_member_is_listed_with_its_reason(saved, monkeypatch):
    monkeypatch.setattr(container, "MAX_MEMBER", 1000)
    data = bytearray(
        make.package({"locked.txt": "secret", "huge.txt": "a" * 1001, "b.txt": "fine"})
    )
    data[data.index(b"PK\1\2") + 8] |= 1
    expected = {"locked.txt": Cause.LOCKED, "huge.txt": Cause.TOO_LARGE, "b.txt": "fine"}
    assert texts(saved("all.zip", data)) == expected


@pytest.mark.parametrize("extension", ARCHIVES)
def test_an_archive_past_a_limit_is_refused(saved, monkeypatch, extension):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100_000)
    many = {f"{n}.txt": b"words" for n in range(11)}
    large = {f"{n}.txt": b"a" * 60_000 for n in range(2)}
    for members in (many, large, {"in.zip": make.package(many)}, {"in.zip": make.package(large)}):
        assert cause(saved(f"all.{extension}", ARCHIVES[extension](members))) is Cause.TOO_LARGE


def test_an_endless_stream_is_refused(saved, monkeypatch):
    monkeypatch.setattr(compressed, "MAX_UNPACKED", 1 << 20)
    data = make.mbox([make.mail(["a" * 70] * 20_000)])
    assert cause(saved("all.mbox.gz", gzip.compress(data))) is Cause.TOO_LARGE


@pytest.mark.parametrize("extension", ARCHIVES)
def test_a_member_is_found_after_its_archive_was_written_again(saved, extension):
    pack, name = ARCHIVES[extension], f"all.{extension}"
    path = saved(name, pack({"a.txt": b"gone", "b.txt": b"edited", "c.txt": b"stays"}))
    gone, edited, stays = read_file(path)[1]
    assert read_part(path, gone).text == "gone"
    saved(name, pack({"b.txt": b"edited again", "c.txt": b"stays"}))
    assert read_part(path, stays).text == "stays"
    for part in (gone, edited):
        with pytest.raises(UnreadableError) as caught:
            read_part(path, part)
        assert caught.value.cause is Cause.CHANGED


@pytest.mark.parametrize("extension", ["zip", "tgz"])
def test_reading_every_other_member_reads_the_archive_once(saved, monkeypatch, extension):
    chance = random.Random(2)
    members = {f"{n}.txt": chance.randbytes(2048).hex().encode() for n in range(300)}
    data = ARCHIVES[extension](members)
    path = saved(f"all.{extension}", data)
    parts = read_file(path)[1]
    sizes = []
    read = DiskFile.read
    monkeypatch.setattr(
        DiskFile, "read", lambda *given: sizes.append(len(got := read(*given))) or got
    )
    descriptors = len(os.listdir("/dev/fd"))
    assert [raw_part(path, part) for part in parts[::2]] == list(members.values())[::2]
    assert sum(sizes) < 1.5 * len(data)
    assert len(os.listdir("/dev/fd")) == descriptors


@pytest.mark.parametrize("extension", ARCHIVES)
def test_damage_gives_parts_or_a_reason_and_no_other_error(saved, extension):
    whole = ARCHIVES[extension]({"a.txt": b"pears" * 9, "in.zip": make.package({"b.txt": "plums"})})
    chance = random.Random(4)
    for _ in range(100):
        data = bytearray(whole[: chance.choice([None, None, chance.randrange(len(whole))])] + b" ")
        for _ in range(2):
            data[chance.randrange(min(len(data), 2000))] = chance.randrange(256)
        path = saved(f"all.{extension}", data)
        with suppress(UnreadableError):
            if isinstance(read_file(path)[1], list):
                assert Cause.CHANGED not in texts(path).values()
