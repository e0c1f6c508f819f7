"""What the library has for the web view, checked against plain queries and brute force."""

import datetime
import io
import random

import pytest
import sample_files as make
from PIL import Image, ImageChops

from lisd.operations.page_images import PageImages
from lisd.query.paging import marked_phrases
from lisd.readers import ocr


def test_a_trail_changes_one_condition_at_a_time(home):
    first, second, third = home.library.trail("in:a/b -wing (x OR y)")
    assert (first.without, first.above) == ("-wing (x OR y)", "in:a -wing (x OR y)")
    assert (second.negated, second.opposite) == (True, "in:a/b wing (x OR y)")
    assert (third.opposite, third.above) == ("in:a/b -wing -(x OR y)", "in:a/b -wing")
    assert home.library.trail("") == []


def test_surroundings_are_covers_of_the_lattice_and_counted_exactly(home):
    home.fill(50)
    home.index()
    library = home.library
    library.tags.add("mine", query="tomato OR violin")
    with library.store.read() as snapshot:
        rows = {document: set(row) for document, row in snapshot.lattice.descriptions()}
        paths = {document: snapshot.documents[document].path.decode() for document in rows}

    def hits(vertex):
        return set(library.paths(vertex.query))

    def is_cover(upper, lower):
        """Adding any further document of the upper to the lower one generates the upper."""
        above, below = ({d for d in rows if paths[d] in hits(v)} for v in (upper, lower))
        intent = set.intersection(*(rows[d] for d in below))
        closures = [{e for e in rows if intent & rows[d] <= rows[e]} for d in above - below]
        return below < above and all(closure == above for closure in closures)

    queries, siblings = ["", "tomato", "tag:mine", "about:wing about:rudder"], 0
    for query in queries + [vertex.query for vertex in library.surroundings("flour").below]:
        around = library.surroundings(query)
        listed = {v.query: v for v in (around.here, *around.above, *around.beside, *around.below)}
        assert set(around.here.covers) == {vertex.query for vertex in around.above}
        assert all(around.here.query in vertex.covers for vertex in around.below)
        assert bool(around.above) == bool(query) and (around.below or " " in query)
        for vertex in listed.values():
            assert vertex.count == len(hits(vertex))
            assert all(is_cover(listed[cover], vertex) for cover in vertex.covers)
        assert all(set(vertex.covers) & set(around.here.covers) for vertex in around.beside)
        siblings += len(around.beside)
    assert siblings
    around = library.surroundings("in:garden tomato")
    assert around.within == "in:garden" and around.here.query == "in:garden about:tomato"
    assert all(0 < vertex.count == len(hits(vertex)) for vertex in around.below + around.beside)
    around = library.surroundings("in:garden")
    assert around.beside and all(vertex.count == len(hits(vertex)) for vertex in around.beside)
    listed = {vertex.query: vertex for vertex in (around.here, *around.beside)}
    assert all(hits(v) < hits(listed[cover]) for v in around.below for cover in v.covers)
    assert library.surroundings("absent") is None


def test_a_word_stays_a_condition_if_its_concept_lacks_the_documents_with_a_phrase(home):
    home.write("a.txt", "Crude oil\n\nThe crude oil in the tanker. Crude oil.")
    home.write("c.txt", "A violin.")
    home.write("b.txt", "Oil\n\nThe oil of the lamp, and the wick of the lamp.")
    home.index()
    around = home.library.surroundings("about:oil")
    assert around.here.count == home.library.count("about:oil") == 2
    assert [(vertex.query, vertex.count) for vertex in around.above] == [("", 3)]


SPREADS = {
    "whole": lambda source: source.randint(1, 5),
    "signed": lambda source: source.randint(-500, 500),
    "tenths": lambda source: source.randint(1, 9) / 10,
    "skewed": lambda source: round(10 ** source.uniform(-2, 9), 2),
    "huge": lambda source: 10**11 + source.randint(0, 3),
    "days": lambda source: datetime.date(2024, 2, 20) + datetime.timedelta(source.randint(0, 20)),
    "months": lambda source: datetime.date(2023, 9, 1) + datetime.timedelta(source.randint(0, 400)),
    "years": lambda source: datetime.date(source.randint(1700, 2024), 5, 1),
}


