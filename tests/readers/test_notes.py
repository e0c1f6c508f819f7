"""What is shown, what is prose, and which fields a note has, in each written format."""

import datetime
import json
import random
import re

import pytest

from lisd.model.values import Outline, Section
from lisd.readers.files import read_bytes
from lisd.readers.outlining import TextBuilder, gaps, outline_of

pytestmark = pytest.mark.kernel

DAY = datetime.date(2024, 3, 25)


def read(name, text):
    return read_bytes(text.encode(), name)


def words(text):
    return " ".join(re.findall(r"\w+", text))


def prose(content):
    spans = gaps(content.outline.not_prose, len(content.text))
    return words(" ".join(content.text[start:end] for start, end in spans))


def headings(content):
    return [content.text[start:end].strip() for start, end in content.outline.headings]


def fields(content):
    return [(field.name, field.value) for field in content.fields]


# One note in each markup. `secret` is a link's target, and `const` and `self` are code.
NOTES = {
    "a.md": "# Pears\n\nThey *ripen* [indoors](http://secret.org) `const`\n\n```js\nself\n```\n"
    "## Storage\nCold",
    "a.rst": "=====\nPears\n=====\n\nThey *ripen* `indoors <http://secret.org>`_ ``const``\n\n"
    ".. code-block:: js\n\n   self\n\nStorage\n-------\nCold",
    "a.org": "#+TITLE: Pears\n\nThey /ripen/ [[http://secret.org][indoors]] =const=\n"
    "#+begin_src js\nself\n#+end_src\n** Storage\nCold",
    "a.adoc": "= Pears\n\n// secret\nThey *ripen* indoors `const`\n\n[source,js]\n"
    "----\nself\n----\n== Storage\nCold",
    "a.tex": "\\title{Pears}\nThey \\emph{ripen} \\href{http://secret.org}{indoors} $const$\n"
    "\\begin{verbatim}\nself\n\\end{verbatim}\n\\section*{Storage}\nCold",
    "a.html": "<h1>Pears</h1><p>They <i>ripen</i> <a href='http://secret.org'>indoors</a>"
    " <code>const</code><pre>self</pre><h2>Storage</h2>Cold",
}


@pytest.mark.parametrize("name", NOTES)
def test_every_markup_reads_alike(name):
    content = read(name, NOTES[name])
    assert " ".join(content.text.split()) == "Pears They ripen indoors const self Storage Cold"
    assert prose(content) == "Pears They ripen indoors Storage Cold"
    assert (content.title, headings(content)) == ("Pears", ["Pears", "Storage"])
    assert "secret" in content.aside


SCRAPS = """
    \n|\n|\n\n|\n\n| | |# |## |- |1. |> |    |*|**|_|`|``|```|[|]|](x)|](x\n"t")
    |[[|]]|<b>|</b>|<div>|<!--|-->|$|---|===|::|.. |\\|{|}|%
    |\\emph{|\\begin{align}|\\end{align}|#+begin_src|#+end_src|* |é
"""


@pytest.mark.parametrize("name", [*NOTES, "a.txt", "a.py", "a.c", "a.json", "a.csv", "a.log"])
def test_any_soup_keeps_its_words_on_their_lines(name):
    rng = random.Random(name)
    scraps = SCRAPS.split("|")
    for _ in range(300):
        pieces = (rng.choice([*rng.choices(scraps, k=2), f" w{n}w "]) for n in range(30))
        source = rng.choice(["", "---\na: b\n---\n"]) + "".join(pieces)
        content = read(name, source)
        for spans in content.outline.not_prose, content.outline.headings:
            edges = [0, *(edge for span in spans for edge in span), len(content.text)]
            assert edges == sorted(edges)
        for number, line in enumerate(content.text.split("\n") if name != "a.html" else ()):
            for word in re.findall(r"w\d+w", line):
                # A span of code in Markdown is one line, however it was wrapped.
                if "`" not in source or name != "a.md":
                    assert word in source.split("\n")[number], source


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (
            '**photo**synthesis <span style="color:red">chloro</span>phyll',
            "photosynthesis chlorophyll",
        ),
        ("Fish &amp; chips, caf&eacute; \\*", "Fish & chips, café *"),
        ("[[Pears|the pears]] and [apples][1]\n\n[1]: http://x.org", "the pears and apples"),
        ("> [!info] Mind\n> the ==gap==", "Mind the gap"),
        ("* one\n* [x] two\n\n3) three", "- one - [x] two 3. three"),
        ("a|b\n-|-\nc|d", "| a | b | | c | d |"),
        ("<div>one<br>two</div><!-- no -->\n<style>p {}</style>", "one two"),
        ("from $5-$10", "from $5-$10"),
    ],
)
def test_markdown_shows_what_a_reader_sees(source, shown):
    assert " ".join(read("a.md", source).text.split()) == shown


