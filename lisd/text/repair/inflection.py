# mypyc: compile
"""The regular inflections of English."""

from collections.abc import Collection

# An ending, what it may have replaced, and the parts of speech that take it.
_ENDINGS = (
    ("s", "", "nv"),
    ("ies", "y", "nv"),
    ("ied", "y", "v"),
    ("ed", "e", "v"),
    ("ed", "", "v"),
    ("ing", "e", "v"),
    ("ing", "", "v"),
    *((f"{last}es", last, "nv") for last in ("s", "x", "z", "ch", "sh", "o")),
    *((last * 2 + ending, last, "v") for last in "bdfgklmnprstvz" for ending in ("ed", "ing")),
)


def possible_bases(word: str) -> list[tuple[str, str]]:
    """Each (base, parts of speech) that the word could be formed from, going by its spelling.

    >>> possible_bases("united")
    [('unite', 'v'), ('unit', 'v')]
    """
    if not word.endswith(("s", "ed", "ing")) or word.endswith("ss"):
        return []
    return [
        (word.removesuffix(ending) + replaced, parts)
        for ending, replaced, parts in _ENDINGS
        if word.endswith(ending) and len(word) > len(ending) + 1
    ]


def nearest_form(word: str, others: Collection[str]) -> str:
    """The word itself, else its base, else the other with the longest common prefix."""
    for form in (word, *(base for base, _ in possible_bases(word))):
        if form in others:
            return form
    return min(others, key=lambda other: (-_shared_prefix(word, other), len(other), other))


def _shared_prefix(word: str, other: str) -> int:
    return max(length for length in range(len(word) + 1) if other.startswith(word[:length]))
