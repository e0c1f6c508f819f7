"""What a reader is given: a document's bytes, and ways to read what is inside it."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_128_hexdigest

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.formats import Role
from lisd.readers.identify import Identified, container_of, identify, module_of
from lisd.readers.limits import MAX_TEXT, Allowance, check_depth, check_size
from lisd.readers.outlining import TextBuilder

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from PIL.Image import Image


class Spare(NamedTuple):
    """Cores that no other file needs, for a reader that can divide its work."""

    executor: Executor
    cores: int


@dataclass(slots=True)
class Visit:
    """One reading of a document, with all that is attached to it."""

    recognised: Mapping[str, str]
    spare: Spare | None = None
    pictures: dict[str, Callable[[], Image]] = field(default_factory=dict)  # not yet recognised
    allowance: Allowance = field(default_factory=Allowance)

    def read(self, identified: Identified, data: bytes, depth: int = 0) -> Content:
        content = _read(identified, Original(data, identified.extension, self, depth))
        return replace(content, pictures=tuple(self.pictures)) if self.pictures else content

    def read_bytes(self, data: bytes, name: str, depth: int = 0) -> Content:
        """A container gives one document here, with a section for each member."""
        check_depth(depth)
        identified = identify(io.BytesIO(data), name)
        if identified.format.role is Role.CONTAINER:
            return self.read(identified, data, depth)
        return self.read(identified, identified.load(), depth)


@dataclass
class Original:
    data: bytes
    extension: str
    visit: Visit
    depth: int  # how many archives and messages are around it
    aside: list[str] = field(default_factory=list)  # that of its attachments

    def inner(self, data: bytes, name: str) -> Content:
        """Read a file that this one holds. Raises UnreadableError."""
        self.visit.allowance.spend(len(data))
        return self.visit.read_bytes(data, name, self.depth + 1)

    def attach(self, text: TextBuilder, data: bytes, name: str, kind: str = "attachment") -> None:
        """Add a section for a file that this one holds: its name, and its text if it has any."""
        label = " ".join(f"{kind} {name[:200]}".encode(errors="replace").decode().split())
        text.add("\n\n" if text.length else "")
        text.start_section(label)
        text.add_not_prose(f"{name}\n")
        with suppress(UnreadableError):  # a film or a locked file does not cost the rest
            content = self.inner(data, name)
            text.add_outlined(content.text, content.outline, label)
            self.aside += [content.aside] if content.aside else []
        check_size(text.length, MAX_TEXT, "of text")

    def picture_text(self, page: int, load: Callable[[], Image]) -> str:
        """What OCR has read there. Until it has, this is empty and the picture is listed."""
        key = f"{self._digest}:{page}"
        if key not in self.visit.recognised:
            self.visit.pictures[key] = load
        return self.visit.recognised.get(key, "")

    @cached_property
    def _digest(self) -> str:
        return xxh3_128_hexdigest(self.data)


def _read(identified: Identified, original: Original) -> Content:
    if identified.format.role is Role.CONTAINER:
        content = _read_members(identified, original)
    else:
        content = module_of(identified.format).read(original)
    check_size(len(content.text), MAX_TEXT, "of text")
    if original.aside:
        return replace(content, aside="\n".join([content.aside, *original.aside]))
    return content


def _read_members(identified: Identified, original: Original) -> Content:
    check_depth(original.depth + 1)
    container = container_of(identified)
    text = TextBuilder()
    for member in container.members(original.visit.allowance):
        data = b""
        with suppress(UnreadableError):
            data = container.bytes_of(member.key, member.size)
        if member.is_message:
            original.attach(text, data, "message.eml", "")
        else:
            original.attach(text, data, member.name, "")
    whole, outline = text.finish()
    return Content(whole, identified.extension or "txt", outline=outline)
