import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lisd.text.words import GAP, PIECES, analyse, fold, spans, words

pytestmark = pytest.mark.kernel


def readings(text):
    main, others = analyse(text)
    return main.split(), [run.split() for run in others.replace(PIECES, GAP).split(GAP)[1:]]


def finds(query, text):
    """The index's rule, without stems: the query's words, in order, within one reading."""
    wanted = [fold(word) for word in words(query)]
    main, others = readings(text)
    runs = [[fold(word) for word in run] for run in (main, *others)]
    return bool(wanted) and any(
        run[at : at + len(wanted)] == wanted for run in runs for at in range(len(run))
    )


FOUND = {
    # Case and accents
    "Gödel": ["godel", "GÖDEL", "Go\u0308del"],
    "Go\u0308del": ["godel", "Gödel"],
    "G¨odel and Ferr´e": ["gödel", "ferré"],
    "Straße": ["strasse", "STRASSE"],
    "İSTANBUL ılık": ["istanbul", "ILIK"],
    "Łódź Søren œuvre Đà Nẵng": ["lodz", "soren", "oeuvre", "da nang"],
    "ΟΔΟΣ Αθήνα": ["οδός", "αθηνα"],
    "ёлка за́мок": ["елка", "замок"],
    "كِتَاب مـحـمد שָׁלוֹם": ["كتاب", "محمد", "שלום"],
    "हिन्दी भाषा தமிழ்": ["हिन्दी", "தமிழ்"],
    # Compatibility forms and invisible characters
    "deﬁnition ＡＢＣ 𝐛𝐨𝐥𝐝 ｶﾞｲﾄﾞ": ["definition", "abc", "bold", "ガイド"],
    "\ufeffhy\u00adphen zero\u200bwidth": ["hyphen", "zerowidth", "zero width", "width"],
    "می\u200cخواهم": ["میخواهم", "می خواهم"],
    "Lego™ bricks, Acme® anvils": ["lego bricks", "acme anvils"],
    "H₂O in a footnote¹²": ["h2o", "footnote"],
    "nul\0byte": ["nul", "byte"],
    # Hyphens
    "quite under-\nstandable now": ["understandable", "quite understandable now", "standable"],
    "under- \r\n> standable": ["understandable"],
    "under\ufffestandable": ["understandable"],
    "under\u00ad\nstandable": ["understandable"],
    "un-\nder-\nstand": ["understand"],
    "a thin boundary-\nlayer flow": ["thin boundary layer flow", "boundary-layer", "layer"],
    "thin boundary\ufffelayer flow": ["thin boundary layer flow"],
    "Anglo-\nSaxon Mc-\nDonald": ["anglo-saxon", "mcdonald"],
    "boundary-layer": ["boundary layer", "boundary-layer", "boundary‑layer", "layer"],
    "e-mail-based": ["email", "e-mail", "mail"],
    "wing—flutter": ["wing", "flutter"],
    # Apostrophes
    "Harry’s": ["harry", "Harry's", "harry´s"],
    "O’Brien l'école": ["obrien", "o'brien", "brien", "ecole"],
    "don’t": ["don't", "dont"],
    # Numbers
    "$1,234,567.50": ["1234567.50", "1,234,567.50", "1'234'567.50", "1234567"],
    "1000": ["1,000"],
    "1.000.000 or 2.500": ["1000000", "1.000.000", "2500"],
    "row,12,345": ["12", "345"],
    "3.5mm 10kg 50% 1½": ["3.5", "mm", "10 kg", "10kg", "50", "1 1/2"],
    "python3.11 v1.2.3 192.168.1.20": ["3.11", "python", "1.2.3", "v1.2", "192.168", "1.20"],
    "2024-03-15 555-1234 2023.07": ["2024", "2024-03", "20240315", "5551234", "2023"],
    "٢٠٢٤": ["2024"],
    # Names with symbols, code and addresses
    "C++, C# and F♯": ["c++", "C#", "f#"],
    "C/C++17 notepad++": ["c", "c++", "c++17", "notepad"],
    "AT&T U.S.A. Ph.D. .NET": ["at&t", "usa", "u.s.a", "phd", ".net"],
    "COVID-19 A380": ["covid19", "covid", "a-380"],
    "max_line_length parseXMLFile": ["line_length", "maxlinelength", "xml", "parsexmlfile"],
    "<ann@example.org>": ["ann@example.org", "example.org", "ann"],
    "https://example.org/a/page.html?q=wing#top": ["example.org/a", "page.html", "wing", "top"],
    "5€ done✅ 👍🏽 → x": ["€", "✅", "👍", "→"],
    # Scripts without spaces
    "北京大学的图书馆": ["图书馆", "北京", "书", "大学的图"],
    "大学的图书\n馆里": ["图书馆", "馆里"],
    "今年3月份用Python写": ["3月", "年3月份", "python", "用python"],
    "東京タワーに行きました": ["タワー", "東京"],
    "도서관에서 책을": ["도서관", "책"],
    "ฉันไปห้องสมุด": ["ห้องสมุด"],
}


