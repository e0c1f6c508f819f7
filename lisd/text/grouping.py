"""Which words of a library are one term."""

from collections.abc import Sequence

from lisd.text import languages


class Grouping:
    """Words are clustered by stem; in English, stem repair may then split a cluster."""

    def __init__(self, repair: str) -> None:
        self._repairs = repair != "off"

    def stem(self, word: str, language: str) -> str:
        return languages.stem(word, language)

    def split(self, stem: str, words: list[str], language: str) -> list[list[str]]:
        if len(words) < 2 or language != "en" or not self._repairs:
            return [words] if words else []
        from lisd.text.repair import split_cluster, table_evidence

        return split_cluster(stem, words, table_evidence())

    def nearest(
        self, word: str, stem: str, groups: Sequence[Sequence[str]], language: str
    ) -> list[int]:
        """The indexes of the groups that a word outside the library belongs with."""
        if language != "en" or not self._repairs:
            return list(range(len(groups)))
        from lisd.text.repair import nearest_group, table_evidence

        return nearest_group(word, stem, groups, table_evidence())
