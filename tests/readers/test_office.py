"""PDF and office files: the words outside the body, and the words that markup cuts up."""

import pytest
import sample_files as make

from lisd.model.reasons import UnreadableError
from lisd.readers import limits
from lisd.readers.files import read_bytes


def words(data):
    return read_bytes(data).text.split()


def test_pdf_keeps_a_line_end_hyphen_for_the_tokeniser():
    assert read_bytes(make.pdf(["it is under-", "standable"])).text == "it is under-\nstandable"


def test_pdf_comments_and_form_fields():
    annotations = (
        "<</Subtype/Text/Rect[0 0 9 9]/Contents(remark)>>"
        "<</Subtype/Widget/FT/Tx/T(field)/Rect[0 0 9 9]/V(answer)>>"
    )
    assert words(make.pdf(["page"], annotations=annotations)) == ["page", "remark", "answer"]


def test_pdf_accents_from_tex():
    assert words(make.pdf(["S¨aure caf´e"], producer="pdfTeX-1.40")) == ["Säure", "café"]
    assert words(make.pdf(["it´s"])) == ["it´s"]


@pytest.mark.parametrize("title", ["untitled", "Microsoft Word - draft", "paper.dvi"])
def test_a_title_made_up_by_a_program_is_passed_over(title):
    assert read_bytes(make.pdf(["Pears"], title=title)).title == "Pears"


def test_docx_margins_notes_and_comments():
    names = ["footnotes", "endnotes", "comments", "header1", "footer2"]
    extra = {f"word/{name}.xml": make.word_part([name]) for name in names}
    assert set(words(make.docx(["body"], parts=extra))) == {"body", *names}


def test_docx_runs_changes_and_text_boxes():
    box = "<w:p><w:r><w:t>boxed</w:t></w:r></w:p>"
    xml = (
        "<w:p><w:r><w:t>or</w:t></w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>chard</w:t><w:tab/><w:t>e</w:t></w:r></w:ins>"
        "<w:r><w:instrText>PAGE</w:instrText><w:noBreakHyphen/><w:t>mail</w:t></w:r></w:p>"
    )
    assert words(make.docx([], xml)) == ["orchard", "e-mail", "boxed"]


def test_pptx_slides_in_order_with_notes_but_no_prompts():
    slides = [f"slide{n}" for n in range(12)]
    extra = {
        "ppt/notesSlides/notesSlide1.xml": make.slide_part(["spoken"]),
        "ppt/charts/chart1.xml": make.slide_part(["axis"]),
        "ppt/slideLayouts/slideLayout1.xml": make.slide_part(["Click to edit"]),
    }
    assert words(make.pptx(slides, extra)) == [*slides, "spoken", "axis"]


def test_xlsx_cells_as_shown():
    rows = (
        '<row r="900000"><c s="1"><v>45356</v></c><c><v>0.10000000000000001</v></c><c/>'
        '<c t="str"><f>UPPER(A1)</f><v>RESULT</v></c><c t="b"><v>1</v></c>'
        '<c r="XFD900000" t="inlineStr"><is><r><t>in</t></r><r><t>line</t></r></is></c></row>'
    )
    after = (
        '<headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;12margin</oddFooter></headerFooter>'
    )
    comment = {"xl/comments1.xml": "<comments><text><r><t>remark</t></r></text></comments>"}
    expected = "rent 2024-03-05 0.1 RESULT TRUE inline margin Ledger remark"
    assert words(make.xlsx(["rent"], rows, after, comment)) == expected.split()


def test_open_document_notes_margins_and_objects():
    xml = (
        "<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>"
        "<text:h>or<text:span>chard</text:span><text:note><text:note-citation>1"
        "</text:note-citation><text:p>note</text:p></text:note><text:s/>pears</text:h>"
    )
    extra = {"styles.xml": make.open_part(["margin"]), "A/content.xml": make.open_part(["inner"])}
    assert words(make.odt([], xml, extra)) == ["orchard", "pears", "note", "margin", "inner"]
    assert read_bytes(make.odt(["cell"], family="spreadsheet")).type == "ods"


def test_rtf_margins():
    groups = r"{\header top\par}{\footerf bottom\par}\headery720 {\b or}chard "
    assert words(make.rtf(["body"], groups)) == ["orchard", "body", "top", "bottom"]


def test_rtf_leaves_out_deleted_changes():
    groups = r"{\b\deleted\revauthdel1 old}{\revised new} {\deleted0 kept} "
    assert words(make.rtf(["body"], groups)) == ["new", "kept", "body"]


def test_presentations_have_no_prompts_and_no_placeholders():
    number = "<text:p><text:page-number>&lt;number&gt;</text:page-number></text:p>"
    master = {"styles.xml": make.open_part(["Click to edit"])}
    assert words(make.odt(["slide"], number, master, family="presentation")) == ["slide"]
    notes = {"ppt/notesSlides/notesSlide1.xml": "<p><fld><t>&lt;number&gt;</t></fld></p>"}
    assert words(make.pptx(["slide"], notes)) == ["slide"]


def test_locked_packages():
    manifest = {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    with pytest.raises(UnreadableError, match="needs a password"):
        read_bytes(make.odt(["body"], parts=manifest))

    def book(locked):
        listing = f'<encryption><CipherReference URI="{locked}"/></encryption>'
        return make.epub(["body"], {"META-INF/encryption.xml": listing})

    assert words(book("book/font.otf")) == ["body"]
    with pytest.raises(UnreadableError, match="DRM"):
        read_bytes(book("book/the%20text.xhtml"))


def test_a_package_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1 << 20)
    assert words(make.docx(["body"], parts={"word/media/film.mp4": bytes(2 << 20)})) == ["body"]
    with pytest.raises(UnreadableError, match="larger than 1 MiB unpacked"):
        read_bytes(make.docx(["body"], " " * (2 << 20)))