@pytest.mark.parametrize("text", FOUND)
def test_a_visible_word_is_found(text):
    assert [query for query in FOUND[text] if not finds(query, text)] == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("C", "C++"),
        ("C++", "C"),
        ("C#", "C++"),
        ("3.14", "14"),
        ("1,250.50", "50"),
        ("3 14", "3.14"),
        ("1-2", "12"),
        ("1½", "11"),
        ("she'd", "shed"),
        ("won't", "won"),
        ("мой", "мои"),
        ("कुल", "कल"),
        ("がき", "かき"),
        ("图书和旅馆", "图书馆"),
        ("1990-\n1995", "19901995"),
        ("wing -\nflutter", "wingflutter"),
    ],
)
def test_a_different_word_is_not_found(text, query):
    assert not finds(query, text)


def test_the_likelier_reading_of_a_line_end_hyphen_is_the_main_one():
    assert words("under-\nstandable") == ["understandable"]
    assert words("Anglo-\nSaxon state-of-\nthe-art") == [
        "anglo",
        "saxon",
        "state",
        "of",
        "the",
        "art",
    ]


def test_spans_point_into_the_original_text():
    text = "(Go\u0308del’s) deﬁnition, under-\n  standable ｶﾞｲﾄﾞ e-mail"
    shown = {word: text[start:end] for start, end, word in spans(text)}
    assert shown == {
        "gödel": "Go\u0308del",
        "s": "s",
        "definition": "deﬁnition",
        "understandable": "under-\n  standable",
        "under": "under",
        "standable": "standable",
        **{"ガ": "ｶﾞ", "イ": "ｲ", "ド": "ﾄﾞ", "ガイ": "ｶﾞｲ", "イド": "ｲﾄﾞ"},  # noqa: PIE800
        "e": "e",
        "mail": "mail",
        "email": "e-mail",
    }


def test_a_pile_of_marks_is_cut_short():
    [word] = words("a" + "\u0301\u0323" * 5000 + "b")
    assert fold(word) == "ab"
    assert len(word) < 40


def test_the_memory_of_chunks_is_bounded(monkeypatch):
    from lisd.text import words as module

    monkeypatch.setattr(module, "_MOST_REMEMBERED", 10)
    numbers = [f"{10**power}.5" for power in range(30)]
    assert words(" ".join(numbers)) == numbers
    assert len(module._remembered) <= 10


TRICKY = (
    "aAbntsCéßİıǰﬁ½²™㎏ŀ019٣ \n\r-‐'’´.,+#_&@$\0\u00ad\u200b\u0301\u0345\ufffe图书のｶﾞ한กั้ำ€👍\ud800"
)
texts = st.text(TRICKY, max_size=24) | st.text(st.characters(), max_size=12)
seeded = settings(max_examples=400, derandomize=True, deadline=None)


@seeded
@given(texts)
def test_words_are_clean_and_read_as_themselves(text):
    main, others = readings(text)
    assert all(others)
    for word in {*main, *(word for run in others for word in run)}:
        assert word.split() == [word]
        assert "\0" not in word
        assert fold(word).encode()
        assert words(word) == [word]


@seeded
@given(texts)
@example("x/a-\nb-\nc/y")
def test_every_chunk_and_the_whole_reading_find_their_text(text):
    chunks = text.split()
    for chunk in chunks:
        assert not words(chunk) or finds(chunk, text)
    assert not words(text) or finds(" ".join(words(text)), text)


@seeded
@given(texts | st.text("0123456789..,,-' v", max_size=24))
def test_spans_cover_exactly_the_words_of_every_reading(text):
    main, others = readings(text)
    found = list(spans(text))
    assert {word for _, _, word in found} == {*main, *(word for run in others for word in run)}
    assert all(0 <= start < end <= len(text) for start, end, _ in found)


@seeded
@given(st.text("aAéÉñǰΣσςЁё图한が 1-'", max_size=12))
def test_case_and_composition_do_not_change_the_main_reading(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)
    assert words(text.upper()) == words(text)
