"""What a librarian would offer."""

import pytest

from lisd import LisdError


def adds(answer, kind):
    return [step.add for step in answer.refinements if step.kind == kind]


def queries(ways):
    return [way.query for way in ways]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.fixture
def notes(home):
    for name, tags, text in [
        ("money/2024/a", "finance/tax", "tax return salary pension"),
        ("money/2024/b", "finance/tax", "tax return dividend"),
        ("money/c", "invoice", "plumber boiler pension"),
        ("garden/d", "garden", "tomato compost boiler"),
        ("garden/e", "garden", "tomato compost aphids"),
    ]:
        text = text.replace(" ", ", ")  # single words, and no key phrase
        home.write(f"{name}.md", f"---\ntags: [{tags}]\n---\n{text}")
    home.index()
    home.library.tags.imply("invoice", "finance")
    return home.library


def test_taxonomies_are_walked_a_level_at_a_time(notes):
    assert adds(notes.query(""), "tag") == ["tag:finance", "tag:garden"]
    assert adds(notes.query("tag:finance"), "tag") == ["tag:finance/tax", "tag:invoice"]
    assert adds(notes.query(""), "folder") == ["in:money", "in:garden"]
    assert adds(notes.query("tag:finance"), "folder") == ["in:money/2024"]
    assert {"in:garden", "tag:garden", "about:compost"} <= set(notes.query("tomato").shared)


def test_topics_with_the_same_hits_are_one_step(notes):
    steps = [{step.add, *step.also} for step in notes.query("").refinements]
    assert sum("about:tomato" in step for step in steps) == 1
    assert any({"about:tomato", "about:compost"} <= step for step in steps)


def test_broader_drops_a_condition_or_climbs(notes):
    assert "tag:finance" in queries(notes.query("tag:finance/tax").broader)
    assert "in:money" in queries(notes.query("in:money/2024").broader)
    assert {"tomato", "boiler"} <= set(queries(notes.query("tomato boiler").broader))


def test_broader_and_nearby_come_from_the_lattice(notes):
    assert {"about:boiler", "about:pension"} <= set(queries(notes.query("about:plumber").broader))
    assert "about:boiler" in queries(notes.query("pension", steps=0).nearby)
    answer = notes.query("pension")
    assert not set(queries(answer.nearby)) & {"about:pension", *adds(answer, "topic")}


def test_no_hits_is_no_dead_end(notes):
    answer = notes.query("tomatto compost")
    assert answer.blame == ("tomatto",)
    assert (answer.respellings[0].query, answer.respellings[0].count) == ("tomato compost", 2)
    assert queries(answer.broader) == ["compost"]
    answer = notes.query("tax return boiler")
    assert answer.blame == ("boiler",)
    assert queries(answer.broader)[:2] == ["tax return", "boiler"]
    assert queries(notes.query("tag:tax").respellings) == ["tag:finance/tax"]
    for typed, meant in {
        "in:Gardn": "in:garden",
        "tag:inv*": "tag:invoice",
        "type:markdown": "type:md",
        '"tomato compst"': '"tomato compost"',
    }.items():
        assert queries(notes.query(typed).respellings)[0] == meant
    assert queries(notes.query("tomatto", any_word=True).respellings) == ["tomato"]
    assert queries(notes.query("domato").respellings) == ["tomato"]


def test_ranking_weighs_frequency_rarity_and_length(home):
    filler = " ".join(["mulch"] * 40)
    home.write("often.txt", f"\n{filler} wing wing wing")
    home.write("once.txt", f"\n{filler} wing mulch mulch")
    home.write("long.txt", f"\n{filler} {filler} {filler} wing")
    home.write("rare.txt", f"\n{filler} flutter mulch mulch")
    home.index()
    names = [path.rpartition("/")[2] for path in home.library.paths("wing OR flutter")]
    assert names == ["rare.txt", "often.txt", "once.txt", "long.txt"]
    assert home.library.query("flutter, wings?", any_word=True).count == 4


def test_snippets_show_the_match_without_reading_the_file(home):
    home.write(
        "book.txt", "A book\n" + "mulch and more " * 30_000 + "Wings may flutter. " + "x " * 30_000
    )
    home.write("odd.txt", "Odd\n" + "mulch " * 60 + "a deﬁnition that is under-\nstandable")
    home.index()
    (home / "book.txt").unlink()
    assert marked(home.library.query("wing flutter").documents[0]) == ["Wings", "flutter"]
    assert marked(home.library.query("flut*").documents[0]) == ["flutter"]
    assert marked(home.library.query("definition").documents[0]) == ["deﬁnition"]
    assert marked(home.library.query("understandable").documents[0]) == ["under- standable"]


def test_fields(home):
    home.write("annual_report.md", "---\ntitle: Swept wings\nauthor: A. Ferré\n---\nthe rudder")
    home.write("b.txt", "Rudder\n\nswept wings, a report by ferre")
    home.index()
    for query in ("title:wing", 'title:"swept wings"', "author:ferre", "name:report", "annual"):
        assert home.hits(query) == {"annual_report.md"}, query
    assert home.hits(f'path:"{home / "b.txt"}"') == home.hits("title:rudder") == {"b.txt"}
    assert home.hits('"ferre rudder"') == set(), "no phrase spans two fields"


def test_several_folders(home):
    for path in ("one/inbox/a.txt", "two/inbox/b.txt", "two/c.txt"):
        home.write(path, "text")
    home.index(home / "one", home / "two")
    assert set(adds(home.library.query(""), "folder")) == {"in:one", "in:two"}
    assert adds(home.library.query("in:two"), "folder") == ["in:two/inbox"]
    assert home.library.count("in:inbox") == 2