def test_a_histogram_holds_every_hit_and_each_bar_counts_its_step(home):
    source, library = random.Random(1), home.library
    for number in range(30):
        front = "".join(f"{name}: {draw(source)}\n" for name, draw in SPREADS.items())
        home.write(f"{number % 2}/{number}.md", f"---\n{front}same: 3\nword: w{number}\n---\nText")
    home.index()
    for field in SPREADS:
        for query in ("", "in:1"):
            bars = library.histogram(field, query)
            assert 1 < len(bars) <= 36 and bars[0].count and bars[-1].count, field
            assert all(bar.count == library.count(f"{query} {bar.add}") for bar in bars)
            either = " OR ".join(bar.add for bar in bars)
            assert library.count(f"{query} ({either})") == library.count(query), field
    assert [bar.add for bar in library.histogram("whole", "whole:2..4")] == [
        f"whole:{number}" for number in (2, 3, 4)
    ]
    assert "days:2024-02-29" in [bar.add for bar in library.histogram("days")]
    assert not any(library.histogram(field) for field in ("same", "word", "unknown", "tag"))


def test_the_pages_of_a_long_text_make_it_up_and_hold_every_match(home):
    filler = "Some words to fill the line with.\n" * 1500
    file = home.write(
        "long.txt", f"{filler}A pear. {filler}{filler}The end of the pears. The rest."
    )
    home.index()
    library, query = home.library, 'pear "the end"'
    best = library.page(file, query)
    pages = [library.page(file, query, number=n) for n in range(1, best.count + 1)]
    assert "".join(page.text for page in pages) == library.text(file)
    assert best.matching == tuple(p.number for p in pages if "pear" in p.text) == (2, 5)
    assert best.number == 5 and marked_phrases(best) == ["The end", "pears"]
    assert library.page(file, number=99).number == 5 and not best.has_image


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra `ocr`")
def test_matches_are_marked_on_scans(home):
    lines = ["Invoice for the orchard", "Pears and plums"]
    (home / "scan.pdf").write_bytes(make.scan(lines))
    (home / "turned.png").write_bytes(make.picture(lines, turn=90))
    home.index()
    images = PageImages(home.library.store)
    for name, width, turn in [("scan.pdf", 640, 0), ("turned.png", 300, -90)]:
        drawn = Image.open(io.BytesIO(images.draw(home / name, width=width, query="plum")))
        red, _, blue = drawn.rotate(turn, expand=True).split()
        yellow = ImageChops.subtract(red, blue).point(lambda level: level > 100)
        assert yellow.getbbox() == pytest.approx((200, 88, 300, 130), abs=20)
    images.close()


def test_undo_takes_back_only_its_own_change(home):
    library, files = home.library, [home.write(f"{n}.txt", f"note {n}") for n in range(3)]
    home.index()
    library.tags.add("new", files[0])
    library.set("status", "draft", *files[:2])
    with library.recording(query="()") as change:
        library.tags.add("new", query="()")
        library.set("status", "final", query="()")
    library.tags.add("later", files[1])
    library.set("status", "lost", files[0])
    assert library.undo(change) == 2
    assert [library.show(file).tags for file in files] == [("new",), ("later",), ()]
    assert [library.show(f).fields.get("status") for f in files] == [["lost"], ["draft"], None]
    assert not library.check()


def test_the_backlog_stays_still_while_it_is_reviewed(home):
    home.fill(40)
    home.index()
    library = home.library
    for subject in ("garden", "money"):
        library.tags.add(subject, *library.paths(f"in:{subject}")[:4])
    before = library.review.backlog()
    first, second, *rest = before.tags["garden"]
    assert before.is_current and before.progress is None and "/garden/" in first.address
    with library.recording(first.address, second.address) as change:
        library.tags.add("garden", first.address)
        library.tags.reject("garden", second.address)
    assert library.review.backlog().tags["garden"] == rest
    library.undo(change)
    assert library.review.backlog().tags == before.tags
    library.tags.add("music", *library.paths("in:music")[:4])
    assert not library.review.backlog().is_current
    assert "music" in library.review.backlog(renew=True).tags
