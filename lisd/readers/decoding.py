"""From bytes to text, for everything that people save as plain text."""

from lisd.readers.content import UnreadableError


def decode(data: bytes) -> str:
    """Raises UnreadableError if the bytes are not text."""
    # The common case spares a worker chardet's start-up. UTF-16 and ISO 2022 can pass for UTF-8,
    # but hold NUL or ESC.
    if 0 not in data and 0x1B not in data:
        try:
            return data.decode().removeprefix("\ufeff")
        except UnicodeDecodeError:
            pass
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, compat_names=False)
    if found["encoding"] is None:
        raise UnreadableError(f"not a document ({found['mime_type']})")
    return data.decode(found["encoding"], "replace").removeprefix("\ufeff")
