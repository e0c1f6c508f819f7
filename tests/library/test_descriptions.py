"""Key terms, as `show` and `about:` give them."""

import random
import textwrap

import pytest
from homes import SUBJECTS

from lisd import Library
from lisd.ingest import bulk
from lisd.ingest.describing.candidates import boilerplate
from lisd.model.errors import UsageError

DISCLAIMER = "This confidential transmission is for the addressee of Fenwick Holdings."


def terms(home, name):
    shown = home.library.show(home / name).description
    return [term.removeprefix("about:").strip('"') for term in shown]


def described(home, text, name="a.md"):
    home.write(name, text)
    home.index()
    return terms(home, name)


def test_key_terms_are_things(home):
    found = described(
        home,
        "Hi all, greetings! Yesterday she replied that they had conducted a quick survey. "
        "We raised the price of crude oil, and they will ship the turbine. Cheers",
    )
    assert {"crude oil", "turbine"} <= set(found)
    junk = {"greetings", "yesterday", "replied", "conducted", "raised", "ship", "cheers", "crude"}
    assert not junk & set(found)


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "Sehr geehrte Damen und Herren, wir kündigen die private Haftpflichtversicherung, "
            "weil der Beitrag gestiegen ist. Mit freundlichen Grüßen",
            "private haftpflichtversicherung",
            "geehrte kündigen gestiegen grüssen",
        ),
        (
            "Bonjour, nous avons comparé le taux d'intérêt de la banque, et vous pouvez signer "
            "demain avec nous. Merci, cordialement",
            "taux d'intérêt",
            "bonjour comparé signer merci cordialement",
        ),
        (
            "Hola, ayer instalaron la energía solar en la casa y ahora estamos ahorrando mucho. "
            "Gracias y saludos",
            "energía solar",
            "hola instalaron ahorrando gracias saludos",
        ),
        (
            "Здравствуйте! Мы решили купить стиральную машину, и она работает хорошо. Спасибо",
            "стиральную машину",
            "здравствуйте решили купить работает спасибо",
        ),
        ("你好，图书馆，我们的图书馆是这个城市的图书馆。谢谢", "图书馆", "你好 谢谢"),
    ],
)
def test_phrases_in_other_languages(home, text, wanted, unwanted):
    found = described(home, text, "a.txt")
    assert wanted in found
    assert not set(unwanted.split()) & {word for term in found for word in term.split()}
    assert home.hits(f'about:"{wanted}"') == {"a.txt"}


def test_every_language_with_a_stop_list_knows_its_greetings():
    from lisd.text import languages, word_classes

    with open(languages._STOP_WORDS, encoding="utf-8") as lines:
        for language in (line.split()[0] for line in lines):
            assert word_classes.EMPTY in word_classes._listed(language).values(), language


def test_a_text_that_names_nothing_is_described_by_what_it_has_but_for_greetings(home):
    assert described(home, "Greetings! They forgot. Cheers") == ["forgot"]


def test_the_command_hides_lists_and_unhides(home):
    described(home, "On the crude oil.")
    home.run("topic", "hide", "crude", "oil")
    assert home.json("topic", "hidden") == {"term": "crude oil"}
    assert terms(home, "a.md") == ["oil"]
    home.run("topic", "unhide", "crude oil")
    assert terms(home, "a.md")[0] == "crude oil"


def test_a_term_is_shown_as_a_noun_unless_that_form_is_far_rarer(home):
    for number in range(9):
        home.write(f"{number}.txt", "It is crude." + " They pruned it." * (number < 2))
    home.write("a.txt", "On the pruning, and the crudes.")
    home.index()
    assert set(terms(home, "a.txt")) == {"pruning", "crude"}


def test_topics_come_first_from_the_hits_that_are_about_the_query(home):
    for number in range(2):
        home.write(f"about{number}.txt", "On the violin and a sonata.")
    for number in range(3):
        home.write(f"aside{number}.txt", "On the compost, at violin@example.org")
    for number in range(9):
        home.write(f"other{number}.txt", "On the ledger.")
    home.index()
    steps = home.library.query("violin", steps=1).refinements
    assert [step.add for step in steps if step.kind == "topic"] == ["about:sonata"]


