"""The block of `Key: value` lines that opens a note, or follows its title."""

import re
from dataclasses import replace

from lisd.model.values import Span
from lisd.readers.content import Content
from lisd.readers.metadata import first_line
from lisd.readers.outlining import is_within, outline_of

# The key has up to three words. Logseq doubles the colon. Indented lines continue the value.
_ENTRY = re.compile(
    r"([^\W\d_][\w-]{0,30}(?: [\w-]{1,20}){0,2})::?(?=\s|\Z)(.*(?:\n[ \t]+\S.*)*+)(?:\n|\Z)"
)
_SPACE = re.compile(r"\s*")
_SURE_KEYS = {"title", "author", "authors", "date", "tags"}  # these are a header even when alone
_TITLE_KEYS = ("title", "subject")
_PROSE_KEYS = {"abstract", "description", "keywords", "summary", "topic", *_TITLE_KEYS}
_SENTENCE = 8  # words; a value so long is prose under any key


def with_header(content: Content) -> Content:
    entries = _entries(content)
    keys = [entry[1].lower() for entry in entries]
    is_dialogue = len(keys) - len(set(keys)) > len(keys) // 4
    if is_dialogue or (len(keys) < 2 and not _SURE_KEYS.intersection(keys)):
        return content
    from lisd.readers.written.properties import with_properties

    not_prose, headings = list(content.outline.not_prose), list(content.outline.headings)
    properties = []
    for key, entry in zip(keys, entries, strict=True):
        is_prose = key in _PROSE_KEYS or len(entry[2].split()) >= _SENTENCE
        not_prose.append((entry.start(), entry.start(2) if is_prose else entry.end()))
        if key in _TITLE_KEYS:
            headings.append(entry.span(2))
        properties.append(("title" if key == "subject" and "title" not in keys else key, entry[2]))
    outline = outline_of(content.text, not_prose, headings)
    title = content.title
    if title.startswith(entries[0][1] + ":"):  # plain text is titled by its first line
        title = first_line(content.text[entries[-1].end() :])
    return with_properties(replace(content, title=title, outline=outline), properties, "header")


def _entries(content: Content) -> list[re.Match[str]]:
    text = content.text
    position = _past_space(text, 0)
    title: Span = content.outline.headings[0] if content.outline.headings else (len(text), 0)
    if title[0] <= position:
        position = _past_space(text, title[1])
    entries: list[re.Match[str]] = []
    while entry := _ENTRY.match(text, position):
        if is_within(content.outline.not_prose, position) and content.type == "md":
            break  # a block of code
        entries.append(entry)
        position = entry.end()
    return entries


def _past_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