def test_what_markdown_hides_is_searchable():
    content = read("a.md", '![one](two.png "three") <a href="four">a</a> <!-- five -->')
    assert {"one", "two", "three", "four", "five"} <= set(words(content.aside).split())


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("Just a thought.", ""),
        ("A thought.\n\n# Monday\n\n# Tuesday", ""),
        ('<h1 align="center">Seeds</h1>\n\nwords', "Seeds"),
        ("Title: Seeds\n\n## Summary", "Seeds"),
    ],
)
def test_only_its_own_title_names_a_note(source, title):
    assert read("a.md", source).title == title


def test_technical_words_in_any_text():
    technical = (
        "https://x.org/a?b=1 ann@x.org /etc/fstab ~/notes C:\\Users src/main.c www.x.org setup.py"
        " \\expandafter read_html print(x) a!b!c " + "a1" * 40
    )
    kept = "and/or e.g. Node.js word(s) U.S. well-known 3.5 It's over.Then"
    assert prose(read("a.txt", f"{technical} {kept}")) == words(kept)
    assert prose(read("a.txt", "Do:\n$ make all\nint n = 0;\nfirst;\nsecond")) == "Do first second"
    assert prose(read("a.txt", "詳細はhttps://x.org/aを参照")) == "詳細は を参照"


def test_outlines_agree_with_marking_each_character():
    rng = random.Random(1)
    for _ in range(200):
        spans = [(rng.randrange(30), rng.randrange(30)) for _ in range(rng.randrange(6))]
        marks = "".join("x" if any(s <= n < e for s, e in spans) else " " for n in range(30))
        expected = tuple(found.span() for found in re.finditer("x+", marks))
        assert outline_of(" " * 30, spans, spans) == Outline((), expected, expected)


def test_a_text_within_another_keeps_its_outline():
    builder = TextBuilder()
    builder.add_heading("Hi ")
    builder.add_outlined("a b", Outline((Section(2, "page 2", 2),), ((0, 1),), ((2, 3),)), "plan")
    expected = Outline((Section(5, "plan, page 2"),), ((3, 4),), ((0, 3), (5, 6)))
    assert builder.finish() == ("Hi a b", expected)


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a.py",
            '#!/bin/python\n"""Ripen pears."""\nimport os  # noqa\nclass Orchard:\n'
            '    def __init__(self):\n        self.a = "# no"  # by hand\n'
            "    def harvest(self): pass",
            "Ripen pears Orchard by hand harvest",
        ),
        (
            "a.c",
            "/* Copyright 2020 Ann */\n#include <a.h>\n// Ripen\n// pears\n"
            "static int harvest(int n)\n"
            '{\n  if (n) { return f("http://x"); } /* slowly */\n}',
            "Ripen pears harvest slowly",
        ),
        ("a.ts", "export async function harvest() { const a = this.b }", "harvest"),
        ("a.sql", "CREATE TABLE pears (id int); -- the crop", "pears the crop"),
        ("backup", "#!/bin/sh\n# Copy photos\nif true; then echo $#; fi", "Copy photos"),
        ("a.json", '{"long key": "ripe pears", "id": "ab12", "ok": true}', "ripe pears"),
        ("a.xml", '<item kind="a b"><name>ripe pears</name><id>x1</id></item>', "ripe pears"),
        ("a.csv", "fruit,ripe\npear,true\nplum,N/A", "fruit ripe pear plum"),
        ("a.log", "2024-03-25 10:00:00 INFO started up\nSailed north", "Sailed north"),
        (
            "a.bib",
            "@article{k, title = {Ripe pears in {Kent}}, journal = {A B}}",
            "Ripe pears in Kent",
        ),
        (
            "a.html",
            "<nav>Menu</nav><p><a href=a>Next</a> | <a href=b>Up</a><p>See <a href=c>it",
            "See it",
        ),
        ("a.rst", "Run::\n\n  make\n\n>>> f\n1\n\n.. note:: Mind :func:`g`\n\n.. gone", "Run Mind"),
        ("a.tex", "\\documentclass{book}\\def\\a{b}\\begin{document}Hi~\\cite{k} % c", "Hi"),
    ],
)
def test_what_describes(name, source, expected):
    assert prose(read(name, source)) == expected


def test_a_notebook_is_read_by_its_cells():
    outputs = [{"data": {"text/plain": ["42"], "image/png": "iVBOR"}}, {"text": "\x1b[1mdone"}]
    cells = [
        {"cell_type": "markdown", "source": ["# Pears\n", "They **ripen** \ud800"]},
        {"cell_type": "code", "source": "import os  # weigh them", "outputs": outputs},
    ]
    content = read("a.ipynb", json.dumps({"cells": cells, "metadata": {"kernelspec": {}}}))
    assert words(content.text) == "Pears They ripen import os weigh them 42 done"
    assert (content.title, prose(content)) == ("Pears", "Pears They ripen weigh them")
    assert [section.label for section in content.outline.sections] == ["cell 1", "cell 2"]


