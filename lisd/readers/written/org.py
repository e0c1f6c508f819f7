"""Org: its markup, its keywords and the tags of its headlines."""

import re

from lisd.readers.content import Content
from lisd.readers.written.markup import Markup, emphasis
from lisd.readers.written.properties import Property, with_properties

_HEADLINE_TAGS = r":(?:[\w@#%]+:)+"
_MARKUP = Markup(
    "org",
    (
        r"\n[ \t]*+#\+(?i:begin_(?:src|example|export))(?P<hidden>.*)"
        r"(?P<code>(?s:.*?))(?:\n[ \t]*+#\+(?i:end_)\w+|\Z)",
        r"\n#\+(?i:title):[ \t]*(?P<heading>.*)",
        r"\n[ \t]*+#\+(?i:caption|subtitle|description):[ \t]*(?P<prose>.*)",
        r"\n[ \t]*+#(?:\+\w+:?| )(?P<hidden>.*)",
        r"\n[ \t]*+:(?:PROPERTIES|LOGBOOK):(?P<hidden>(?:\n[ \t]*+(?!:END:)[:C-].*)*+)"
        r"(?:\s*:END:)?",
        r"\n\*+ +(?P<code>(?:(?:TODO|DONE|NEXT|WAITING|CANCELLED) +)?(?:\[#\w\] +)?)"
        rf"(?P<heading>.*?)(?P<code>[ \t]{_HEADLINE_TAGS})?(?= ?(?:\n|\Z))",
        r"\n(?P<code>[ \t]*+(?:SCHEDULED|DEADLINE|CLOSED|CLOCK|): .*)",
        r"\[\[(?:file:)?(?P<link>[^][\n]+)\]\[(?P<prose>[^][]+)\]\]",
        r"\[\[(?:file:)?(?P<name>[^][\n]+)\]\]",
        *(emphasis(sign).replace("<prose>", "<code>") for sign in "=~"),
        *map(emphasis, "*/_+"),
    ),
)
_BLOCK_OR_KEYWORD = re.compile(
    r"(?im)^[ \t]*+#\+begin_(?s:.*?)(?:^[ \t]*+#\+end_|\Z)|^#\+(\w+):(.*)"
    rf"|^\*+ .*[ \t]({_HEADLINE_TAGS})[ \t]*$"
)
_FILE_DRAWER = re.compile(r"\s*:PROPERTIES:\n((?::.*\n)*?):END:")
# These steer Emacs or its exporters, or belong to one table or picture. TAGS lists possible tags.
_SETTINGS = re.compile(
    r"(?i)startup|options|(?:seq_|typ_)?todo|tags|priorities|property|setupfile|include|macro|link"
    r"|name|caption|results|tblfm|columns|archive|call|header|bind|toc|\w+_tags"
    r"|(?:attr|html|latex|beamer|export|odt|texinfo|reveal|cite)(?:_\w+)?"
)


def read_org(source: str) -> Content:
    drawer = _FILE_DRAWER.match(source)
    properties: list[Property] = re.findall(r"(?m)^:([^\s:]+):(.*)", drawer[1]) if drawer else []
    for key, value, headline_tags in _BLOCK_OR_KEYWORD.findall(source):
        if headline_tags or key.lower() == "filetags":
            properties.append(("tags", re.split(r"[\s:]+", headline_tags or value)))
        elif key and not _SETTINGS.fullmatch(key):
            properties.append((key, value))
    return with_properties(_MARKUP.read(source), properties, "header")
