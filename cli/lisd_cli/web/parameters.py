"""Values in URLs and forms. A file's name may be any bytes, and must come back as it went."""

from urllib.parse import parse_qsl, quote, unquote, urlencode

from lisd.model.errors import UsageError

_ANY_BYTES = "surrogateescape"
_MOST_DIGITS = 9


class Parameters:
    def __init__(self, encoded: bytes) -> None:
        text = encoded.decode(errors=_ANY_BYTES)
        self.pairs = parse_qsl(text, keep_blank_values=True, errors=_ANY_BYTES)

    def text(self, name: str) -> str:
        """Empty if it is not given."""
        return next((value for key, value in self.pairs if key == name), "")

    def number(self, name: str) -> int | None:
        text = self.text(name).strip()
        if text and not (text.isdecimal() and len(text) <= _MOST_DIGITS):
            raise UsageError(f"{name} takes a whole number, and {text[:20]!r} is none")
        return int(text) if text else None

    def packed(self, name: str) -> list[str]:
        """The values that `pack` has made."""
        return [unquote(value, errors=_ANY_BYTES) for key, value in self.pairs if key == name]


def pack(text: str) -> str:
    """For a hidden field, in which a browser would change line breaks and stray bytes."""
    return quote(text, errors=_ANY_BYTES)


def url(path: str, /, *pairs: tuple[str, str], **values: object) -> str:
    """Empty values are left out."""
    given = [pair for pair in (*pairs, *values.items()) if pair[1]]
    query = urlencode(given, safe=":/*@", errors=_ANY_BYTES)
    return f"{pack(path)}?{query}" if query else pack(path)
