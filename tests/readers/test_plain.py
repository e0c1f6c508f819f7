import datetime

import pytest

from lisd.readers.files import read_bytes
from lisd.readers.metadata import parse_date

GERMAN = "Die Säure\n\nDer Apfel ist süß, die Zitrone nicht.\n"


def note(text, name="a.md"):
    return read_bytes(text.encode(), name)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.html"])
def test_saving_again_changes_nothing(name, encoding, line_end):
    text = f"---\ntags: [Küche]\n---\n{GERMAN}"
    assert read_bytes(text.replace("\n", line_end).encode(encoding), name) == note(text, name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Säure", "cp1252"),
        ("Ačiū už pagalbą", "cp1257"),
        ("Příliš žluťoučký kůň", "cp1250"),
        ("Öğle yemeği hazır", "cp1254"),
        ("The acid (Säure) eats metal.", "cp1252"),
        ("name;ort\nMühle;Köln\n", "cp1252"),
        ("Le café est fermé à midi", "mac-roman"),
        ("zażółć gęślą jaźń", "cp1250"),
        ("Привет, как твои дела", "cp1251"),
        ("Привет, как твои дела", "koi8-r"),
        ("こんにちは世界", "cp932"),
        ("こんにちは世界", "iso2022_jp"),
        ("北京大学的图书馆", "gbk"),
        ("plain words\n" * 30_000 + GERMAN, "cp1252"),
    ],
    ids=lambda value: value[:12],
)
def test_undeclared_encodings(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt").text == text


def test_utf8_that_is_cut_short_stays_utf8():
    assert read_bytes("naïve résumé".encode()[:-1], "a.txt").text.startswith("naïve résum")


def test_a_stray_byte_does_not_garble_utf8():
    assert read_bytes(GERMAN.encode() * 2 + b"caf\xe9", "a.txt").text.startswith(GERMAN * 2)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.PY", "py"),
        ("a.csv", "csv"),
        ("a.markdown", "md"),
        ("a.rst", "rst"),
        ("README", "txt"),
        ("v1.2/notes.2024", "txt"),
        ("letter.doc", "txt"),
    ],
)
def test_type(name, kind):
    assert note("some words", name).type == kind


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "# [Seeds](index.md) [![CI](a.svg)](ci.html)\n", "Seeds"),
        ("a.txt", "## Notes on C# ##\nmore", "Notes on C#"),
        ("a.html", "<h1>Old<br>s<b>eeds</b></h1>", "Old seeds"),
        ("a.md", "[back](index.md)\n\n# Seeds #\n", "Seeds"),
        ("a.md", "## Summary\n\nSeeds", ""),
        ("a.md", "```sh\n# a comment\n```\nSeeds\n=====\n", "Seeds"),
        ("a.md", "# Notes on C#\n", "Notes on C#"),
        ("a.rst", "=====\nSeeds\n=====\n", "Seeds"),
        ("a.org", "#+STARTUP: fold\n#+TITLE: Seeds\n", "Seeds"),
        ("a.txt", "\n\n  Seeds  and\tbulbs\nmore", "Seeds and bulbs"),
        ("a.txt", "a whole paragraph " * 40, ""),
        ("a.py", "import os\n", ""),
    ],
)
def test_title(name, text, title):
    assert note(text, name).title == title


@pytest.mark.parametrize(
    ("front", "tags"),
    [
        ("tags: [garden, finance/tax]", ("garden", "finance/tax")),
        ("tags:\n  - to read\n\n  - garden\nother: 1", ("to read", "garden")),
        ("tags:\n- a\n# gone\n- b # why", ("a", "b")),
        ("tags:\n\t- a\n\t- b", ("a", "b")),
        ("Tags: garden, to read,", ("garden", "to read")),
        ("tags:garden", ("garden",)),
        ("tags: classic hollywood", ("classic", "hollywood")),
        ("tags: 'to read'", ("to read",)),
        ("tags: [work, tax] #todo", ("work", "tax")),
        ("tags: [no, 1.10, 007]", ("no", "1.10", "007")),
        ("tags: #garden #home", ("garden", "home")),
        ("tags: [#garden, C#, '#home']", ("garden", "C#", "home")),
        ("tags:", ()),
        ("tags: null", ()),
        ("title: Pears: a history\ntags: [a, a]", ("a",)),
        ("series:\n  tags: [not ours]", ()),
    ],
)
def test_yaml_tags(front, tags):
    assert note(f"---\n{front}\n---\nbody").tags == tags


