"""How well each source of evidence splits Porter's clusters, and what repair costs.

The clusters are model-labelled. A cluster that should be split counts as found if it is split
at all, and as exact if into the labelled groups. The table was tuned on Cranfield's and on
clusters of newsgroup posts, and not on Reuters'.
"""

import os
from collections import defaultdict
from functools import partial

import harness
import Stemmer
from harness import figure

from lisd import Library
from lisd.text.repair import split_cluster, table_evidence
from lisd.text.repair.collocates import collocate_evidence, collocates_in_texts
from lisd.text.words import words

RUNS = 5


def members(row):
    return sorted(word for group in row["groups"] for word in group)


def print_score(name, rows, split):
    results = [(sorted(map(sorted, r["groups"])), split(r["stem"], members(r))) for r in rows]
    good = [len(groups) > 1 for wanted, groups in results if len(wanted) == 1]
    bad = [(wanted, groups) for wanted, groups in results if len(wanted) > 1]
    found, broken = sum(len(groups) > 1 for _, groups in bad), sum(good)
    exact = sum(wanted == groups for wanted, groups in bad)
    precision = f"{found / (found + broken):.2f}" if found + broken else "-"
    share = f"{broken / len(good):.2%} ({broken} of {len(good)})"
    print(f"{name:<28}{precision:<11}{found / len(bad):<8.2f}{share:<22}{exact} of {len(bad)}")


def by_snowball(stem, cluster):
    groups, stemmer = defaultdict(list), Stemmer.Stemmer("english")
    for word in cluster:
        groups[stemmer.stemWord(word)].append(word)
    return sorted(groups.values())


def score(labels, texts):
    """Hall's method takes its collocates from the texts."""
    rows = [row for row in harness.records(labels) if not row["unsure"]]
    print(f"{'Model-labelled clusters':<28}Precision  Recall  Good clusters broken  Exact")
    print_score("Table", rows, partial(split_cluster, evidence=table_evidence()))
    clusters = [members(row) for row in rows]
    collocates = collocates_in_texts(map(words, texts.values()), set().union(*clusters))
    for deviations in (4, 2, 1.5, 1):
        evidence = collocate_evidence(collocates, clusters, deviations)
        name = f"Hall, range above {deviations} sd"
        print_score(name, rows, partial(split_cluster, evidence=evidence))
    print_score("Snowball in place of Porter", rows, by_snowball)


def cranfield(data, scratch):
    score(data / "stems" / "cranfield.jsonl", harness.cranfield_texts(data))


def reuters(data, scratch):
    score(data / "stems" / "reuters.jsonl", harness.reuters_texts(data))
    print("The table's targets: precision 0.90, recall 0.65, at most 0.5% broken")


def open_library(store, repair):
    (store / "settings.toml").write_text(f'stem_repair = "{repair}"\n')
    return Library(store)


def ranking(data, scratch):
    quality = {}
    for repair in ("table", "off"):
        with harness.new_folder(scratch) as store, open_library(store, repair) as library:
            library.index(harness.cranfield(data, scratch))
            quality[repair] = harness.mean_average_precision(library, data)
    both = f"{quality['table']:.4f} / {quality['off']:.4f}"
    met = quality["table"] >= quality["off"] - 0.002
    figure("Cranfield MAP, repair on / off", both, "falls 0.002 at most", met)


def indexing(data, scratch):
    folder, seconds = harness.reuters(data, scratch), defaultdict(list)
    for repair in ("off", "table") * RUNS:
        with harness.new_folder(scratch) as store, open_library(store, repair) as library:
            before = sum(os.times()[:4])
            library.index(folder)
            seconds[repair].append(sum(os.times()[:4]) - before)
    on, off = min(seconds["table"]), min(seconds["off"])
    label = f"Reuters, CPU s, repair on / off, best of {RUNS}"
    figure(label, f"{on:.2f} / {off:.2f} = {on / off:.3f}", "1.05 at most", on <= 1.05 * off)


if __name__ == "__main__":
    harness.run_parts(__doc__, [cranfield, reuters, ranking, indexing])
