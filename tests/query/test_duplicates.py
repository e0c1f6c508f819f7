"""Copies and versions, against brute force and as people make them."""

import os
import random
from itertools import combinations

import pytest
from homes import prose

from lisd.ingest.writer import write
from lisd.model.errors import DamagedStoreError

pytestmark = pytest.mark.kernel

TERMS = (
    "Payment is due within thirty days of the date of this invoice. Goods remain our property "
    "until they are paid for in full. Complaints must reach our office in writing within one week "
    "of delivery. Interest is charged on late payments at the statutory rate. Please quote the "
    "invoice number with every transfer, and keep this letter for your records. Our workshop is "
    "closed on public holidays. All timber comes from managed forests, and all paints are free of "
    "solvents. We thank you for your order and look forward to serving you again next season."
)


def invoice(number, customer="Berger", day="2024-03-05", total="84.50"):
    return f"Oak Joinery\nInvoice {number} of {day}\nTo {customer}\nTotal {total}\n{TERMS}"


def groups(home, query=""):
    found = home.library.duplicates(query)
    return {frozenset(os.path.relpath(path, home.folder) for path in g.paths) for g in found}


def essay(source, length=120):
    words = ["".join(source.choices("bdklmnprt", k=3)) + "ium" for _ in range(length // 3)]
    return " the ".join(source.choices(words, k=length // 2))


def overlap(one, other):
    one, other = ({*zip(*(t.split()[at:] for at in range(4)), strict=False)} for t in (one, other))
    return len(one & other) / len(one | other)


def test_it_finds_what_brute_force_finds(home):
    source, texts = random.Random(0), {}
    for number in range(30):
        text = texts[f"{number}.txt"] = essay(source)
        for version in range(source.randrange(3)):
            words = text.split()
            for _ in range(source.choice([0, 1, 2, 30])):
                words[source.randrange(len(words))] = "some"
            texts[f"{number}-{version}.txt"] = " ".join(words)
    for name, text in texts.items():
        home.write(name, text)
    home.index()
    found = groups(home)
    overlaps = {frozenset(p): overlap(*map(texts.get, p)) for p in combinations(texts, 2)}
    together = {frozenset(pair) for group in found for pair in combinations(group, 2)}
    alike = {pair for pair, share in overlaps.items() if share >= 0.7}
    assert len(alike) > 10
    assert alike <= together
    assert all(overlaps[pair] > 0.6 for pair in together)
    assert home.hits("is:duplicate") == set().union(*found)


def test_identical_files_are_told_from_versions_and_the_newest_is_first(home):
    home.fill(12)
    text, other = essay(random.Random(1)), essay(random.Random(2))
    files = {"old": text, "backup": text, "new": text + " and more", "x": other, "y": other}
    for name, age in zip(files, (300, 200, 100, 900_000, 900_010), strict=True):
        os.utime(home.write(f"{name}.txt", files[name]), (0, 1_700_000_000 - age))
    home.index()
    versions, copies = home.library.duplicates()
    assert versions.paths == tuple(str(home / f"{name}.txt") for name in ("new", "backup", "old"))
    assert [len(version.paths) for version in versions.versions] == [1, 2]
    assert (versions.identical, copies.identical) == (False, True)
    assert groups(home, "name:x") == {frozenset({"x.txt", "y.txt"})}
    shown = home.run("duplicates").stdout.decode()
    assert "2 versions" in shown and "2 identical copies" in shown
    assert home.json("duplicates", "name:x")["paths"] == list(copies.paths)


@pytest.mark.parametrize("count", [2, 6, 90])
def test_invoices_from_one_template_are_not_duplicates_but_a_copy_of_one_is(home, count):
    home.fill(12)
    for number in range(count):
        text = invoice(7000 + number, day=f"2024-03-{number % 28 + 1:02}", total=f"{number}.50")
        home.write(f"{number}.txt", text)
    home.write("copy.txt", text + " Paid.")
    home.index()
    assert groups(home) == {frozenset({f"{count - 1}.txt", "copy.txt"})}


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (invoice(1002, customer="Novak"), False),
        (invoice(1002, day="2024-04-05"), False),
        (invoice(1001, total="48.50"), True),
        (invoice(1001).upper(), True),
    ],
)
def test_a_correction_is_a_version_and_another_filling_is_not(home, other, is_copy):
    home.write("a.txt", invoice(1001))
    home.write("b.txt", other)
    home.index()
    assert bool(groups(home)) is is_copy


def test_a_reply_that_quotes_a_message_is_no_version_of_it(home):
    home.write("a.eml", f"From: Ann <ann@example.org>\nSubject: Terms\n\n{TERMS}\n")
    home.write("b.eml", f"From: Bo <bo@example.org>\nSubject: Re: Terms\n\nAgreed.\n\n> {TERMS}\n")
    home.index()
    assert not groups(home)


def test_a_crowd_of_copies_is_one_group_whatever_their_tags(home):
    for number in range(100):
        home.write(f"{number}.txt", TERMS)
    home.index()
    for tag in "abcdefgh":
        home.library.tags.add(tag, home / "7.txt")
    assert [len(group) for group in groups(home)] == [100]


def test_copies_fold_in_a_list_but_not_in_counts_or_paths(home):
    source = random.Random(3)
    for number in range(6):
        text = "violin " * (9 - number) + essay(source)
        for copy in range(5 - number if number < 2 else 1):
            home.write(f"{number}-{copy}.txt", text)
    home.index()
    library = home.library
    answer = library.query("violin", limit=4, fold=True)
    assert [hit.copies for hit in answer.documents] == [4, 3, 0, 0]
    assert answer.count == len(library.paths("violin")) == 13
    assert [
        hit.copies for hit in library.query("violin", limit=3, offset=1, fold=True).documents
    ] == [3, 0, 0]
    assert library.query("violin -name:1", limit=1, fold=True).documents[0].copies == 3


def test_related_marks_a_copy(home):
    home.fill(20)
    text = prose(random.Random(4), "music", 40)
    home.write("a.txt", text)
    home.write("b.txt", text + " again")
    home.index()
    first, *others = home.library.related(home / "a.txt")
    assert (first.document.path, first.copy) == (str(home / "b.txt"), True)
    assert others and not any(other.copy for other in others)


def test_a_missing_concept_is_an_error_that_names_check(home):
    home.fill(20)
    home.index()
    write(home.library.store, lambda writer: writer.transaction._tables["concepts"].clear())
    for call in (home.library.duplicates, lambda: home.library.related(min(home.library.paths()))):
        with pytest.raises(DamagedStoreError, match="lisd check"):
            call()


def test_new_notes_from_one_template_are_no_versions(home):
    for title in ("Dune", "Foundation"):
        home.write(
            f"{title}.md", f"---\ntitle: {title}\n---\n## Plot summary\n\n## Favourite quotes\n"
        )
    home.index()
    assert home.library.duplicates() == []
