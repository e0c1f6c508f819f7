"""From bytes to text, for documents, context files and settings alike."""

from lisd.model.errors import LisdError

_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le"
# What people still have. Each rarer code page would win some short texts by chance.
_LEGACY = """
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 koi8-r koi8-u
    iso8859-1 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 mac-roman cp850
    cp866 big5hkscs gb18030 cp932 cp949 euc_jis_2004 euc_kr iso2022_jp_2 iso2022_jp_ext iso2022_kr
"""
# These read the same in every one of them, and chardet takes as long as all other reading.
_PLAIN = bytes(range(32, 127)) + b"\t\n\r"
# Programs write these labels and mean the larger encoding.
_MEANT = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}


class NotTextError(LisdError):
    """The message is the media type that the bytes have instead."""


def decoded(data: bytes, declared: str | None = None, errors: str = "strict") -> str:
    """The text, without a byte-order mark. `errors` is as for `bytes.decode`.

    `declared` is the encoding that a page or a message names. It stands in for all the legacy
    ones, but not for Unicode, since a label outlives saving the file again.
    """
    if not data.translate(None, _PLAIN):
        return data.decode()
    import chardet  # slow to load, and a folder of PDFs does without it

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_candidates(declared),
        no_match_encoding="utf-8",
        prefer_superset=True,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise NotTextError(found["mime_type"])
    return data.decode(found["encoding"], errors).removeprefix("\ufeff")


def _candidates(declared: str | None) -> list[str]:
    from chardet.registry import lookup_encoding

    label = lookup_encoding(declared or "ascii") or "ascii"
    legacy = _LEGACY if label in _UNICODE.split() else _MEANT.get(label, label)
    return f"{_UNICODE} {legacy}".split()
