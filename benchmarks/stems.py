"""How well each source of evidence splits Porter's clusters, and what repair costs.

The clusters are model-labelled. A cluster that should be split counts as found if it is split
at all, and as exact if into the labelled groups. The table was tuned on Cranfield's only.
"""

import argparse
import gzip
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import Stemmer

import lisd
from lisd.text.repair import split_cluster, table_evidence
from lisd.text.repair.collocates import collocate_evidence, collocates_in_texts
from lisd.text.words import words

DATA = Path(__file__).parents[2] / "shared" / "data"
Split = Callable[[str, list[str]], list[list[str]]]


def records(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def texts(data: Path, corpus: str) -> dict[str, str]:
    if corpus == "cranfield":
        return {str(r["id"]): r["text"] for r in records(data / "cranfield" / "docs.jsonl")}
    articles = records(data / "reuters.jsonl.gz")
    return {str(r["id"]): f"{r['title']}\n\n{r['body']}" for r in articles if r["body"]}


def members(row: dict) -> list[str]:
    return sorted(word for group in row["groups"] for word in group)


def print_score(name: str, rows: list[dict], split: Split) -> None:
    results = [(sorted(map(sorted, r["groups"])), split(r["stem"], members(r))) for r in rows]
    good = [len(groups) > 1 for wanted, groups in results if len(wanted) == 1]
    bad = [(wanted, groups) for wanted, groups in results if len(wanted) > 1]
    found, broken = sum(len(groups) > 1 for _, groups in bad), sum(good)
    exact = sum(wanted == groups for wanted, groups in bad)
    precision = f"{found / (found + broken):.2f}" if found + broken else "-"
    print(
        f"| {name} | {precision} | {found / len(bad):.2f} "
        f"| {broken / len(good):.2%} ({broken} of {len(good)}) | {exact} of {len(bad)} |"
    )


def by_snowball(stem: str, cluster: list[str]) -> list[list[str]]:
    groups, stemmer = defaultdict(list), Stemmer.Stemmer("english")
    for word in cluster:
        groups[stemmer.stemWord(word)].append(word)
    return sorted(groups.values())


def score(data: Path, corpus: str) -> None:
    rows = [row for row in records(data / "stems" / f"{corpus}.jsonl") if not row["unsure"]]
    print(f"\n| {corpus} (model-labelled) | Precision | Recall | Good clusters broken | Exact |")
    print("|---|---|---|---|---|")
    print_score("Table", rows, lambda stem, cluster: split_cluster(stem, cluster, table_evidence()))
    clusters = [members(row) for row in rows]
    wanted = {word for cluster in clusters for word in cluster}
    collocates = collocates_in_texts(map(words, texts(data, corpus).values()), wanted)
    for deviations in (4, 2, 1.5, 1):
        evidence = collocate_evidence(collocates, clusters, deviations)
        print_score(
            f"Hall, the corpus's collocates, {deviations} deviations",
            rows,
            lambda stem, cluster, evidence=evidence: split_cluster(stem, cluster, evidence),
        )
    print_score("Snowball English in place of Porter", rows, by_snowball)


def unpack(data: Path, corpus: str, scratch: Path) -> Path:
    (scratch / corpus).mkdir()
    for name, text in texts(data, corpus).items():
        (scratch / corpus / f"{name}.txt").write_text(text + "\n", encoding="utf-8")
    return scratch / corpus


def new_library(scratch: Path, repair: str) -> "lisd.Library":
    store = Path(tempfile.mkdtemp(dir=scratch))
    (store / "settings.toml").write_text(f'stem_repair = "{repair}"\n')
    return lisd.Library(store)


def mean_average_precision(library: "lisd.Library", data: Path) -> float:
    relevant = defaultdict(set)
    for line in (data / "cranfield" / "qrels.tsv").read_text().splitlines():
        query, document, gain = line.split("\t")
        if gain.isdecimal() and int(gain) > 0:
            relevant[query].add(document)
    precisions = []
    for query in records(data / "cranfield" / "queries.jsonl"):
        wanted = relevant[str(query["id"])]
        hits = library.paths(query["text"], any_word=True, limit=1000)
        ranks = [rank for rank, path in enumerate(hits, 1) if Path(path).stem in wanted]
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(wanted))
    return fmean(precisions)


def cost(data: Path, scratch: Path, runs: int) -> None:
    cranfield, reuters = (unpack(data, corpus, scratch) for corpus in ("cranfield", "reuters"))
    seconds = defaultdict(list)
    for repair in ("table", "off") * runs:
        before = sum(os.times()[:4])
        with new_library(scratch, repair) as library:
            library.index(reuters)
        seconds[repair].append(sum(os.times()[:4]) - before)
    print(f"\n| Repair | Cranfield MAP | Indexing Reuters, CPU seconds, best of {runs} | Ratio |")
    print("|---|---|---|---|")
    for repair in ("off", "table"):
        with new_library(scratch, repair) as library:
            library.index(cranfield)
            quality = mean_average_precision(library, data)
        best = min(seconds[repair])
        print(f"| {repair} | {quality:.4f} | {best:.2f} | {best / min(seconds['off']):.3f} |")


def main() -> None:
    parts = ("cranfield", "reuters", "cost")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--only", choices=parts, help="tune with --only cranfield")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for part in [options.only] if options.only else parts:
        if part == "cost":
            with tempfile.TemporaryDirectory() as scratch:
                cost(options.data, Path(scratch), options.runs)
        else:
            score(options.data, part)


if __name__ == "__main__":
    main()
