"""The documents of a container, with those of the containers in it, as one flat list."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from xxhash import xxh3_128_digest

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.container import Container, Key, Member
from lisd.readers.content import Part
from lisd.readers.disk import DiskFile
from lisd.readers.formats import Role
from lisd.readers.identify import Identified, container_of, identify
from lisd.readers.limits import MAX_DEPTH, Allowance

Route = tuple[Member, ...]
"""A part's locator: the member that it is, after the members that hold it."""


def parts_of(identified: Identified) -> list[Part]:
    parts: dict[str, Part] = {}
    for part in _walk(container_of(identified), (), Allowance()):
        name = part.name
        if name in parts:
            name = f"{name}~{part.digest.hex()[:12]}"
        if name in parts:  # a third copy, byte for byte
            name = f"{name}~{len(parts)}"
        parts[name] = part if name == part.name else replace(part, name=name)
    return list(parts.values())


def route_of(part: Part) -> Route:
    return cast(Route, part.locator)


def _walk(container: Container, above: Route, allowance: Allowance) -> Iterator[Part]:
    for member in container.members(allowance):
        route = (*above, member)
        if member.is_message:
            allowance.spend(0, members=1 if above else 0)
            yield _part(route, member.digest)
            continue
        try:
            data = container.bytes_of(member.key, member.size)
        except UnreadableError as error:
            if error.cause.may_pass:
                raise
            # It is found by its name, and reading it gives the reason.
            yield _part(route, xxh3_128_digest(f"{member.name}\0{member.size}".encode()))
        else:
            yield from _inner_parts(data, route, allowance) or [
                _part(route, container.digest(data))
            ]


def _inner_parts(data: bytes, route: Route, allowance: Allowance) -> list[Part]:
    """None if the member is a document, or a container that cannot be opened."""
    try:
        identified = identify(io.BytesIO(data), route[-1].name)
        if identified.format.role is Role.CONTAINER and len(route) < MAX_DEPTH:
            return list(_walk(container_of(identified), route, allowance))
    except UnreadableError:
        allowance.spend(0)  # raises again if the whole file is what is too large
    return []


def _part(route: Route, digest: bytes) -> Part:
    last = route[-1]
    name = "/".join(member.name for member in route)
    file_name = "" if last.is_message else last.name.rpartition("/")[2]
    return Part(name, digest, last.size, route, file_name, last.tags)


@dataclass
class _Open:
    """A container, and the one within it that was last used."""

    container: Container
    inner: "tuple[Key, _Open] | None" = None

    def load(self, route: Route, digest: bytes) -> bytes | None:
        """None if something else lies there now."""
        member = route[0]
        if len(route) == 1:
            data = self.container.bytes_of(member.key, member.size)
            return self.container.as_saved(data) if self.container.digest(data) == digest else None
        if self.inner is None or self.inner[0] != member.key:
            data = self.container.bytes_of(member.key, member.size)
            self.inner = member.key, _Open(container_of(identify(io.BytesIO(data), member.name)))
        return self.inner[1].load(route[1:], digest)


@dataclass
class _LastFile:
    """Parts are asked for one by one, and opening a tar.gz for each would take quadratic time."""

    file: DiskFile
    name: str
    top: _Open
    listed: dict[bytes, Part] = field(default_factory=dict)  # by digest, once a part has moved

    def load(self, part: Part) -> bytes:
        try:
            data = self.top.load(route_of(part), part.digest)
        except UnreadableError:
            if self._today(part).locator == part.locator:
                raise
            data = None
        if data is None:
            data = self.top.load(route_of(self._today(part)), part.digest)
        if data is None:
            raise _gone()
        return data

    def _today(self, part: Part) -> Part:
        if not self.listed:
            self.file.seek(0)
            identified = identify(self.file.stream, self.name)
            self.listed = {now.digest: now for now in parts_of(identified)}
            self.top = _Open(container_of(identified))
        if part.digest not in self.listed:
            raise _gone()
        return self.listed[part.digest]


_last: _LastFile | None = None


def bytes_of(file: DiskFile, name: str, part: Part) -> bytes:
    """The member with the part's digest, which a program may have moved since it was listed."""
    global _last
    if _last is None or _last.file.version != file.version:
        _last = None  # its memory is free before the next is opened
        _last = _LastFile(file, name, _Open(container_of(identify(file.stream, name))))
    _last.file.descriptor = file.descriptor
    return _last.load(part)


def _gone() -> UnreadableError:
    return UnreadableError("no longer in its container", Cause.CHANGED)
