"""What the formats that hold names as bare text ask of them."""

from collections.abc import Iterable

from lisd.fca.errors import ContextError
from lisd.fca.relation import Relation


def distinct(kind: str, named: Iterable[tuple[int, str]]) -> list[str]:
    """The names, given with their line numbers. None may be empty or come twice."""
    seen: dict[str, int] = {}
    for line, name in named:
        if not name:
            raise ContextError(f"line {line}: an {kind} has no name")
        if name in seen:
            first = f", first on line {seen[name]}" if seen[name] != line else ""
            raise ContextError(f"line {line}: duplicate {kind} name {name!r}{first}")
        seen[name] = line
    return list(seen)


def require_plain_names(context: Relation) -> None:
    """Refuse a name that would not be read back as it is."""
    for name in context.objects + context.attributes:
        if not name or name != name.strip() or "\n" in name or "\r" in name:
            raise ContextError(
                f"this format cannot hold the name {name!r}, which is empty, "
                "has a line break or has space around it; write .json instead"
            )
