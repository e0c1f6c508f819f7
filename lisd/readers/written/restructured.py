"""reStructuredText, with Sphinx's roles and directives."""

from dataclasses import replace

from lisd.readers.content import Content
from lisd.readers.written.markup import Markup, emphasis

_CODE = "code|code-block|sourcecode|parsed-literal|math|raw|doctest|test\\w+|productionlist|toctree"
_ASIDES = """
    admonition attention caution danger deprecated error hint important note rubric seealso sidebar
    tip topic versionadded versionchanged warning
"""
_ORNAMENT = r"[-=~^\"'`*+#:._]"
_PHRASE = r"[^`<]{1,500}+"


def _indented(indent: str) -> str:
    """The following lines that are blank or start with that indent."""
    return rf"(?:\n(?:{indent}.*|[ \t]*(?=\n)))*+"


_MARKUP = Markup(
    "rst",
    (
        rf"\n(?P<a>[ \t]*+)\.\. (?P<hidden>(?:{_CODE})::)(?P<hidden>[ ]\w+(?=\n))?(?P<code>.*"
        + _indented(r"(?P=a)[ \t]")
        + ")",
        rf"\n[ \t]*+\.\. (?P<hidden>{'|'.join(_ASIDES.split())})::",
        r"\n[ \t]*+\.\. (?:\|[^|\n]+\| )?(?P<hidden>[\w:-]+::)(?P<code>.*(?:\n[ \t]+:.*)*+)",
        r"\n[ \t]*+\.\. (?P<code>\[[^]\n]+\])",
        r"\n(?P<b>[ \t]*+)\.\.(?=\s)(?P<hidden>.*" + _indented(r"(?P=b)[ \t]") + ")",
        rf"\n(?:{_ORNAMENT}{{3,}}+ *\n *)?(?P<heading>\S.*+)\n{_ORNAMENT}{{3,}}+ *(?=\n|\Z)",
        r"\n(?P<code>[ \t]*+>>> .*(?:\n[ \t]*\S.*)*+)",
        r"\n:(?P<prose>[^:\n`]{1,60}:)(?=\s)",
        r"\n[ \t]++:(?P<code>[^:\n`]{1,60}:)(?=\s)",
        r":(?P<code>: *\n(?:[ \t]*\n)++(?P<c>[ \t]++).*" + _indented("(?P=c)") + ")",
        r":(?:doc|download):`(?:(?P<prose>[^`<]{1,500}) <(?P<link>[^`>]+)>|(?P<name>[^`]+))`",
        rf":(?:ref|term|dfn|emphasis|strong|abbr):`(?P<prose>{_PHRASE})(?P<hidden><[^`>]+>)?`",
        rf":(?P<hidden>[a-z][\w:-]{{0,40}}):`[~!]?(?P<code>{_PHRASE})(?P<hidden><[^`>]+>)?`",
        r"``(?P<code>[^`]{1,500}+)``",
        r"`(?P<prose>[^`<]{1,500})\s<(?P<link>[^`>]+)>`__?",
        rf"`(?P<prose>{_PHRASE})`__?",
        rf"`(?P<code>{_PHRASE})`",
        r"\*\*(?=\S)(?P<prose>[^*]{1,500}+)(?<=\S)\*\*",
        emphasis("*"),
    ),
)


def read_restructured(source: str) -> Content:
    content = _MARKUP.read(source)
    start, end = content.outline.headings[0] if content.outline.headings else (0, 0)
    return replace(content, title=content.text[start:end])
