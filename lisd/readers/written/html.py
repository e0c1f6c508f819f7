"""HTML: the words that a browser shows, and the page's title, author and date."""

# mypyc: compile

import re
from typing import Any, Final

from selectolax.lexbor import LexborHTMLParser

from lisd.readers.content import Content
from lisd.readers.kinds import HEAD
from lisd.readers.metadata import parse_date, title_of
from lisd.readers.outlining import TextBuilder
from lisd.readers.written.elements import CODE, HEADINGS, INLINE

_UNSEEN: Final = frozenset(("script", "style", "template", "iframe", "noembed", "noframes", "rp"))
_FURNITURE: Final = frozenset(("nav", "footer", "address", "button", "select"))
_FURNITURE_ROLES: Final = ("navigation", "menu", "search", "contentinfo", "banner")
_FURNITURE_CLASSES: Final = frozenset(
    ("nav", "navbar", "navheader", "navfooter", "navigation", "breadcrumbs", "footer", "toc")
)
_DATES: Final = ("date", "dc.date", "dcterms.created", "article:published_time", "citation_date")
_DECLARATION: Final = re.compile(
    rb"""<(?i:meta|\?xml)[^<>]{0,200}?(?i:charset|encoding)\s*=\s*["']?([\w-]+)"""
)
_SELF_CLOSED: Final = re.compile(r"<(?i:script|title|style|textarea|iframe)\b[^<>]*/>")  # XHTML

# What may part two pieces of text, from the weakest to the strongest
_GAPS: Final = ("", " ", "\t", "\n", "\n\n")
_NONE: Final = 0
_SPACE: Final = 1
_CELL: Final = 2
_LINE: Final = 3
_PARAGRAPH: Final = 4
_GAP_AROUND: Final = (
    dict.fromkeys(INLINE, _NONE)
    | dict.fromkeys(("img", "input", "label", "q"), _SPACE)
    | dict.fromkeys(("td", "th"), _CELL)
    | dict.fromkeys(("br", "div"), _LINE)
)


def declared_encoding(data: bytes) -> str | None:
    found = _DECLARATION.search(data, 0, HEAD)
    return found[1].decode() if found else None


def read_html(source: str) -> Content:
    page = _Page()
    page.walk(LexborHTMLParser(_SELF_CLOSED.sub("", source)).root)
    text, outline = page.text.finish()
    start, end = page.titles.get("title") or page.titles.get("h1") or (0, 0)
    dates = [parse_date(page.meta[name]) for name in _DATES if name in page.meta]
    date = next(filter(None, dates), None)
    return Content(
        text,
        "html",
        title_of(text[start:end], text),
        page.meta.get("author", ""),
        date,
        aside="\n".join(page.hidden),
        outline=outline,
        date_source="header" if date else "",
    )


def _is_furniture(attributes: Any) -> bool:
    classes = attributes.sget("class").split()
    return attributes.sget("role") in _FURNITURE_ROLES or not _FURNITURE_CLASSES.isdisjoint(classes)


class _Page:
    """Takes the nodes of a page in the order of reading."""

    def __init__(self) -> None:
        self.text = TextBuilder()
        self.meta: dict[str, str] = {}
        self.titles: dict[str, tuple[int, int]] = {}  # the first <title>, <h1> and so on
        self.hidden: dict[str, None] = {}  # links to other sites, and readings above Japanese words
        self._gap = _NONE  # owed before the next words
        self._depth = 0  # open elements
        self._starts: list[int] = []  # of the first words in each of them that has some yet
        self._open_links = 0
        self._open_preformatted = 0
        self._link_end = -1
        self._line_start = 0
        self._line_has_own_words = (
            False  # outside links. If not, it is a menu or a list of contents.
        )

    def walk(self, root: Any) -> None:
        """Without recursion, since pages nest thousands of levels deep."""
        parents: list[tuple[Any, str]] = []
        node = root
        while True:
            while node is None:
                if not parents:
                    self._end_line()
                    return
                node, name = parents.pop()
                self._leave(node, name)
                node = node.next if parents else None
            tag: str = node.tag or "-comment"
            if tag == "-text":
                self._write(node.text_content)
            elif tag == "rt":
                self.hidden[node.text()] = None
            elif tag not in _UNSEEN and tag != "-comment":
                self._enter(node, tag)
                parents.append((node, tag))
                node = node.first_child
                continue
            node = node.next

    def _enter(self, node: Any, tag: str) -> None:
        self._depth += 1
        self._part(_GAP_AROUND.get(tag, _PARAGRAPH))
        if tag == "a":
            if self.text.length == self._link_end:  # a menu's entries may touch
                self._part(_SPACE)
            target: str = node.attrs.sget("href")
            if target:
                self._open_links += 1
            if target.startswith(("http", "mailto:")):
                self.hidden[target.partition("?")[0]] = None  # the rest is mostly for tracking
        elif tag == "pre":
            self._open_preformatted += 1
        elif tag == "br" and self._gap == _LINE and node.prev and node.prev.tag == "br":
            self._part(_PARAGRAPH)
        elif tag == "sup" and not node.text(deep=False).isalpha():  # a footnote's number
            self._part(_SPACE)
        elif tag == "img":
            self._write(node.attrs.sget("alt"))
        elif tag == "input" and node.attrs.sget("type").lower() not in ("hidden", "password"):
            self._write(node.attrs.sget("value"))
        elif tag == "meta":
            name = node.attrs.sget("name") or node.attrs.sget("property")
            self.meta[name.lower()] = node.attrs.sget("content")

    def _leave(self, node: Any, tag: str) -> None:
        start = self._starts.pop() if len(self._starts) == self._depth else self.text.length
        self._depth -= 1
        if tag == "a":
            self._link_end = self.text.length
            if self._open_links and node.attrs.sget("href"):
                self._open_links -= 1
        elif tag in HEADINGS or (tag == "title" and node.parent.tag == "head"):
            self._line_has_own_words = True
            self.text.mark_heading(start)
            if start < self.text.length:
                self.titles.setdefault(tag, (start, self.text.length))
        elif tag in CODE or tag in _FURNITURE:
            self.text.mark_not_prose(start)
            if tag == "pre":
                self._open_preformatted -= 1
        elif tag in ("div", "ul") and _is_furniture(node.attrs):
            self.text.mark_not_prose(start)
        self._part(_GAP_AROUND.get(tag, _PARAGRAPH))

    def _part(self, gap: int) -> None:
        self._gap = max(self._gap, gap)

    def _write(self, written: str) -> None:
        if self._open_preformatted:
            words = written
        elif written.isspace():
            self._part(_SPACE)
            return
        else:
            words = written.strip()
            if written and written[0].isspace():
                self._part(_SPACE)
            words = words.replace("\n", " ")
            if "  " in words or "\t" in words:
                words = " ".join(words.split())
        if not words or words == "¶":  # the link that generators put after each heading
            return
        if self._gap >= _LINE:
            self._end_line()
        if self._gap and self.text.length:
            self.text.add(_GAPS[self._gap])
        while len(self._starts) < self._depth:
            self._starts.append(self.text.length)
        self.text.add(words)
        self._gap = _SPACE if written[-1].isspace() and not self._open_preformatted else _NONE
        if not self._open_links and not self._line_has_own_words:
            self._line_has_own_words = len(words.strip(" |·•»«›>/,.:-–—()[]0123456789")) > 0

    def _end_line(self) -> None:
        if not self._line_has_own_words:
            self.text.mark_not_prose(self._line_start)
        self._line_start = self.text.length
        self._line_has_own_words = False
