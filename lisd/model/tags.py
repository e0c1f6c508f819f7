"""Tag names, and the tags that they entail. Letter case is kept but never matters."""

import unicodedata
from collections.abc import Iterable

from lisd.model.errors import UsageError

MOST_CHARACTERS = 2000
MOST_LEVELS = 32


def clean_tag(text: str) -> str:
    """The tag without stray spaces and slashes, or "" if the text cannot be one."""
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", text).split("/"))
    tag = "/".join(filter(None, levels))
    too_big = len(tag) > MOST_CHARACTERS or tag.count("/") >= MOST_LEVELS
    return "" if too_big or any(unicodedata.category(c) in ("Cc", "Cs") for c in tag) else tag


def require_tag(text: str) -> str:
    if tag := clean_tag(text):
        return tag
    raise UsageError(
        f"{text[:60]!r} cannot be a tag: a tag has 1 to {MOST_CHARACTERS} printable characters "
        f"and at most {MOST_LEVELS} levels"
    )


def distinct(tags: Iterable[str]) -> tuple[str, ...]:
    """Each tag once, in its first spelling."""
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(tag.casefold(), tag)
    return tuple(spellings.values())


def clean_tags(tags: tuple[str, ...]) -> tuple[str, ...]:
    """Of those that a file carries."""
    return distinct(filter(None, map(clean_tag, tags))) if tags else ()


def without(tags: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    folded = {tag.casefold() for tag in unwanted}
    return tuple(tag for tag in tags if tag.casefold() not in folded)


def is_below(tag: str, above: str) -> bool:
    """Whether it is that tag, or lies under it in the hierarchy."""
    return f"{tag}/".casefold().startswith(f"{above}/".casefold())


class Entailment:
    """`a/b` entails `a`, and the user's rules add more."""

    def __init__(self, rules: Iterable[tuple[str, ...]]) -> None:
        self._conclusions: dict[str, list[str]] = {}
        for premise, conclusion in rules:
            self._conclusions.setdefault(premise.casefold(), []).append(conclusion)

    def above(self, tag: str) -> list[str]:
        """The tags that follow in one step."""
        parent = tag.rpartition("/")[0]
        return ([parent] if parent else []) + self._conclusions.get(tag.casefold(), [])

    def closure(self, tags: Iterable[str]) -> tuple[str, ...]:
        """The tags and all that they entail."""
        found: dict[str, str] = {}
        queue = list(tags)
        for tag in queue:
            if tag.casefold() not in found:
                found[tag.casefold()] = tag
                queue += self.above(tag)
        return tuple(found.values())

    def entails(self, premise: str, conclusion: str) -> bool:
        return conclusion.casefold() in map(str.casefold, self.closure([premise]))