@pytest.mark.parametrize("source", ['<<<<<<< {"cells": "ripe"', '{"cells": ["ripe"]}', '["ripe"]'])
def test_a_broken_notebook_keeps_its_words(source):
    assert "ripe" in read("a.ipynb", source).text


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Status: in review", [("status", "in review")]),
        ("rating: 3.5 # of five", [("rating", 3.5)]),
        ("zip: 01234", [("zip", "01234")]),
        ("Due Date: 2024-03-25 10:00", [("due-date", DAY)]),
        ("due: 25 March 2024", [("due", DAY)]),
        ("due: 01/02/2024", [("due", "01/02/2024")]),
        ("trip: Rome 2024-03-25", [("trip", "Rome 2024-03-25")]),
        ("type: book\ndraft: no\nempty:", [("type", "book"), ("draft", "no")]),
        ("cast: [Ann, 2]", [("cast", "Ann"), ("cast", 2)]),
        ("book:\n  isbn: X1\n  name: Dune", [("book.isbn", "X1"), ("book", "Dune")]),
        ("note: |\n  two\n  lines", [("note", "two lines")]),
        ("up: [[Fruit]]", [("up", "Fruit"), ("links", "Fruit")]),
        ('up:\n  - "[[Fruit|all]]"', [("up", "Fruit"), ("links", "Fruit")]),
        ("bad: [a\ngood: b", [("good", "b")]),
    ],
)
def test_any_key_is_a_field_of_the_kind_of_its_value(entry, expected):
    assert fields(read("a.md", f"---\n{entry}\n---\n")) == expected


def test_toml_has_fields_too():
    content = read("a.md", "+++\ndraft = true\nweight = 2\n[extra]\ndue = 2024-03-25\n+++\n")
    assert fields(content) == [("draft", "true"), ("weight", 2), ("extra.due", DAY)]


@pytest.mark.parametrize("entry", ["date:\ncreated: 2024-03-25", "created: 1711368000000"])
def test_the_first_key_with_a_date_dates_the_note(entry):
    assert read("a.md", f"---\n{entry}\n---\n").date == DAY


def test_aliases_cannot_blow_up_front_matter():
    levels = "".join(f"\n  - &{n + 1} [{', '.join([f'*{n}'] * 200)}]" for n in range(6))
    assert fields(read("a.md", f"---\na:\n  - &0 x{levels}\n---\n")) == [("a", "x")]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "a.txt",
            "Title: Pears\nAuthor: Ann\nDate: 25 Mar 2024\nTags: a, b\n"
            "Status: in\n  review\n\nRipe",
        ),
        ("a.txt", "Author: Ann\nDate: 25 Mar 2024\nTags: a, b\nStatus: in review\n\nPears\nRipe"),
        (
            "a.rst",
            "Pears\n=====\n\n:Author: Ann\n:Date: 2024-03-25\n:Tags: a, b\n"
            ":Status: in review\n\nRipe",
        ),
        (
            "a.md",
            "# Pears\n**Author:** Ann\nDate: 2024-03-25\ntags:: a, b\nStatus: in review\n\nRipe",
        ),
        (
            "a.org",
            "#+TITLE: Pears\n#+author: Ann\n#+DATE: <2024-03-25 Mon>\n#+FILETAGS: :a:\n"
            "#+STARTUP: fold\n#+STATUS: in review\n* TODO Ripe :b:",
        ),
    ],
)
def test_headers_and_keywords(name, source):
    content = read(name, source)
    assert (content.title, content.author, content.date) == ("Pears", "Ann", DAY)
    assert (content.tags, fields(content)) == (("a", "b"), [("status", "in review")])
    assert prose(content) == "Pears Ripe"


@pytest.mark.parametrize(
    "source", ["Note: buy milk\nand eggs", "Ann: hi\nBo: hi\nAnn: bye", "```\na: 1\nb: 2\n```"]
)
def test_not_every_colon_makes_a_header(source):
    assert read("a.md", source).fields == ()


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.org"])
def test_inline_tags(name):
    source = (
        "#start #of (#to_read), #a/b/c. #Küche #2024-plans\n\nC# http://x.org/#part issue #42 #fff"
        " #1a2b3c #3rd \\#escaped [#link](x)\n\n#include <a.h>"
    )
    assert read(name, source).tags == ("start", "of", "to_read", "a/b/c", "Küche", "2024-plans")


def test_in_plain_text_the_sign_also_quotes_and_numbers():
    assert read("a.txt", "#They said so\norder #PB93 in #C\n#todo").tags == ("todo",)


def test_code_has_no_tags_or_links():
    content = read("a.md", "`#a [[B]]`\n\n    #c [[D]]\n")
    assert (content.tags, content.fields) == ((), ())


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "[[Old pears]] [[fruit/Old pears#Care|them]] ![[Old pears]] ![[a.png]]"),
        ("a.md", "[a](../Old%20pears.md#care) [b](https://x.org/c.md) [d](#e) <ann@x.org>"),
        ("a.txt", "See [[Old pears]]."),
        ("a.org", "[[file:fruit/Old pears.org::*Care][them]] [[id:12][x]] [[*Heading]]"),
        ("a.rst", ":doc:`them <../Old pears>`"),
    ],
)
def test_links_name_their_note(name, source):
    assert fields(read(name, source)) == [("links", "Old pears")]
