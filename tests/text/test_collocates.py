"""Hall's method, against the worked example of his thesis (tables 5.2 to 5.6)."""

import gzip
from dataclasses import astuple
from itertools import combinations

import pytest

from lisd.fca.context import Context
from lisd.fca.inclose import concepts
from lisd.model.errors import LisdError
from lisd.text.repair import collocates, explain_split, split_cluster
from lisd.text.repair.collocates import (
    CollocateEvidence,
    Spread,
    collocates_in_ngrams,
    collocates_in_texts,
    dice,
    normalised,
    score_range,
)
from lisd.text.repair.ngrams import read_ngrams
from lisd.text.repair.table import TableEvidence

WORDS = ["experiment", "experiments", "experience", "experiences"]
PAIRS = list(combinations(WORDS, 2))
TABLE_5_2 = dict(zip(PAIRS, [0.54, 0.39, 0.36, 0.34, 0.34, 0.59], strict=True))
TABLE_5_3 = dict(zip(PAIRS, [4.15, 2.62, 2.26, 2.13, 2.07, 4.68], strict=True))
TABLE_5_4 = dict(zip(PAIRS, [0.15, -0.53, -0.69, -0.75, -0.77, 0.38], strict=True))
CHANCE = Spread(0.135, 0.098)
WIDEST = 0.186 + 4 * 0.99


def test_table_5_3_holds_the_z_scores_of_table_5_2():
    rounding = 0.005 / CHANCE.deviation  # table 5.2 has two decimals
    scores = {pair: CHANCE.z(value) for pair, value in TABLE_5_2.items()}
    assert scores == pytest.approx(TABLE_5_3, abs=rounding)
    assert CHANCE.z(1.0) == pytest.approx(8.83, abs=0.005)
    assert score_range(TABLE_5_2, CHANCE) == pytest.approx(6.76, abs=rounding)


def test_table_5_4_is_table_5_3_normalised():
    unrounded = {pair: CHANCE.mean + z * CHANCE.deviation for pair, z in TABLE_5_3.items()}
    assert normalised(unrounded, CHANCE) == pytest.approx(TABLE_5_4, abs=0.01)


@pytest.fixture
def halls_collocates():
    """100 for each word, overlapping as table 5.2 says."""
    sets = {word: {f"all {n}" for n in range(34)} for word in WORDS}
    for pair, similarity in TABLE_5_2.items():
        for word in pair:
            sets[word] |= {f"{pair} {n}" for n in range(round(100 * similarity) - 34)}
    return {w: frozenset(s | {f"{w} {n}" for n in range(100 - len(s))}) for w, s in sets.items()}


def test_tables_5_5_and_5_6_give_two_concepts(halls_collocates):
    assert {(a, b): dice(halls_collocates[a], halls_collocates[b]) for a, b in PAIRS} == TABLE_5_2
    explained = explain_split("experi", WORDS, CollocateEvidence(halls_collocates, CHANCE, WIDEST))
    assert explained.context == dict.fromkeys(WORDS[:2], WORDS[:2]) | dict.fromkeys(
        WORDS[2:], WORDS[2:]
    )
    extents = {frozenset(concept.extent) for concept in concepts(Context(explained.context))}
    assert extents - {frozenset(), frozenset(WORDS)} == {frozenset(WORDS[:2]), frozenset(WORDS[2:])}
    assert explained.groups == [WORDS[2:], WORDS[:2]]


@pytest.mark.parametrize("limit", [WIDEST, 7.0], ids=["doubted", "left whole"])
def test_a_verdict_carries_the_scores_of_tables_5_2_to_5_4(halls_collocates, limit):
    pairs = CollocateEvidence(halls_collocates, CHANCE, limit).judge("experi", WORDS)
    for pair in PAIRS:
        wanted = TABLE_5_2[pair], TABLE_5_3[pair], TABLE_5_4[pair], 6.76, limit
        assert astuple(pairs[pair].scores) == pytest.approx(wanted, abs=0.06)


def test_verdicts_that_were_kept_without_scores_still_hold():
    evidence = TableEvidence(["arm\tarm armed arms\t1c2"], "")
    assert split_cluster("arm", ["arm", "armed", "arms"], evidence) == [["arm"], ["armed", "arms"]]


def test_a_rare_word_is_not_written_down(halls_collocates):
    evidence = CollocateEvidence(halls_collocates, CHANCE, WIDEST)
    assert "experimented" not in evidence.line("experi", [*WORDS, "experimented"])


def test_a_narrow_range_leaves_the_cluster_whole(halls_collocates):
    tolerant = CollocateEvidence(halls_collocates, CHANCE, 7.0)
    assert split_cluster("experi", WORDS, tolerant) == [sorted(WORDS)]


def test_a_rare_word_goes_with_the_nearest_spelling(halls_collocates):
    assert collocates_in_texts([["rare", "word"]], {"rare"}) == {}
    strict = CollocateEvidence(halls_collocates, CHANCE, WIDEST)
    groups = split_cluster("experi", [*WORDS, "experimented"], strict)
    assert groups == [WORDS[2:], ["experiment", "experimented", "experiments"]]


def test_collocates_in_a_text_are_within_four_words(monkeypatch):
    monkeypatch.setattr(collocates, "FEWEST", 1)
    assert collocates_in_texts([list("abcdeXfghij"), ["X"]], {"X", "Y"}) == {"X": set("bcdefghi")}


def test_only_the_commonest_collocates_are_kept(monkeypatch):
    monkeypatch.setattr(collocates, "TOP", 2)
    monkeypatch.setattr(collocates, "FEWEST", 1)
    monkeypatch.setattr(collocates, "_MOST_COUNTED", 8)
    ngrams = [(["wing", "lift"], 90), *((["wing", f"rare{n}"], 1) for n in range(50))]
    found = collocates_in_ngrams([*ngrams, (["swept", "wing"], 40)], {"wing"})
    assert found == {"wing": {"lift", "swept"}}


def test_ngram_files_read_alike_however_they_were_saved(tmp_path):
    text = "<S> The Wing , lifts\t120\nsäure test\t7\n"
    saved = {
        "plain.txt": text.encode(),
        "5gm-0000.gz": gzip.compress(text.encode()),
        "windows.txt": ("\n" + text + " \n").replace("\n", "\r\n").encode("utf-8-sig"),
        "unended.txt": text.rstrip().encode(),
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
        read = list(read_ngrams(tmp_path / name))
        assert read == [(["the", "wing", "lifts"], 120), (["säure", "test"], 7)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"wing lift\t3\nwing lift 3\n", "line 2: expected words, a tab and a count"),
        ("a.txt", b"wing\t-3\n", "line 1"),
        ("a.gz", gzip.compress(b"x" * 10**6), "line 1"),
        ("a.gz", gzip.compress(b"wing lift\t3\n" * 99)[:-9], "ended before"),
        ("a.txt", "wing lift\t3\n".encode("utf-16"), "not UTF-8"),
        ("a.txt", None, "No such file"),
    ],
    ids=["no tab", "negative", "endless line", "cut short", "utf-16", "missing"],
)
def test_a_bad_ngram_file_is_named_with_the_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(LisdError, match=f"{name}.*{message}"):
        list(read_ngrams(tmp_path / name))
