import pytest

from lisd.readers.files import read_bytes


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("<p><b>W</b>ord<wbr>s &#252;bel</p>", "Words übel"),
        (
            "<ul><li>one<li>two</ul><table><td>three<td>four</table>five<br>six",
            "one two three four five six",
        ),
        ("<style>p {color: red}</style><script>var x</script><!-- no -->seen", "seen"),
        ("<a href='http://target'>Home</a><a>About</a>", "Home About"),
        ("claim<sup>12</sup> 1<sup>st</sup> H<sub>2</sub>O", "claim 12 1st H2O"),
        ("a<img alt='pear'>b<input value=Send><input type=hidden value=no>", "a pear b Send"),
        ("<title>Tab</title><script src='x'/><p>page", "Tab page"),
        ("<noscript><p>shown</p></noscript><my-card>own</my-card>tag", "shown own tag"),
        ("<div>" * 3000 + "deep", "deep"),
        ("", ""),
    ],
    ids=range(10),
)
def test_text_is_what_a_browser_shows(source, words):
    assert read_bytes(source.encode(), "a.html").text.split() == words.split()


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("iso-8859-15", "iso-8859-15"),
        ("iso-8859-1", "cp1252"),
        ("iso-8859-1", "utf-8"),
        ("utf-8", "cp1252"),
        ("utf-8", "utf-16"),
        ("utf-16", "cp1252"),
        ("nonsense", "cp1252"),
    ],
)
def test_a_declared_encoding_counts_only_while_it_is_true(declared, actual):
    text = "Le cœur du café est fermé à midi, 5 €"
    assert read_bytes(f'<meta charset="{declared}">{text}'.encode(actual), "a.htm").text == text


def test_a_reading_above_a_word_does_not_split_it():
    page = read_bytes(
        "<ruby>東<rt>とう</rt>京<rp>(</rp><rt>きょう</rt></ruby>の話".encode(), "a.html"
    )
    assert (page.text, page.aside.split()) == ("東京の話", ["とう", "きょう"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Müll", "utf-8"), ("契約書", "shift_jis"), ("契約書", "iso-2022-jp"), ("계약서", "euc-kr")],
)
def test_an_invalid_byte_costs_only_itself(text, encoding):
    data = f'<meta charset="{encoding}">{text} '.encode(encoding) + b"\x81 end"
    assert read_bytes(data, "a.html").text.split() == [text, "\ufffd", "end"]


def test_neighbouring_headings_stay_apart():
    page = read_bytes(
        b"<h1> One </h1><h2></h2>\n<h2><b>Two</b></h2><div class=nav>Up</div>", "a.html"
    )
    assert [page.text[start:end] for start, end in page.outline.headings] == ["One", "Two"]
    assert [page.text[start:end] for start, end in page.outline.not_prose] == ["Up"]
