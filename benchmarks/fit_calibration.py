"""Fit lisd/suggest/data/calibration.json, from the ModApte training articles alone.

Each scenario is indexed for real. Every candidate of every question gives one row of signals and
whether it was right, and a small network learns the chance of that. Each network is a part that
can be fitted alone, but `completion` builds on `labels`. Together they take a quarter of an hour.
"""

import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np
from harness import run_parts
from pyroaring import BitMap
from sklearn.neural_network import MLPClassifier
from suggestion_descriptions import Described, described
from suggestion_scenarios import Article, Scenario, keywords, modapte, scenarios

from lisd import Library
from lisd.ingest.describing.describe import Describer
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import reconcile
from lisd.model.values import Outline
from lisd.operations import indexing
from lisd.query.language.syntax import Value
from lisd.readers.files import read_bytes
from lisd.store.attributes import attribute_term
from lisd.suggest import calibration
from lisd.suggest.clues import USUAL_TRUST, Clue, trust
from lisd.suggest.corpus import Corpus
from lisd.suggest.induction import logit
from lisd.suggest.kinds import Label, TagKind, TopicKind, elected
from lisd.suggest.neighbourhood import Neighbourhood
from lisd.suggest.newcomer import Newcomer, text_newcomer
from lisd.suggest.ranking import cases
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

    def labels_of(self, document: int) -> list[str]:
        return sorted(self.labels[document])

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        chosen = elected(votes, self.labels_of)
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
    return text_newcomer(corpus, read_bytes(text.encode()), "en")


def numbers(corpus: Corpus) -> dict[int, int]:
    """For each document, its place in the scenario's library."""
    return {d: int(os.path.basename(record.path)[:5]) for d, record in corpus.snapshot.documents}


def label_rows(scenario: Scenario, workers: Executor) -> Iterator[Row]:
    with indexed(scenario.library, workers, False) as corpus:
        kind = Given({d: scenario.library[number].labels for d, number in numbers(corpus).items()})
        for question in scenario.questions:
            for case in cases(Neighbourhood(corpus, newcomer_of(corpus, question.text)), kind, []):
                yield scenario.name, case.signals, case.label.attribute.value in question.labels


def completion_rows(scenario: Scenario, workers: Executor, random: Random) -> Iterator[Row]:
    """Each scenario is described in two ways, since that is cheap beside indexing it."""
    with indexed(scenario.library, workers, False) as corpus:
        for library, questions in (described(scenario, random) for _ in range(2)):
            documents = {d: library[number] for d, number in numbers(corpus).items()}
            kind = Given({d: each.labels for d, each in documents.items()})
            clues_of = clue_finder(documents, kind)
            asked = list(zip(scenario.questions, questions, strict=True))
            for article, question in random.sample(asked, min(len(asked), 50)):
                if not (clues := clues_of(question)):
                    continue
                around = Neighbourhood(corpus, newcomer_of(corpus, article.text))
                for case in cases(around, kind, clues):
                    label = case.label.attribute.value
                    if (
                        case.completion
                        and case.completion.say > 0.2
                        and label not in question.given
                    ):
                        signals = [logit(calibration.by_words(case)), *case.completion.signals]
                        yield scenario.name, signals, label in question.labels


def clue_finder(documents: dict[int, Described], kind: Given) -> Callable[[Described], list[Clue]]:
    columns: dict[tuple[str, str], BitMap] = defaultdict(BitMap)
    for document, each in documents.items():
        for pair in each.fields.items():
            columns[pair].add(document)

    @cache
    def trust_of(name: str) -> float:
        examples = BitMap(d for d in kind.examples if name in documents[d].fields)
        return trust(examples, lambda d: columns[name, documents[d].fields[name]], kind.labels_of)

    return lambda question: [
        *(Clue(Value("tag", t), kind.columns[t], USUAL_TRUST) for t in sorted(question.given)),
        *(Clue(Value(*pair), columns[pair], trust_of(pair[0])) for pair in question.fields.items()),
    ]


def topic_rows(scenario: Scenario, workers: Executor, random: Random) -> Iterator[Row]:
    """Hide a random part of the vocabulary. Was a suggested hidden topic in fact a key term?"""
    with indexed(scenario.library, workers, True) as corpus:
        for question in scenario.questions[:600]:
            title = read_bytes(question.text.encode()).title
            key_terms = Describer(corpus.snapshot).key_terms_of_text(
                question.text, title, Outline(), "en"
            )
            key_terms = {corpus.evaluator.name(a) for a in key_terms if attribute_term(a)}
            size = len(corpus.frequency)
            hidden = set(random.sample(range(1, size), int(HIDDEN_SHARE * size)))

            def masked(word: re.Match[str], hidden: set[int] = hidden) -> str:
                return "the" if corpus.term(word[0].lower(), "en") in hidden else word[0]

            newcomer = newcomer_of(corpus, re.sub("[A-Za-z]+", masked, question.text))
            for case in cases(Neighbourhood(corpus, newcomer), TopicKind(corpus, newcomer), []):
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


def save(name: str, network: dict[str, object]) -> None:
    file = Path(calibration.FILE)
    networks = json.loads(file.read_text()) | {name: network}
    file.write_text(json.dumps(networks).replace("[[", "[\n[").replace("], [", "],\n[") + "\n")


def labels(data: Path, scratch: Path) -> None:
    with LocalWorkers(1) as workers:
        articles = modapte(data, "train")
        # Between sharply separate subjects, a stray word or two must not be taken for a match.
        sharp = islice(scenarios(articles, 150, 3, [keywords]), 6, None)
        chosen = chain(scenarios(articles, 900, 0), sharp)
        save("labels", fit([row for each in chosen for row in label_rows(each, workers)], 32))


def completion(data: Path, scratch: Path) -> None:
    random = Random(0)
    with LocalWorkers(1) as workers:
        chosen = scenarios(modapte(data, "train"), 400, 2)
        rows = [row for each in chosen for row in completion_rows(each, workers, random)]
    save("completion", fit(rows, 16))


def topics(data: Path, scratch: Path) -> None:
    random = Random(0)
    with LocalWorkers(1) as workers:
        chosen = (s for s in scenarios(modapte(data, "train"), 200, 1) if " topics " in s.name)
        save(
            "topics", fit([row for each in chosen for row in topic_rows(each, workers, random)], 4)
        )


if __name__ == "__main__":
    run_parts(__doc__, [labels, completion, topics])
