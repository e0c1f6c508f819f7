"""One document: its screen, its pages as images, and its own bytes."""

import os
from urllib.parse import quote

from starlette.responses import Response

from lisd.library import Library
from lisd.model.addresses import address_of
from lisd.model.given import GIVEN
from lisd.query.results import Answer
from lisd.readers.page_image import MEDIA_TYPE
from lisd_cli.tagging import to_pick_from
from lisd_cli.web.parameters import Parameters
from lisd_cli.web.rendering import Screen, condition

_RELATED = 6
_MOST_IN_A_THREAD = 200
_USUAL_WIDTH = 1200  # pixels


def document(library: Library, parameters: Parameters) -> Screen:
    file, query = parameters.text("file"), parameters.text("q")
    page = library.page(file, query, number=parameters.number("page"))
    info = library.show(file)
    address = address_of(info.path, info.part)
    groups = library.duplicates(condition("path", address))
    return Screen(
        "document",
        query=query,
        address=address,
        title=info.title or os.path.basename(address),
        info=info,
        page=page,
        given={name for name, source in info.sources.items() if source == GIVEN},
        thread=_thread(library, info.fields.get("thread", [])),
        suggestions=to_pick_from(library, address, "tag", "field"),
        related=[near for near in library.related(address, limit=_RELATED) if not near.copy],
        copies=groups[0] if groups else None,
    )


def _thread(library: Library, names: list[str | float]) -> Answer | None:
    if not names:
        return None
    messages = library.query(condition("thread", names[0]), limit=_MOST_IN_A_THREAD, steps=0)
    return messages if messages.count > 1 else None


def known_tags(library: Library, parameters: Parameters) -> Screen:
    return Screen("tags", tags=[entry.tag for entry in library.tags.counts()])


def image(library: Library, parameters: Parameters) -> Response:
    """Always drawn anew as a JPEG, so nothing of the file itself reaches the browser."""
    drawn = library.page_images.draw(
        parameters.text("file"),
        parameters.number("page") or 1,
        width=parameters.number("width") or _USUAL_WIDTH,
        query=parameters.text("q"),
    )
    # A minute spares the workers while a query is typed, and its hits stay much the same.
    return Response(drawn, media_type=MEDIA_TYPE, headers={"Cache-Control": "private, max-age=60"})


def original(library: Library, parameters: Parameters) -> Response:
    """Only ever as a download: shown here, a document's HTML or SVG could act as the user."""
    file = parameters.text("file")
    data, info = library.raw(file), library.show(file)
    name = "message.eml" if info.part and info.type == "mail" else info.part or info.path
    spelt = quote(os.path.basename(name), errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{spelt}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(data, media_type="application/octet-stream", headers=headers)
