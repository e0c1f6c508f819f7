"""Which documents were read by an older reader than today's."""

from lisd.readers.formats import FORMATS, TEXT

_VERSIONS = {kind: row.version for row in FORMATS for kind in row.types.split()}
# Any reader may be the one that an attachment or a member needs, or that a left-out file lacked.
_VERSIONS[""] = _VERSIONS["mail"] = sum(row.version for row in (TEXT, *FORMATS))


def reader_version(type: str) -> int:
    """By a document's type; "" stands for containers and for files that were left out."""
    return _VERSIONS.get(type, TEXT.version)
