"""Snippets, their places, and previews."""

import random
import re

import pytest
from sample_files import mail, pdf, pptx, xlsx

from lisd.query.search.stretch import CONVERTED
from lisd.readers.formats import FORMATS

pytestmark = pytest.mark.kernel

HAY = "Some hay lies in a very large barn."


def hay(lines):
    return f"{HAY}\n" * lines


def only_hit(home, query):
    (hit,) = home.library.query(query).documents
    return hit


def marked(text, highlights):
    return [text[start:end] for start, end in highlights]


@pytest.mark.parametrize("gap", [10, 3000], ids=["short", "long"])
def test_the_snippet_is_the_phrase_or_the_closest_words(home, gap):
    lines = ["A book", "The valve is red.", "A red pump, and then a valve.", "Shut the red\nvalve."]
    home.write("book.txt", "".join(f"{line}\n{hay(gap)}" for line in lines))
    home.index()
    for query in ('"red valve"', "valves red"):
        hit = only_hit(home, query)
        assert "Shut the red valve." in hit.snippet
        assert marked(hit.snippet, hit.highlights) == ["red", "valve"]
        assert (hit.page, hit.line, hit.section) == (None, 3 * (gap + 1) + 1, None)
    assert only_hit(home, "valve pump").line == 2 * (gap + 1) + 1
    assert only_hit(home, "name:book").line is None


@pytest.mark.parametrize("gap", [10, 3000], ids=["short", "long"])
@pytest.mark.parametrize(
    ("written", "query"),
    [
        ("a ﬁne red valve", '"fine red valve"'),
        ("the under-\nground valve", '"underground valve"'),
        ("a well-\nknown valve", '"well known valve"'),
        ("send an e-mail", "email"),
        ("call getPressure", "pressure"),
        ("a so so valve", '"so so valve"'),
        ("我在图书馆看书", "图书馆"),
        ("the Café Noir", '"cafe noir"'),
        ("die Hausratversicherung", "*versicherung"),
    ],
)
def test_a_match_is_shown_however_it_is_written(home, gap, written, query):
    home.write("book.txt", f"A book\nSo, a valve is red.\n{hay(gap)}{written}\n{hay(gap)}")
    home.index()
    hit = only_hit(home, query)
    assert written.replace("\n", " ") in hit.snippet
    assert hit.highlights
    assert hit.line == gap + 3


def test_a_wide_wildcard_marks_whole_words(home):
    home.write(
        "many.txt", "Many\n" + " ".join(f"x{a}{b}kosten" for a in "abcdefghi" for b in "klmnopqrs")
    )
    home.write("one.txt", f"One\n{hay(10)}Die Nebenkosten, kostenlos.")
    home.index()
    hit = only_hit(home, "*kosten name:one")
    assert marked(hit.snippet, hit.highlights) == ["Nebenkosten"]


def test_a_long_phrase_is_shown_whole(home):
    phrase = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    home.write("a.txt", f"A\n{hay(10)}{phrase}\n{hay(10)}")
    home.index()
    assert phrase in only_hit(home, f'"{phrase}"').snippet


@pytest.mark.parametrize("gap", [60, 3000], ids=["short", "long"])
def test_prose_comes_before_a_table_of_contents(home, gap):
    topics = ["Pumps", "Pipes", "Safety valves", "Tanks", "Gauges", "Drains"]
    contents = [f"{topic} {'. ' * 20}{page}" for page, topic in enumerate(topics, 2)]
    lines = ["Contents", *contents, *[HAY] * gap, "Open the safety valves first.", *[HAY] * 60]
    (home / "manual.pdf").write_bytes(pdf(lines))
    home.index()
    page = (7 + gap) // 50 + 1
    for query in ('"safety valves"', "safety", "valve safety"):
        hit = only_hit(home, query)
        assert "Open the safety valves" in hit.snippet
        assert (hit.page, hit.line, hit.section) == (page, None, f"page {page}")
    assert only_hit(home, "gauges").page == 1


def test_slides_sheets_and_attachments_are_named(home):
    (home / "talk.pptx").write_bytes(pptx(["Welcome", "The roof", "The valve"]))
    (home / "costs.xlsx").write_bytes(xlsx(["Costs", "A pump"]))
    plan = pdf([*[HAY] * 50, "A gauge"])
    (home / "a.eml").write_bytes(mail(["See the plan."], "Hello", attachments={"plan.pdf": plan}))
    home.index()
    assert only_hit(home, "valve").section == "slide 3"
    assert only_hit(home, "pump").section == "sheet Ledger"
    hit = only_hit(home, "gauge")
    assert (hit.page, hit.line, hit.section) == (None, None, "attachment plan.pdf, page 2")


def test_no_converted_format_claims_the_lines_of_its_file():
    assert {kind for one in FORMATS for kind in one.types.split()} <= CONVERTED


def test_any_phrase_of_an_uneven_book_is_found_at_its_line(home):
    """Also one that spans two stored pieces, and where words and characters keep no step."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("abcdefgh", k=chance.randint(2, 9))) for _ in range(300)]
    lines = [
        " ".join(chance.choices(vocabulary, k=8)) + " ." * 40 * (number < 2000)
        for number in range(7000)
    ]
    text = "\n".join(lines)
    home.write("book.txt", text)
    home.index()
    with home.library.store.read() as snapshot:
        pieces = snapshot.documents.text(snapshot.everything[0])
        cuts = [pieces.start(number) for number in range(1, len(pieces))]
    assert len(cuts) > 10
    for at in cuts + chance.sample(range(100, len(text) - 200), 20):
        words = list(re.compile(r"\b\w+").finditer(text, at - 12, at + 200))[:5]
        phrase = " ".join(word[0] for word in words)
        hit = only_hit(home, f'"{phrase}"')
        assert marked(hit.snippet, hit.highlights) == phrase.split()
        assert hit.line == text.count("\n", 0, words[0].start()) + 1


def test_a_preview_starts_at_the_best_passage_and_goes_on_to_every_match(home):
    lines = ["A book", "A pump.", "Java and a pump.", "A pump near JavaDoc or javelins."]
    path = home.write("book.txt", "".join(f"{line}\n{hay(2000)}" for line in lines))
    home.index()
    preview, seen = home.library.preview(path, '"and a" pump title:book'), []
    for _ in range(5):
        match = preview.matches[preview.current]
        seen.append((match.line, preview.text[match.start : match.start + 3]))
        assert set(marked(preview.text, preview.highlights)) <= {"and", "a", "pump"}
        preview = home.library.preview(path, '"and a" pump', after=match.position)
    assert seen == [(4003, "and"), (4003, "pum"), (6004, "pum"), (2002, "pum"), (4003, "and")]
    assert not preview.is_whole
    assert home.library.preview(path, after=0).matches == ()
