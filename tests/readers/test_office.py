"""PDF and office files: sections, the words outside the body, and the words that markup cuts up."""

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


def sections(data):
    content = read_bytes(data)
    starts = [section.start for section in content.outline.sections]
    return {
        section.label: content.text[section.start : end].split()
        for section, end in zip(content.outline.sections, [*starts[1:], None], strict=True)
    }


def spans(data, kind):
    content = read_bytes(data)
    return [content.text[start:end] for start, end in getattr(content.outline, kind)]


def relations(*targets):
    listed = (f'<Relationship Id="r{n}" Target="{target}"/>' for n, target in enumerate(targets))
    return f"<Relationships>{''.join(listed)}</Relationships>"


def test_slides_are_numbered_as_they_are_shown_and_have_their_notes():
    extra = {
        "ppt/presentation.xml": '<p xmlns:r="r"><sldId r:id="r1"/><sldId r:id="r0"/></p>',
        "ppt/_rels/presentation.xml.rels": relations("slides/slide1.xml", "/ppt/slides/slide2.xml"),
        "ppt/slides/_rels/slide2.xml.rels": relations("../notesSlides/notesSlide1.xml"),
        "ppt/notesSlides/notesSlide1.xml": make.slide_part(["spoken"]),
    }
    data = make.pptx(["moved", "opening"], extra)
    assert sections(data) == {"slide 1": ["opening", "spoken"], "slide 2": ["moved"]}
    assert read_bytes(data).fields[0][:2] == ("pages", 2)


def test_sheets_are_named_by_their_tabs():
    tabs = '<sheet name="Costs" r:id="r1"/><sheet name="Rents" r:id="r0"/>'
    extra = {
        "xl/workbook.xml": f'<workbook xmlns:r="r">{tabs}</workbook>',
        "xl/_rels/workbook.xml.rels": relations("worksheets/sheet1.xml", "worksheets/sheet2.xml"),
        "xl/worksheets/sheet2.xml": "<sheet><row><c><v>12</v></c></row></sheet>",
    }
    assert sections(make.xlsx(["flat_x0009_two"], parts=extra)) == {
        "sheet Costs": ["12", "Costs"],
        "sheet Rents": ["flat", "two", "Rents"],
    }


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("0.0%", "0.08500000000000001", "8.5%"),
        ("#,##0.00", "-2417.5", "-2,417.50"),
        ("00000", "4109", "04109"),
        ("0.00", "2.675", "2.68"),
        ("0.##", "3", "3"),
        (r"000\-0000", "5550123", "555-0123"),
        (r"#,##0.00\ _D_M", "4711", "4,711.00"),
        (r"_-* #,##0\ [$€-407]_-;[Red]dd", "4711", "4,711 €"),
        ("0 &quot;days&quot;", "4711", "4711 days"),
        ("General", "4711", "4711"),
        ("0.00E+00", "4711", "4711"),
        ("[$-F800]dddd, mmmm dd", "45356", "2024-03-05"),
        ("d.m.yy h:mm", "45356.5", "2024-03-05 12:00"),
        ("[h]:mm", "1.5", "36:00"),
        ("d.m.yy", "1e300", "1e+300"),
    ],
)
def test_xlsx_number_formats(code, value, expected):
    cells = '<cellXfs><xf numFmtId="200"/></cellXfs>'
    styles = f'<s><numFmt numFmtId="200" formatCode="{code}"/>{cells}</s>'
    row = f'<row><c s="0"><v>{value}</v></c></row>'
    content = read_bytes(make.xlsx([], row, parts={"xl/styles.xml": styles}))
    assert content.text.splitlines()[0] == expected
    assert value != "4711" or "4711" in (content.text + content.aside).split()


def test_docx_headings_contents_and_margins():
    names = {"berschrift1": "heading 1", "V1": "toc 1"}
    styles = (f'<w:style w:styleId="{k}"><w:name w:val="{v}"/></w:style>' for k, v in names.items())
    styled = '<w:p><w:pPr><w:pStyle w:val="{}"/></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'
    xml = "".join(
        styled.format(*pair)
        for pair in [("V1", "Pears 2"), ("berschrift1", "Pears"), ("", "ripen")]
    )
    extra = {"word/styles.xml": "".join(styles), "word/footer1.xml": make.word_part(["Acme"])}
    data = make.docx([], xml, extra)
    assert (spans(data, "headings"), spans(data, "not_prose")) == (["Pears"], ["Pears 2", "Acme"])
    assert sections(data) == {"chapter Pears": ["Pears", "ripen", "Acme"]}


def test_docx_with_a_page_that_word_merges_in():
    extra = {"word/_rels/document.xml.rels": relations("a.html"), "word/a.html": "<p>ibis</p>"}
    assert words(make.docx(["body"], '<w:altChunk r:id="r0"/>', extra)) == ["body", "ibis"]


def test_open_document_sections():
    twice = (
        '<{0} a:name="One"><text:p>ash</text:p></{0}><{0} a:name="Two"><text:p>elm</text:p></{0}>'
    )
    slides = make.odt([], twice.format("draw:page"), family="presentation")
    assert sections(slides) == {"slide 1": ["ash"], "slide 2": ["elm"]}
    sheets = make.odt([], twice.format("table:table"), family="spreadsheet")
    assert sections(sheets) == {"sheet One": ["ash"], "sheet Two": ["elm"]}
    text = make.odt(
        [], '<text:h text:outline-level="1">Trees</text:h>' + twice.format("table:table")
    )
    assert sections(text) == {"chapter Trees": ["Trees", "ash", "elm"]}


def test_epub_chapters():
    assert sections(make.epub(["body"])) == {"chapter 1": ["body"]}
    headed = make.epub([], {"book/the text.xhtml": "<h1>Chapter IV</h1><p>body"})
    assert list(sections(headed)) == ["chapter IV"]
