"""What all notes may have, whatever their markup: front matter, a header, tags and links."""

from dataclasses import replace

from lisd.readers.content import Content
from lisd.readers.metadata import first_line
from lisd.readers.written.header import with_header
from lisd.readers.written.plain import read_plain
from lisd.readers.written.references import inline_tags, link_fields, wiki_links

NOTE_TYPES = ("txt", "md", "rst", "org", "adoc")


def read_note(text: str, kind: str) -> Content:
    if text[:64].lstrip().startswith(("---", "+++")):
        from lisd.readers.written.front_matter import split_front_matter
        from lisd.readers.written.properties import with_properties

        if front := split_front_matter(text):
            body = _read_body(front.rest, kind)
            body = replace(body, aside=f"{front.words}\n{body.aside}")
            return with_properties(body, front.properties, "front matter")
    return _read_body(text, kind)


def _read_body(source: str, kind: str) -> Content:
    content = _read_markup(source, kind)
    if kind != "md" and (tags := inline_tags(content.text, content.outline, source, strict=True)):
        content = replace(content, tags=content.tags + tags)
    if kind == "txt" and (links := wiki_links(content.text, content.outline)):
        content = replace(content, fields=link_fields(links))
    return with_header(content)


def _read_markup(source: str, kind: str) -> Content:
    if kind == "md":
        from lisd.readers.written.markdown import read_markdown

        return read_markdown(source)
    if kind == "rst":
        from lisd.readers.written.restructured import read_restructured

        return read_restructured(source)
    if kind == "org":
        from lisd.readers.written.org import read_org

        return read_org(source)
    if kind == "adoc":
        from lisd.readers.written.asciidoc import read_asciidoc

        return read_asciidoc(source)
    return read_plain(source, kind, first_line(source))