def test_a_phrase_entails_its_words_and_its_pairs(home):
    home.write("a.txt", "It is about the crude oil prices.")
    home.write("b.txt", "It is about the oil.")
    home.write("c.txt", "It is about an x-ray tube.")
    home.index()
    assert terms(home, "a.txt")[0] == "crude oil prices"
    assert home.hits("about:oil") == {"a.txt", "b.txt"}
    assert home.hits('about:"crude oil"') == home.hits('about:"Oil Price"') == {"a.txt"}
    assert home.hits('about:"oil crude"') == set()
    assert terms(home, "c.txt")[0] == "x-ray tube"
    assert home.hits("about:x-ray") == {"c.txt"}
    assert home.library.check() == []


def test_a_phrase_ends_at_punctuation_and_at_the_end_of_a_short_line(home):
    found = described(home, "For the violin, trumpet (oboe)\nflute\n\npiano | cello", "a.txt")
    assert set(found) == {"violin", "trumpet", "oboe", "flute", "piano", "cello"}


def test_titles_and_headings_come_first(home):
    found = described(home, "# The glider\n\nOf a rudder and a cockpit.\n\n## The turbine\n\nSo.")
    assert found == ["glider", "turbine", "rudder", "cockpit"]


def test_code_addresses_and_pieces_of_words_are_found_but_describe_nothing(home):
    found = described(
        home,
        "# On SQLite\n\nSee ann@digex.net or https://pitt.edu/walrus for the \\expandafter "
        "macro.\n\n```\nconst narwhal = 1\n```\n",
    )
    assert set(found) == {"sqlite", "macro"}
    for word in ("digex", "walrus", "expandafter", "narwhal", "lite"):
        assert home.hits(word) == {"a.md"}
        assert home.hits(f"about:{word}") == set()


def test_a_line_of_many_documents_describes_none(home):
    for number, word in enumerate(SUBJECTS["music"].split()):
        home.write(f"{number}.txt", f"On the {word}\n\n{DISCLAIMER}\n")
    home.index()
    assert terms(home, "0.txt") == ["violin"]
    assert len(home.hits("addressee")) == 10


def long_text(subject):
    """Six hundred words, which no other subject's text shares a passage of."""
    return "".join(f"So the {subject} is as it was, and a {subject} is so.\n" for _ in range(50))


def test_a_licence_is_boilerplate_however_it_is_wrapped(home):
    rng = random.Random(0)
    words = [
        "warranty",
        "licensee",
        "tribunal",
        "indemnity",
        "the",
        "of",
        "and",
        "to",
        "under",
        "any",
    ]
    licence = " ".join(rng.choices(words, k=300))
    for number, word in enumerate(SUBJECTS["music"].split()):
        wrapped = textwrap.fill(licence, 50 + 7 * number)
        home.write(f"{number}.txt", f"{long_text(word)}{wrapped}\n")
    home.index()
    with home.library.store.read() as snapshot:
        prose = snapshot.prose_of(snapshot.everything.min())
        left_out = list(boilerplate(prose, snapshot.recurrences))
    assert not any(left_out[:-320])
    assert sum(left_out[-300:]) > 240
    assert home.library.check() == []


def test_the_name_of_a_series_describes_none_of_its_titles(home):
    for number, word in enumerate(SUBJECTS["music"].split()):
        title = f"---\ntitle: The {word} (Fenwick pocket guides)\n---\n"
        home.write(f"{number}.md", f"{title}Fenwick pocket guides\n\nIt is on a {word}.\n")
    home.index()
    assert terms(home, "0.md") == ["violin"]


def test_what_only_opens_a_long_text_ranks_below_what_comes_again(home):
    body = "It is so. " * 70 + "On a paper glider, a paper glider.\n"
    opening = f"It is so.\n\nJoachim Schrod\n\n{body}"
    assert described(home, opening, "a.txt")[0] == "joachim schrod"
    assert described(home, opening + "It is as it was.\n" * 600, "a.txt")[0] == "paper glider"


def offered(home, query):
    steps = home.library.query(query).refinements
    return {term for step in steps if step.kind == "topic" for term in (step.add, *step.also)}


