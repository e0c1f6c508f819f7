"""Tags as lines of JSON, to keep or to carry to another library."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import eq

from lisd.ingest.marking import edit_place, giving
from lisd.ingest.queue import describe_soon
from lisd.ingest.scan import root_of
from lisd.ingest.writer import write_each
from lisd.model.addresses import address_of
from lisd.model.errors import LisdError
from lisd.model.tags import distinct, require_tag, without
from lisd.query.locate import canonical, locate
from lisd.store.columns import TAGGED
from lisd.store.journal import Marks, Place
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store


@dataclass(frozen=True, slots=True)
class Restored:
    tagged: int  # lines whose document was found
    waiting: tuple[str, ...]  # the other paths, whose tags apply when they are indexed


def dump(store: Store) -> Iterator[str]:
    with store.read() as snapshot:
        everything, roots = sorted(snapshot.marks), snapshot.facts.folders
    for (path, part, digest), tags, automatic, rejected, _ in everything:
        root = root_of(path, roots)
        optional = {
            "part": part,
            "automatic": automatic,
            "rejected": rejected,
            "hash": digest.hex(),
            "relative": root and os.fsdecode(os.path.relpath(path, root)),
        }
        line = {"path": os.fsdecode(path), "tags": tags}
        yield json.dumps(line | {key: value for key, value in optional.items() if value})


def restore(store: Store, lines: Iterable[str]) -> Restored:
    """Nothing is restored unless every line is sound."""
    rows = [_parse(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    with store.read() as snapshot:
        finder = _Finder(snapshot)
        found = [(marks, finder.place(marks.place, relative)) for marks, relative in rows]
    # A document's earlier place may have a line too, with tags that were removed since.
    removed = {place: marks.rejected for marks, place in found if place and marks.rejected}
    steps = []
    for marks, place in found:
        target = place or marks.place
        kept = marks._replace(tags=without(marks.tags, removed.get(target, ())))
        steps.append(partial(edit_place, place=target, edit=partial(_adding, kept)))
    write_each(store, steps)
    with store.read() as snapshot:
        tagged = snapshot.columns.get(TAGGED)
    describe_soon(store, tagged)
    waiting = tuple(os.fsdecode(marks.place.path) for marks, place in found if place is None)
    return Restored(len(found) - len(waiting), waiting)


def _adding(new: Marks, old: Marks) -> Marks:
    marks = giving(new.tags, old)
    rejected = without(distinct(marks.rejected + new.rejected), marks.tags)
    automatic = without(distinct(marks.automatic + new.automatic), marks.tags + rejected)
    return marks._replace(automatic=automatic, rejected=rejected)


def _parse(line: str, number: int) -> tuple[Marks, bytes]:
    try:
        row = json.loads(line)
        texts = [row["path"], *(row.get(key) or "" for key in ("part", "hash", "relative"))]
        lists = [row["tags"], row.get("automatic", []), row.get("rejected", [])]
        if not all(isinstance(tags, list) for tags in lists):
            raise TypeError("tags must be a list")
        if not all(isinstance(text, str) for tags in (texts, *lists) for text in tags):
            raise TypeError("paths and tags must be strings")
        path, part, digest, relative = texts
        if not path or len(digest) not in (0, 32):
            raise ValueError("the path is empty, or the hash does not have 32 digits")
        part.encode()  # refuses half a surrogate pair
        place = Place(canonical(path), part, bytes.fromhex(digest))
        tags, automatic, rejected = (distinct(map(require_tag, names)) for names in lists)
        return Marks(place, tags, automatic, rejected), os.fsencode(relative)
    except (ValueError, KeyError, TypeError, RecursionError, LisdError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise LisdError(
            f'line {number} is not like {{"path": "…", "tags": ["…"]}}: {cause}. '
            "Nothing was restored."
        ) from error


class _Finder:
    """Finds a dumped document: at its path, at its place in a folder that moved, or by content."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._by_content: dict[bytes, list[Place]] = defaultdict(list)

    def place(self, dumped: Place, relative: bytes) -> Place | None:
        if (here := self._at(dumped.path, dumped.part)) and dumped.digest in (b"", here.digest):
            return here
        roots = self._snapshot.facts.folders if relative else []
        moved = [p for root in roots if (p := self._at(os.path.join(root, relative), dumped.part))]
        if same := [place for place in moved if place.digest == dumped.digest]:
            return same[0]
        if here or (len(moved) == 1 and not root_of(dumped.path, roots)):
            return here or moved[0]
        copies = self._with_content(dumped.digest) if dumped.digest else []
        return max(copies, key=partial(_likeness, dumped), default=None)

    def _at(self, path: bytes, part: str) -> Place | None:
        entry = locate(self._snapshot.files, address_of(os.fsdecode(path), part))
        if entry is None or entry.document is None:
            return None
        return entry.place

    def _with_content(self, digest: bytes) -> list[Place]:
        if not self._by_content:
            for _, record in self._snapshot.documents:
                self._by_content[record.digest].append(record.place)
        return self._by_content.get(digest, [])


def _likeness(one: Place, other: Place) -> int:
    """How many names two paths share, counted from their ends."""
    return sum(map(eq, reversed(one.path.split(b"/")), reversed(other.path.split(b"/"))))
