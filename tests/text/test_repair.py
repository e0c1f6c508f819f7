import random
from importlib.resources import files
from itertools import combinations

import pytest

from lisd.text.languages import stem
from lisd.text.repair import explain_split, nearest_group, split_cluster, table_evidence
from lisd.text.repair.overrides import Override, apply_overrides
from lisd.text.repair.splitter import Judgement


def parse(text):
    return sorted(sorted(group.split()) for group in text.split("|"))


def split(words):
    [shared] = {stem(word, "en") for word in words}
    return split_cluster(shared, words, table_evidence())


@pytest.mark.parametrize(
    "text",
    [
        "experiment experiments experimented | experience experiences",
        "universe universes universal universally | university universities",
        "new | news",
        "even | evening evenings",
        "organ organs | organization organizations organize organized",
        "franc francs | france",
        "cook cooked cooking | cooke",
        "connect connected connecting connection connections",
        "physical physically physics",
        "route routes routing",
        "olympic olympics",
        "unit units | unite united",
        "execute executed execution | executive executives",
        "remark remarks | remarkable remarkably",
        "protest protests protesters | protestant protestants",
        "adam | adams",
        "fleet fleets | fleeting",
        "american americans",
        "piston pistons",
        "api apis",
        "curated curation",
        "offend offended offender",
        "blorf blorfs blorfing",
    ],
)
def test_the_table_gives_these_groups_in_any_order(text):
    groups = parse(text)
    words = [word for group in groups for word in group]
    assert split(words) == groups
    assert split(words[::-1] + words) == groups


def test_an_unlisted_word_causes_no_split():
    assert split(["universe", "universive"]) == [["universe", "universive"]]
    assert split(["universe", "universitys", "university", "universeing"]) == parse(
        "universe universeing | university universitys"
    )
    assert split(["universe", "universitiful", "university"]) == parse(
        "universe | university universitiful"
    )


@pytest.mark.parametrize(
    ("first", "second"), [("unit", "united"), ("format", "formation"), ("execute", "executive")]
)
def test_no_rare_word_joins_common_words_that_are_used_differently(first, second):
    table = files("lisd.text").joinpath("data/relatedness.tsv").read_text(encoding="ascii")
    [line] = [line for line in table.splitlines() if line.startswith(stem(first, "en") + "\t")]
    listed = line.split("\t")[1].replace(",", " ").split()
    assert not any({first, second} <= set(group) for group in split([first, second, *listed]))


def test_an_empty_cluster_has_no_groups():
    assert split_cluster("x", [], table_evidence()) == []


@pytest.mark.parametrize(
    ("word", "groups", "expected"),
    [
        ("university", "universe", []),
        ("universities", "universe | university", [1]),
        ("universal", "universe | university", [0]),
        ("universive", "universe", [0]),
        ("connecting", "connection", [0]),
    ],
)
def test_a_word_outside_the_library_finds_its_relatives_only(word, groups, expected):
    assert nearest_group(word, stem(word, "en"), parse(groups), table_evidence()) == expected


def test_an_explanation_has_the_context_and_a_reason_for_each_pair():
    explained = explain_split(
        "experi", ["experiments", "experience", "experiment"], table_evidence()
    )
    assert explained.context["experiment"] == ["experiment", "experiments"]
    assert explained.pairs["experiment", "experiments"] == Judgement(True, "forms of one word")
    assert not explained.pairs["experience", "experiment"].related
    assert len(explained.pairs) == 3


class Drawn:
    def __init__(self, edges):
        self.edges = edges

    def judge(self, stem, words):
        return {pair: Judgement(pair in self.edges, "") for pair in combinations(words, 2)}


def test_groups_are_the_connected_components_of_any_evidence():
    draw = random.Random(7)
    for _ in range(200):
        words = list("abcdefg"[: draw.randint(1, 7)])
        edges = {pair for pair in combinations(words, 2) if draw.random() < 0.25}
        reach = {word: {word} for word in words}
        for _ in words:
            for first, second in edges:
                reach[first] = reach[second] = reach[first] | reach[second]
        components = sorted(map(sorted, {frozenset(found) for found in reach.values()}))
        assert split_cluster("", words, Drawn(edges)) == components


@pytest.mark.parametrize(
    ("groups", "overrides", "expected"),
    [
        ("wing wings winged", ["-winged"], "wing wings | winged"),
        ("mark marks marker markers", ["-marker"], "mark marks | marker markers"),
        ("physical physically physics", ["-physics physical"], "physical physically | physics"),
        ("new | news | newer", ["+new news"], "new news | newer"),
        ("new | news", ["+new news", "-new news"], "new | news"),
        ("new | news", ["-new news", "+new news"], "new news"),
        ("wing wings", ["-tail", "+nose tail"], "wing wings"),
    ],
)
def test_overrides_apply_in_order(groups, overrides, expected):
    parsed = [Override(text[0] == "+", tuple(text[1:].split())) for text in overrides]
    assert apply_overrides(parse(groups), parsed) == parse(expected)
