"""Suggestions complete the description so far: own tags and field values count beside words."""

import math
from random import Random

import pytest
from homes import prose
from pyroaring import BitMap

from lisd.suggest.advise import Wanted
from lisd.suggest.clues import USUAL_TRUST, trust
from lisd.suggest.induction import chance


def note(home, name, random, subject=None, **fields):
    """Without a subject, its words tell nothing."""
    head = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return home.write(f"{name}.md", (head and f"---\n{head}---\n") + prose(random, subject))


def ask(home, file, kind="tag", **options):
    (advice,) = home.library.suggestions.for_file(file, Wanted((kind,), **options))
    return advice.suggestions


def attributes(home, file, kind="tag", **options):
    return [suggestion.attribute for suggestion in ask(home, file, kind, **options)]


def assert_runs(home, suggestion):
    for evidence in suggestion.evidence:
        assert home.library.count(evidence.query) == evidence.documents
        assert home.library.count(f"{evidence.query} {suggestion.attribute}") == evidence.having


@pytest.mark.parametrize("others", [0, 2])
@pytest.mark.parametrize("seed", range(3))
def test_a_tag_that_always_goes_with_the_documents_own_is_suggested(home, seed, others):
    random = Random(seed)
    texts = [prose(random) for _ in range(20)]  # each gets every tag, so words tell nothing
    for number, tags in enumerate(["invoice, accounts", "letter", "memo"][: 1 + others]):
        for place, text in enumerate(texts):
            home.write(f"{number}-{place}.md", f"---\ntags: [{tags}]\n---\n{text}")
    file = note(home, "new", random, tags="invoice")
    home.index()
    (suggestion,) = ask(home, file)
    evidence = suggestion.evidence[0]
    assert (suggestion.value, evidence.shared) == ("accounts", ("tag:invoice",))
    assert (evidence.having, evidence.documents) == (20, 20)
    assert_runs(home, suggestion)
    assert attributes(home, note(home, "../outside", random, tags="invoice")) == ["tag:accounts"]
    if others:
        assert attributes(home, note(home, "../plain", random)) == []


def test_a_tag_suggests_a_folder(home):
    random = Random(0)
    for number in range(30):
        folder, tag = [("2023", "invoice"), ("old", "letter"), ("misc", "memo")][number % 3]
        note(home, f"{folder}/{number}", random, tags=tag)
    home.index()
    assert attributes(home, note(home, "../new", random, tags="letter"), "folder") == ["in:old"]


def test_a_tag_that_goes_with_anything_leaves_the_words_their_say(notes):
    notes.library.tags.add("urgent", *notes.library.paths("name:0 OR name:1"))
    file = notes.write("new.txt", "garden")
    notes.library.tags.add("urgent", file)
    assert notes.values(file) == ["garden"]


def test_an_automatic_tag_is_no_clue(notes):
    file = notes.write("new.txt", "money")
    notes.home.index()
    before = {s.value: s.score for s in notes.ask(file, min_score=0)}
    assert notes.automate() == 1
    del before["money"]
    assert {s.value: s.score for s in notes.ask(file, min_score=0)} == before


def test_evidence_names_whole_words(home):
    random = Random(0)
    for number in range(8):
        head = f"---\ntitle: SQLite GraphQL\ntags: db\n---\n{number} "
        home.write(f"a{number}.md", head + prose(random))
        note(home, f"b{number}", random, tags="other")
    file = home.write("new.md", "---\ntitle: SQLite GraphQL\n---\nHello")
    home.index()
    shared = {word for e in ask(home, file, min_score=0)[0].evidence for word in e.shared}
    assert shared == {"sqlite", "graphql"}


@pytest.mark.parametrize(("having", "documents"), [(0, 1), (1, 1), (3, 4), (0, 20), (20, 20)])
def test_a_chance_is_what_drawing_the_documents_one_by_one_would_give(having, documents):
    """A beta-binomial is Pólya's urn, which needs no beta function."""
    base, trusted = 0.3, 0.4

    def urn(yes, no):
        total = 0
        for prior, weight in ((0.16, 0.2), (0.48, 3), (0.36, 300)):
            ways = math.prod(weight * base + n for n in range(yes))
            ways *= math.prod(weight * (1 - base) + n for n in range(no))
            total += (prior + 0.02) * ways / math.prod(weight + n for n in range(yes + no))
        return total

    expected = urn(having + 1, documents - having) / urn(having, documents - having)
    assert chance(having, documents, base, trusted) == pytest.approx(expected)


def test_a_field_is_trusted_as_far_as_its_values_decide_labels():
    random, examples = Random(0), BitMap(range(200))
    labels = [random.randrange(5) for _ in examples]

    def trust_in(values):
        def sharing(document):
            return BitMap(d for d in examples if values[d] == values[document])

        return trust(examples, sharing, lambda document: [labels[document]])

    assert trust_in([(label, random.randrange(8)) for label in labels]) > 0.9
    assert trust_in([random.randrange(24) for _ in labels]) < 0.2
    assert trust_in(list(examples)) == USUAL_TRUST


