"""What a message says about itself, and which of its lines are prose."""

import datetime

import pytest
import sample_files as make

from lisd.readers.files import read_bytes, read_file
from lisd.readers.mail.labels import maildir_tags


def read(headers, body="body"):
    return read_bytes(f"{headers}\n\n{body}".encode(), "a.eml")


def values(content, name):
    return [field.value for field in content.fields if field.name == name]


def prose(body, headers="From: Ann Lee <ann@example.org>"):
    content = read(headers, body)
    characters = list(content.text)
    for start, end in content.outline.not_prose:
        characters[start:end] = " " * (end - start)
    return " ".join("".join(characters).split())


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Ann Lee <ann@example.org>", ["Ann Lee <ann@example.org>"]),
        ("ann@example.org (Ann Lee)", ["Ann Lee <ann@example.org>"]),
        ('"Lee, Ann" <a@x.org>,\n bo@x.org', ["Lee, Ann <a@x.org>", "bo@x.org"]),
        ("=?utf-8?q?M=C3=BCller=2C_J?= <j@x.org>, b@x.org", ["Müller, J <j@x.org>", "b@x.org"]),
        ("Jörg <j@x.org>", ["Jörg <j@x.org>"]),
        ("\"'a@x.org'\" <a@x.org>", ["a@x.org"]),
        ("friends: a@x.org, b@x.org;", ["a@x.org", "b@x.org"]),
        ("undisclosed-recipients:;", []),
        ("Ann Lee", ["Ann Lee"]),
        ('"Lee, Ann", "Bo Ek"', ["Lee, Ann", "Bo Ek"]),
    ],
)
@pytest.mark.parametrize("name", ["from", "to", "cc"])
def test_people(name, written, expected):
    assert values(read(f"{name.title()}: {written}"), name) == expected


def test_a_conversation_has_one_thread_and_sorts_by_time():
    messages = [
        read("Message-ID: <1@x>\nDate: Tue, 5 Mar 2024 10:00:00 +0100"),
        read("Message-ID: <2@x>\nIn-Reply-To: <1@x> (Ann)\nDate: 5 Mar 2024 04:30 -0500"),
        read("Message-ID: <3@x>\nReferences:\n <1@x> <2@x>\nIn-Reply-To: <2@x>"),
    ]
    assert [values(message, "thread") for message in messages] == [["1@x"]] * 3
    start = datetime.datetime(2024, 3, 5, 9, tzinfo=datetime.UTC).timestamp()
    assert [values(message, "time") for message in messages] == [[start], [start + 1800], []]
    assert messages[0].date_source == "header"


def test_without_ids_the_subject_is_the_thread():
    assert values(read("Subject: RE: Fwd: [club] Fork Seals"), "thread") == ["fork seals"]


def test_lists():
    assert values(read("List-Id: The club <club.example.org>"), "list") == ["club.example.org"]
    assert values(read("Newsgroups: sci.space, sci.astro"), "list") == ["sci.space", "sci.astro"]


def test_a_logo_is_no_attachment():
    logo = "Content-Type: image/png; name=logo.png\nContent-ID: <logo>"
    assert values(read(logo), "attachment") == []
    attached = read_bytes(make.mail(["body"], attachments={"Gebühr.bin": bytes(9)}))
    assert values(attached, "attachment") == ["Gebühr.bin"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ("X-Keywords: receipts $Forwarded NonJunk tax", ("receipts", "tax")),
        ("X-Keywords: to read, tax", ("to read", "tax")),
        ('X-Gmail-Labels: Inbox,Category Updates,"a, b",Trips/Rome,Unread', ("a, b", "Trips/Rome")),
        ("X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,B=C3=BCcher?=,Starred", ("Bücher", "flagged")),
        ("X-Mozilla-Keys: $label2 garden      ", ("Work", "garden")),
        ("X-Mozilla-Status: 0005", ("flagged",)),
        ("X-Mozilla-Status: 0001\nStatus: RO\nX-Status: A", ()),
        ("X-Status: AF", ("flagged",)),
        ("To: a@x.org\nKeywords: Red category, tax", ("Red category", "tax")),
        ("Newsgroups: sci.space\nKeywords: a stranger's words", ()),
    ],
)
def test_labels(headers, expected):
    assert read(headers, "X-Keywords: quoted").tags == expected


