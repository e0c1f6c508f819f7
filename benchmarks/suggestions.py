"""Tag suggestions on Reuters ModApte, beside a linear SVM and a model like paperless-ngx's.

Every method learns from the same tagged articles and judges the 3,019 test articles, which lisd
gets as files outside its store.
"""

import json
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from harness import LISD, cranfield_texts, figure, folder_of, new_folder, run_parts, seconds
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from suggestion_scenarios import Article, modapte

from lisd import Library
from lisd.suggest.advise import Wanted
from lisd.suggest.results import WORTH_ACCEPTING
from lisd.text.languages import stem
from lisd.text.words import words

THRESHOLDS = WORTH_ACCEPTING, 0.5, 0.5  # the defaults of lisd, the SVM and paperless
SAMPLES = 3  # of 100 and of 500 tagged articles
EMPTY_COMMAND = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]


def written(scratch: Path, name: str, articles: list[Article]) -> list[Path]:
    """A folder for each first tag, so that there are folders to suggest."""
    texts = {f"{min(a.labels)}/{number:05}.txt": a.text for number, a in enumerate(articles)}
    folder = folder_of(scratch, name, lambda: texts)
    return [folder / relative for relative in texts]


@contextmanager
def tagged_library(scratch: Path, articles: list[Article]) -> Iterator[Library]:
    with new_folder(scratch) as top, Library(top / "store") as library:
        paths = written(top, "documents", articles)
        library.index(top / "documents")
        library.tags.restore(
            json.dumps({"path": str(path), "tags": sorted(article.labels)})
            for path, article in zip(paths, articles, strict=True)
        )
        library.index()
        yield library


def table(articles: list[Article], tags: list[str]) -> np.ndarray:
    return np.array([[tag in article.labels for tag in tags] for article in articles])


# Each method gives a probability-like score for every article and tag.


def lisd(library: Library, files: list[Path], tags: list[str]) -> np.ndarray:
    scores = np.zeros((len(files), len(tags)))
    for row, file in enumerate(files):
        (advice,) = library.suggestions.for_file(file, Wanted(("tag",), min_score=0))
        for place, suggestion in enumerate(advice.suggestions):
            scores[row, tags.index(suggestion.value)] = suggestion.score + 1e-6 / (place + 1)
    return scores


def svm(train: list[Article], test: list[Article], tags: list[str]) -> np.ndarray:
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    known = vectorizer.fit_transform([article.text for article in train])
    asked = vectorizer.transform([article.text for article in test])
    margins = [
        LinearSVC().fit(known, column).decision_function(asked)
        if column.any()
        else np.full(len(test), -9.0)
        for column in table(train, tags).T
    ]
    return 1 / (1 + np.exp(-np.column_stack(margins)))


def paperless(train: list[Article], test: list[Article], tags: list[str]) -> np.ndarray:
    """Counts of stems and pairs of stems that 1% of documents have, into a default MLP."""
    vectorizer = CountVectorizer(ngram_range=(1, 2), min_df=0.01, stop_words="english")
    known, asked = (
        [" ".join(stem(word, "en") for word in words(article.text)) for article in part]
        for part in (train, test)
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = MLPClassifier(tol=0.01, random_state=0)
        model.fit(vectorizer.fit_transform(known), table(train, tags))
    return model.predict_proba(vectorizer.transform(asked))


def first_right(scores: np.ndarray, truth: np.ndarray, threshold: float) -> float:
    """Whatever its score."""
    return (truth[np.arange(len(truth)), scores.argmax(1)] & (scores.max(1) > 0)).mean()


def micro_f1(scores: np.ndarray, truth: np.ndarray, threshold: float) -> float:
    accepted = scores >= threshold
    return 2 * (accepted & truth).sum() / (accepted.sum() + truth.sum())


def compare(size: int, runs: list[list[np.ndarray]], truth: np.ndarray) -> None:
    """Each run holds the scores of lisd, the SVM and paperless's model."""
    for name, measure, least in (("first right", first_right, 0.94), ("micro-F1", micro_f1, 0.86)):
        ours, svms, theirs = np.mean(
            [[*map(measure, run, [truth] * 3, THRESHOLDS)] for run in runs], 0
        )
        value = f"{ours:.3f} (SVM {svms:.3f}, paperless {theirs:.3f})"
        target, bar = ("the SVM's", svms) if len(runs) > 1 else (f"{least}", least)
        figure(f"{size:,} tagged: {name}", value, f"≥ {target}", ours >= bar)
    for centre in (0.6, 0.8, 0.95):
        right = np.concatenate([truth[abs(run[0] - centre) <= 0.05] for run in runs])
        value, is_met = f"{right.mean():.3f} of {len(right):,}", abs(right.mean() - centre) <= 0.1
        figure(f"{size:,} tagged: right near {centre}", value, f"{centre} ± 0.1", is_met)


def accuracy(data: Path, scratch: Path) -> None:
    train, test = modapte(data, "train"), modapte(data, "test")
    tags = sorted({tag for article in train for tag in article.labels})
    files = written(scratch, "modapte-test", test)
    for size, samples in ((len(train), 1), (500, SAMPLES), (100, SAMPLES)):
        runs = []
        for seed in range(samples):
            known = train if samples == 1 else Random(seed).sample(train, size)
            with tagged_library(scratch, known) as library:
                ours = lisd(library, files, tags)
                if seed == 0:
                    count_strangers(library, data, size)
            runs.append([ours, svm(known, test, tags), paperless(known, test, tags)])
        compare(size, runs, table(test, tags))


def count_strangers(library: Library, data: Path, size: int) -> None:
    texts, ask = cranfield_texts(data).values(), library.suggestions.for_text
    count = sum(bool(ask(text, Wanted(("tag",))).suggestions) for text in texts)
    label = f"{size:,} tagged: Cranfield abstracts given a tag"
    figure(label, f"{count} of {len(texts):,}", "0", not count)


def speed(data: Path, scratch: Path) -> None:
    """Tags, a folder and topics, with their evidence."""
    files = written(scratch, "modapte-test", modapte(data, "test"))[::10]
    with tagged_library(scratch, modapte(data, "train")) as library:
        for state, prepare in (("warm", lambda: None), ("reopened", library.close)):
            times = []
            for file in files:
                prepare()
                start = time.process_time()
                library.suggestions.for_file(file)
                times.append(1000 * (time.process_time() - start))
            median, slow = np.percentile(times, [50, 95])
            value = f"{median:.1f} ms (95% within {slow:.1f})"
            figure(f"In process, {state}", value, "≤ 10 ms", median <= 10)
        run = partial(subprocess.run, check=True, capture_output=True)
        for place, file in (("indexed", library.paths(limit=1)[0]), ("outside", files[0])):
            commands = [LISD, "--store", library.path, "suggest", file], EMPTY_COMMAND
            ours, empty = np.median([[seconds(run, c) for c in commands] for _ in range(15)], 0)
            value = f"{ours / empty:.1f}× ({1000 * ours:.0f} ms against {1000 * empty:.0f})"
            figure(f"Command, {place} file, to empty Typer", value, "≤ 3×", ours <= 3 * empty)


if __name__ == "__main__":
    run_parts(__doc__, [accuracy, speed])