SENDERS = {"Northfield": "garden", "Rose & Sons": "money", "aero/parts": "flight"}


def test_words_suggest_a_field_value_that_the_document_lacks(home):
    random = Random(0)
    for number in range(24):
        sender, subject = list(SENDERS.items())[number % 3]
        note(home, number, random, subject, sender=sender, type=f"{subject}s", number=f"a{number}")
        note(home, f"bare{number}", random, subject)
    home.index()
    found = {s.field: s for s in ask(home, note(home, "../new", random, "money"), "field")}
    assert {name: (s.attribute, s.value) for name, s in found.items()} == {
        "sender": ('sender:"Rose & Sons"', "Rose & Sons"),
        "type": ("field.type:moneys", "moneys"),
    }
    assert found["sender"].evidence[0].query.endswith(" has:sender")
    for suggestion in found.values():
        assert_runs(home, suggestion)
    own = note(home, "../own", random, "money", sender="Other", type="other")
    assert attributes(home, own, "field") == []
    assert attributes(home, note(home, "../stranger", random, "music"), "field") == []


def test_what_belongs_to_one_document_is_not_suggested_for_its_twin(home):
    text = "Northfield Water: your quarterly bill for supply and drainage, payable by transfer."
    head = "sender: Northfield\nnumber: 2024-17\ndue: 2024-03-01\nreference: bill 17"
    home.write("a.md", f"---\n{head}\n---\n{text}")
    home.index()
    assert attributes(home, home.write("../b.md", text), "field") == ["sender:Northfield"]


@pytest.mark.parametrize(
    ("given", "kind", "expected"),
    [
        ({"client": "Northfield"}, "tag", ["tag:garden"]),
        ({"client": "northfield"}, "field", ["priority:1"]),
        ({"tags": "flight"}, "field", ["client:aero/parts", "priority:3"]),
    ],
)
def test_tags_and_field_values_induce_each_other(home, given, kind, expected):
    random = Random(0)
    for priority, (client, tag) in enumerate(SENDERS.items(), 1):
        for number in range(15):
            head = {"client": client, "tags": tag, "priority": priority}
            note(home, f"{tag}{number}", Random(number), **head)
    file = note(home, "new", random, **given)
    home.index()
    found = ask(home, file, kind)
    assert sorted(suggestion.attribute for suggestion in found) == expected
    for suggestion in found:
        assert ":" in suggestion.evidence[0].shared[0]
        assert_runs(home, suggestion)


def test_a_mails_sender_is_a_clue_but_an_address_that_all_mail_shares_is_none(home):
    random = Random(0)

    def mail(name, sender, subject):
        head = f"From: {sender}\nTo: me@example.org\nMessage-ID: <{name}@x>\nSubject: {name}\n\n"
        return home.write(f"{name}.eml", head + prose(random, subject))

    bills = [mail(f"a{n}", "Ann <ann@bank.example>", "money") for n in range(15)]
    others = [mail(f"b{n}", f"p{n % 20}@example.org", "music") for n in range(100)]
    home.index()
    home.library.tags.add("bank", *bills)
    assert attributes(home, others[0]) == []
    (suggestion,) = ask(home, mail("c", "ann@bank.example", "money"))
    assert suggestion.evidence[0].shared == ("from:ann@bank.example",)
    assert attributes(home, home.write("../d.txt", prose(random, "money")), "field") == []


def test_apply_sets_the_values_that_it_lists_and_they_teach_in_turn(home):
    random = Random(0)
    for rank, (sender, subject) in enumerate(SENDERS.items()):
        files = [note(home, f"{subject}{number}", random, subject) for number in range(6)]
        home.index()
        home.run("set", f"sender={sender}", *files)
        home.run("set", f"rank={rank}", *files)
    file = note(home, "new", random, "money")
    found = home.json("suggest", file, "--apply")["suggestions"]
    assert {s["attribute"] for s in found} == {'sender:"Rose & Sons"', "rank:1"}
    assert home.library.count('sender:"Rose & Sons" rank:>0') == 7
    file.write_text(prose(random, "money"))
    assert attributes(home, file, "field", min_score=0) == []
    (suggestion,) = ask(
        home, note(home, "../outside", random, "music", rank=1), "field", limit=1, min_score=0
    )
    assert suggestion.value == "Rose & Sons"


def test_of_two_values_that_never_go_together_only_the_likelier_is_offered(home):
    for number in range(20):
        note(home, number, Random(number % 3), "money", status="final" if number % 4 else "draft")
    home.index()
    file = note(home, "../new", Random(0), "money")
    every = ask(home, file, "field", min_score=0)
    assert [suggestion.value for suggestion in every] == ["final", "draft"]
    assert attributes(home, file, "field", min_score=every[1].score / 2) == ["status:final"]


def test_a_tag_that_a_rule_gives_is_not_suggested(notes):
    file = notes.write("new.txt", "money")
    notes.home.index()
    assert notes.values(file) == ["money"]
    notes.home.run("tag", "imply", "--query", "name:new", "money")
    assert notes.values(file) == []
