"""An EPUB, with a section for each chapter."""

from urllib.parse import unquote, urljoin

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.office.draft import Draft
from lisd.readers.office.parts import Parts
from lisd.readers.written.html import declared_encoding, read_html


def read_epub(parts: Parts) -> Content:
    def attributes(part: str, element: str) -> list[dict[str, str]]:
        return [found.attrib for name, found in parts.elements(part) if name == element]

    index = attributes("META-INF/container.xml", "rootfile")[0]["full-path"]
    pages = {
        item["id"]: unquote(urljoin(index, item["href"]))
        for item in attributes(index, "item")
        if "html" in item.get("media-type", "")
    }
    in_order = dict.fromkeys([*(ref["idref"] for ref in attributes(index, "itemref")), *pages])
    names = [pages[key] for key in in_order if pages.get(key) in parts.names]
    locked = attributes("META-INF/encryption.xml", "CipherReference")  # often only fonts
    if any(unquote(reference["URI"]) in names for reference in locked):
        raise UnreadableError("locked by DRM", Cause.LOCKED)
    draft = Draft()
    for number, data in enumerate(map(parts.read, names), 1):
        chapter = read_html(decode(data, declared_encoding(data)))
        # Its <title> is often the book's.
        heading = "".join(chapter.text[start:end] for start, end in chapter.outline.headings[:1])
        if heading.lower().startswith("chapter "):
            heading = heading[len("chapter ") :]
        draft.start_section("chapter", heading or str(number))
        draft.add_content(chapter)
    return draft.finish("epub", parts, index)
