"""Documents that are ZIP packages: Office Open XML, OpenDocument and EPUB."""

import io
from typing import BinaryIO
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Content
from lisd.readers.limits import Allowance
from lisd.readers.office import ooxml
from lisd.readers.office.open_document import TYPES, read_open_document
from lisd.readers.office.parts import Parts
from lisd.readers.original import Original
from lisd.readers.packing import BAD_ZIP, ENCRYPTED

_EXTENSIONS = {"docx", "pptx", "xlsx", "epub", *TYPES.values()}
_BAD_PACKAGE = (*BAD_ZIP, NotImplementedError, ExpatError, ParseError, LookupError)


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    try:
        return extension in _EXTENSIONS or bool(_family(Parts(ZipFile(file), Allowance())))
    except _BAD_PACKAGE:
        return False


def read(original: Original) -> Content:
    try:
        with ZipFile(io.BytesIO(original.data)) as archive:
            if any(entry.flag_bits & ENCRYPTED for entry in archive.infolist()):
                raise UnreadableError("needs a password", Cause.LOCKED)
            return _read(Parts(archive, original.visit.allowance), original)
    except _BAD_PACKAGE as error:
        raise UnreadableError("damaged (a part is missing or cut short)", Cause.DAMAGED) from error


def _family(parts: Parts) -> str:
    if "META-INF/container.xml" in parts.names:
        return "epub"
    if {"content.xml", "mimetype"} <= parts.names:
        return "odf"
    if "xl/workbook.xml" in parts.names:
        return "xlsx"
    return "docx" if parts.matching(ooxml.BODY) else "pptx" if parts.matching(ooxml.SLIDE) else ""


def _read(parts: Parts, original: Original) -> Content:
    match _family(parts):
        case "epub":
            from lisd.readers.office.epub import read_epub

            return read_epub(parts)
        case "odf":
            return read_open_document(parts)
        case "xlsx":
            return ooxml.read_xlsx(parts)
        case "docx":
            return ooxml.read_docx(parts, original)
        case "pptx":
            return ooxml.read_pptx(parts)
    raise UnreadableError(f"damaged (not a {original.extension} file inside)", Cause.DAMAGED)
