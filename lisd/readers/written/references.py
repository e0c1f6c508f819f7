"""What a note refers to in its text: `#tags`, and other notes."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from lisd.model.values import FieldValue, Outline
from lisd.readers.outlining import is_within

# The sign comes first because a pattern that starts with a literal is sought much faster.
_TAG = re.compile(
    r"#(?<![^\s*_~(]#)(\w[^\s!-,.:-@\[-^`{-~\u2000-\u206f\u3000-\u303f\uff00-\uff20]*)"
)
_NO_TAG = re.compile(
    r"""
      [\W\d_]*  | \d+[a-z]{1,2}                                      # issue #42, flat #4b
    | (?i:(?=.*\d)(?:[\da-f]{3}|[\da-f]{6,}) | ([a-f])\1{2}(?:\1{3})?)  # a colour or a commit
    | include | define | undef | ifn?def | if | elif | else | endif | pragma
    """,
    re.VERBOSE,
)
_END_OF_TAGS = re.compile(r"[ \t,]*(?:#|\n|\Z)")
_LONGEST_INDENT = 40
WIKI_LINK = re.compile(r"\[\[(\w[^][|\n]*+)[^][\n]*+\]\]")
_ELSEWHERE = re.compile(
    r"(?i)//|\*|www\.|[a-z][a-z\d+.-]*://|(?:mailto|tel|data|doi|id|javascript):"
)
_NOTE_EXTENSION = re.compile(r"(?i)\.(?:md|markdown|mdx|org|rst|txt)$")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def inline_tags(text: str, outline: Outline, source: str, strict: bool = False) -> tuple[str, ...]:
    """The tags in the prose of `text`, unless its `source` escapes them or makes them links.

    `strict` is for formats in which the sign also opens comments, quotations and part numbers.
    """
    if "#" not in text:
        return ()
    tags = []
    for found in _TAG.finditer(text):
        if strict and _is_doubtful(text, found):
            continue
        if not is_within(outline.not_prose, found.start()) and not _NO_TAG.fullmatch(found[1]):
            tags.append(found[1].rstrip("-/_"))
    if tags and source is not text:
        written = {tag.rstrip("-/_") for tag in _TAG.findall(source)}
        tags = [tag for tag in tags if tag in written]
    return tuple(tags)


def _is_doubtful(text: str, tag: re.Match[str]) -> bool:
    before = text[max(tag.start() - _LONGEST_INDENT, 0) : tag.start()].rpartition("\n")[2]
    opens_sentence = not before.strip(" \t>|#:") and not _END_OF_TAGS.match(text, tag.end())
    return opens_sentence or len(tag[1]) < 2 or tag[1].isupper()


def wiki_links(text: str, outline: Outline) -> list[str]:
    """The targets of the `[[links]]` in a text that has no markup otherwise."""
    links = WIKI_LINK.finditer(text) if "[[" in text else ()
    return [link[1] for link in links if not is_within(outline.not_prose, link.start())]


def link_fields(targets: Iterable[str], source: str = "text") -> tuple[FieldValue, ...]:
    """`links`, with the name of each note or file that is linked to: no folder and no `.md`."""
    names = dict.fromkeys(_name(target) for target in targets if not _ELSEWHERE.match(target))
    return tuple(
        FieldValue("links", name, source)
        for name in names
        if name.strip(".") and not name.lower().endswith(_PICTURES)
    )


def _name(target: str) -> str:
    path = unquote(re.split("#|::", target)[0]).rstrip("/\\")
    return _NOTE_EXTENSION.sub("", path.rpartition("/")[2].strip())
