"""Read a file by what it is."""

import os

from xxhash import xxh3_128_digest

from lisd.readers.content import Content, Span, UnreadableError
from lisd.readers.decoding import decode


def read_file(path: bytes) -> tuple[bytes, Content | list[Span]]:
    """The digest of the file's bytes, with its content or, for a mailbox, its messages."""
    if not os.path.isfile(path):
        raise UnreadableError("not a regular file")
    with open(path, "rb") as file:
        data = file.read()
    return xxh3_128_digest(data), read_bytes(data, os.fsdecode(path))


def read_span(path: bytes, span: Span) -> Content:
    """One message of a mailbox."""
    with open(path, "rb") as file:
        file.seek(span.offset)
        return read_bytes(file.read(span.length), "message.eml")


def read_bytes(data: bytes, name: str = "") -> Content:
    """Read what is not a file, such as an attachment. `name` is only a hint."""
    text = decode(data)
    title = text.lstrip().partition("\n")[0].strip("# \r")[:120]
    if not name.lower().endswith(".md"):
        return Content(text, "txt", title)
    import frontmatter

    tags = frontmatter.parse(text)[0].get("tags")
    return Content(text, "md", title, tags=tuple(tags) if isinstance(tags, list) else ())


def attribute_tags(path: bytes) -> tuple[str, ...]:
    """The tags that a file manager keeps in the attribute user.xdg.tags."""
    try:
        value = os.getxattr(path, "user.xdg.tags").decode(errors="replace")
    except OSError:
        return ()
    return tuple(tag.strip() for tag in value.split(",") if tag.strip())
