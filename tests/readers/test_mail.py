import base64
import datetime
import email
import random
from email.message import EmailMessage

import pytest
import sample_files as make
from xxhash import xxh3_128_digest

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.containers import mailbox
from lisd.readers.files import read_bytes, read_file, read_part
from lisd.readers.mail import mime


def multipart(kind, *parts):
    head = f"Subject: s\nContent-Type: multipart/{kind}; boundary=B\n\n"
    return (head + "".join(f"--B\n{part}\n" for part in parts) + "--B--\n").encode()


def test_attachments_give_their_names_and_text():
    attachments = {
        "Gebühr.pdf": make.pdf(["invoice"]),
        "minutes.docx": make.docx(["quorum"]),
        "locked.pdf": make.pdf(["secret"], locked=True),
        "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(50),
        "older.eml": make.mail(["nested"], attachments={"deep.txt": b"innermost"}),
    }
    words = read_bytes(make.mail(["body"], attachments=attachments)).text.split()
    assert {*attachments, "body", "invoice", "quorum", "innermost"} <= set(words)
    assert "household@example.org" in words


def test_alternatives_count_once_and_a_stub_hides_nothing():
    page = "Content-Type: text/html\n\n<style>p{color:red}</style><p>&#252;bel</p>"
    assert read_bytes(multipart("alternative", "\nübel", page), "a.eml").text.split() == [
        "s",
        "übel",
    ]
    assert "übel" in read_bytes(multipart("alternative", "\nSee the HTML", page), "a.eml").text


def test_a_forwarded_message_keeps_its_headers():
    inner = "Content-Type: message/rfc822\n\nFrom: depot@example.org\nSubject: inner\n\nparcel"
    content = read_bytes(multipart("mixed", inner), "a.eml")
    assert content.text.split() == ["s", "inner.eml", "inner", "depot@example.org", "parcel"]


@pytest.mark.parametrize(
    "subject",
    [
        "Die Säure ist süß".encode(),
        "Die Säure ist süß".encode("cp1252"),
        b"Die =?iso-8859-1?q?S=E4u?=\r\n =?utf-8?b?cmU=?= ist =?utf-8?q?s=C3=BC=C3=9F?=",
        b"=?utf-8?q?Die_S=C3?= =?utf-8?q?=A4ure_ist_s=C3=BC=C3=9F?=",
    ],
)
def test_subjects(subject):
    assert (
        read_bytes(b"Subject: " + subject + b"\r\n\r\nbody", "a.eml").title == "Die Säure ist süß"
    )


def test_encoded_words_with_loose_labels():
    subject = b"Subject: =?gb2312?B?1uzpRrv5?= =?x-unknown?q?_S=E4ure?= x =?utf-8?b?A?=\n\nbody"
    assert read_bytes(subject, "a.eml").title == "朱镕基 Säure x =?utf-8?b?A?="


@pytest.mark.parametrize("charset", ["iso-8859-1", "us-ascii", "utf-8", "x-unknown", "base64"])
@pytest.mark.parametrize("actual", ["cp1252", "utf-8"])
def test_a_wrong_charset_label(charset, actual):
    body = "Die Säure ist „süß“ und übel"
    head = f"Content-Type: text/plain; charset={charset}\nContent-Transfer-Encoding: base64\n\n"
    assert body in read_bytes(head.encode() + base64.b64encode(body.encode(actual)), "a.eml").text


def test_odd_messages_keep_their_text():
    odd = b'From: "a" <>, ;:\nDate: never\nContent-Type: multipart/mixed; boundary=x\n\nbody'
    assert "body" in read_bytes(odd, "a.eml").text
    flowed = b"Content-Type: text/plain; format=flowed; delsp=yes\n\nor \nchard  \npears"
    assert "orchard pears" in read_bytes(flowed, "a.eml").text


@pytest.mark.parametrize(
    "header",
    [
        b"Content-Type: text/plain; name*=x''a; name*0=b",
        b"Content-Type: text/plain; charset*=\0''a",
        b"Content-Disposition: attachment; filename*=idna''%ff",
        b"Date: 1 Jan 99999999999999 1:1:1 +9999999999999999999",
        b"To: " + b"(" * 3000,
    ],
    ids=range(5),
)
def test_headers_on_which_the_standard_library_raises(header):
    assert "body" in read_bytes(header + b"\n\nbody", "a.eml").text


