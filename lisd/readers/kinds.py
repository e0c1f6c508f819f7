"""What a file's name says about it, and the type of a text."""

import re

from lisd.model.reasons import Cause, UnreadableError

HEAD = 64 << 10  # bytes that decide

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
MAIL_EXTENSIONS = {"eml", "mht", "mhtml"}
_NEVER_TEXT = {"pdf", "docx", "pptx", "xlsx", "odt", "ods", "odp", "epub"}
_SAYS_NOTHING = {"doc", "xls", "ppt", "rtf", "mbox", "mail", *MAIL_EXTENSIONS}  # of plain text


def extension_of(name: str) -> str:
    """In lower case; empty if what follows the last dot is only more name, as in "Dr. No"."""
    stem, _, extension = name.rpartition("/")[2].rpartition(".")
    extension = extension.lower()
    return extension if stem and _EXTENSION.fullmatch(extension) else ""


def is_named_as_text(extension: str) -> bool:
    return extension in _TYPES


def text_type(text: str, extension: str) -> str:
    """The value of the `type` facet for a file that has turned out to be text."""
    if extension in _TYPES:
        return _TYPES[extension]
    if re.match(_PAGE, text[:HEAD]):
        return "html"
    if extension in _NEVER_TEXT:
        reason = f"damaged (not a {extension} file inside)" if text else "empty"
        raise UnreadableError(reason, Cause.DAMAGED)
    return "txt" if not extension or extension in _SAYS_NOTHING else extension
