"""The table of formats. To add one, write its module and give it a row.

The module is imported when a file first matches the row. It has one of these:

    read(original: Original) -> Content              for a document
    open_container(file: BinaryIO) -> Container      for a file of documents
    unpacked(file: BinaryIO) -> BinaryIO             for a compressed file

Where the first bytes cannot tell, it also has `claims(head, file, extension) -> bool`. The first
row that matches and claims a file gets it. A file that none gets is read as text.
"""

from enum import Enum, auto
from typing import NamedTuple

from lisd.readers.limits import MAX_FILE, MAX_MEMBER, MAX_TEXT


class Role(Enum):
    DOCUMENT = auto()
    CONTAINER = auto()
    COMPRESSION = auto()


class Format(NamedTuple):
    module: str  # below lisd.readers
    start: bytes  # a regular expression for the first bytes
    version: int  # raise it to have the files that were read before read again
    types: str = ""  # those of the documents that it gives
    role: Role = Role.DOCUMENT
    limit: int = MAX_FILE  # bytes of a document
    extension: str = ""  # with this, a file matches whatever its first bytes


FIELD = rb"[!-9;-~]{1,80}:"  # the name of a mail header
_BLANK = rb"(?:\xef\xbb\xbf)?\s{0,64}"
_ZIP = rb"PK(?:\x03\x04|\x05\x06)"
_OLE = rb"\xd0\xcf\x11\xe0"
_PDF = _BLANK + rb"%PDF-\d"
_MAIL = rb"\xff\xfe|\xfe\xff|" + _BLANK + rb"(?:From |" + FIELD + rb")"
_COMPRESSED = rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd"
_PICTURE = rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|(?s:RIFF.{4}WEBP|.{4}ftyp(?:hei[cx]|mif1))"

TEXT = Format("text", rb"", 1, limit=MAX_TEXT)
FORMATS = (
    Format("containers.compressed", _COMPRESSED, 1, role=Role.COMPRESSION),
    Format("containers.tar", rb"(?s:.{257})ustar(?:\0|  \0)", 1, role=Role.CONTAINER),
    Format("containers.portfolio", _PDF, 1, role=Role.CONTAINER),
    Format("pdf.document", _PDF, 1, "pdf", extension="pdf"),
    Format("office.package", _ZIP, 1, "docx pptx xlsx odt ods odp odg odf epub"),
    Format("containers.zip", _ZIP, 1, role=Role.CONTAINER),
    Format("mail.msg", _OLE, 1, "mail", limit=MAX_MEMBER),
    Format("office.converted", _OLE + rb"|" + _BLANK + rb"\{\\rtf", 1, "doc ppt xls rtf"),
    Format("containers.pst", rb"!BDN(?s:.{4})S[MO]", 1, role=Role.CONTAINER),
    Format("containers.mailbox", _BLANK + rb"From ", 1, role=Role.CONTAINER, extension="mbox"),
    Format("mail.tnef", rb"\x78\x9f\x3e\x22", 1, "mail", limit=MAX_MEMBER),
    Format("mail.message", _MAIL, 1, "mail", limit=MAX_MEMBER),
    Format("pictures", _PICTURE, 1, "jpg png tiff webp heic", limit=MAX_MEMBER),
)
