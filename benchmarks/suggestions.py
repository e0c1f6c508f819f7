"""Tag suggestions beside a tuned linear SVM and a model like paperless-ngx's.

Every method learns from the same tagged documents. lisd's calibration was fitted to Reuters'
training articles, and has never seen the posts or the notes.
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from harness import (
    LISD,
    cranfield_texts,
    figure,
    folder_of,
    new_folder,
    records,
    run_parts,
    seconds,
)
from suggestion_peers import Verdict, first_right, micro_f1, paperless, svm
from suggestion_scenarios import Article, Labels, modapte

from lisd import Library
from lisd.suggest.advise import Wanted
from lisd.suggest.results import WORTH_ACCEPTING

PEERS = {"SVM": svm, "paperless": paperless}
BANDS = (0.5, 0.7), (0.7, 0.9), (0.9, 1)  # of scores, in each of which the right share is counted
FOLDS = 5
SAMPLES = 3  # of 100 and of 500 tagged articles
EMPTY_COMMAND = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]


def written(scratch: Path, name: str, articles: list[Article]) -> list[Path]:
    """A folder for each first tag, so that there are folders to suggest."""
    texts = {f"{min(a.labels)}/{number:05}.txt": a.text for number, a in enumerate(articles)}
    folder = folder_of(scratch, name, lambda: texts)
    return [folder / relative for relative in texts]


def tag(library: Library, articles: dict[Path, Article]) -> None:
    library.tags.restore(
        json.dumps({"path": str(path), "tags": sorted(article.labels)})
        for path, article in articles.items()
    )
    library.index()


@contextmanager
def tagged_library(scratch: Path, articles: list[Article]) -> Iterator[Library]:
    with new_folder(scratch) as top, Library(top / "store") as library:
        paths = written(top, "documents", articles)
        library.index(top / "documents")
        tag(library, dict(zip(paths, articles, strict=True)))
        yield library


def tags_of(articles: Iterable[Article]) -> list[str]:
    return sorted({label for article in articles for label in article.labels})


def table(labels: Iterable[Labels], tags: list[str]) -> np.ndarray:
    return np.array([[tag in own for tag in tags] for own in labels])


class Run(NamedTuple):
    truth: np.ndarray
    verdicts: list[Verdict]  # of lisd, then of each of the PEERS


def lisd(library: Library, files: list[Path], tags: list[str]) -> Verdict:
    scores = np.full((len(files), len(tags)), np.nan)
    for row, file in enumerate(files):
        (advice,) = library.suggestions.for_file(file, Wanted(("tag",), min_score=0))
        for place, suggestion in enumerate(advice.suggestions):
            if suggestion.value in tags:
                scores[row, tags.index(suggestion.value)] = suggestion.score + 1e-6 / (place + 1)
    return Verdict(scores, scores >= WORTH_ACCEPTING)


def judged(
    library: Library, known: list[Article], asked: list[Article], files: list[Path], tags: list[str]
) -> Run:
    """`files` hold the articles that are asked about."""
    given, truth = (table((a.labels for a in part), tags) for part in (known, asked))
    texts, questions = ([article.text for article in part] for part in (known, asked))
    peers = [peer(texts, given, questions) for peer in PEERS.values()]
    return Run(truth, [lisd(library, files, tags), *peers])


def compare(label: str, runs: list[Run]) -> None:
    for name, measure in (("first right", first_right), ("micro-F1", micro_f1)):
        ours, *theirs = np.mean([[measure(v, run.truth) for v in run.verdicts] for run in runs], 0)
        peers = ", ".join(f"{peer} {value:.3f}" for peer, value in zip(PEERS, theirs, strict=True))
        is_met = all(ours >= value for value in theirs)
        figure(f"{label}: {name}", f"{ours:.3f} ({peers})", "≥ the peers'", is_met)
    for low, high in BANDS:
        inside = [(low <= run.verdicts[0].scores) & (run.verdicts[0].scores < high) for run in runs]
        right = np.concatenate([run.truth[band] for run, band in zip(runs, inside, strict=True)])
        least, most = (low, 1) if high == 1 else (low - 0.05, high + 0.05)
        if len(right):
            value, is_met = f"{right.mean():.3f} of {len(right):,}", least <= right.mean() <= most
            figure(f"{label}: right at {low} to {high}", value, f"{least:g} to {most:g}", is_met)
    sure = [run.truth[(run.verdicts[0].scores >= 0.9) & run.truth.any(1)[:, None]] for run in runs]
    if len(right := np.concatenate(sure)) and not all(run.truth.any(1).all() for run in runs):
        value = f"{right.mean():.3f} of {len(right):,}"
        figure(f"{label}: the same, if its folder is a tag", value, "0.9 to 1", right.mean() >= 0.9)


def reuters(data: Path, scratch: Path) -> None:
    """ModApte. The 3,019 test articles are files outside the store."""
    train, test = modapte(data, "train"), modapte(data, "test")
    files = written(scratch, "modapte-test", test)
    for size, samples in ((len(train), 1), (500, SAMPLES), (100, SAMPLES)):
        runs = []
        for seed in range(samples):
            known = train if samples == 1 else Random(seed).sample(train, size)
            with tagged_library(scratch, known) as library:
                run = judged(library, known, test, files, tags_of(train))
                if seed == 0:
                    count_strangers(library, data, size)
            runs.append(run)
        compare(f"{size:,} tagged", runs)


def posts(data: Path, scratch: Path) -> None:
    """Ten newsgroups, as mail."""
    by_folder(data, scratch, "posts", ".eml", folds=2)


def notes(data: Path, scratch: Path) -> None:
    """Technical notes in over a hundred folders, most of them small, and some overlapping."""
    by_folder(data, scratch, "notes", ".md", folds=FOLDS)


def by_folder(data: Path, scratch: Path, name: str, extension: str, folds: int) -> None:
    """All documents are indexed in one folder, and the folder that each came from is its tag.

    In each fold a fifth are asked about, and 3, 10 or all of the others with each tag are tagged.
    A tag with fewer documents than that is not used, so its documents deserve no suggestion.
    """
    rows = records(data / f"{name}.jsonl.gz")
    Random(0).shuffle(rows)
    texts = {f"{number:05}{extension}": row["text"] for number, row in enumerate(rows)}
    folder = folder_of(scratch, f"{name}-flat", lambda: texts)
    with new_folder(scratch) as top, Library(top / "untagged") as untagged:
        untagged.index(folder)
        articles = {
            file: Article(indexed_text(untagged, file), frozenset([Path(row["path"]).parts[0]]))
            for file, row in zip((folder / name for name in texts), rows, strict=True)
        }
        for each in (3, 10, None):
            runs = []
            for fold in range(folds):
                asked = list(articles)[fold::FOLDS]
                others = Random(fold).sample(
                    sorted(set(articles) - set(asked)), len(articles) - len(asked)
                )
                known = {file: articles[file] for file in examples(others, articles, each)}
                untagged.backup(store := top / f"{each}-{fold}")
                with Library(store) as library:
                    tag(library, known)
                    runs.append(
                        judged(
                            library,
                            [*known.values()],
                            [articles[f] for f in asked],
                            asked,
                            tags_of(known.values()),
                        )
                    )
            compare(f"{name}, {each or 'all'} a tag", runs)


def indexed_text(library: Library, file: Path) -> str:
    """So that the peers get what lisd has, and no header that names the newsgroup."""
    info = library.show(file)
    return f"{info.title}\n{info.author}\n{library.text(file)}"


def examples(files: list[Path], articles: dict[Path, Article], each: int | None) -> list[Path]:
    groups = defaultdict(list)
    for file in files:
        groups[articles[file].labels].append(file)
    return [file for group in groups.values() if len(group) >= (each or 1) for file in group[:each]]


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
    run_parts(__doc__, [reuters, posts, notes, speed])
