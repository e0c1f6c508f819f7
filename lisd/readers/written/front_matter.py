"""YAML or TOML front matter. Whatever is broken in it, its words stay in the text."""

import re

from lisd.readers.content import Content
from lisd.readers.metadata import parse_date

_KEYS = "title|authors?|date|created|tags?"
_BLOCK = re.compile(
    r"\s*(?:---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)|\+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_KEY = re.compile(rf"(?im)^({_KEYS})[ \t]*[:=]")
# A key with the lines that continue its value
_YAML_ENTRY = re.compile(rf"(?im)^({_KEYS})[ \t]*:(.*\n(?:[ \t#\]-].*\n|\n)*)")
_TAG_MARK = "\uff03"
_MAX_ENTRY = 8000  # characters; bounds the nesting that the parser meets


def split_front_matter(text: str) -> tuple[Content, str] | None:
    """The front matter, as a document of its own, and the rest on the same lines as before."""
    block = _BLOCK.match(text)
    if block is None:
        return None
    source = block["yaml"] or block["toml"] or ""
    values = _yaml(source) if block["yaml"] else _toml(source)

    def field(*keys: str) -> list[str]:
        return next((_strings(values[key]) for key in keys if key in values), [])

    front = Content(
        _KEY.sub("", source),  # or "title" and "date" would find every note
        "md",
        " ".join(field("title")),
        ", ".join(field("author", "authors")),
        parse_date(" ".join(field("date", "created"))),
        _tags(field("tags", "tag")),
    )
    return front, "\n" * block[0].count("\n") + text[block.end() :]


def _yaml(source: str) -> dict[str, object]:
    """Entries are parsed one by one, so that a mistake in one does not cost the others."""
    import yaml

    # The base loader leaves values as typed: the tags `no` and `1.10` are not False and 1.1.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    values = {}
    for key, written in _YAML_ENTRY.findall(source):
        key = key.lower()
        entry = f"value: {written[:_MAX_ENTRY].expandtabs(2)}"
        if key.startswith("tag"):  # to YAML, `tags: #a #b` would be a comment
            entry = re.sub(r"(?m)(?<!^)#(?=\w)", _TAG_MARK, entry)
        try:
            values[key] = yaml.load(entry, loader)["value"]
        except (yaml.YAMLError, RecursionError):
            if key == "title":  # most often a colon that needed quotes
                values[key] = written.partition("\n")[0]
    return values


def _toml(source: str) -> dict[str, object]:
    import tomllib

    try:
        return {key.lower(): value for key, value in tomllib.loads(source).items()}
    except (ValueError, RecursionError):
        return {}


def _strings(value: object) -> list[str]:
    """A scalar or a list of them. Of a table, as in `author: {name: ...}`, the name."""
    items = value if isinstance(value, list) else [value]
    items = [item.get("name", "") if isinstance(item, dict) else item for item in items]
    return [str(item) for item in items if not isinstance(item, list | dict)]


def _tags(written: list[str]) -> tuple[str, ...]:
    written = [value.replace(_TAG_MARK, "#") for value in written]
    tags = (tag.strip() for value in written for tag in re.split(r",|(?:^|\s)#", value))
    return tuple(tag for tag in tags if tag not in ("null", "~"))
