import datetime

import pytest

from lisd.readers.content import Content
from lisd.readers.dating import stated_date, with_name
from lisd.readers.files import read_bytes

pytestmark = pytest.mark.kernel

DAY = datetime.date(2024, 3, 25)
GENERATED = datetime.date(2025, 1, 9)


def dated(text, name="a.pdf"):
    content = Content(text, "pdf", date=GENERATED, date_source="properties")
    return with_name(*stated_date(content), name)


@pytest.mark.parametrize(
    "text",
    [
        "Invoice date: 25 March 2024\nDue 23 April 2024",
        "Due date: 23 April 2024\nDate of issue March 25, 2024",
        "Due date: 2024-04-23   Date: 2024-03-25",
        "Geburtsdatum: 01.02.1980\nRechnungsdatum: 25.03.2024",
        "1 May 2020\n\nDatum 25.03.24",
        "Date\n25/03/2024",
        "Date de naissance : 3 mai 1980\nParis, le 25 mars 2024",
        "Köln, den 25. März 2024",
        "Madrid, 25 de marzo de 2024",
        "Data: 25 de março de 2024",
        "Warszawa, dnia 25 marca 2024 r.",
        "V Praze, dne 25. března 2024",
        "25. maaliskuuta 2024",
        "25 марта 2024 г.",
        "25 ΜΑΡΤΙΟΥ 2024",
        "2024. március 25.",
        "25 mrt. 2024",
        "2024年3月25日",
        "Monday, March 25th, 2024",
        "The manual\nVersion 3.2, 25 Mar 2024",
        "Corner shop\n25/03/24 8:13:39 PM",
        "Date: 25-MAR-24",
    ],
)
def test_the_stated_day_outranks_the_day_of_generation(text):
    assert dated(text)[0] == DAY


@pytest.mark.parametrize(
    "text",
    [
        "Invoice date: 01/02/2024\n\n3 March 2024",
        "01/02/2024",
        "The treaty was signed on 25 March 2024 in Rome.",
        "and the offer, they said, will lapse on\nMarch 25, 2024.",
        "Due 25 March 2024",
        "> Date: 25 March 2024",
        "Valid until:\n25 March 2024",
        "Date of birth: 25 March 2024",
        "Release\n1.10.12",
        "Date: 31 June 2024",
        "10.1.2024.7",
        "words\n" * 500 + "25 March 2024",
    ],
    ids=lambda text: text[:30],
)
def test_other_days_and_ambiguous_ones_are_passed_over(text):
    assert dated(text) == (GENERATED, "properties")


def test_a_documents_other_dates_show_the_order():
    assert dated("Date: 01/02/2024\nDue: 15/02/2024")[0] == datetime.date(2024, 2, 1)
    assert dated("Date: 01/02/2024\nDue: 01/16/2024")[0] == datetime.date(2024, 1, 2)


@pytest.mark.parametrize(
    "name",
    [
        "2024-03-25.md",
        "2024_03_25.md",
        "IMG_20240325_101500.jpg",
        "202403251015 idea.md",
        "Rechnung 25.03.2024.pdf",
        "minutes_25_March_2024.pdf",
        "2024-03-25-post.md",
    ],
)
def test_names(name):
    assert dated("", name) == (DAY, "file name")


@pytest.mark.parametrize(
    "name", ["01-02-2024.pdf", "order 120240325.pdf", "tax 2011-12.pdf", "2024.pdf", "20991201.pdf"]
)
def test_names_without_a_sure_date(name):
    assert dated("", name)[0] == GENERATED


def test_a_month_yields_to_a_day():
    assert dated("", "statement 2024-03.pdf")[0] == DAY.replace(day=1)
    assert dated("A paper\nMarch 2024")[0] == DAY.replace(day=1)
    assert dated("25 March 2024", "statement March 2024.pdf")[0] == DAY


def test_only_a_label_or_a_declaration_outranks_the_name():
    assert dated("Invoice date: 25 March 2024", "scan 2025-01-01.pdf")[0] == DAY
    assert dated("1 May 2020", "2024-03-25.pdf")[0] == DAY
    note = read_bytes(b"---\ndate: 2024-03-25\n---\nDate: 1 May 2020", "a.md")
    assert with_name(*stated_date(note), "2021-01-01.md") == (DAY, "front matter")


def test_a_date_in_code_is_not_the_notes():
    assert stated_date(read_bytes(b"Got:\n```\nDate: 25 Mar 2024\n```", "a.md"))[0] is None
