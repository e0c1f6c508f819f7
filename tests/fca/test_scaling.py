import datetime
import operator
import random
import re

import pytest

from lisd import fca

CSV = """name,colour,weight,price,bought,swims
duck,grey,1.25,1200.5,2024-03-25,yes
carp,gold,3.5,15,2023-11-20,yes
bat,grey,0.03,-7,2024-01-02,no
owl,grey,,2500,2020-02-11,no
"""
COLUMNS = {
    "name": ["duck", "carp", "bat", "owl"],
    "colour": ["grey", "gold", "grey", "grey"],
    "weight": [1.25, 3.5, 0.03, None],
    "price": [1200.5, 15, -7, 2500],
    "bought": list(map(datetime.date.fromisoformat, re.findall(r"\d+-\d+-\d+", CSV))),
    "swims": [True, True, False, False],
}
PETS = fca.scale(COLUMNS)
GERMAN = CSV.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, scales=(), **options):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8")
        return fca.scale(fca.read_table(path, **options), dict(scales))

    return read


def with_dates(text, form):
    return re.sub(r"(\d{4})-(\d\d)-(\d\d)", form, text)


def test_the_default_scales():
    assert PETS.objects == ("duck", "carp", "bat", "owl")
    assert PETS.intent(["owl", "bat"]) == ("colour = grey", "bought < 2024-03-25")
    assert PETS.extent(["weight ≥ 1.25", "weight < 3.5", "swims"]) == ("duck",)
    assert not any("weight" in name for name in PETS.intent(["owl"]))
    thirds = fca.scale({"x": [1.234, 2.345, 13.9, 14.2, 27.51, 27.52]})
    assert thirds.attributes == ("x < 10", "10 ≤ x < 20", "x ≥ 20")


@pytest.mark.parametrize(
    "scale", ["nominal", "ordinal", "interordinal", "quantile", "quantile:5", "intervals:0,2.5"]
)
def test_an_attribute_holds_just_where_its_name_is_true(scale):
    compare = {"<": operator.lt, "≤": operator.le, "≥": operator.ge, "=": operator.eq}

    def holds(name, value):
        words = name.replace("x", repr(value)).split()
        steps = zip(words[0::2], words[1::2], words[2::2], strict=False)
        return all(compare[sign](float(a), float(b)) for a, sign, b in steps)

    for seed in range(60):
        rng = random.Random(seed)
        spread, digits = rng.choice([0.01, 3, 1e4]), rng.randint(0, 5)
        values = [round(rng.gauss(0, spread), digits) for _ in range(rng.randint(1, 30))]
        context = fca.scale({"x": values}, {"x": scale})
        for name, value in zip(context.objects, values, strict=True):
            assert context.intent([name]) == tuple(a for a in context.attributes if holds(a, value))


def test_quantiles_are_even():
    values = random.Random(0).sample(range(10**6), 100)
    context = fca.scale({"x": values}, {"x": "quantile:4"})
    assert list(map(len, context.columns)) == [25] * 4


def test_categories_in_an_order():
    table = {"size": ["L", "S", "M", "S"]}
    context = fca.scale(table, {"Size": "ordinal:S,M,L"})
    assert [context.extent([a]) for a in ("size ≥ M", "size ≥ L")] == [("1", "3"), ("1",)]
    with pytest.raises(fca.ContextError, match="'L' under 'size' has no place"):
        fca.scale(table, {"size": "ordinal"})


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        GERMAN,
        GERMAN.replace("1200", "1.200").replace("2500", "2.500").replace("yes", "WAHR"),
        CSV.replace("1200.5", '"1,200.50"').replace("2500", '"2,500"').replace("-7", "(7)"),
        CSV.replace("1200", "1\u202f200").replace("-7", "−7").replace("0.03", "3E-02"),
        CSV.replace(",", "\t").replace("\t\t", "\tNA\t"),
        CSV.replace(",,", ",-,").replace("3.5", '"=""3.5"""'),
        CSV.replace("owl,grey", "owl,Grey"),
        with_dates(GERMAN, r"\3.\2.\1"),
        with_dates(CSV, r"\2/\3/\1 0:00"),
        with_dates(CSV, r"\3/\2/\1"),
        "Pets, as weighed\nExported:,today,,,,\n\n" + CSV + "Total,,4.78,3708.5,,\n\nSource: me\n",
        "," + CSV.replace("\n", ",,\n,"),
        CSV.replace("bat,", CSV.splitlines()[0] + "\nbat,"),
        GERMAN.removeprefix("name;"),
    ],
)
def test_as_spreadsheets_save_it(read, text):
    assert read(text) == PETS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1,234;x\n5,678;y\n", "line 2: '1,234' under 'a' could be 1234 or 1.234"),
        ("a;b\n1.234;x\n999;y\n", "could be 1.234 or 1234"),
        (CSV.replace("2024-03-25", "25.03.2024"), "line 2: '25.03.2024' under 'bought'"),
        ("a,b\n01/02/2024,x\n03/04/2024,y\n", "could be 2024-02-01 or 2024-01-02"),
        (CSV.replace("3.5", "#DIV/0!"), "line 3: '#DIV/0!' under 'weight'"),
        (CSV.replace("3.5", "3.5%"), "line 3: '3.5%' under 'weight'"),
        ("a;b\n05. Jan;x\n04. Sep;y\n3.0;x\n", "line 2: .* took for a date"),
        ("name,weight\nduck,1,5\ncarp,3,5\n", "line 2: the row has 3 cells"),
        (CSV.replace(",no\nowl", "\nowl"), "line 4: the row has 5 cells"),
        (CSV.split("\n", 1)[1], "line 1: expected a header"),
        (CSV.replace("price", "weight"), "duplicate attribute name 'weight'"),
        (CSV.replace("price", ""), "column 4 has values but no heading"),
        ("a,b\n", "no rows"),
    ],
)
def test_what_is_in_doubt_gets_a_message(read, text, message):
    with pytest.raises(fca.ContextError, match=message):
        read(text)


