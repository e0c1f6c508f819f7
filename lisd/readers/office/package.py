"""Documents that are ZIP packages: Office Open XML, OpenDocument and EPUB."""

import io
import re
import zlib
from collections.abc import Iterable
from itertools import chain
from urllib.parse import unquote, urljoin
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.limits import MAX_TEXT, check_size
from lisd.readers.metadata import parse_date, title_of
from lisd.readers.office.parts import Dialect, Parts
from lisd.readers.office.sheets import workbook_lines

_FIELDS = ("page-number", "page-count", "sheet-name")  # saved as placeholders: "<number>", "???"
_OFFICE = Dialect(
    lines=frozenset({"p", "rt", "text", "v"}),
    text=frozenset({"t", "text", "v"}),
    hidden=frozenset({"Fallback", "moveFrom", "pPr", "rPr", "numCache", "fld"}),
    characters={"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"},
)
_OPEN_DOCUMENT = Dialect(
    lines=frozenset({"p", "h", "title", "desc", "ruby-text", "annotation", "creator"}),
    text=frozenset({"p", "h"}),
    hidden=frozenset({"tracked-changes", "binary-data", "note-citation", "date-string", *_FIELDS}),
    characters={"s": " ", "tab": "\t", "line-break": "\n"},
)
# The parts that a person sees, the body first. Layouts and masters hold only prompts.
_FIGURES = r"\w+/(charts/chart|diagrams/data|drawings/drawing)\d*\.xml"
_SHOWN = {
    "docx": (r"word/document\d*\.xml", r"word/(footnotes|endnotes|comments|header|footer)\d*\.xml"),
    "pptx": (r"ppt/slides/[^/]+\.xml", r"ppt/(notesSlides|comments)/[^/]+\.xml"),
    "xlsx": (r"xl/(comments|threadedComments)[^.]*\.xml",),
}
_OPEN_TYPES = {"text": "odt", "spreadsheet": "ods", "presentation": "odp", "graphics": "odg"}
_NAMES = {"docx", "pptx", "xlsx", "epub", *_OPEN_TYPES.values()}
_BAD_ZIP = (BadZipFile, zlib.error, EOFError, NotImplementedError)
_BAD_XML = (ExpatError, ParseError, LookupError, ValueError)


def read_package(data: bytes, extension: str) -> Content:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise UnreadableError("needs a password")
            content = _read(Parts(archive))
    except (*_BAD_ZIP, *_BAD_XML) as error:
        raise UnreadableError("damaged (a part is missing or cut short)") from error
    if content is None:
        raise UnreadableError(
            f"damaged (not a {extension} file inside)"
            if extension in _NAMES
            else "not a document (application/zip)"
        )
    return content


def _read(parts: Parts) -> Content | None:
    if "META-INF/container.xml" in parts.names:
        return _read_epub(parts)
    if "content.xml" in parts.names and "mimetype" in parts.names:
        return _read_open_document(parts)
    if "xl/workbook.xml" in parts.names:
        return _read_office(parts, "xlsx", workbook_lines(parts))
    for kind in ("docx", "pptx"):
        if parts.matching(_SHOWN[kind][0]):
            return _read_office(parts, kind, ())
    return None


def _read_office(parts: Parts, kind: str, cells: Iterable[str]) -> Content:
    names = parts.matching(*_SHOWN[kind], _FIGURES)
    lines = chain(cells, (line for name in names for line in parts.lines(name, _OFFICE)))
    return _content(parts, kind, lines, "docProps/core.xml")


def _read_open_document(parts: Parts) -> Content:
    if any(name == "encryption-data" for name, _ in parts.elements("META-INF/manifest.xml")):
        raise UnreadableError("needs a password")
    family = re.search(rb"opendocument\.([a-z]+)", parts.open("mimetype").read(100))
    kind = _OPEN_TYPES.get(family[1].decode(), "odf") if family else "odf"
    margins = [] if kind in ("odp", "odg") else [r"styles\.xml"]  # else the masters' prompts
    names = parts.matching(r"content\.xml", *margins, r".+/content\.xml")
    lines = (line for name in names for line in parts.lines(name, _OPEN_DOCUMENT))
    return _content(parts, kind, lines, "meta.xml")


def _read_epub(parts: Parts) -> Content:
    from lisd.readers.written.html import declared_encoding, read_html

    def attributes(part: str, element: str) -> list[dict[str, str]]:
        return [found.attrib for name, found in parts.elements(part) if name == element]

    index = attributes("META-INF/container.xml", "rootfile")[0]["full-path"]
    pages = {
        item["id"]: unquote(urljoin(index, item["href"]))
        for item in attributes(index, "item")
        if "html" in item.get("media-type", "")
    }
    in_order = dict.fromkeys([*(ref["idref"] for ref in attributes(index, "itemref")), *pages])
    names = [pages[key] for key in in_order if pages.get(key) in parts.names]
    locked = attributes("META-INF/encryption.xml", "CipherReference")  # often only fonts
    if any(unquote(reference["URI"]) in names for reference in locked):
        raise UnreadableError("locked by DRM")
    chapters = (parts.open(name).read() for name in names)
    texts = (read_html(decode(data, declared_encoding(data))).text for data in chapters)
    return _content(parts, "epub", texts, index)


def _content(parts: Parts, kind: str, lines: Iterable[str], properties_part: str) -> Content:
    """All three families describe themselves in Dublin Core."""
    kept = []
    length = 0
    for line in filter(str.strip, lines):
        kept.append(line)
        length += len(line)
        check_size(length, MAX_TEXT, "of text")
    text = "\n".join(kept)
    stated: dict[str, str] = {}
    for name, element in parts.elements(properties_part):
        stated.setdefault(name, element.text or "")
    author = stated.get("initial-creator") or stated.get("creator", "")
    date = stated.get("created") or stated.get("creation-date") or stated.get("date", "")
    return Content(text, kind, title_of(stated.get("title", ""), text), author, parse_date(date))
