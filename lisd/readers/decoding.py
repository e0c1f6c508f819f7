"""From bytes to text, for everything that people save as plain text."""

from lisd.model.decoding import NotTextError, decoded
from lisd.model.reasons import Cause, UnreadableError


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, with line feeds for line ends. Raises UnreadableError if the bytes are not text."""
    try:
        text = decoded(data, declared, "replace")
    except NotTextError as error:
        raise UnreadableError(f"not a document ({error})", Cause.NOT_A_DOCUMENT) from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