def test_a_printed_key_term_means_one_attribute_in_any_language(home):
    for number in range(3):
        home.write(
            f"en{number}.txt", "The gift that we gave to the children was a wonderful gift for all."
        )
    home.write(
        "de.txt", "Das Gift dieser Schlange ist sehr gefährlich, und das Gift wirkt schnell."
    )
    home.index()
    assert "about:gift@de" in home.library.show(home / "de.txt").description
    assert home.hits("about:gift@de") == home.hits("schlangen") == {"de.txt"}
    assert home.library.count("about:gift") == 3
    assert home.library.count("gift") == 4


def test_a_folder_or_path_may_start_at_home(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home.base))
    home.write("sub/a.txt", "violin")
    home.index()
    assert home.hits("in:~/docs/sub/") == home.hits("path:~/docs/sub/a.txt") == {"sub/a.txt"}
    assert home.hits(r'path:"~\u{0}"') == set()


def test_topics_and_the_rest_reach_every_document(home):
    home.fill(60)
    home.index()
    library, query, reached = home.library, "", set()
    while (steps := library.query(query, steps=3).refinements) and steps[-1].kind == "rest":
        topics = [step.add for step in steps if step.kind == "topic"]
        covered = set(library.paths(library.narrowed(query, *topics)))
        rest = set(library.paths(query)) - covered
        query = library.narrowed(query, steps[-1].add)
        assert len(topics) <= 3 and steps[-1].count == len(rest)
        assert set(library.paths(query)) == rest
        reached |= covered
    last = [step.add for step in steps if step.kind == "topic"]
    reached |= set(library.paths(library.narrowed(query, *last) if last else query))
    assert len(reached) == 60 and (last or library.count(query) <= 10)
    assert len(adds(library.query(steps=14), "topic")) == 14


def test_no_step_says_the_query_again(home):
    home.fill(60)
    home.write("aside.txt", "wing tomato " + "violin tempo chord melody rhythm sonata octave " * 9)
    home.index()
    for query in ("wings", "wing OR tomato", "win*", "about:wing OR about:tomato"):
        answer = home.library.query(query, steps=40)
        offered = {name for step in answer.refinements for name in (step.add, *step.also)}
        assert not {"about:wing", "about:wings"} & (offered | set(queries(answer.nearby))), query


def test_too_many_dates_join_into_ranges(home):
    for year in range(1990, 2020):
        home.write(f"{year}.md", f"---\ndate: {year}-05-06\n---\ntomato")
    home.index()
    steps = [step for step in home.library.query().refinements if step.kind == "date"]
    assert len(steps) == 10 and sum(step.count for step in steps) == 30


def test_the_end_or_the_middle_of_a_word(home):
    home.write("a.txt", "Die Krankenversicherung zahlt die Nebenkostenabrechnung nicht.")
    home.write("b.txt", "Die Heizkosten sind hoch.")
    home.index()
    assert home.hits("*versicherung") == {"a.txt"}
    assert home.hits("*KOSTEN") == {"b.txt"}
    assert home.hits("*kosten*") == {"a.txt", "b.txt"}
    assert marked(home.library.query("*kosten").documents[0]) == ["Heizkosten"]
    assert queries(home.library.query("kosten").respellings)[-2:] == ["*kosten", "*kosten*"]
    assert queries(home.library.query("versich*").respellings) == ["*versich*"]


def test_a_missing_concept_is_an_error(notes):
    notes.store.write(lambda transaction: transaction._tables["concepts"].clear())
    with pytest.raises(LisdError, match="lisd check"):
        notes.query("about:tomato")


def test_copies_are_one_entry(home):
    text = "the tomato needs compost and mulch before the harvest in a warm greenhouse " * 3
    for name in ("a.txt", "b.txt"):
        home.write(name, text)
    home.write("c.txt", "tomato soup with garlic")
    home.index()
    answer = home.library.query("tomato", fold=True)
    assert len(home.json("query", "tomato")["documents"]) == 3
    assert (answer.count, sorted(hit.copies for hit in answer.documents)) == (3, [0, 1])
    assert home.hits("is:duplicate") == {"a.txt", "b.txt"}
    assert b"+1 copy" in home.run("query", "tomato").stdout


def test_a_key_phrase_does_not_restate_its_words(home):
    for number, other in enumerate(["pipeline", "tanker", "refinery", "pipeline"]):
        home.write(f"{number}.txt", f"Crude oil. The {other} is for crude oil, and {other}s are.")
    home.write("palm.txt", "Palm oil is crude. It is palm oil.")
    home.write("other.txt", "Violin music")
    home.index()

    def offered(query):
        return {name for s in home.library.query(query).refinements for name in (s.add, *s.also)}

    assert 'about:"crude oil"' in offered("oil")
    assert 'about:"crude oil"' not in offered("oils crude")
    assert "crude oil -tanker" in queries(home.library.query('about:"crude oil" -tanker').broader)


def test_a_large_result_offers_subjects_first(home):
    home.fill(60)
    home.index()
    steps = home.library.query().refinements
    subjects = [step for step in steps if step.kind == "subject"]
    assert len(subjects) > 1 and list(steps[: len(subjects)]) == subjects
    assert all(home.library.count(step.add) == step.count for step in subjects)
    assert not adds(home.library.query(subjects[0].add), "subject")
    assert home.run("query").stdout.startswith(home.run("map").stdout)
