import random

import pytest
from fca import brute

from lisd import fca


@pytest.mark.parametrize("interrupted", [False, True])
def test_answers_from_a_hidden_context_give_exactly_its_basis(tmp_path, interrupted):
    for seed in range(80):
        hidden, rng = brute.random_context(seed, objects=12, attributes=7), random.Random(seed)
        rows = dict(zip(hidden.objects, brute.descriptions(hidden), strict=True))
        shown = {name: row for name, row in rows.items() if rng.random() < 0.2}
        exploration = fca.Exploration(fca.Context(shown, hidden.attributes))
        while question := exploration.question:
            against = set(hidden.extent(question.premise)) - set(hidden.extent(question.conclusion))
            if against:
                name = rng.choice(sorted(against))
                exploration.refute(name, rows[name])
            else:
                exploration.accept()
            if interrupted:
                exploration.save(tmp_path / "saved.json")
                exploration = fca.Exploration.load(tmp_path / "saved.json")
        basis = [(rule.premise, rule.conclusion) for rule in fca.implication_basis(hidden)]
        assert sorted(exploration.accepted) == sorted(basis)
        assert brute.intents(exploration.context) == brute.intents(hidden)


def test_a_wrong_answer_is_refused_and_changes_nothing():
    examples = fca.Context(
        {"one": ["a", "b", "c"], "none": [], "last": ["c"]}, ["a", "b", "c", "d"]
    )
    exploration = fca.Exploration(examples, accepted=[(["b"], ["a", "c"])])
    question = exploration.question
    assert (question.premise, question.conclusion) == (("a",), ("b", "c"))
    for name, attributes, message in [
        ("one", ["a"], "already an object"),
        ("new", ["c"], "lacks 'a'"),
        ("new", ["a", "b", "c"], "has it all"),
        ("new", ["a", "b"], "contradicts the accepted b → a, c"),
        ("new", ["a", "z"], "no attribute 'z'"),
    ]:
        with pytest.raises(fca.ContextError, match=message):
            exploration.refute(name, attributes)
    assert (exploration.context, exploration.question) == (examples, question)
    with pytest.raises(fca.FcaError, match="accept or refute"):
        list(exploration)
    with pytest.raises(fca.ContextError, match="'last' contradicts"):
        fca.Exploration(examples, accepted=[(["c"], ["a"])])
