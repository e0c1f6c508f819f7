import random

import pytest

from lisd.readers.amounts import MOST_AMOUNTS, amounts
from lisd.readers.files import read_bytes

pytestmark = pytest.mark.kernel


def sums(text, name="a.txt"):
    content = read_bytes(text.encode(), name)
    return [field.value for field in amounts(content.text, content.outline)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total due: EUR 1,250.50", [1250.5]),
        ("Gesamtbetrag: 1.250,50 €.", [1250.5]),
        ("1 250,50\u00a0€ et 1\u202f000 euros", [1250.5, 1000]),
        ("CHF 1'250.50, Fr. 12.–, 30,- €", [1250.5, 12, 30]),
        ("$5, £7.25 and US$1,000,000.", [5, 7.25, 1e6]),
        ("₹1,25,000 or Rs. 500", [125_000, 500]),
        ("1.250 € but $3.499 and 0,125 €", [1250, 3.499, 0.125]),
        ("$2.5 million, €3k, 1,2 Mio. Euro, 4.125 mln\ndlrs", [2.5e6, 3000, 1.2e6, 4.125e6]),
        ("合計1,200円です", [1200]),
        ("refund -84,50 € or €-12.00", [84.5, 12]),
        ("2 $5.00", [5]),
        ("2 84,50 €", [84.5]),
        ("Invoice 1041 EUR 99.50", [99.5]),
        ("10,00 € 20,00 € 3 items", [10, 20]),
        ("€ 10,00 € 20,00", [10, 20]),
        ("Total $      12.00", [12]),
        ("14.02.2024 84,50 EUR", [84.5]),
        ("$5-$10, and $5 again", [5, 10]),
        ("RM9.00", [9]),
        ("It was 5 €. 20 people came", [5]),
        ("PHP 8, Euro 2024, Fr. 14, 12 pounds, 5 million people, 3 European, A4 €", []),
        ("Invoice 1041\n€", []),
        ("so $2x$ holds", []),
    ],
)
def test_notations(text, expected):
    assert sums(text) == expected


def test_a_variable_in_code_is_no_sum():
    assert sums("Run `echo $1` for $3.\n\n    fee  $12.00\n", "a.md") == [3, 12]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The shell sets $HOME, and renames $2 to $1.", []),
        ("when $k=6$ and $x>0$ or $1=2$, it is $80.9$ degrees", []),
        ("1739 $::opt_help = 0;\n575 $\\mathsurround=0pt", []),
        ("Set $PATH. It costs $20 a year, $4.50 a month or $2 million.", [20, 4.5, 2e6]),
        ("Micro$oft wants $5 or 50$ for it, or $1-$2 used", [5, 50, 1, 2]),
        ("Pour $x$ : 12,50 $", [12.5]),
    ],
)
def test_dollars_are_told_from_variables_and_formulas(text, expected):
    assert sums(text) == expected


def test_variables_in_code_leave_the_sums_in_prose():
    assert sums("It costs $5.\n\n    echo $HOME\n", "a.md") == [5]


def test_a_price_list_is_cut_off():
    assert len(sums(" and ".join(f"${n}" for n in range(2 * MOST_AMOUNTS)))) == MOST_AMOUNTS


def test_any_sum_is_read_back_in_any_notation():
    rng = random.Random(1)
    for _ in range(500):
        value = rng.randrange(10 ** rng.randint(1, 11)) / 100
        marks = rng.choice([",.", ".,", " ,", "'.", "\u00a0,"])
        number = f"{value:,.2f}".translate(str.maketrans(",.", marks))
        form = rng.choice(["€{}", "{}€", "{} EUR", "USD {}", "{} kr", "$ {}"])
        assert sums(f"We paid {form.format(number)}, thanks") == [value]
