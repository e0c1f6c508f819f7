"""What a file is, from its first bytes and, where they cannot tell, its name."""

import re

from lisd.model.reasons import UnreadableError

HEAD = 64 << 10  # bytes that decide

_FIELD = rb"[!-9;-~]{1,80}:"
# "From sender date", then a header. Demanding both forgives writers that leave a "From " at the
# start of a line of the body unquoted.
MAILBOX_SEPARATOR = rb"From [^\n]{0,300}?\d:\d\d[^\n]{0,60}\n(?=>?From |" + _FIELD + rb")"
_SIGNATURE = re.compile(
    rb"(?P<zip>PK\x03\x04)|(?P<ole>\xd0\xcf\x11\xe0)|(?P<gzip>\x1f\x8b)|"
    rb"(?:\xef\xbb\xbf)?\s{0,64}"
    rb"(?:(?P<pdf>%PDF-\d)|(?P<rtf>\{\\rtf)|(?P<postscript>%!PS)|(?P<mbox>"
    + MAILBOX_SEPARATOR
    + rb"))"
)
_HEADERS = rb"(?:\xef\xbb\xbf)?(?:" + _FIELD + rb".*(?:\n|\Z)(?:[ \t].*\n)*)+"
_MAIL_START = rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*(?:From |" + _FIELD + rb")"
_MAIL_FIELD = rb"(?im)^(?:message-id|received|mime-version|return-path|(?:from|to)(?=:.*@)):"
_PAGE = r"(?is)\s*(?:<\?xml[^>]*>\s*|(?><!--.*?-->)\s*)*<(?:!doctype\s+html|html|head|body)[\s>]"
_EXTENSION = re.compile(r"[a-z][a-z0-9+]{0,7}")

# Text with one of these names is taken at its word, so a note that quotes a mail stays a note.
_NAMED = {
    "txt": "txt text",
    "md": "md markdown mdown mkd mdx rmd qmd",
    "html": "html htm xhtml shtml",
    "tex": "tex latex",
    "yaml": "yaml yml",
}
_TYPES = {extension: kind for kind, names in _NAMED.items() for extension in names.split()}
_MAIL = {"eml", "mht", "mhtml"}
_NEVER_TEXT = {"pdf", "docx", "pptx", "xlsx", "odt", "ods", "odp", "epub"}
_SAYS_NOTHING = {"doc", "xls", "ppt", "rtf", "mbox", "mail", *_MAIL}  # not for plain text


def extension_of(name: str) -> str:
    """In lower case; empty if what follows the last dot is only more name, as in "Dr. No"."""
    stem, _, extension = name.rpartition("/")[2].rpartition(".")
    extension = extension.lower()
    return extension if stem and _EXTENSION.fullmatch(extension) else ""


def container_of(head: bytes, extension: str) -> str | None:
    """One of pdf, zip, ole, rtf, mbox and mail; None for what must be text, if anything."""
    if found := _SIGNATURE.match(head):
        if found.lastgroup in ("gzip", "postscript"):  # either can pass for text
            raise UnreadableError(f"not a document (application/{found.lastgroup})")
        return "mail" if found.lastgroup == "mbox" and extension == "eml" else found.lastgroup
    if extension in _MAIL:
        return "mail" if re.match(_MAIL_START, head) else None
    if extension in _TYPES:
        return None
    if extension == "pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    headers = re.match(_HEADERS, head[:HEAD])
    return "mail" if headers and re.search(_MAIL_FIELD, headers[0]) else None


def text_type(text: str, extension: str) -> str:
    """The value of the `type` facet for a file that has turned out to be text."""
    if extension in _TYPES:
        return _TYPES[extension]
    if re.match(_PAGE, text[:HEAD]):
        return "html"
    if extension in _NEVER_TEXT:
        raise UnreadableError(f"damaged (not a {extension} file inside)" if text else "empty")
    return "txt" if not extension or extension in _SAYS_NOTHING else extension
