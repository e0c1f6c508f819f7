"""Repair of over-stemmed clusters."""

from collections.abc import Sequence


def table_evidence() -> object:
    """The default source of evidence."""
    return None


def split_cluster(stem: str, words: Sequence[str], evidence: object) -> list[list[str]]:
    """The groups of related words among the English words of one Porter stem, sorted."""
    return [sorted(set(words))] if words else []


def nearest_group(
    word: str, stem: str, groups: Sequence[Sequence[str]], evidence: object
) -> list[int]:
    """The indexes of the groups that a word outside the library belongs with."""
    return list(range(len(groups)))
