"""HTML: the words that a browser shows, and the page's title, author and date."""

import re

from selectolax.lexbor import LexborHTMLParser

from lisd.readers.content import Content
from lisd.readers.kinds import HEAD
from lisd.readers.metadata import parse_date, title_of

_UNSEEN = "script, style, template, iframe, noembed, noframes, rp"
_INLINE = (
    "a, abbr, acronym, b, bdi, bdo, big, cite, code, data, del, dfn, em, font, i, ins, kbd, mark,"
    " nobr, s, samp, small, span, strike, strong, sub, sup, time, tt, u, var, wbr"
)
_DATES = ("date", "dc.date", "dcterms.created", "article:published_time", "citation_date")
_DECLARATION = rb"""(?i)<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)"""
_SELF_CLOSED = r"(?i)<(?:script|title|style|textarea|iframe)\b[^<>]*/>"  # XHTML


def declared_encoding(data: bytes) -> str | None:
    found = re.search(_DECLARATION, data[:HEAD])
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return found[1].decode() if found and b"utf" not in found[1].lower() else None


def read_html(source: str) -> Content:
    page = LexborHTMLParser(re.sub(_SELF_CLOSED, "", source))
    meta = {
        (node.attrs.sget("name") or node.attrs.sget("property")).lower(): node.attrs.sget("content")
        for node in page.tags("meta")
    }
    text = _visible_text(page)
    heading = page.css_first("head > title") or page.css_first("h1")
    title = heading.text() if heading else ""  # now with a break for each <br>
    dates = filter(None, (parse_date(meta[name]) for name in _DATES if name in meta))
    return Content(text, "html", title_of(title, text), meta.get("author", ""), next(dates, None))


def _visible_text(page: LexborHTMLParser) -> str:
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    for node in page.css("img[alt], input[value]:not([type=hidden], [type=password])"):
        node.insert_after((node.attrs.sget("alt") or node.attrs.sget("value")) + "\n")
    # A word runs on through inline tags, as in <b>W</b>ord, and ends at any other.
    for node in page.css(f":not(html, {_INLINE})"):
        node.insert_before("\n")
        node.insert_after("\n")
    for node in page.css("a + a, sup"):
        if node.tag == "a" or not node.text().isalpha():  # a menu; a footnote's number
            node.insert_before(" ")
    lines = page.root.text().split("\n") if page.root else []
    return "\n".join(filter(None, map(str.strip, lines)))
