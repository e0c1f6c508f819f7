"""AsciiDoc."""

import re

from lisd.readers.content import Content
from lisd.readers.written.markup import Markup, emphasis
from lisd.readers.written.properties import with_properties

_MARKUP = Markup(
    "adoc",
    (
        r"\n(?P<fence>-{4,}|\.{4,}|\+{4,})(?=\n)(?P<code>(?s:.*?))(?:\n(?P=fence)(?=\n|\Z)|\Z)",
        r"\n={1,6} +(?P<heading>.*)",
        r"\n(?P<hidden>//.*|:[\w!-]+:.*|\[.*\](?=\n)|\w+::\S*\[.*)",
        r"`(?P<code>[^`\n]+)`",
        *map(emphasis, "*_"),
    ),
)


def read_asciidoc(source: str) -> Content:
    stated = re.findall(r"(?m)^:(author|revdate|tags|keywords):(.*)", source)
    properties = [(key.removeprefix("rev"), value) for key, value in stated]
    if title := re.search(r"(?m)^= +(.+)", source):
        properties.append(("title", title[1]))
    return with_properties(_MARKUP.read(source), properties, "header")
