"""The user's own splits and merges, which have the last word."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lisd.text.repair.inflection import nearest_form, possible_bases


class Override(NamedTuple):
    together: bool
    words: tuple[str, ...]


def apply_overrides(
    groups: Iterable[Sequence[str]], overrides: Iterable[Override]
) -> list[list[str]]:
    """The groups after each override in turn, so that a later one wins.

    A merge joins the groups of its words. A split of several words gives each its own group,
    which the others join by spelling. A split of one takes it out, with its inflections.

    >>> group = ["physical", "physically", "physics"]
    >>> apply_overrides([group], [Override(False, ("physics", "physical"))])
    [['physical', 'physically'], ['physics']]
    """
    result = [list(group) for group in groups]
    for together, words in overrides:
        named = [group for group in result if not set(words).isdisjoint(group)]
        result = [group for group in result if group not in named]
        if together:
            result.append([word for group in named for word in group])
        else:
            result += [part for group in named for part in _parts(group, words)]
    return sorted(sorted(group) for group in result if group)


def _parts(group: list[str], named: Sequence[str]) -> list[list[str]]:
    if len(named) == 1:
        leaving = [w for w in group if named[0] in (w, *(base for base, _ in possible_bases(w)))]
        return [leaving, [word for word in group if word not in leaving]]
    heads = [word for word in group if word in named]
    return [[word for word in group if nearest_form(word, heads) == head] for head in heads]
