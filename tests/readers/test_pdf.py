import io

import pytest
import sample_files as make
from PIL import Image

from lisd.model.reasons import UnreadableError
from lisd.readers.files import read_bytes, read_file
from lisd.readers.page_image import page_image

TREES = ["ash", "beech", "cedar", "damson", "elder", "fir", "gum", "hazel"]


def shown(*lines):
    return " ".join(f"{make.pdf_string(line)} Tj T*" for line in lines)


def prose_of(tree):
    return [f"The {tree} and the {other} grow here" for other in TREES]


def not_prose(pages, **options):
    content = read_bytes(make.drawn_pdf(pages, **options))
    return [line for a, b in content.outline.not_prose for line in content.text[a:b].split("\n")]


def test_each_page_is_a_section_even_an_empty_one():
    content = read_bytes(make.drawn_pdf([shown("one"), "", shown("three")], date="2024-03-05"))
    starts = [section.start for section in content.outline.sections]
    pages = [content.text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
    assert pages == ["one", "", "three"]
    assert content.outline.sections[2][1:] == ("page 3", 3)
    assert content.fields[0][:2] == ("pages", 3)
    assert content.date_source == "metadata"


def test_running_heads_and_feet():
    heads = [f"About the {tree} {n}" for n, tree in enumerate(TREES, 17)]
    pages = [shown(head, *prose_of(head.split()[2]), "Orchard Press") for head in heads]
    assert not_prose(pages) == [line for head in heads for line in (head, "Orchard Press")]


@pytest.mark.parametrize("entry", ["2.1 The {} . . . . . . . {}", "{}, 4, {}–99", "The {} {}"])
def test_contents_and_indexes(entry):
    entries = ["Contents", *(entry.format(tree, 7 * n) for n, tree in enumerate(TREES))]
    assert not_prose([shown(*entries), shown(*prose_of("oak"))]) == entries


def test_listings_unless_all_is_typewritten():
    listing = f"/T 10 Tf {shown('for tree in orchard', 'prune tree')}"
    assert not_prose([f"{shown(*prose_of('oak'))} {listing}"]) == [
        "for tree in orchard",
        "prune tree",
    ]
    assert not_prose([listing]) == []


@pytest.mark.parametrize(
    ("stated", "producer", "expected"),
    [
        ("Ann Ash, Bo Beech, ` `%%%`#`&12_`__~~~Contents", "pdfTeX", "Ann Ash, Bo Beech"),
        ("Ann Ash, [0.5ex] Elm Street 4", "pdfTeX", "Ann Ash"),
        ("[linewidth=1pt](0,0)Ann Ash", "pdfTeX", ""),
        ("Ann Ash [editor] & Bo <bo@example.org>", "pdfTeX", None),
        ("Desk #4", "Word", None),
    ],
)
def test_what_is_left_of_macros_is_no_author(stated, producer, expected):
    content = read_bytes(make.drawn_pdf([shown("text")], author=stated, producer=producer))
    assert content.author == (stated if expected is None else expected)


def test_the_angle_brackets_of_tex_are_no_letters():
    page = "/T 10 Tf (h) Tj /F 10 Tf (file name) Tj /T 10 Tf (i) Tj /F 10 Tf ( in hindi) Tj"
    data = make.drawn_pdf([page]).replace(b"/Courier", b"/CMSY10 ")
    assert read_bytes(data).text == "⟨file name⟩ in hindi"


def test_bookmarks_tell_the_headings():
    bookmarks = ["<</First 8 0 R>>", "<</Title(Pruning)/Dest[5 0 R/Fit]/Parent 7 0 R>>"]
    data = make.drawn_pdf([shown("text", "2.1 Pruning")], root="/Outlines 7 0 R", more=bookmarks)
    content = read_bytes(data)
    assert [content.text[a:b] for a, b in content.outline.headings] == ["2.1 Pruning"]


@pytest.mark.parametrize(
    ("text", "gap", "expected"),
    [
        ("ANNUAL HARVEST", 250, "ANNUAL HARVEST"),
        ("ABCDE", 3000, "A B C D E"),
        ("a b c d", 0, "a b c d"),
    ],
)
def test_spaced_letters_close_up_but_cells_and_words_do_not(text, gap, expected):
    drawn = "[" + f" {-gap} ".join(f"({letter})" for letter in text) + "] TJ"
    assert read_bytes(make.drawn_pdf([drawn])).text == expected


def test_a_fields_value_may_stand_in_its_parent():
    objects = [
        "<</FT/Tx/T(name)/V(Narwhal)/Kids[8 0 R]>>",
        "<</Type/Annot/Subtype/Widget/Rect[0 0 9 9]/Parent 7 0 R>>",
        "<</Type/Annot/Subtype/Widget/Rect[0 0 9 9]/FT/Btn/T(box)/V/Off>>",
    ]
    form = "/AcroForm<</Fields[7 0 R 9 0 R]>>"
    data = make.drawn_pdf([shown("form")], annotations="8 0 R 9 0 R", root=form, more=objects)
    assert read_bytes(data).text.split() == ["form", "Narwhal"]


def test_arabic_ligatures(shared_data):
    for path in (shared_data.parent / "cases/reading/pdf-arabic").iterdir():
        assert read_file(bytes(path))[1].text.split()[-2:] == ["الإسكندرية", "السلام"]


def test_an_attached_file_is_a_section():
    content = read_bytes(make.joined_pdfs(make.pdf(["bill"]), attachments={"a.txt": b"pelican"}))
    assert content.text.split() == ["bill", "a.txt", "pelican"]
    assert content.outline.sections[-1].label == "attachment a.txt"


def marked(data):
    """The box around what is yellow."""
    picture = Image.open(io.BytesIO(data))
    return picture.convert("YCbCr").getchannel("Cb").point(lambda blue: blue < 90).getbbox()


def test_a_page_is_drawn_with_its_words_marked(tmp_path):
    pages = [shown("pears"), shown("spears (and)", "", "", "", "Pears")]
    (tmp_path / "all.zip").write_bytes(make.package({"a.pdf": make.drawn_pdf(pages)}))
    path = bytes(tmp_path / "all.zip")
    (part,) = read_file(path)[1]
    assert marked(page_image(path, part, 2, 612)) is None
    left, top, right, bottom = marked(page_image(path, part, 2, 612, ["pears", "[", ""]))
    assert (left, top, right, bottom) == pytest.approx((40, 59, 67, 69), abs=4)
    assert Image.open(io.BytesIO(page_image(path, part, 1, 306))).size == (306, 396)
    for page in (0, 3):
        with pytest.raises(UnreadableError, match="no page"):
            page_image(path, part, page, 612)


def test_a_picture_is_drawn_and_a_note_is_not(tmp_path):
    (tmp_path / "a.tif").write_bytes(make.picture(["pears"], "TIFF"))
    assert Image.open(io.BytesIO(page_image(bytes(tmp_path / "a.tif"), None, 1, 320))).size == (
        320,
        150,
    )
    (tmp_path / "a.txt").write_text("pears")
    with pytest.raises(UnreadableError, match="neither"):
        page_image(bytes(tmp_path / "a.txt"), None, 1, 320)