def test_the_date_is_the_senders_day():
    data = b"Date: Tue, 5 Mar 24 23:30:00 -0800\n\nbody"
    assert read_bytes(data, "a.eml").date == datetime.date(2024, 3, 5)


def test_what_counts_as_mail():
    message = make.mail(["body"])
    assert read_bytes(message, "cur/1709.M1P2.host:2,S").type == "mail"
    assert read_bytes(message, "new/1709.M1P2.example.org").type == "mail"
    assert read_bytes(message, "quoted.txt").type == "txt"
    assert read_bytes(b"From: the attic\nTo: the cellar\n\nboxes", "moving").type == "txt"
    assert read_bytes(b"From here it is 2:30 by train\nor longer", "trip").type == "txt"


@pytest.fixture
def box(tmp_path):
    def scan(data):
        (tmp_path / "Inbox").write_bytes(data)
        digest, spans = read_file(scan.path)
        assert digest == xxh3_128_digest(data)
        return spans

    scan.path = bytes(tmp_path / "Inbox")
    return scan


def numbered(count):
    return [make.mail([f"body{n}", "From me"], message_id=f"{n}@example.org") for n in range(count)]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("block", [64, 97, 1 << 20])
def test_a_mailbox_is_cut_into_messages_wherever_blocks_end(box, monkeypatch, block, line_end):
    monkeypatch.setattr(mailbox, "BLOCK", block)
    spans = box(make.mbox(numbered(20)).replace(b"\n", line_end))
    assert [span.name for span in spans] == [f"{n}@example.org" for n in range(20)]
    for n, span in enumerate(spans):
        assert read_part(box.path, span).text.split()[-3:] == [f"body{n}", "From", "me"]


def test_an_unquoted_from_line_does_not_cut_a_message(box):
    assert len(box(make.mbox(numbered(2)).replace(b">From me", b"\nFrom 9:30 on\nwe dig"))) == 2


def test_appending_and_flagging_keep_names_and_digests(box):
    messages = [*numbered(2), make.mail(["no id"])]
    before = box(make.mbox(messages).rstrip())
    flags = b"\nStatus: RO\nX-Mozilla-Status: 0001\n\n"
    after = box(make.mbox([m.replace(b"\n\n", flags, 1) for m in [*messages, make.mail(["new"])]]))
    assert [(s.name, s.digest) for s in after[:3]] == [(s.name, s.digest) for s in before]
    edited = box(make.mbox(messages).replace(b"body0", b"bodyX"))
    assert [a.digest == b.digest for a, b in zip(edited, before, strict=True)] == [
        False,
        True,
        True,
    ]


def test_parts_are_unique(box):
    same, other = (make.mail([body], message_id="x@example.org") for body in ("same", "other"))
    spans = box(make.mbox([same, other, same, same, make.mail(["no id"]), make.mail(["no id"])]))
    assert len({span.name for span in spans}) == 6


def test_a_deleted_message_is_left_out(box):
    first, second = numbered(2)
    spans = box(make.mbox([b"X-Mozilla-Status: 0009\n" + first, second]))
    assert [span.name for span in spans] == ["1@example.org"]


def test_a_message_that_moved_after_the_scan_is_still_the_one_read(box):
    spans = box(make.mbox(numbered(3)))
    box(make.mbox(numbered(3)[1:]))
    assert "body1" in read_part(box.path, spans[1]).text
    with pytest.raises(UnreadableError) as caught:
        read_part(box.path, spans[0])
    assert caught.value.cause is Cause.CHANGED


def test_a_mailbox_in_memory_is_one_document():
    assert {"body0", "body1"} <= set(read_bytes(make.mbox(numbered(2))).text.split())


def test_a_messages_digest_is_the_one_that_journals_hold(box):
    (part,) = box(make.mbox([b"Subject: s\nStatus: RO\n\nFrom me\n"]))
    assert part.digest == xxh3_128_digest(b"\nSubject: s" + xxh3_128_digest(b"\n\n>From me"))


@pytest.mark.parametrize(
    "separator", [b"From \n", b"From -\r\n", b"From - Mon Mar 04 10:00 2024\n"]
)
def test_thunderbirds_separators(box, separator):
    messages = (separator + b"X-Mozilla-Status: 0001\n" + one + b"\n" for one in numbered(3))
    assert len(box(b"".join(messages))) == 3


