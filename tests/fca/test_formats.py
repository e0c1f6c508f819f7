import csv
import json

import concepts
import pytest
from fca import brute

from lisd import fca

ANIMALS = fca.Context(
    {"grey duck": ["flies", "swims"], "Säugetier": [], "swims": ["swims"]}, ["swims", "flies"]
)
CXT = "B\n\n3\n2\n\ngrey duck\nSäugetier\nswims\nswims\nflies\nXX\n..\nX.\n"
CSV = ",swims,flies\ngrey duck,X,X\nSäugetier,,\nswims,X,\n"
BITS = ",swims,flies\ngrey duck,1,1\nSäugetier,0,0\nswims,1,0\n"
ODD = [
    "=1+1",
    "'=1",
    "@a",
    "-2",
    "+x",
    "it's",
    'say "x"',
    "a,b",
    "a;=b",
    "a\tb",
    "X",
    "3",
    "B",
    "図",
]


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, encoding="utf-8"):
        path = tmp_path / f"context.{suffix}"
        path.write_bytes(text.encode(encoding))
        return fca.read_context(path)

    return read


@pytest.mark.parametrize("suffix", ["cxt", "csv", "json"])
def test_exports_load_back_unchanged(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    odd = fca.Context({name: ODD[i::3] for i, name in enumerate(ODD)}, ODD)
    single = [fca.Context({name: [name]}) for name in [*ODD, "sep=;", "object", "+AGE-", "~{a~}"]]
    for context in [
        ANIMALS,
        odd,
        *single,
        *(brute.random_context(seed, 3, 3) for seed in range(60)),
    ]:
        fca.write_context(context, path)
        assert fca.read_context(path) == context


def test_fimi_keeps_the_rows(tmp_path):
    path = tmp_path / "out.dat"
    fca.write_context(fca.Context({"a": ["x", "y"], "b": [], "c": ["y"], "d": []}), path)
    numbered = fca.read_context(path)
    assert numbered == fca.Context({"1": ["1", "2"], "2": [], "3": ["2"], "4": []})
    fca.write_context(fca.Context({"a": ["70", "8"]}, ["8", "70"]), path)
    assert path.read_text() == "8 70\n"


@pytest.mark.parametrize("suffix", ["cxt", "csv", "json"])
def test_files_go_to_the_concepts_package_and_back(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    context = fca.Context(
        {"grey duck": ["flies", "swims"], "Säugetier, klein": [], "carp": ["swims"]}
    )
    fca.write_context(context, path)
    if suffix == "json":
        theirs = concepts.Context.fromjson(path)
        theirs.tojson(path)
    else:
        theirs = concepts.Context.fromfile(path, suffix, "utf-8")
        theirs.tofile(path, suffix)
    assert (theirs.objects, theirs.properties) == (context.objects, context.attributes)
    assert theirs.bools == [(True, True), (False, False), (False, True)]
    assert fca.read_context(path) == context


def test_csv_holds_no_live_formula(tmp_path):
    path = tmp_path / "out.csv"
    fca.write_context(fca.Context({name: [name] for name in ODD}), path)
    cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


@pytest.mark.parametrize("name", ["two\nlines", " padded", ""])
def test_only_json_holds_every_name(tmp_path, name):
    context = fca.Context({name: ["a"]})
    for suffix in "cxt", "csv":
        with pytest.raises(fca.ContextError, match=r"write \.json"):
            fca.write_context(context, tmp_path / f"out.{suffix}")
    assert not list(tmp_path.iterdir())
    fca.write_context(context, tmp_path / "out.json")
    assert fca.read_context(tmp_path / "out.json") == context


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(read, encoding, newline):
    assert read("CXT", CXT.replace("\n", newline), encoding) == ANIMALS
    assert read("csv", CSV.replace("\n", newline), encoding) == ANIMALS


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("cxt", CXT.replace("X", "x")),
        ("cxt", CXT.replace("B\n\n", "B\nAnimals\n")),
        ("cxt", CXT.replace("B\n\n", "B\n2024\n")),
        ("cxt", CXT.replace("\n\n", "\n")),
        ("cxt", CXT.replace("\n", " \n\n")),
        ("csv", CSV.replace(",", ";")),
        ("csv", CSV.replace(",", ", ")),
        ("csv", "sep=;\n" + CSV.replace(",", ";")),
        ("csv", "Animals, by habit\n\n" + CSV.replace(",", ";")),
        ("csv", "Animals,,\n,,\nname" + CSV + ",,\n"),
        ("csv", CSV.replace("\n", ",,\n")),
        ("csv", "," + CSV.replace("\n", "\n,")),
        ("csv", BITS),
        ("csv", "swims,name,flies\n1,grey duck,1\n0,Säugetier,0\n1,swims,0\n"),
        ("csv", BITS[1:]),
        ("csv", BITS.replace("1", "true").replace("0", "false")),
        ("csv", BITS.replace("1", "WAHR").replace("0", "FALSCH")),
        ("tsv", CSV.replace(",", "\t")),
        (
            "json",
            json.dumps(
                [
                    {"ObjNames": ANIMALS.objects, "Params": {"AttrNames": ANIMALS.attributes}},
                    {"Data": [{"Inds": row} for row in ANIMALS.rows]},
                ]
            ),
        ),
    ],
)
def test_as_people_save_it(read, suffix, text):
    assert read(suffix, text) == ANIMALS


