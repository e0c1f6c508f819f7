"""Markdown as its reader sees it, with every word on the line that it has in the file."""

# mypyc: compile

import re
from html import unescape
from typing import Any, Final

from pyromark import Markdown, Options

from lisd.readers.content import Content
from lisd.readers.outlining import TextBuilder
from lisd.readers.written.elements import CODE, HEADINGS, INLINE
from lisd.readers.written.references import inline_tags, link_fields

_PARSER: Final = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
# HTML in Markdown comes in unbalanced scraps, for which an HTML parser would give no lines.
_MARKUP: Final = re.compile(
    r"(?is)<!--(?P<comment>.*?)(?:-->|\Z)|<(?P<program>script|style)\b.*?(?:</(?P=program)>|\Z)"
    r"|<(?P<closing>/?)(?P<name>[a-z][\w:-]*+)(?P<attributes>[^<>]*+)>"
)
_WORDY_ATTRIBUTE: Final = re.compile(r"""(?i)\b(?:href|src|alt|title)=("[^"]*"|'[^']*'|\S+)""")
# What the usual editors hide beyond CommonMark: ==highlights==, [!callouts] and {#anchors}
_EXTENSION: Final = re.compile(r"==(?=\S)([^=]+)(?<=\S)==|^\[![\w-]+\][+-]? ?| \{#[\w:-]+\}$")


def read_markdown(source: str) -> Content:
    """`source` has no front matter. The title is empty unless a heading stands over the note."""
    page = _Page(source)
    events: Any = _PARSER.events_with_range(source, merge_text=True)
    for event, place in events:
        page.take(event, place)
    text, outline = page.text.finish()
    start, end = page.title_span()
    return Content(
        text,
        "md",
        text[start:end],
        tags=inline_tags(text, outline, source),
        aside="\n".join(page.hidden + page.targets),
        outline=outline,
        fields=link_fields(page.targets),
    )