@pytest.mark.parametrize(
    "date",
    [b"Tue, 5 Mar 2024 09:30:00 +0100", b"Tue Mar  5 09:30 MET 1994", b"2024-03-05 09:30:00"],
)
def test_separators_with_other_dates(box, date):
    assert len(box(b"From ann at example.org  %b\nSubject: s\n\nbody\n\n" % date * 2)) == 2


@pytest.mark.parametrize("name", ["minutes", "minutes.txt", "minutes.md"])
def test_minutes_are_no_mailbox(box, name):
    minutes = "From 9:00 to 10:30, budget meeting\nAttendees: Ann\n\nWe agreed."
    content = read_bytes(minutes.encode(), name)
    assert "budget meeting" in content.text + content.aside
    unquoted = make.mbox([make.mail(["", minutes])]).replace(b">From", b"From")
    assert len(box(unquoted)) == 1


def test_a_message_too_large_to_read_does_not_hide_the_next(box, monkeypatch):
    monkeypatch.setattr(mailbox, "MAX_MEMBER", 2 << 20)
    large = make.mail(["x" * 70] * 80_000, message_id="large@example.org")
    parts = box(make.mbox([large, *numbered(1)]))
    assert [part.name for part in parts] == ["large@example.org", "0@example.org"]
    assert "body0" in read_part(box.path, parts[1]).text


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_message_reads_the_same_in_a_maildir_and_in_an_mbox(box, line_end):
    message = make.mail(["From me", ">From you", "", ""], "Pears", message_id="p@example.org")
    (part,) = box(make.mbox([b"X-TUID: 4711\n" + message]).replace(b"\n", line_end))
    alone = read_bytes(message, "cur/1709.M1P2.host:2,S")
    assert read_part(box.path, part) == alone
    assert alone.uid == "p@example.org"


def test_parts_are_those_that_the_standard_library_finds():
    chance = random.Random(5)

    def entity(depth):
        made = EmailMessage()
        if depth == 3 or chance.random() < 0.4:
            lines = chance.choices(
                ["", "--", "--b", "--b0x", "ä b", "A: b", " c"], k=chance.randrange(6)
            )
            made.set_content(
                "\n".join(lines), cte=chance.choice(["8bit", "base64", "quoted-printable"])
            )
        else:
            made["Content-Type"] = f'multipart/mixed; boundary="b{"0" * (depth + 1)}"'
            made.set_payload([entity(depth + 1) for _ in range(chance.randint(1, 3))])
        return made

    for _ in range(150):
        data = entity(0).as_bytes().replace(b"\n", chance.choice([b"\n", b"\r\n"]))
        parts = email.message_from_bytes(data).walk()
        expected = [part.get_payload(decode=True) for part in parts if not part.is_multipart()]
        assert [piece.data for piece in mime.pieces(mime.parsed(data))] == expected


def test_a_message_that_is_cut_short_keeps_its_last_part():
    assert "half" in read_bytes(multipart("mixed", "\nfirst", "\nhalf")[:-7], "a.eml").text


def test_attachments_are_sections():
    attachments = {
        "plan.pdf": make.pdf(["first"] * 50 + ["second"]),
        "all.zip": make.package({"docs/a.txt": "zipped"}),
    }
    content = read_bytes(make.mail(["body"], attachments=attachments))

    def section_of(word):
        at = content.text.index(word)
        return [section for section in content.outline.sections if section.start <= at][-1][1:]

    assert section_of("second") == ("attachment plan.pdf, page 2", 0)
    assert section_of("zipped") == ("attachment all.zip, docs/a.txt", 0)


def test_an_attached_text_is_in_the_encoding_that_the_message_declares():
    head = b'Content-Type: text/plain; charset=koi8-r; name="a.txt"\nSubject: s\n\n'
    assert "да" in read_bytes(head + "да".encode("koi8-r"), "a.eml").text


def test_messages_nested_without_end_keep_the_outer_ones():
    data = b"Subject: core\n\ncore"
    for level in range(300):
        data = b"Subject: level%d\nContent-Type: message/rfc822\n\n%b" % (level, data)
    words = read_bytes(data, "a.eml").text.split()
    assert "level296" in words
    assert "core" not in words