def test_in_a_mailbox_labels_change_while_the_digest_stays(tmp_path):
    parts = []
    for headers in (b"", b"X-Keywords: tax\nX-Status: F\n"):
        (tmp_path / "Inbox").write_bytes(make.mbox([headers + make.mail(["body"])]))
        parts += read_file(bytes(tmp_path / "Inbox"))[1]
    assert [part.tags for part in parts] == [(), ("tax", "flagged")]
    assert parts[0].digest == parts[1].digest


def test_a_maildirs_flags(tmp_path):
    (tmp_path / "dovecot-keywords").write_text("0 $Forwarded\n1 receipts\n")
    assert maildir_tags(bytes(tmp_path / "cur/1709.M1.host,S=20:2,FSab")) == ("flagged", "receipts")
    assert maildir_tags(bytes(tmp_path / "cur/1709.M1.host:2,RS")) == ()
    assert maildir_tags(bytes(tmp_path / "notes/plan:2,F")) == ()


def test_of_the_headers_only_the_subject_is_prose():
    headers = "From: Ann Lee <ann@example.org>\nTo: Bo <bo@x.org>\nSubject: Re: [club] Fork seals"
    assert prose("They leak.", headers) == "Fork seals They leak."
    content = read(headers)
    assert [content.text[start:end] for start, end in content.outline.headings] == ["Fork seals"]


SAID = "The seals of the fork leak again."


@pytest.mark.parametrize(
    "body",
    [
        "{}\n-- \nA motto that is as long as any sentence would be\nAcme Ltd",
        "{}\n\nAnn",
        "{}\n\nKind regards,\nA. L.\nHead of Sales\nAcme Ltd",
        "{}\n\nAcme Ltd\nTel: +44 20 7946 0000",
        "{}\n\n==================\n* Ride or die *\n==================",
        "Hi Bo,\n\n{}\n\nSent from my iPhone",
        "{}\n\n" + "_" * 47 + "\nClub mailing list\nclub@example.org",
        "{}\n\nYou received this message because you are in the club.\nTo leave it, write.",
        "{}\n\nThis mail is confidential. If you are not the intended recipient, delete it.",
        "{}\nbegin 644 a.gif\n" + ("M" + "AB CD" * 12 + "\n") * 30,
        "{}\n-----BEGIN PGP MESSAGE-----\nVersion: 2\n\niQCVAgUB\n-----END PGP MESSAGE-----",
    ],
)
def test_what_surrounds_the_prose(body):
    assert prose(body.format(SAID)) == SAID


@pytest.mark.parametrize(
    "attribution",
    [
        "Bo Ek wrote:",
        "In article <1@x.org> bo@x.org (Bo Ek)\nwrites:",
        "On Tue, 5 Mar 2024 at 10:00, Bo Ek <\nbo@x.org> wrote:",
        "Am 05.03.24 um 10:00 schrieb Bo Ek:",
        "Le 5 mars 2024, Bo Ek a écrit :",
    ],
)
def test_a_reply_keeps_what_it_quotes(attribution):
    quoted = f"{attribution}\n> Do they leak?\n> -- \n> Bo of Acme\n"
    assert prose(f"{quoted}\n{SAID}\n\nAnn") == f"> Do they leak? {SAID}"
    assert prose(f"{SAID}\n\nCheers,\nAnn\n\n{quoted}") == f"{SAID} > Do they leak?"


def test_a_reply_from_outlook():
    earlier = "-----Original Message-----\nFrom: Bo Ek\nSent: Tuesday\nTo: Ann Lee\n\nDo they leak?"
    assert prose(f"{SAID}\n\nAnn Lee\nAcme Ltd\n\n{earlier}") == f"{SAID} Do they leak?"


@pytest.mark.parametrize(
    "body",
    [
        "Thanks",
        "Ann has a bike for sale",
        "As Darwin wrote:\nnothing stays as it was.",
        f"{SAID}\n\nHotels\n------------------\nWe will stay at the old mill by the river.\n{SAID}",
        f"{SAID}\n--\n" + f"{SAID}\n" * 40,
    ],
)
def test_prose_that_looks_like_trimmings(body):
    assert prose(body).replace("--", "").split() == body.replace("--", "").split()
