"""Ferré's theory as the public interface shows it, against the definitions."""

import random

from fca import brute

from lisd import fca


def cases():
    for seed in range(150):
        context, rng = brute.random_context(seed), random.Random(seed)
        description = frozenset(m for m in [*context.attributes, "unseen"] if rng.random() < 0.6)
        lattice = fca.Lattice()
        for name, row in zip(context.objects, brute.descriptions(context), strict=True):
            lattice.add(name, row)
        yield context, lattice, description


def supported(context):
    return {intent for intent in brute.intents(context) if brute.support(context, intent)}


def test_associative_concepts_are_those_of_the_sub_context():
    for context, _, description in cases():
        found = context.associative_concepts(description)
        assert sorted(sorted(concept.intent) for concept in found) == sorted(
            map(sorted, {intent & description for intent in supported(context)})
        )
        for concept in found:
            assert {*concept.intent, *concept.induced} == brute.closure(context, concept.intent)
            assert concept.support == len(concept.extent) == brute.support(context, concept.intent)
            assert concept.is_new == (frozenset(concept.intent) not in supported(context))


def test_a_context_and_its_lattice_induce_the_same():
    for context, lattice, description in cases():
        assert {m: set(each) for m, each in context.induced(description).items()} == {
            m: set(each) for m, each in lattice.induced(description).items()
        }


def test_an_insertion_reports_the_difference_of_two_lattices():
    for context, lattice, description in cases():
        before = supported(context)
        insertion = lattice.insert("added", description)
        assert set(insertion.new) == supported(lattice.context()) - before
        assert set(insertion.modified) == {intent for intent in before if intent <= description}
        assert insertion.generators == {
            intent: brute.closure(context, intent)
            for intent in insertion.new
            if brute.support(context, intent)
        }