def test_objects_without_names_are_numbered(read):
    expected = fca.Context({"1": ["1", "2"], "2": ["2"], "3": ["1"]})
    assert read("dat", "# baskets\n1 2 \n02\n1,,\n\n") == expected
    assert read("csv", "a,b\n1,1\n0,1\n1,0\n").rows == expected.rows


def test_an_empty_line_in_fimi_is_an_object_and_is_reported(read, caplog):
    assert read("dat", "1\n\n2\n").rows == ((0,), (), (1,))
    assert "line 2" in caplog.text


def test_json_may_list_attributes_by_object(read):
    assert read("json", '{"carp": ["swims"], "cat": []}') == fca.Context(
        {"carp": ["swims"], "cat": []}
    )


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("cxt", CXT.replace("Säugetier", "grey duck"), "line 7: duplicate object"),
        ("cxt", CXT.replace("flies", "swims"), "line 10: duplicate attribute"),
        ("cxt", CXT.replace("..", "."), "line 12: the row has 1 marks for 2"),
        ("cxt", CXT.replace("..", ".?"), "line 12: .* not '\\?'"),
        ("cxt", CXT + "XX\n", "line 14: 3 objects and 2 attributes need 8"),
        ("cxt", "B\n\n999999999\n999999999\n", "need"),
        ("cxt", CSV, "starts with 'B'"),
        ("csv", CSV.replace("Säugetier", "swims"), "line 4: duplicate object"),
        ("csv", CSV.replace("flies", "swims"), "line 1: duplicate attribute"),
        ("csv", CSV.replace("r,,", "r,"), "line 3: the row has 1 marks for 2"),
        ("csv", CSV.replace("r,,", "r,,,X"), "line 3: the row has 3 marks for 2"),
        ("csv", CSV.replace("r,,", "r,maybe,"), "line 3: 'maybe' under 'swims'"),
        ("csv", CSV.replace("Säugetier,,", '"Säugetier,,'), "line [34]"),
        ("csv", "duck,1,0\ncarp,0,1\n", "line 1: expected a header"),
        ("csv", "a,b\n1,1\n0,1\n", "names or marks"),
        ("csv", CSV.replace(",", " "), "separate cells"),
        ("csv", "", "empty"),
        ("dat", "1 2\n1 b\n", "line 2: 'b'"),
        ("json", '{"a": [], "a": []}', "duplicate name 'a'"),
        ("json", '{"objects": ["a"], "properties": ["b"], "context": [[true]]}', "row of 'a'"),
        ("json", '{"objects": ["a"], "properties": ["b"]}', "expected the keys"),
        ("json", '{\n"a": [', "line 2: not JSON"),
        pytest.param("json", "[" * 100_000, "nests", id="deep"),
        ("xlsx", "", r"one of \.cxt"),
    ],
)
def test_what_cannot_be_read_gets_a_message(read, suffix, text, message):
    with pytest.raises(fca.ContextError, match=message):
        read(suffix, text)


@pytest.mark.parametrize("name", ["città", "~{<:Ky2;~}"])
def test_short_names_are_not_read_in_a_rare_encoding(tmp_path, name):
    path = tmp_path / "a.csv"
    path.write_bytes(f"name,big,small\n{name},X,\ncat,,X\n".encode("cp1252"))
    assert fca.read_context(path).objects == (name, "cat")