def test_doubts_are_settled_by_other_columns_or_by_the_user(read):
    assert read("a;b\n1,234;0,5\n5,678;1\n").attributes[0] == "a = 1.234"
    assert read("a;b\n1,234;x\n5,678;x\n", decimal=".").attributes[0] == "a = 1234"
    assert read("a;b\n1,234;x\n5,678;x\n", {"a": "nominal"}).attributes[0] == "a = 1,234"


def test_codes_stay_as_written_and_units_are_kept(read):
    context = read("gene,zip,share\nAa,01234,5%\naa,01234,50%\naa,00501,5%\n")
    assert context.intent(["1"]) == ("gene = Aa", "zip = 01234", "share = 5%")
    assert context.extent(["gene = aa"]) == ("2", "3")


def test_which_column_names_the_objects(read, caplog):
    rows = "".join(f"{i % 3},{100 + 7 * i},note {i}\n" for i in range(12))
    assert read("a,b,c\n" + rows).objects[0] == "note 0"
    context = read("a,Sample ID,c\n" + rows)
    assert context.objects[0] == "100"
    assert {origin.heading for origin in context.origins.values()} == {"a"}
    assert "'c' is left out" in caplog.text
    assert read("a,b\nx,1\nx,2\n", {"a": "names"}).objects == ("x (row 1)", "x (row 2)")


@pytest.mark.parametrize(
    "text",
    ["flies,weight,swims\n1,3.5,0\n0,12,1\n1,7,1\n", "weight,flies,swims\n3,1,0\n12,0,1\n7,1,1\n"],
)
def test_measurements_never_become_names(read, tmp_path, text):
    assert read(text).extent(["flies", "weight ≥ 7"]) == ("3",)
    with pytest.raises(fca.ManyValuedError, match="'weight' holds numbers"):
        fca.read_context(tmp_path / "table.csv")


@pytest.mark.parametrize(
    ("scales", "message"),
    [
        ({"mass": "ordinal"}, "no column 'mass', but has name, colour"),
        ({"weight": "linear"}, "no scale 'linear'"),
        ({"weight": "quantile:1"}, "number of parts"),
        ({"bought": "ordinal:3"}, "as in ordinal:2020-01-01"),
        ({"colour": "yes-no"}, "neither yes nor no"),
        ({"colour": "names", "name": "names"}, "only one"),
    ],
)
def test_a_wrong_choice_gets_a_message(scales, message):
    with pytest.raises(fca.ContextError, match=message):
        fca.scale(COLUMNS, scales)


def test_records_and_cells_with_several_values():
    records = {"a": {"tags": ["p", "q"], "n": 5}, "b": {"tags": ["q", "p"]}, "c": {"tags": []}}
    context = fca.scale(records)
    assert context.intent(["a"]) == ("tags = p", "tags = q", "n = 5")
    assert "tags = p → tags = q, 100% of 2" in map(str, fca.findings(context).rules)


def test_rules_of_a_table_are_true_short_and_no_definitions():
    for seed in range(25):
        rng = random.Random(seed)
        context = fca.scale({name: rng.choices(range(2, 6), k=14) for name in "abc"})
        rules = fca.findings(context, None).rules
        assert rules and len(set(rules)) == len(rules)
        for rule in rules:
            assert rule.support == len(context.extent(rule.premise + rule.conclusion))
            assert rule.premise_support == len(context.extent(rule.premise))
            for spared in rule.premise:
                assert len(context.extent(set(rule.premise) - {spared})) > rule.premise_support
            if rule.premise:
                assert len({name[0] for name in rule.premise + rule.conclusion}) > 1


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_in_and_out(library):
    frames, export = pytest.importorskip(library), getattr(fca, f"to_{library}")
    assert fca.scale(frames.DataFrame(COLUMNS)) == PETS
    for context in PETS, fca.Context({"7": ["object"], "9": []}):
        assert fca.scale(export(context)) == context
    found = fca.findings(PETS)
    assert list(export(found)["support"]) == [rule.support for rule in found.rules]
    assert list(export(fca.best_concepts(PETS, 1))["extent"][0]) == list(PETS.objects)
    with pytest.raises(TypeError, match=r"fca\.scale"):
        fca.Context(frames.DataFrame(COLUMNS))


def test_what_pandas_knows_of_a_column_is_used():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(COLUMNS).set_index("name").convert_dtypes()
    frame["bought"] = pandas.to_datetime(frame["bought"])
    assert fca.scale(frame) == PETS
    sizes = pandas.Categorical(["L", "S", None], ["S", "M", "L"], ordered=True)
    assert fca.scale(pandas.DataFrame({"size": sizes})).extent(["size ≥ M"]) == ("1",)
