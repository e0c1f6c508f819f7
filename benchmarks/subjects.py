"""Subjects beside k-means, duplicates beside brute force, and what both cost.

How far subjects and topics reach is measured by navigation.py.
"""

import random
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean, median

import harness
from harness import LISD, figure, seconds
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize

from lisd import Library
from lisd.ingest import queue
from lisd.operations import indexing
from lisd.workers import LocalWorkers

TARGETS = {"notes": 1.0, "posts": 1.1}  # times k-means' agreement; the goal is 1.2 for both
HUGE = 200_000


@cache
def flattened(data, scratch, corpus):
    """The folder, and each file's original folder. Names and order say nothing of that."""
    rows = harness.records(data / f"{corpus}.jsonl.gz")
    random.Random(0).shuffle(rows)
    named = {f"{number:05}{Path(row['path']).suffix}": row for number, row in enumerate(rows)}
    texts = {name: row["text"] for name, row in named.items()}
    folder = harness.folder_of(scratch, f"flat-{corpus}", lambda: texts)
    return folder, {name: Path(row["path"]).parts[0] for name, row in named.items()}


def indexed(folder):
    library = Library(folder.with_name(folder.name + "-store"))
    library.index(folder)
    return library


def filing(library):
    """The name of each file's top-level subject."""
    subjects = library.map().subjects
    return {Path(path).name: s.name for s in subjects for path in library.paths(s.query)}


def agreement_of(filed, folders):
    """Adjusted mutual information. Files without a subject count as one more group."""
    return adjusted_mutual_info_score([*folders.values()], [filed.get(n, "") for n in folders])


def k_means(folder, folders, groups):
    """On normalised LSA of tf-idf: the mean agreement of five runs."""
    texts = [(folder / name).read_text() for name in folders]
    weights = TfidfVectorizer(stop_words="english", min_df=3, max_df=0.5, sublinear_tf=True)
    points = normalize(
        TruncatedSVD(100, random_state=0).fit_transform(weights.fit_transform(texts))
    )
    runs = [KMeans(groups, random_state=seed).fit_predict(points) for seed in range(5)]
    return mean(adjusted_mutual_info_score([*folders.values()], labels) for labels in runs)


def agreement(data, scratch):
    for corpus, target in TARGETS.items():
        folder, folders = flattened(data, scratch, corpus)
        filed = filing(indexed(folder))
        groups, share = len(set(filed.values())), len(filed) / len(folders)
        figure(f"{corpus}: in one of {groups} subjects", f"{share:.1%}", "90%", share >= 0.9)
        ours, theirs = agreement_of(filed, folders), k_means(folder, folders, groups)
        shown = f"{ours:.3f} / {theirs:.3f} = {ours / theirs:.2f}"
        figure(f"{corpus}: agreement over k-means'", shown, f"{target}", ours >= target * theirs)


def fed(source, names, base):
    """Indexes a file at a time, as the daemon does, and yields the library after each."""
    (base / "docs").mkdir()
    library = Library(base / "store")
    library.index(base / "docs")
    with LocalWorkers(1) as workers:
        for name in names:
            indexing.update(
                library.store, [shutil.copy(source / name, base / "docs")], None, workers
            )
            yield library


def growth(data, scratch):
    for corpus in TARGETS:
        folder, folders = flattened(data, scratch, corpus)
        at_once = agreement_of(filing(indexed(folder)), folders)
        for order, names in (
            ("mixed", [*folders]),
            ("by folder", sorted(folders, key=folders.get)),
        ):
            with harness.new_folder(scratch) as base:
                for count, library in enumerate(fed(folder, names, base), 1):
                    if count == len(names) // 2:
                        halfway = filing(library)
                filed = filing(library)
            ratio = agreement_of(filed, folders) / at_once
            label = f"{corpus}, singly, {order}"
            figure(f"{label}: agreement", f"{ratio:.2f} of that at once", "0.9", ratio >= 0.9)
            before = set(halfway.values())
            stayed = mean(filed.get(name) == subject for name, subject in halfway.items())
            kept = (
                f"{len(before & set(filed.values()))} of {len(before)} names, {stayed:.0%} of files"
            )
            figure(f"{label}: kept since halfway", kept)


def overlapping_pairs(folder, least):
    """Exactly, by Jaccard's index. Such a pair must share one of each file's rarest shingles."""
    shingles = {}
    for path in sorted(folder.rglob("*.txt")):
        words = re.findall(r"\w+", path.read_text().lower())
        shingles[str(path)] = set(map(hash, zip(*(words[at:] for at in range(4)), strict=False)))
    frequency = Counter(shingle for own in shingles.values() for shingle in own)
    having = defaultdict(list)
    for path, own in shingles.items():
        rarest = sorted(own, key=lambda s: (frequency[s], s))[: int((1 - least) * len(own)) + 2]
        for other in {other for shingle in rarest for other in having[shingle]}:
            if len(own & shingles[other]) >= least * len(own | shingles[other]):
                yield other, path
        for shingle in rarest:
            having[shingle].append(path)


def duplicates(data, scratch):
    folder = harness.reuters(data, scratch).resolve()
    library = indexed(folder)
    groups = library.duplicates()
    group_of = {path: number for number, group in enumerate(groups) for path in group.paths}
    pairs = list(overlapping_pairs(folder, 0.8))
    found = mean(group_of.get(one, -1) == group_of.get(other) for one, other in pairs)
    figure(
        f"Found, of {len(pairs)} pairs that overlap by 0.8", f"{found:.1%}", "97%", found >= 0.97
    )
    alike = {path for pair in overlapping_pairs(folder, 0.6) for path in pair}
    right = mean(path in alike for path in group_of)
    figure(f"Of {len(group_of)} duplicates, overlap another by 0.6", f"{right:.1%}")
    elapsed = command_seconds(library, "duplicates")
    figure("lisd duplicates", f"{elapsed:.2f} s", "3 s", elapsed < 3)


def command_seconds(library, *arguments):
    command = [LISD, "--store", library.path, *arguments]
    return median(
        seconds(subprocess.run, command, capture_output=True, check=True) for _ in range(3)
    )


def cost(data, scratch):
    """The share of a first index. Reading is in other processes, so this is by the clock."""
    tend, spent = queue.tend, []
    queue.tend = lambda *arguments: spent.append(seconds(tend, *arguments))
    folders = {corpus: flattened(data, scratch, corpus)[0] for corpus in TARGETS}
    for corpus, folder in (folders | {"reuters": harness.reuters(data, scratch)}).items():
        spent.clear()
        with harness.new_folder(scratch) as base:
            whole = seconds(Library(base).index, folder)
        share = sum(spent) / (whole - sum(spent))
        figure(
            f"{corpus}: added to a first index",
            f"{sum(spent):.2f} s, {share:.1%}",
            "15%",
            share <= 0.15,
        )
    queue.tend = tend


def scale(data, scratch):
    texts = lambda: harness.recombined_texts(data, HUGE)  # noqa: E731
    library = indexed(harness.folder_of(scratch, f"recombined{HUGE}", texts))
    for query in ("", "oil"):
        elapsed = command_seconds(library, "map", query)
        figure(f"lisd map {query}, {HUGE:,} documents", f"{elapsed:.2f} s", "0.3 s", elapsed < 0.3)
    figure("lisd duplicates there", f"{seconds(library.duplicates):.1f} s")


if __name__ == "__main__":
    harness.run_parts(__doc__, [agreement, growth, duplicates, cost, scale])
