"""From bytes to text, for documents, context files and settings alike."""

from contextlib import suppress

from lisd.model.errors import LisdError

_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le"
# What people still have. Each rarer code page would win some short texts by chance.
_LEGACY = """
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 koi8-r koi8-u
    iso8859-1 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 mac-roman cp850
    cp866 big5hkscs gb18030 cp932 cp949 euc_jis_2004 euc_kr iso2022_jp_2 iso2022_jp_ext iso2022_kr
"""
_NO_CONTROLS = bytes(range(32, 127)) + bytes(range(128, 256)) + b"\t\n\r\f"
_STRAY = (
    200  # bytes to a control character, as in text from a PDF. NUL and ESC tell of an encoding.
)
# Programs write these labels and mean the larger encoding.
_MEANT = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}
_SURE = 10  # valid characters of UTF-8 to each invalid byte, to overrule a legacy label


class NotTextError(LisdError):
    """The message is the media type that the bytes have instead."""


def decoded(data: bytes, declared: str | None = None, errors: str = "strict") -> str:
    """The text, without a byte-order mark. `errors` is as for `bytes.decode`.

    `declared` is the encoding that a page or a message names. It is believed, invalid bytes or not,
    unless the file has plainly been saved again in another.
    """
    # Nearly every file is UTF-8, and chardet takes as long as all other reading.
    stray = data.translate(None, _NO_CONTROLS)
    if len(stray) * _STRAY <= len(data) and b"\0" not in stray and b"\x1b" not in stray:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    if declared and (encoding := _believed(declared, data)):
        return data.decode(encoding, errors).removeprefix("\ufeff")
    import chardet  # slow to load, and a folder of PDFs does without it

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=f"{_UNICODE} {_LEGACY}".split(),
        no_match_encoding="utf-8",
        prefer_superset=True,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise NotTextError(found["mime_type"])
    return data.decode(found["encoding"], errors).removeprefix("\ufeff")


def _believed(declared: str, data: bytes) -> str | None:
    from chardet.registry import lookup_encoding

    if b"\0\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:8]:
        return None  # UTF-16, UTF-32 or no text at all, which chardet tells apart
    # In a legacy encoding, few of the bytes past ASCII happen to form characters of UTF-8.
    valid = data.decode(errors="ignore")
    invalid = len(data) - len(valid.encode())
    characters = len(valid) - len(valid.encode("ascii", "ignore"))
    label = lookup_encoding(declared)
    if label is None or label in _UNICODE.split():
        return "utf-8" if characters >= max(invalid, 1) else None
    return "utf-8" if characters > _SURE * invalid else _MEANT.get(label, label)
