"""From bytes to text, for everything that people save as plain text."""

import codecs
import re

from lisd.readers.content import UnreadableError

# What people still have. Each rarer code page would win some short texts by chance.
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 koi8-r koi8-u
    iso8859-1 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8 mac-roman cp850 cp866
    big5hkscs gb18030 cp932 cp949 euc_jis_2004 euc_kr iso2022_jp_2 iso2022_jp_ext iso2022_kr
"""
# Programs write these labels and mean the larger encoding.
_MEANT = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, with line feeds for line ends. Raises UnreadableError if the bytes are not text.

    `declared` is the encoding that a page or a message names. It counts only if the bytes fit it
    and are not UTF-8, since a label outlives saving the file again.
    """
    text = _decode(data, declared).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes, declared: str | None) -> str:
    # Trying UTF-8 first spares most workers chardet's start-up. UTF-16 and ISO 2022 can pass for
    # UTF-8, but hold a NUL or an escape sequence.
    if 0 not in data:
        shifts = 0x1B in data and b"\x1b$" in data
        for label in filter(None, (None if shifts else "utf-8", declared)):
            try:
                name = codecs.lookup(label).name
                return data.decode(_MEANT.get(name, name))
            except (ValueError, LookupError):
                continue
        if not shifts and (text := _nearly_utf8(data)):
            return text
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=_ENCODINGS.split(),
        prefer_superset=True,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise UnreadableError(f"not a document ({found['mime_type']})")
    return data.decode(found["encoding"], "replace")


def _nearly_utf8(data: bytes) -> str | None:
    """UTF-8 to which an old program added a few bytes. chardet would garble all the rest."""
    valid = data.decode(errors="ignore")
    stray = len(data) - len(valid.encode())
    if len(valid) - len(valid.encode("ascii", "ignore")) < 4 * stray:
        return None
    text = data.decode(errors="surrogateescape")
    return re.sub(
        "[\udc80-\udcff]", lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), text
    )
