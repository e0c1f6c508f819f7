"""Which pictures a reading lists, and what OCR makes of them."""

import datetime
import io
import os
import random
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import sample_files as make
from PIL import Image

from lisd.model.errors import SettingsError
from lisd.model.reasons import Cause, UnreadableError
from lisd.readers import ocr
from lisd.readers.files import read_bytes, read_file, read_part

LINES = ["Invoice for the orchard", "Pears and plums"]
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra `ocr`")


@pytest.fixture
def recognised(tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR connected"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("OCR looked up a host"))

    def read(data, models=None):
        path = bytes(tmp_path / "picture")
        (tmp_path / "picture").write_bytes(data)
        keys = read_file(path)[1].pictures
        return read_file(path, {key: ocr.recognise(path, None, key, models) for key in keys})[
            1
        ].text

    return read


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("kind", "expected"), [("JPEG", "jpg"), ("PNG", "png"), ("TIFF", "tiff"), ("WEBP", "webp")]
)
def test_a_picture_waits_for_its_text(kind, expected):
    data = make.picture(LINES, kind)
    content = read_bytes(data, "wrong.txt")
    assert (content.type, content.text, len(content.pictures)) == (expected, "", 1)
    done = read_bytes(data, "", {content.pictures[0]: "Pears"})
    assert (done.text, done.title, done.pictures) == ("Pears", "Pears", ())
    assert read_bytes(data, "", {content.pictures[0]: ""}).pictures == ()


def test_telemetry_is_off_before_onnx_runtime_loads():
    script = "import os, sys, lisd.readers.ocr\n"
    script += "print(os.environ['ORT_DISABLE_TELEMETRY'], *sys.modules)"
    asked_for = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=asked_for, text=True
    ).split()
    assert printed[0] == "1"
    assert "onnxruntime" not in printed


def test_an_icon_is_not_listed():
    icon = make.picture([], size=(64, 64))
    with pytest.raises(UnreadableError) as caught:
        read_bytes(icon)
    assert caught.value.cause is Cause.NO_TEXT
    assert read_bytes(make.mail(["body"], attachments={"logo.png": icon})).pictures == ()


def test_a_photo_has_the_day_on_which_it_was_taken():
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2019:07:14 10:00:00"
    content = read_bytes(make.picture([], "JPEG", exif=exif))
    assert (content.date, content.date_source) == (datetime.date(2019, 7, 14), "metadata")


def test_each_page_of_a_tiff_is_listed():
    more = [Image.new("1", (400, 400))] * 2
    content = read_bytes(make.picture(LINES, "TIFF", save_all=True, append_images=more))
    assert len(set(content.pictures)) == len(content.outline.sections) == 3


def test_the_scanned_pages_of_a_mixed_pdf_go_into_their_sections():
    data = make.joined_pdfs(make.pdf(["typed"]), make.scan(LINES), make.pdf([]), make.pdf(["last"]))
    (key,) = read_bytes(data).pictures
    attached = make.mail(["body"], attachments={"a.pdf": data})
    assert read_bytes(attached).pictures == (key,)
    content = read_bytes(attached, "", {key: "scanned"})
    starts = {section.label: section.start for section in content.outline.sections}
    assert content.text[starts["attachment a.pdf, page 2"] :].split() == ["scanned", "last"]
    assert content.pictures == ()


def test_a_scan_under_a_stamp_is_listed_but_not_one_with_a_text_layer():
    image = "ET q 612 0 0 792 0 0 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID ff> EI Q BT"
    assert read_bytes(make.drawn_pdf([f"(Scanned with an app) Tj {image}"])).pictures
    assert not read_bytes(
        make.drawn_pdf([f"{'(the words of the page) Tj T* ' * 20} {image}"])
    ).pictures


@needs_ocr
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_picture_is_read_however_it_is_turned(recognised, turn):
    assert recognised(make.picture(LINES, turn=turn)).splitlines() == LINES


@needs_ocr
@pytest.mark.parametrize("way", ["transparent", "16 bits", "light on dark"])
def test_pictures_as_programs_save_them(recognised, way):
    grey = Image.open(io.BytesIO(make.picture(LINES))).convert("L")
    ink = grey.point(lambda level: 255 - level)
    image = {
        "transparent": Image.merge("LA", [Image.new("L", grey.size), ink]),
        "16 bits": grey.convert("I").point(lambda level: 9000 + level * 200).convert("I;16"),
        "light on dark": ink,
    }[way]
    assert recognised(saved(image, "PNG")).splitlines() == LINES


@needs_ocr
def test_a_phones_heic(recognised):
    assert recognised(Path(__file__).with_name("invoice.heic").read_bytes()).splitlines() == LINES


@needs_ocr
def test_a_photo_gives_no_text_unless_a_note_is_in_it(recognised):
    photo = Image.frombytes("RGB", (20, 15), random.Random(1).randbytes(900)).resize((2000, 1500))
    assert recognised(saved(photo, "JPEG")) == ""
    photo.paste(Image.open(io.BytesIO(make.picture(LINES))), (900, 700))
    assert recognised(saved(photo, "JPEG")).splitlines() == LINES


@needs_ocr
def test_a_scan_attached_to_a_message_in_a_mailbox(tmp_path):
    message = make.mail(["body"], attachments={"scan.pdf": make.scan(LINES)})
    (tmp_path / "Inbox").write_bytes(make.mbox([message]))
    path = bytes(tmp_path / "Inbox")
    (part,) = read_file(path)[1]
    (key,) = read_part(path, part).pictures
    assert ocr.recognise(path, part, key).splitlines() == LINES
    with pytest.raises(UnreadableError) as caught:
        ocr.recognise(path, part, "another key")
    assert caught.value.cause is Cause.CHANGED


@needs_ocr
def test_columns_are_read_down_and_a_receipts_rows_across():
    import numpy as np

    from lisd.readers.ocr.layout import in_reading_order

    def read(lines):
        corners = [[(x, y), (x + w, y), (x + w, y + 20), (x, y + 20)] for x, y, w in lines.values()]
        return in_reading_order(np.array(corners, np.float32), list(lines))

    columns = {"a1": (0, 0, 400), "b1": (450, 2, 400), "a2": (0, 24, 400), "b2": (450, 26, 90)}
    assert read(columns) == "a1\na2\nb1\nb2"
    assert (
        read({"9.50": (300, 0, 50), "tea": (0, 3, 90), "total": (0, 26, 90)}) == "tea 9.50\ntotal"
    )


@needs_ocr
def test_a_folder_of_models(recognised, tmp_path):
    import rapidocr

    with pytest.raises(SettingsError, match="no OCR model"):
        recognised(make.picture(LINES), str(tmp_path))
    (tmp_path / "my_rec.onnx").write_text("no model")
    with pytest.raises(SettingsError, match="cannot be loaded"):
        recognised(make.picture(LINES), str(tmp_path))
    (tmp_path / "my_rec.onnx").unlink()
    bundled = tmp_path.joinpath(*rapidocr.__path__, "models")
    (tmp_path / "my_rec.onnx").symlink_to(next(bundled.glob("*rec*.onnx")))
    assert recognised(make.picture(LINES), str(tmp_path)).splitlines() == LINES


@needs_ocr
def test_public_samples(recognised, shared_data):
    assert recognised((shared_data / "formats/testOCR.pdf").read_bytes()) == "Happy New Year 2003!"
    assert "contains" in recognised((shared_data / "more-formats/testOCR.png").read_bytes())
