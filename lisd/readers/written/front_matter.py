"""YAML or TOML front matter. Whatever is broken in it, its words stay searchable."""

import re
from typing import NamedTuple

from lisd.readers.written.properties import BUILT_IN_KEYS, MOST_VALUES, TAG_KEYS, Property

_BLOCK = re.compile(
    r"\s*(?:---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)|\+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_USUAL_KEY = re.compile(rf"(?im)^({'|'.join(BUILT_IN_KEYS)}|created)[ \t]*[:=]")
# A key with the lines that continue its value
_YAML_ENTRY = re.compile(
    r"""(?m)^["']?(\w[^\n:"']{0,60})["']?:(?!//)(.*\n(?:[ \t#\]-].*\n|\n)*+)"""
)
# Most values are one line that means what it says, and need no parser.
_PLAIN_VALUE = re.compile(r"[ \t]*(\w[^\n#]*)\n*")
_UNQUOTED_LINK = re.compile(
    r"""(?m)(?:^|(?<=[\[,-]))[ \t]*(\[\[[^][\n"\\]+\]\])(?=[ \t]*(?:$|[,\]]))"""
)
_HASH_TAG = re.compile(r"(?m)(?<!^)(?<![\]\"'] )#(?=\w)")
_TAG_MARK = "\uff03"
_MAX_ENTRY = 8000  # characters; bounds the nesting that the parser meets


class FrontMatter(NamedTuple):
    properties: list[Property]
    words: str
    rest: str  # of the file, on the same lines as before


def split_front_matter(text: str) -> FrontMatter | None:
    block = _BLOCK.match(text)
    if block is None:
        return None
    source = block["yaml"] or block["toml"] or ""
    if block["yaml"]:
        entries = _YAML_ENTRY.findall(source)[:MOST_VALUES]
        if not entries and source.lstrip()[:1] not in "#{":
            return None  # a paragraph between two rules
        properties = [(key, _yaml_value(key.strip().lower(), written)) for key, written in entries]
    else:
        properties = _toml(source)
    return FrontMatter(
        properties,
        _USUAL_KEY.sub("", source),  # or "title" and "date" would find every note
        "\n" * block[0].count("\n") + text[block.end() :],
    )


def _yaml_value(key: str, written: str) -> object:
    """Entries are parsed one by one, so that a mistake in one does not cost the others."""
    if plain := _PLAIN_VALUE.fullmatch(written):
        is_spaced_list = key == "tags" and "," not in plain[1]  # as Jekyll and Obsidian read it
        return plain[1].split() if is_spaced_list else plain[1]
    import yaml

    written = written[:_MAX_ENTRY].expandtabs(2)
    if "[[" in written:  # to YAML, a link would be a list in a list
        written = _UNQUOTED_LINK.sub(r' "\1"', written)
    if key in TAG_KEYS:  # and `tags: #a #b` would be a comment
        written = _HASH_TAG.sub(_TAG_MARK, written)
    try:
        # The base loader leaves values as typed: the tags `no` and `1.10` are not False and 1.1.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        value = yaml.load(f"value: {written}", loader)["value"]
    except (yaml.YAMLError, RecursionError):
        line = written.partition("\n")[0].strip()  # most often a colon that needed quotes
        return line if key == "title" or line[:1].isalnum() else ""
    if key in TAG_KEYS:
        tags = value if isinstance(value, list) else [value]
        return [tag.replace(_TAG_MARK, "#") for tag in tags if isinstance(tag, str)]
    return value


def _toml(source: str) -> list[Property]:
    import tomllib

    try:
        return list(tomllib.loads(source).items())
    except (ValueError, RecursionError):
        return []
