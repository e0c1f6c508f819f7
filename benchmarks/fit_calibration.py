"""Fit lisd/suggest/data/calibration.json, from the ModApte training articles alone.

Each scenario is indexed for real. Every candidate of every question gives one row of signals and
whether it was right, and a small network learns the chance of that. Takes about six minutes.
"""

import argparse
import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from harness import DATA
from pyroaring import BitMap
from sklearn.neural_network import MLPClassifier
from suggestion_scenarios import Article, Scenario, modapte, scenarios

from lisd import Library
from lisd.ingest.describe import Describer
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import reconcile
from lisd.operations import indexing
from lisd.query.language.syntax import Value
from lisd.readers.files import read_bytes
from lisd.suggest import calibration
from lisd.suggest.corpus import Corpus
from lisd.suggest.kinds import Label, TagKind, TopicKind, elected
from lisd.suggest.newcomer import Newcomer, text_newcomer
from lisd.suggest.ranking import Neighbourhood
from lisd.workers import LocalWorkers

Row = tuple[str, list[float], bool]  # the scenario, the signals, and whether it was right

HIDDEN_SHARE = 0.2


@dataclass
class Given:
    """The kind `TagKind`, with a scenario's labels in place of tags in the store."""

    labels: dict[int, frozenset[str]]
    near, far = TagKind.near, TagKind.far

    def __post_init__(self) -> None:
        self.examples = BitMap(document for document, labels in self.labels.items() if labels)
        self.columns: dict[str, BitMap] = defaultdict(BitMap)
        for document, labels in self.labels.items():
            for label in labels:
                self.columns[label].add(document)

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        chosen = elected(votes, lambda document: sorted(self.labels[document]))
        return [Label(Value("tag", label), self.columns[label]) for label in chosen]


@contextmanager
def indexed(articles: list[Article], workers: Executor, describe: bool) -> Iterator[Corpus]:
    with tempfile.TemporaryDirectory() as top, Library(Path(top, "store")) as library:
        (folder := Path(top, "documents")).mkdir()
        for number, article in enumerate(articles):
            (folder / f"{number:05}.txt").write_text(article.text)
        indexing.remember(library.store, [folder])
        reconcile(library.store, [b"/"], executor=workers)
        if describe:
            drain(library.store)
        with library.store.read() as snapshot:
            yield Corpus(snapshot)


def newcomer_of(corpus: Corpus, text: str) -> Newcomer:
    return text_newcomer(corpus, text, read_bytes(text.encode()).title, "en")


def label_rows(scenario: Scenario, workers: Executor) -> Iterator[Row]:
    with indexed(scenario.library, workers, False) as corpus:
        numbers = {d: int(os.path.basename(r.path)[:5]) for d, r in corpus.snapshot.documents}
        kind = Given({d: scenario.library[number].labels for d, number in numbers.items()})
        for question in scenario.questions:
            for case in Neighbourhood(corpus, newcomer_of(corpus, question.text)).cases(kind):
                yield scenario.name, case.signals, case.label.attribute.value in question.labels


def topic_rows(scenario: Scenario, workers: Executor, random: Random) -> Iterator[Row]:
    """Hide a random part of the vocabulary. Was a suggested hidden topic in fact a key term?"""
    with indexed(scenario.library, workers, True) as corpus:
        for question in scenario.questions[:600]:
            tally = newcomer_of(corpus, question.text).tally
            key_terms = set(map(corpus.evaluator.name, Describer(corpus.snapshot).key_terms(tally)))
            size = len(corpus.frequency)
            hidden = set(random.sample(range(1, size), int(HIDDEN_SHARE * size)))

            def masked(word: re.Match[str], hidden: set[int] = hidden) -> str:
                return "the" if corpus.term(word[0].lower(), "en") in hidden else word[0]

            newcomer = newcomer_of(corpus, re.sub("[A-Za-z]+", masked, question.text))
            for case in Neighbourhood(corpus, newcomer).cases(TopicKind(corpus, newcomer)):
                if corpus.evaluator.terms.about(case.label.attribute.value) in hidden:
                    yield scenario.name, case.signals, case.label.attribute in key_terms


def fit(rows: list[Row], units: int) -> dict[str, object]:
    """Standardising the signals is folded into the weights."""
    names, signals, right = (np.array(column) for column in zip(*rows, strict=True))
    mean, spread = signals.mean(0), signals.std(0) + 0.01
    scaled = (signals - mean) / spread
    model = MLPClassifier((units,), "tanh", alpha=30, solver="lbfgs", max_iter=500, random_state=0)
    report(names, model.fit(scaled, right).predict_proba(scaled)[:, 1], right)
    weights = model.coefs_[0].T / spread
    table = np.column_stack([model.coefs_[1], model.intercepts_[0] - weights @ mean, weights])
    return {"bias": round(model.intercepts_[1][0], 4), "units": table.round(4).tolist()}


def report(names: np.ndarray, scores: np.ndarray, right: np.ndarray) -> None:
    """A scenario is named by its style, its labelling and its size."""
    print(f"{'Right at a score near':24}{'0.6':>14}{'0.8':>14}{'0.95':>14}")
    for part in sorted({part for name in set(names) for part in name.split(" ", 2)}):
        inside = np.isin(names, [name for name in set(names) if part in name.split(" ", 2)])
        bands = (
            right[inside & (abs(scores - c) <= w)]
            for c, w in ((0.6, 0.1), (0.8, 0.1), (0.95, 0.05))
        )
        cells = (f"{band.mean():.2f} of {len(band)}" if len(band) else "" for band in bands)
        print(f"{part:24}" + "".join(f"{cell:>14}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    articles, random = modapte(parser.parse_args().data, "train"), Random(0)
    with LocalWorkers(1) as workers:
        labels = [row for each in scenarios(articles, 600, 0) for row in label_rows(each, workers)]
        topics = [
            row
            for each in scenarios(articles, 200, 1)
            if " topics " in each.name
            for row in topic_rows(each, workers, random)
        ]
    networks = {"labels": fit(labels, 32), "topics": fit(topics, 4)}
    Path(calibration.FILE).write_text(
        json.dumps(networks).replace("[[", "[\n[").replace("], [", "],\n[") + "\n"
    )


if __name__ == "__main__":
    main()