@pytest.mark.parametrize("tags", ['["a", "b c"]', '"a, b c"'])
def test_toml(tags):
    content = note(f'+++\ntitle = "Pears"\ndate = 2024-03-05T10:00:00Z\ntags = {tags}\n+++\nbody')
    assert (content.title, content.tags) == ("Pears", ("a", "b c"))
    assert content.date == datetime.date(2024, 3, 5)


def test_front_matter_values_are_text_but_its_usual_keys_are_not():
    content = note(
        "---\ntitle: Pears: a history\nauthors: [One, {name: Two}]\nplot: north\n...\nbody"
    )
    assert (content.title, content.author) == ("Pears: a history", "One, Two")
    assert content.text.split() == ["body"]
    assert "plot: north" in content.aside
    assert "title" not in content.aside


@pytest.mark.parametrize(
    "text",
    [
        "---\ntags: [inside, \n---\nbody",
        "---\ntitle: inside\nbody",
        "---\ninside, between two rules\n---\nbody",
        "+++\ntags = [inside\n+++\nbody",
        "---\ndate: 2024-13-45\ntitle: *inside\n---\nbody",
        "---\nx: inside\ntags: " + "[" * 100_000 + "\n---\nbody",
    ],
    ids=range(6),
)
def test_broken_front_matter_costs_no_text(text):
    content = note(text)
    assert "inside" in content.text + content.aside
    assert "body" in content.text
    assert (content.tags, content.date) == ((), None)


def test_latex():
    content = note(
        '\\title{Die S\\"aure \\emph{im} Gef\\"a\\ss{}}\n\\author{A\\thanks{x} \\and B}\n'
        "\\date{5 March 2024}\nCaf{\\'e} gar\\c{c}on na\\\"{\\i}ve \\url{x} \\label{y} hy\\-phen",
        "a.tex",
    )
    assert (content.title, content.author) == ("Die Säure im Gefäß", "A, B")
    assert content.date == datetime.date(2024, 3, 5)
    assert content.text.split()[-5:] == ["Café", "garçon", "naïve", "x", "hyphen"]


def test_escapes_and_codes_do_not_hide_words():
    assert note(r'"one\nS\u00e4ure \ud83c\udf50 \ud800"', "a.json").text == '"one Säure 🍐 \ufffd"'
    assert note("\x1b[31merror\x1b[0m", "a.log").text == "error"
    assert note("from DOS\r\n\x1a", "a.txt").text == "from DOS\n"
    assert note("![pear](data:image/png;base64,iVBORw0K+Ggo=)").aside == "pear"


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25",
        "2024-3-25 10:00",
        "2024/03/25",
        "D:20240325100000+01'00'",
        "25.03.2024",
        "25/03/2024",
        "3/25/2024",
        "March 25th, 2024",
        "25 Mar 2024 10:00",
    ],
)
def test_dates(written):
    assert parse_date(written) == datetime.date(2024, 3, 25)


def test_a_date_that_reads_the_same_both_ways():
    assert parse_date("03/03/2024") == datetime.date(2024, 3, 3)


@pytest.mark.parametrize("written", ["", "soon", "01/02/2024", "2024-02-30", "0101-01-01T00:00"])
def test_no_date_is_guessed(written):
    assert parse_date(written) is None


def test_a_few_control_characters_leave_utf8_as_it_is():
    assert read_bytes((GERMAN * 9 + "\x02 Ende").encode(), "a.txt").text.startswith(GERMAN * 9)
    seven_bit = "plain words " * 300 + "図書館で本を読む"
    assert read_bytes(seven_bit.encode("iso2022_jp"), "a.txt").text == seven_bit
