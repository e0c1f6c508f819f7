"""Fields as people meet them."""

import math
import random

import pytest

from lisd import LisdError
from lisd.ingest.writer import write
from lisd.model.rounding import roundest
from lisd.model.values import FieldValue
from lisd.query.language.dates import date_span
from lisd.query.language.numbers import interval, interval_text


def adds(answer, field):
    return [step.add for step in answer.refinements if step.field == field]


def queries(ways):
    return [way.query for way in ways]


def write_notes(home, **headers):
    for name, header in headers.items():
        home.write(f"{name}.md", f"---\n{header}\n---\ntomato")
    home.index()
    return home.library


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        ("10mb", 1e7, 1e7),
        ("1.1MB..2GiB", 1.1e6, 2**31),
        (">=1,200.50", 1200.5, math.inf),
        ("84,50", 84.5, 84.5),
        ("-5..-.5", -5, -0.5),
        ("..5k", -math.inf, 5000),
    ],
)
def test_numbers_as_people_write_them(formula, low, high):
    assert interval(formula) == (low, high)


@pytest.mark.parametrize(
    "formula", ["", "..", ">", "mb", "nan", "1e999", "1..2..3", ">1..2", "<>1"]
)
def test_what_is_no_number_is_no_date(formula):
    assert interval(formula) is None
    assert date_span(formula) is None


@pytest.mark.parametrize("formula", [">9999", "<0001", "999999y", "2023-02-29", "today..1d"])
def test_impossible_dates(formula):
    assert date_span(formula) is None


def test_round_numbers_lie_in_their_range_and_read_back():
    source = random.Random(0)
    assert [roundest(*ends) for ends in [(380, 420), (0.26, 0.34), (41, 48)]] == [400, 0.3, 45]
    for _ in range(500):
        scale = 10.0 ** source.randrange(-20, 20)
        low, high = sorted(source.uniform(-1, 9) * scale for _ in range(2))
        found = roundest(low, high)
        assert low <= found <= high
        for in_bytes in (False, True):
            assert interval(interval_text(low, found, in_bytes)) == (low, found)


def test_an_unknown_field_names_the_likeliest(home):
    library = write_notes(home, a="status: final\nDue Date: 2024-03-05\ngröße: 4\n2fa: app")
    for query in ("due-date:2024-03", "Größe:4", "field.2fa:app", "has:status"):
        assert library.count(query) == 1, query
    for typed, meant in [("staus:final", "status"), ("due_date:2024", "due-date")]:
        with pytest.raises(LisdError, match=f"did you mean {meant}:"):
            library.count(typed)
    with pytest.raises(LisdError, match="no field nothing to sort by"):
        library.query(sort="nothing")
    assert library.count("from:ann OR amount:>5 OR has:attachment") == 0
    assert queries(library.query("status:finl").respellings) == ["status:final"]
    assert queries(library.query("has:staus").respellings) == ["has:status"]
    assert library.unfinished("status:fi") == "status:fi*"


def test_a_key_that_is_taken_stays_reachable(home):
    library = write_notes(home, a="type: book\nsubject: Physics", b="type: md", c="name: Zed")
    assert home.hits("type:book") == home.hits("subject:physics") == {"a.md"}
    assert home.hits("name:zed") == {"c.md"}
    assert home.hits("type:md") == {"a.md", "b.md", "c.md"}
    assert home.hits("field.type:md") == {"b.md"}
    assert set(adds(library.query(), "field.type")) == {"field.type:book", "field.type:md"}


def test_values_are_offered_a_level_at_a_time_and_widened(home):
    library = write_notes(
        home,
        a="project: work/alpha\nrating: 4\nauthor: Ann Lee and Bo Ray",
        b="project: work/beta\nrating: 3\nauthor: Ann Lee",
        c="project: AC/DC\nrating: 1",
    )
    answer = library.query()
    assert adds(answer, "project") == ["project:work", "project:AC/DC"]
    assert adds(answer, "rating") == ["rating:1", "rating:3", "rating:4"]
    assert adds(answer, "author") == ['author:"Ann Lee"', 'author:"Bo Ray"']
    assert len(adds(library.query("project:work"), "project")) == 2
    assert library.narrowed("project:work", "project:work/beta") == "project:work/beta"
    assert queries(library.query("project:work/beta").broader)[0] == "project:work"
    assert queries(library.query("rating:4").broader)[0] == "rating:3..5"
    assert queries(library.query("rating:>3").broader)[0] == "rating:3.."


def test_the_fields_that_divide_win_among_many(home):
    headers = {f"n{n}": f"id: x{n}\nkey{n}: 1\nstate: {'ab'[n % 2]}\nsame: all" for n in range(40)}
    answer = write_notes(home, **headers).query()
    assert {step.field for step in answer.refinements if step.kind == "field"} == {"state"}
    assert sorted(adds(answer, "state")) == ["state:a", "state:b"]
    assert "same:all" in answer.shared


def test_sizes_and_passing_mentions_of_money_are_no_steps_unless_asked_for(home):
    for number in range(1, 13):
        text = f"invoice for ${number}00" if number < 5 else "soup " * number**3
        home.write(f"{number}.txt", f"tomato {text}")
    home.index()
    for query, fields in [
        ("tomato", set()),
        ("invoice", {"amount"}),
        ("has:size", {"size"}),
        ("size:10..", {"size"}),
    ]:
        steps = home.library.query(query).refinements
        assert {step.field for step in steps if step.kind == "field"} == fields


def test_a_thread_reads_in_order(home):
    for name, time, references in [("c", "09:00", ""), ("a", "11:30", "c"), ("b", "10:15", "c")]:
        domain = "example.net" if name == "b" else "example.org"
        home.write(
            f"{name}.eml",
            f"From: {name}@{domain}\nSubject: Plans\nMessage-ID: <{name}@x>\n"
            + (f"References: <{references}@x>\n" if references else "")
            + f"Date: Tue, 5 Mar 2024 {time}:00 +0000\n\ntomato",
        )
    home.index()
    in_order = [str(home / f"{name}.eml") for name in "cba"]
    assert home.library.paths("thread:c@x") == home.library.paths(sort="date") == in_order
    command = home.run("query", "--paths", "--sort", "date", "--reverse", "--offset", "1")
    assert command.stdout.decode().split() == [in_order[1], in_order[0]]
    assert queries(home.library.query("from:a@example.org").broader)[0] == "from:example.org"
    assert not adds(home.library.query(), "time")
    assert b"from" in home.run("fields").stdout


def test_titles_and_paths_sort_as_people_count(home):
    library = write_notes(home, n10="title: part 2", n9="title: Part 10", n1="title: Épée")
    for field, names in [("title", "1 10 9"), ("name", "1 9 10"), ("path", "1 9 10")]:
        assert library.paths(sort=field) == [str(home / f"n{n}.md") for n in names.split()]
    assert library.paths("tomato", reverse=True) == library.paths("tomato")[::-1]


def test_removing_a_document_removes_its_values(home):
    library = write_notes(home, a="rating: 4\nstatus: secret\ndue: 2024-01-02", b="title: B")
    (home / "a.md").unlink()
    home.index()
    assert not {"rating", "status", "due"} & {field.name for field in library.fields()}
    assert library.check() == []


def test_check_notices_a_wrong_number(home):
    library = write_notes(home, a="rating: 4")
    wrong = (FieldValue("rating", 5.0, ""),)
    write(library.store, lambda writer: writer.transaction.quantities.refile(0, (), wrong))
    assert library.check() == ["fields: the numbers of rating are not those of the documents"]
