"""Outlook's formats, and mail that is wrapped in a signature or in another encoding."""

import base64
import datetime
import random
import struct
from contextlib import suppress

import compressed_rtf
import pytest
import sample_files as make
from asn1crypto import cms

from lisd.model.reasons import UnreadableError
from lisd.readers.files import raw_part, read_bytes, read_file, read_part
from lisd.readers.mail import outlook


def read_item(properties, **more):
    return read_bytes(outlook.as_mime(outlook.Item(properties, **more)), "a.eml")


def wrapped(kind, data):
    head = f"Subject: outer\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
    return read_bytes(head.encode() + base64.encodebytes(data), "a.eml")


def test_an_item_reads_as_mail():
    sent = (datetime.datetime(2024, 3, 5, 9) - datetime.datetime(1601, 1, 1)).total_seconds()
    inner = outlook.Item({outlook.SUBJECT: "inner", outlook.BODY: "parcel"})
    content = read_item(
        {
            outlook.SUBJECT: "\x01\x05Re: Äpfel\nBcc: no header",
            outlook.SENDER_NAME: "Lee, Ann",
            outlook.SENDER_ADDRESS: "/O=EXCHANGE/CN=ANN",
            outlook.SENDER_SMTP: "ann@example.org",
            outlook.SUBMIT_TIME: struct.pack("<Q", int(sent) * 10**7),
            outlook.FLAG_STATUS: b"\2",
            outlook.BODY: "Säure",
        },
        recipients=[{outlook.RECIPIENT_TYPE: b"\2", outlook.DISPLAY_NAME: "Bo Ek"}],
        attachments=[({outlook.FILE_NAME: "Gebühr.pdf"}, make.pdf(["invoice"])), ({}, inner)],
    )
    assert (content.title, content.tags) == ("Re: Äpfel Bcc: no header", ("flagged",))
    assert content.date == datetime.date(2024, 3, 5)
    assert {"Säure", "invoice", "parcel"} <= set(content.text.split())
    expected = {
        ("from", "Lee, Ann <ann@example.org>"),
        ("cc", "Bo Ek"),
        ("attachment", "Gebühr.pdf"),
    }
    assert expected <= {field[:2] for field in content.fields}


@pytest.mark.parametrize(
    ("page", "encoding", "word"), [(950, "big5", "測試"), (28595, "iso8859-5", "тест")]
)
def test_an_old_item_is_in_its_code_page(page, encoding, word):
    stored = {outlook.CODE_PAGE: struct.pack("<I", page), outlook.SUBJECT: word.encode(encoding)}
    assert read_item(stored).title == word


def test_a_body_that_is_only_html_or_rtf():
    assert read_item({outlook.HTML: b"<p>&uuml;bel</p>"}).text.split() == ["übel"]
    rich = compressed_rtf.compress(make.rtf(["Säure"]))
    assert read_item({outlook.RTF: rich}).text.split() == ["Säure"]


def test_winmail_dat_gives_its_attachments():
    data = make.winmail({"Gebühr.txt": b"pergola"})
    for content in (wrapped("application/ms-tnef; name=winmail.dat", data), read_bytes(data)):
        assert "pergola" in content.text
        assert [f.value for f in content.fields if f.name == "attachment"] == ["Gebühr.txt"]


def test_an_opaque_signature_is_opened_and_encryption_is_not():
    inside = {"content_type": "data", "content": b"Content-Type: text/html\r\n\r\n<p>heron"}
    signed = {
        "version": "v1",
        "digest_algorithms": [],
        "encap_content_info": inside,
        "signer_infos": [],
    }
    data = cms.ContentInfo({"content_type": "signed_data", "content": signed}).dump()
    kind = "application/pkcs7-mime; name=smime.p7m"
    assert wrapped(kind, data).text.split() == ["outer", "heron"]
    locked = cms.ContentInfo({"content_type": "enveloped_data"}).dump() + bytes(20)
    assert wrapped(kind, locked).text.split() == ["outer", "smime.p7m"]


@pytest.mark.parametrize("kind", ["message/rfc822", "message/global"])
def test_an_attached_message_in_base64(kind):
    assert "gazelle" in wrapped(kind, make.mail(["gazelle"])).text


def test_a_pst_gives_messages_that_other_programs_can_open(shared_data):
    path = bytes(shared_data / "more-formats" / "testPST.pst")
    parts = read_file(path)[1]
    assert len(parts) == 7
    assert parts == read_file(path)[1]
    for part in reversed(parts):
        content = read_part(path, part)
        assert content.uid == part.name
        assert read_bytes(raw_part(path, part), "a.eml").text == content.text


def test_a_msg_with_a_message_in_it(shared_data):
    content = read_file(bytes(shared_data / "more-formats" / "testMSG_att_msg.msg"))[1]
    assert content.author == "Nick Booth <nick.booth@pof.com.au>"
    assert content.outline.sections[0].label == "attachment Test Attachment.eml"


@pytest.mark.parametrize("name", ["testMSG.msg", "testPST.pst"])
def test_damage_gives_text_or_a_reason(shared_data, name):
    whole = (shared_data / "more-formats" / name).read_bytes()
    chance = random.Random(1)
    for _ in range(12):
        data = bytearray(whole[: chance.choice([None, chance.randrange(99, len(whole))])])
        for _ in range(20):
            data[chance.randrange(12, min(len(data), 60_000))] = chance.randrange(256)
        with suppress(UnreadableError):
            assert isinstance(read_bytes(bytes(data), name).text.encode(), bytes)
