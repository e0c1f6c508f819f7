import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lisd.query.language.parse import QueryError, parse
from lisd.query.language.syntax import Value, conditions, quoted, to_text


@pytest.mark.parametrize(
    ("query", "column", "problem"),
    [
        ("wing (flutter", 6, "never closed"),
        ("wing)", 5, "closes nothing"),
        ('wing tag:"to read', 10, "never closed"),
        ("wing OR", 8, "missing before the end"),
        ("AND wing", 1, "missing before AND"),
        ("wing tga:x", 6, "did you mean tag:"),
        ("tag: x", 1, "needs a value"),
        ("a date:2024-13", 3, "date: takes"),
        ("date:2024..2023", 1, "date: takes"),
        ("a size:big", 3, "size: takes"),
        ("amount:5..3", 1, "amount: takes"),
        ("folder:x", 1, "did you mean in:"),
        ("*swept-wing", 1, "single word"),
        ("is:nice", 1, "is: takes"),
        ("wing OR !!", 9, "no word"),
        ("(" * 60 + "a" + ")" * 60, 52, "nested"),
        ("-" * 60 + "a", 52, "nested"),
    ],
)
def test_an_error_points_at_its_column(home, query, column, problem):
    with pytest.raises(QueryError, match=problem) as caught:
        home.library.count(query)
    assert caught.value.column == column


@pytest.mark.parametrize("query", ["a" * 30_000, "a " * 600])
def test_an_absurd_query_is_refused(query):
    with pytest.raises(QueryError, match="limit"):
        parse(query)


@pytest.mark.parametrize(
    "text", ["https://example.org/a", "std::vector", "10:30", "Re:", "main.py:12"]
)
def test_a_colon_does_not_always_make_a_field(text):
    assert parse(text).field == ""


def test_stray_punctuation_is_no_condition():
    assert [node.words for node in conditions(parse("R & D - x"))] == [("r",), ("d",), ("x",)]


def test_curly_quotes_are_quotes():
    assert parse("“crude oil”").words == parse("„crude oil“").words == ("crude", "oil")
    assert parse("tag:“to read”") == Value("tag", "to read")


def test_free_text_has_no_syntax():
    assert (
        to_text(parse('the (wing) -flutter OR "tag:x', any_word=True))
        == "wing OR flutter OR tag OR x"
    )
    assert to_text(parse("to be", any_word=True)) == "to OR be"


@settings(derandomize=True)
@given(st.text(st.characters()))
def test_any_value_reads_back_and_is_safe_to_print(value):
    assert parse(f"tag:{quoted(value)}") == Value("tag", value)
    assert quoted(value).isprintable()


@settings(derandomize=True, max_examples=400)
@given(st.lists(st.sampled_from([*'()"“”-*:\\ ', "a", "é", " OR ", "NOT ", "tag:", "title:"])))
def test_any_text_is_an_error_or_a_query_that_prints_as_itself(pieces):
    try:
        node = parse("".join(pieces))
    except QueryError as error:
        assert 1 <= error.column <= len("".join(pieces)) + 1
    else:
        assert to_text(parse(to_text(node))) == to_text(node)
