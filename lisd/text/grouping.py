# mypyc: compile
"""Which words of a library are one term."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lisd.text import languages

if TYPE_CHECKING:
    from lisd.text.repair.table import TableEvidence

# Kinds of statement in the user's journal.
SPLIT = "stems split"  # words
MERGE = "stems merge"  # words
COLLOCATES = "stems collocates"  # lines of a relatedness table
KINDS = (SPLIT, MERGE, COLLOCATES)

Statement = tuple[str, ...]


class Grouping:
    """Words are clustered by stem. In English, evidence may then split a cluster.

    The user's overrides come last, in every language. A merge of words with different stems
    makes one cluster of them, under the first of those stems in the alphabet.
    """

    def __init__(self, repair: str, statements: Iterable[Statement] = ()) -> None:
        self._repair = repair
        self._statements = [statement for statement in statements if statement[0] in KINDS]
        self.overrides = [statement for statement in self._statements if statement[0] != COLLOCATES]
        self._evidence: TableEvidence | None = None
        self._aliases: dict[str, dict[str, str]] = {}
        self._by_stem: dict[str, dict[str, list[Statement]]] = {}

    @property
    def evidence(self) -> TableEvidence | None:
        if self._evidence is None and self._repair != "off":
            self._evidence = self._load_evidence()
        return self._evidence

    def _load_evidence(self) -> TableEvidence:
        from lisd.text.repair.table import TableEvidence, table_evidence

        if self._repair == "table":
            return table_evidence()
        learned = [found[1:] for found in self._statements if found[0] == COLLOCATES]
        return TableEvidence(learned[-1] if learned else (), "they share few collocates")

    def stem(self, word: str, language: str) -> str:
        return self.merged(languages.stem(word, language), language)

    def merged(self, stem: str, language: str) -> str:
        """That of the cluster which has the words with this stem."""
        return self._merged_stems(language).get(stem, stem) if self.overrides else stem

    def split(self, stem: str, words: list[str], language: str) -> list[list[str]]:
        overrides = self.overrides and self.overrides_of(stem, language)
        if not overrides:
            return self._repaired(stem, words, language)
        from lisd.text.repair.overrides import Override, apply_overrides

        # The named words take part even if the library has lost them, for their relatives' sake.
        named = {word for override in overrides for word in override[1:]}
        clusters: dict[str, list[str]] = {}
        for word in sorted({*words, *[w for w in named if self.stem(w, language) == stem]}):
            clusters.setdefault(languages.stem(word, language), []).append(word)
        groups = [g for own in clusters for g in self._repaired(own, clusters[own], language)]
        groups = apply_overrides(groups, [Override(o[0] == MERGE, o[1:]) for o in overrides])
        return [held for group in groups if (held := [word for word in group if word in words])]

    def nearest(
        self, word: str, stem: str, groups: Sequence[Sequence[str]], language: str
    ) -> list[int]:
        """The indexes of the groups that a word outside the library belongs with."""
        if self.overrides_of(stem, language):
            joined = self.split(stem, [word, *[w for group in groups for w in group]], language)
            kin = next(set(group) for group in joined if word in group)
            return [index for index, group in enumerate(groups) if not kin.isdisjoint(group)]
        if language != "en" or self.evidence is None:
            return list(range(len(groups)))
        from lisd.text.repair import nearest_group

        return nearest_group(word, stem, groups, self.evidence)

    def overrides_of(self, stem: str, language: str) -> list[Statement]:
        """Those that name a word of this cluster, oldest first."""
        if language not in self._by_stem:
            by_stem = self._by_stem[language] = {}
            for override in self.overrides:
                for named in {self.stem(word, language) for word in override[1:]}:
                    by_stem.setdefault(named, []).append(override)
        return self._by_stem[language].get(stem, [])

    def _repaired(self, stem: str, words: list[str], language: str) -> list[list[str]]:
        if len(words) < 2 or language != "en" or self.evidence is None:
            return [words] if words else []
        if not self.evidence.doubts(stem):
            return [sorted(words)]
        from lisd.text.repair import split_cluster

        return split_cluster(stem, words, self.evidence)

    def _merged_stems(self, language: str) -> dict[str, str]:
        if language not in self._aliases:
            joined: dict[str, set[str]] = {}
            for kind, *words in self.overrides:
                if kind == MERGE:
                    stems = {languages.stem(word, language) for word in words}
                    stems = stems.union(*[joined.get(stem, ()) for stem in stems])
                    joined.update(dict.fromkeys(stems, stems))
            self._aliases[language] = {stem: min(stems) for stem, stems in joined.items()}
        return self._aliases[language]