class _Page:
    """Takes the parser's events one by one."""

    def __init__(self, source: str) -> None:
        self.text = TextBuilder()
        self.targets: list[str] = []  # of links
        self.hidden: list[
            str
        ] = []  # comments, tooltips, and the addresses and descriptions of images
        self._source = source.encode()  # the parser counts in bytes
        self._position = 0  # in the source, up to which its lines are counted
        self._lines_behind = 0  # line ends in the source so far, less those in the text
        self._starts: dict[str, int] = {}  # in the text, of each open heading, image or code
        self._headings: list[tuple[str, int, int]] = []  # level, start and end
        self._first_words = -1  # where the text's first paragraph starts
        self._item_numbers: list[int] = []  # of each open list; -1 if it has bullets
        self._html: list[str] = []  # the lines of an open block

    def title_span(self) -> tuple[int, int]:
        """The first heading, if it is of the top level and not just one of several parts."""
        if not self._headings or self._headings[0][0] != "h1":
            return 0, 0
        _, start, end = self._headings[0]
        is_first = self._first_words < 0 or start <= self._first_words
        is_alone = all(level != "h1" for level, _, _ in self._headings[1:])
        return (start, end) if is_first or is_alone else (0, 0)

    def take(self, event: Any, place: Any) -> None:
        if isinstance(event, str):
            if event != "Rule":
                self._write("\n")
            return
        kind, value = event.popitem()
        if kind == "End":
            self._end(*_name_and_details(value))
        elif kind == "Html":
            self._html.append(value)
        else:
            self._catch_up(place["start"])
            if kind == "Start":
                self._start(*_name_and_details(value))
            else:
                self._leaf(kind, value)

    def _leaf(self, kind: str, value: Any) -> None:
        start = self.text.length
        if "Image" in self._starts:  # a reader sees the picture, and a badge is no part of a title
            self.hidden.append(str(value))
        elif kind == "Text":
            if "CodeBlock" not in self._starts and ("==" in value or "[!" in value or "{" in value):
                value = _EXTENSION.sub(r"\1", value)
            self._write(value)
        elif kind == "InlineHtml":
            self._write_html(value)
        elif kind == "TaskListMarker":
            self._write("[x] " if value else "[ ] ")
        elif kind == "InlineMath" and value[0].isdigit():  # as in $5-$10
            self._write(f"${value}$")
        else:
            if kind == "FootnoteReference":
                value = f"[{value}]"
            self._write(f"${value}$" if kind.endswith("Math") else value)
            self.text.mark_not_prose(start)

    def _start(self, name: str, details: Any) -> None:
        if name == "Paragraph":
            if self._first_words < 0:
                self._first_words = self.text.length
        elif name in ("Heading", "CodeBlock"):
            self._starts[name] = self.text.length
        elif name in ("Link", "Image"):
            is_link = name == "Link" or not isinstance(details["link_type"], str)  # or ![[note]]
            if not is_link:
                self._starts[name] = self.text.length
                self._write(" ")
            if not details["dest_url"].startswith("data:"):
                is_file = is_link and details["link_type"] != "Email"
                (self.targets if is_file else self.hidden).append(details["dest_url"])
            if details["title"]:
                self.hidden.append(details["title"])
        elif name == "List":
            self._item_numbers.append(-1 if details is None else details)
        elif name == "Item":  # its mark also keeps a phrase from running on into the next item
            number = self._item_numbers[-1]
            indent = "  " * min(len(self._item_numbers) - 1, 8)
            self._write(f"{indent}- " if number < 0 else f"{indent}{number}. ")
            if number >= 0:
                self._item_numbers[-1] += 1
        elif name in ("TableHead", "TableRow"):
            self._write("| ")
        elif name == "FootnoteDefinition":
            self.text.add_not_prose(f"[{details}] ")

    def _end(self, name: str, details: Any) -> None:
        if name == "Heading":
            self._close_heading(details.lower(), self._starts.pop(name))
        elif name == "CodeBlock":
            self.text.mark_not_prose(self._starts.pop(name))
        elif name == "List":
            self._item_numbers.pop()
        elif name == "TableCell":
            self._write(" | ")
        elif name == "Image":
            self._starts.pop(name, 0)
        elif name == "HtmlBlock":
            self._write_html("".join(self._html))
            self._html.clear()

    def _close_heading(self, level: str, start: int) -> None:
        self.text.mark_heading(start)
        self._headings.append((level, start, self.text.length))

    def _write_html(self, html: str) -> None:
        position = 0
        for found in _MARKUP.finditer(html):
            self._write(unescape(html[position : found.start()]))
            position = found.end()
            if found["name"]:
                self._element(found["name"].lower(), bool(found["closing"]))
                self.hidden += _WORDY_ATTRIBUTE.findall(found["attributes"])
            else:
                self.hidden.append(found["comment"] or found[0])
            self._write("\n" * found[0].count("\n"))
        self._write(unescape(html[position:]))

    def _element(self, name: str, closing: bool) -> None:
        if not closing:
            if name not in INLINE:
                self._write(" ")
            self._starts[name] = self.text.length
            return
        start = self._starts.pop(name, self.text.length)
        if name in CODE:
            self.text.mark_not_prose(start)
        elif name in HEADINGS:
            self._close_heading(name, start)
        if name not in INLINE:
            self._write(" ")

    def _write(self, text: str) -> None:
        self.text.add(text)
        if "\n" in text:
            self._lines_behind -= text.count("\n")

    def _catch_up(self, position: int) -> None:
        """Add the line ends that stood in markup, up to this position in the source."""
        if position > self._position:
            self._lines_behind += self._source.count(b"\n", self._position, position)
            self._position = position
        if self._lines_behind > 0:
            self._write("\n" * self._lines_behind)


def _name_and_details(tag: Any) -> tuple[str, Any]:
    name, details = (tag, None) if isinstance(tag, str) else tag.popitem()
    return name, details
