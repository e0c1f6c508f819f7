"""From files on disk to hits, through the library."""

import datetime
import os
from pathlib import Path

import pytest
import sample_files as make

from lisd import Library

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "store") as opened:
        yield opened


def names(library, query):
    return sorted(os.path.basename(path) for path in library.paths(query))


def test_every_format_is_found_by_words_and_metadata(library, folder):
    about = {"title": "Äpfel im März", "author": "Gärtnerei", "date": "2019-03-05"}
    for extension, (maker, _) in make.FORMATS.items():
        data = maker(["pruning the orchard", "Säure"], **about)
        (folder / f"harvest_report.{extension.upper()}").write_bytes(data)
    library.index(folder)
    queries = ['"pruning the orchard"', "säure", "title:apfel", "author:gartnerei", "date:2019-03"]
    for query in [*queries, "name:harvest", "report"]:
        assert library.count(query) == len(make.FORMATS), query
    for extension, (_, kind) in make.FORMATS.items():
        assert names(library, f"type:{kind}") == [f"harvest_report.{extension.upper()}"]


def test_words_that_formats_disguise(library, folder):
    page = b"<style>p{color:red}</style><p>&#252;bel</p>"
    files = {
        "hyphen.pdf": make.pdf(["it is under-", "standable, a boundary-", "layer"]),
        "page.eml": b"Content-Type: text/html\n\n" + page,
        "bill.eml": make.mail(["see inside"], attachments={"invoice.pdf": make.pdf(["plumber"])}),
        "old.txt": "Säure".encode("cp1252"),
        "wide.txt": "Säure".encode("utf-16"),
        "table.csv": b"item,price\nspade,12\n",
        "note.md": b"an _emphatic_ **bold** [link](other.md)",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    library.index(folder)
    assert names(library, 'understandable "boundary layer"') == ["hyphen.pdf"]
    assert names(library, "übel") == ["page.eml"]
    assert names(library, "color OR style") == []
    assert names(library, "invoice plumber") == ["bill.eml"]
    assert names(library, "säure") == ["old.txt", "wide.txt"]
    assert names(library, "spade 12") == ["table.csv"]
    assert names(library, "emphatic bold link") == ["note.md"]


def test_a_document_without_a_date_has_its_files(library, folder):
    (folder / "a.txt").write_text("words")
    noon = datetime.datetime(2011, 6, 7, 12).timestamp()
    os.utime(folder / "a.txt", (noon, noon))
    library.index(folder)
    assert library.count("date:2011-06-07") == 1


def test_a_mailbox_grows_by_its_new_messages_only(library, folder):
    messages = [make.mail([word], message_id=f"{word}@x") for word in ("pear", "plum", "quince")]
    (folder / "Inbox").write_bytes(make.mbox(messages[:2]))
    library.index(folder)
    library.tags.add("ripe", f"{folder}/Inbox#plum@x")
    seen = messages[1].replace(b"\n\n", b"\nStatus: RO\n\n", 1)
    (folder / "Inbox").write_bytes(make.mbox([messages[0], seen, messages[2]]))
    report = library.index()
    assert (report.added, report.updated, report.removed) == (1, 0, 0)
    (folder / "Inbox").write_bytes(make.mbox([messages[2], seen]))
    report = library.index()
    assert (report.added, report.updated, report.removed) == (0, 0, 1)
    assert names(library, "plum tag:ripe") == ["Inbox#plum@x"]
    (folder / "Inbox").write_bytes(b"")
    library.index()
    assert library.count("type:mail") == 0


def test_a_member_keeps_its_tags_while_its_neighbours_change(library, folder):
    members = {"tax_return.pdf": make.pdf(["refund"]), "b.txt": "pears"}
    (folder / "all.zip").write_bytes(make.package(members))
    library.index(folder)
    library.tags.add("filed", f"{folder}/all.zip#tax_return.pdf")
    (folder / "all.zip").write_bytes(make.package({"a.txt": "new", **members, "b.txt": "plums"}))
    report = library.index()
    assert (report.added, report.updated, report.removed) == (1, 1, 0)
    assert names(library, "refund name:return type:pdf tag:filed") == ["all.zip#tax_return.pdf"]


def test_a_label_given_in_a_mailbox_becomes_a_tag(library, folder):
    message = make.mail(["pears"], message_id="1@x")
    for headers, count in ((b"", 0), (b"X-Keywords: garden\n", 1), (b"", 0)):
        (folder / "Inbox").write_bytes(make.mbox([headers + message]))
        library.index(folder)
        assert library.count("is:tagged") == count


def test_maildir(library, folder):
    for box in (folder, folder / ".Sent"):
        for part in ("cur", "new", "tmp"):
            (box / part).mkdir(parents=True)
            (box / part / "1709.M1P2.host").write_bytes(make.mail([f"in{part}"]))
    library.index(folder)
    assert [library.count(f"type:mail in{part}") for part in ("cur", "new", "tmp")] == [2, 2, 0]
    library.tags.add("answer", folder / "new/1709.M1P2.host")
    (folder / "new/1709.M1P2.host").rename(folder / "cur/1709.M1P2.host:2,S")
    library.index()
    assert names(library, "tag:answer") == ["1709.M1P2.host:2,S"]
    (folder / "cur/1709.M1P2.host:2,S").rename(folder / "cur/1709.M1P2.host:2,FS")
    library.index()
    assert names(library, "tag:answer tag:flagged") == ["1709.M1P2.host:2,FS"]


def test_reading_again_keeps_the_tags_given_through_lisd(library, folder):
    note = folder / "a.md"
    note.write_text("---\ntags: garden, finance/tax\n---\nseeds")
    library.index(folder)
    library.tags.add("todo", note)
    assert library.count("tag:garden tag:finance tag:todo") == 1
    note.write_text("---\ntags: [broken\n---\nbulbs")
    library.index()
    assert library.show(note).tags == ("todo",)
    assert library.count("bulbs") == 1


def test_tags_from_a_file_manager(library, folder):
    (folder / "a.txt").write_text("seeds")
    library.index(folder)
    try:
        os.setxattr(folder / "a.txt", "user.xdg.tags", b"to read,garden")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    library.index()
    assert library.count('tag:"to read" tag:garden') == 1


def test_each_file_left_out_has_a_reason_and_is_tried_again_when_it_changes(library, folder):
    (folder / "locked.pdf").write_bytes(make.pdf(["secret"], locked=True))
    (folder / "scan.pdf").write_bytes(make.pdf([]))
    (folder / "late.pdf").touch()
    os.mkfifo(folder / "pipe.txt")
    (folder / "fine.txt").write_text("words")
    library.index(folder)
    assert {Path(file.path).name: file.reason for file in library.status().skipped} == {
        "locked.pdf": "needs a password",
        "scan.pdf": "no text",
        "late.pdf": "empty",
        "pipe.txt": "not a regular file",
    }
    assert library.show(folder / "locked.pdf").reason == "needs a password"
    (folder / "late.pdf").write_bytes(make.pdf(["finished"]))
    library.index()
    assert names(library, "") == ["fine.txt", "late.pdf", "locked.pdf", "scan.pdf"]
    assert names(library, "finished") == ["late.pdf"]
    assert len(library.status().skipped) == 3


def test_ignore_rules_apply_to_what_is_indexed_already(library, folder):
    for name in ("a.txt", "b.log", "c.csv", "~$a.docx"):
        (folder / name).write_text("words")
    library.index(folder)
    (folder / ".lisdignore").write_text("*.log")
    (library.path / "settings.toml").write_text('ignore = ["*.csv"]')
    library.index()
    assert names(library, "") == ["a.txt"]
    for name, rule in {"b.log": "*.log", "c.csv": "the settings", "~$a.docx": "~$*"}.items():
        assert rule in library.show(folder / name).reason


def test_the_examples(library):
    library.index(EXAMPLES)
    assert library.count() == sum(path.is_file() for path in EXAMPLES.rglob("*"))
    assert library.count("tag:finance/tax") == 3
    assert 0 < library.count("is:untagged") < library.count("is:tagged")
