"""Small, valid files of every format that lisd reads, as bytes. Text is given as lines."""

import datetime
import hashlib
import io
import struct
import tarfile
import zipfile
from email.message import EmailMessage
from xml.sax.saxutils import escape

OOXML = "http://schemas.openxmlformats.org"
WORD = f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:mc="{OOXML}/markup-compatibility/2006"'
DRAWING = f'xmlns:a="{OOXML}/drawingml/2006/main" xmlns:p="{OOXML}/presentationml/2006/main"'
SHEET = f'xmlns="{OOXML}/spreadsheetml/2006/main"'
DUBLIN_CORE = (
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"'
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "meta")
)


def package(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tar(members, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def picture(lines, kind="PNG", turn=0, size=(640, 300), **options):
    """Black print on white paper."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((30, 30), "\n".join(lines), "black", font_size=36, spacing=20)
    buffer = io.BytesIO()
    image.rotate(turn, expand=True).save(buffer, kind, **options)
    return buffer.getvalue()


def scan(lines):
    """A PDF of one page that is a picture."""
    return picture(lines, "PDF", creationDate=None, modDate=None)


def joined_pdfs(*files, attachments=()):
    import pypdfium2

    document = pypdfium2.PdfDocument.new()
    for data in files:
        document.import_pages(pypdfium2.PdfDocument(data))
    for name, data in dict(attachments).items():
        document.new_attachment(name).set_data(data)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _each(template, lines):
    return "".join(template.format(escape(line)) for line in lines)


def _properties(title, author, date, date_element="dcterms:created"):
    return (
        f"<dc:title>{escape(title)}</dc:title><dc:creator>{escape(author)}</dc:creator>"
        f"<{date_element}>{date}</{date_element}>"
    )


def _office(parts, title="", author="", date=""):
    core = f"<coreProperties {DUBLIN_CORE}>{_properties(title, author, date)}</coreProperties>"
    return package({**parts, "docProps/core.xml": core})


def word_part(lines, xml=""):
    body = _each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", lines)
    return f"<w:document {WORD}><w:body>{body}{xml}</w:body></w:document>"


def docx(lines, xml="", parts=(), **properties):
    return _office({"word/document.xml": word_part(lines, xml), **dict(parts)}, **properties)


def slide_part(lines):
    return f"<p:sld {DRAWING}>{_each('<a:p><a:r><a:t>{}</a:t></a:r></a:p>', lines)}</p:sld>"


def pptx(lines, parts=(), **properties):
    """A slide for each line."""
    slides = {f"ppt/slides/slide{n}.xml": slide_part([line]) for n, line in enumerate(lines, 1)}
    return _office({**slides, **dict(parts)}, **properties)


def xlsx(lines, rows="", after="", parts=(), **properties):
    """A row for each line. Cell style 1 is a date."""
    cells = "".join(f'<row><c t="s"><v>{n}</v></c></row>' for n in range(len(lines)))
    sheet = f"<worksheet {SHEET}><sheetData>{cells}{rows}</sheetData>{after}</worksheet>"
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    own = {
        "xl/workbook.xml": f'<workbook {SHEET}><sheets><sheet name="Ledger"/></sheets></workbook>',
        "xl/sharedStrings.xml": f"<sst {SHEET}>{_each('<si><t>{}</t></si>', lines)}</sst>",
        "xl/styles.xml": f"<styleSheet {SHEET}>{styles}</styleSheet>",
        "xl/worksheets/sheet1.xml": sheet,
    }
    return _office({**own, **dict(parts)}, **properties)


def open_part(lines, xml=""):
    body = _each("<text:p>{}</text:p>", lines)
    return f"<office:document-content {OPEN_DOCUMENT}>{body}{xml}</office:document-content>"


def odt(lines, xml="", parts=(), family="text", title="", author="", date=""):
    meta = _properties(title, author, date, "meta:creation-date")
    own = {
        "mimetype": f"application/vnd.oasis.opendocument.{family}",
        "content.xml": open_part(lines, xml),
        "meta.xml": f"<office:meta {OPEN_DOCUMENT} {DUBLIN_CORE}>{meta}</office:meta>",
    }
    return package({**own, **dict(parts)})


def html(lines, title="", author="", date=""):
    return (
        f'<!DOCTYPE html><html><head><title>{escape(title)}</title><meta name="date" '
        f'content="{date}"><meta name="author" content="{author}"></head>'
        f"<body>{_each('<p>{}</p>', lines)}</body></html>"
    ).encode()


def epub(lines, parts=(), title="", author="", date=""):
    index = (
        f"<package {DUBLIN_CORE}><metadata>{_properties(title, author, date, 'dc:date')}</metadata>"
        '<manifest><item id="one" href="the%20text.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="one"/></spine></package>'
    )
    own = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
        "book/index.opf": index,
        "book/the text.xhtml": html(lines),
    }
    return package({**own, **dict(parts)})


def rtf(lines, groups="", title="", author="", date=""):
    def spelled(text):
        return "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text)

    created = "{{\\creatim\\yr{}\\mo{}\\dy{}}}".format(*date.split("-")) if date else ""
    info = f"{{\\info{{\\title {spelled(title)}}}{{\\author {spelled(author)}}}{created}}}"
    body = "".join(f"{spelled(line)}\\par\n" for line in lines)
    return f"{{\\rtf1\\ansi\\ansicpg1252{info}{groups}{body}}}".encode()


def markdown(lines, title="", author="", date=""):
    front = f"---\ntitle: {title}\nauthor: {author}\ndate: {date}\n---\n"
    return (front + "\n\n".join(lines)).encode()


def text(lines):
    return "\n".join(lines).encode()


def pdf_string(value):
    return f"<{value.encode('cp1252').hex()}>"


def pdf(lines, **options):
    """Fifty lines a page, in cp1252. Without lines, one page with no text."""
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)] or [[]]
    shown = [" ".join(f"{pdf_string(line)} Tj T*" for line in page) for page in pages]
    return drawn_pdf(shown, **options)


def drawn_pdf(
    pages, title="", author="", date="", annotations="", producer="", locked=False, root="", more=()
):
    """Each page is text operators. The font /F is Helvetica, and /T is Courier.

    `root` goes into the catalogue, and `more` are further objects, numbered on from the pages'.
    """
    string = pdf_string
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{root}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Title{string(title)}/Author{string(author)}/Producer{string(producer)}"
        f"/CreationDate(D:{date.replace('-', '')})>>",
    ]
    for page in pages:
        stream = f"BT /F 10 Tf 14 TL 40 780 Td {page} ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R"
            "/T<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
            f"/Contents {len(objects) + 2} 0 R/Annots[{annotations}]>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    file = io.StringIO()
    file.write("%PDF-1.4\n")
    table = ["0000000000 65535 f \n"]
    for number, body in enumerate([*objects, *more], 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    key = hashlib.sha256(b"not the empty password").hexdigest()
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/ID[<00><00>]" * locked
    trailer = f"<</Size {len(table)}/Root 1 0 R/Info 4 0 R{lock}>>\nstartxref\n{file.tell()}"
    file.write(f"xref\n0 {len(table)}\n{''.join(table)}trailer\n{trailer}\n%%EOF\n")
    return file.getvalue().encode()


def portfolio(members):
    names = " ".join(f"({name}) {7 + 2 * n} 0 R" for n, name in enumerate(members))
    more = []
    for n, (name, data) in enumerate(members.items()):
        more.append(f"<</Type/Filespec/F({name})/EF<</F {8 + 2 * n} 0 R>>>>")
        more.append(
            f"<</Filter/ASCIIHexDecode/Length {2 * len(data)}>>\nstream\n{data.hex()}\nendstream"
        )
    root = f"/Collection<<>>/Names<</EmbeddedFiles<</Names[{names}]>>>>"
    return drawn_pdf([""], root=root, more=more)


def winmail(attachments):
    def attribute(level, code, value):
        head = struct.pack("<BII", level, code, len(value))
        return head + value + struct.pack("<H", sum(value) % 65536)

    pieces = [b"\x78\x9f\x3e\x22\1\0", attribute(1, 0x00069007, struct.pack("<II", 1252, 0))]
    for name, data in attachments.items():
        pieces.append(attribute(2, 0x00069002, bytes(14)))
        pieces.append(attribute(2, 0x00018010, name.encode("cp1252") + b"\0"))
        pieces.append(attribute(2, 0x0006800F, data))
    return b"".join(pieces)


def mail(lines, title="", author="office@example.org", date="", message_id="", attachments=()):
    """`attachments` maps names to bytes."""
    message = EmailMessage()
    message["From"] = author
    message["To"] = "household@example.org"
    message["Subject"] = title
    if date:
        message["Date"] = datetime.datetime.fromisoformat(date)
    if message_id:
        message["Message-ID"] = f"<{message_id}>"
    message.set_content("\n".join(lines))
    for name, data in dict(attachments).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mbox(messages):
    separator = b"From office@example.org Tue Mar  5 09:30:00 2024\n"
    return b"".join(separator + one.replace(b"\nFrom ", b"\n>From ") + b"\n" for one in messages)


# By extension: the maker, and the value of the `type` facet. All take title, author and date.
FORMATS = {
    "pdf": (pdf, "pdf"),
    "docx": (docx, "docx"),
    "pptx": (pptx, "pptx"),
    "xlsx": (xlsx, "xlsx"),
    "odt": (odt, "odt"),
    "epub": (epub, "epub"),
    "rtf": (rtf, "rtf"),
    "html": (html, "html"),
    "md": (markdown, "md"),
    "eml": (mail, "mail"),
}