def test_a_few_near_copies_among_many_hits_make_no_topic(home):
    for number, word in enumerate(SUBJECTS["music"].split() * 3):
        home.write(f"{number}.txt", f"On the {word} ({number}), at shop@example.org")
    for number in range(3):
        home.write(f"copy{number}.txt", f"A glider, a rudder, a canopy {number} shop@example.org")
    for number, words in enumerate(("an oven and a whisk", "a ledger and a debtor")):
        home.write(f"apart{number}.txt", f"On the compost, {words}, at shop@example.org")
    home.index()
    found = offered(home, "shop")
    assert "about:compost" in found
    assert not found & {"about:glider", "about:rudder", "about:canopy"}


def test_a_language_that_few_hits_have_offers_no_topics(home):
    for number, word in enumerate(SUBJECTS["music"].split()):
        home.write(f"{number}.txt", f"On the {word}, at shop@example.org")
    for number, word in enumerate(("Bücher", "Karten")):
        text = f"Die Bibliothek ist heute länger geöffnet, und jeder darf zehn {word} ausleihen."
        home.write(f"de{number}.txt", f"{text} shop@example.org")
    home.index()
    assert "about:bibliothek" not in offered(home, "shop")
    assert "about:bibliothek" in offered(home, "ausleihen OR violin")


def test_drafts_and_copies_keep_what_they_share(home):
    text = "The glider has a rudder.\nThe cockpit has a canopy.\n"
    for number in range(6):
        home.write(f"draft{number}.txt", f"{text}On the {SUBJECTS['music'].split()[number]}\n")
    for number in range(12):
        home.write(f"copy{number}.txt", "\n\nAs it is,\nthe compost is in a wheelbarrow.\n")
    home.index()
    assert {"canopy", "violin"} <= set(terms(home, "draft0.txt"))
    assert "wheelbarrow" in terms(home, "copy0.txt")


def test_a_phrase_goes_with_its_last_document_and_takes_its_spelling_along(home):
    home.write("a.txt", "On the zeppelin hangars.")
    home.index()
    home.write("b.txt", "On a zeppelin hangar.")
    home.index()
    (home / "a.txt").unlink()
    home.index()
    assert terms(home, "b.txt")[0] == "zeppelin hangar"
    home.write("b.txt", "On a violin.")
    home.index()
    with home.library.store.read() as snapshot:
        assert list(snapshot.key_terms.phrases) == []
    assert home.library.check() == []


def test_a_hidden_term_stays_out_with_its_phrases_also_after_a_rebuild(home):
    home.write("a.txt", "On the Acme rockets, and on crude oil and a glider.")
    home.write("b.txt", "On Acme, and on a rocket.")
    home.index()
    topics = home.library.topics
    topics.hide("ACME")
    topics.hide('about:"crude oils"')
    for _ in range(2):
        assert set(terms(home, "a.txt")) == {"rocket", "oil", "glider"}
        assert home.hits("about:acme") == set()
        assert home.hits("acme") == {"a.txt", "b.txt"}
        home.library.rebuild()
    assert topics.hidden() == ["acme", "crude oils"]
    topics.unhide("crude oil")
    assert home.hits('about:"crude oil"') == {"a.txt"}
    assert home.library.check() == []
    with pytest.raises(UsageError, match="not hidden"):
        topics.unhide("glider")
    with pytest.raises(UsageError, match="stop words"):
        topics.hide("the")


@pytest.mark.parametrize("run", [20, 10**6])
def test_look_alikes_make_about_fifty_concepts_each_and_keep_their_topics(home, monkeypatch, run):
    monkeypatch.setattr(bulk, "RUN", run)
    monkeypatch.setattr("lisd.store.lattice_writer._SPARE_CONCEPTS", 0)
    rng, goods = random.Random(0), " ".join(SUBJECTS.values()).split()[:20]
    baskets = {f"{number}.txt": rng.sample(goods, 12) for number in range(100)}
    for name, basket in baskets.items():
        home.write(name, "".join(f"{good} 1.50\n" for good in basket))
    home.index()
    assert home.library.lattice_stats().concepts <= 50 * len(baskets)
    assert home.hits("about:tomato") == {name for name in baskets if "tomato" in baskets[name]}
    assert any(home.library.show(home / name).left_out for name in baskets)
    assert Library(home.store).check() == []
