import subprocess
import sys

import pytest

from lisd.text.languages import detect, is_stop_word, is_topical, stem
from lisd.text.words import words

SENTENCES = {
    "en": "The library stays open late on Thursdays, and students may borrow ten books at once.",
    "de": "Die Bibliothek ist donnerstags länger geöffnet, und jeder darf zehn Bücher ausleihen.",
    "fr": "La bibliothèque ferme tard le jeudi, et les étudiants peuvent emprunter dix livres.",
    "es": "La biblioteca cierra tarde los jueves, y los estudiantes pueden llevarse diez libros.",
    "it": "La biblioteca chiude tardi il giovedì, e gli studenti possono prendere dieci libri.",
    "nl": "De bibliotheek blijft op donderdag langer open, en studenten mogen tien boeken lenen.",
    "ru": "По четвергам библиотека работает допоздна, и студенты могут взять десять книг.",
    "zh": "北京大学的图书馆星期四开放到很晚，学生每次可以借十本书。",
    "ja": "図書館は木曜日には遅くまで開いていて、学生は本を十冊まで借りられます。",
    "hi": "पुस्तकालय गुरुवार को देर तक खुला रहता है और छात्र दस किताबें ले सकते हैं।",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_language_is_detected_however_the_text_is_laid_out(language):
    sentence = SENTENCES[language]
    assert detect(sentence) == language
    assert detect(sentence.upper()) == language
    assert detect(f"{sentence}\r\n" * 500) == language
    assert detect(sentence.replace(" ", "\u3000\n")) == language


def test_names_where_the_samples_fall_do_not_outvote_english_prose():
    names = "Martin Schröder Barmer Straße Dortmund Müller Düsseldorf Königsallee Jürgen Köln "
    prose = (
        "It is what they would have done if there had been any of those at all, but we could not "
        "see how or when she should do so, because some were more than others about which he knew. "
    )
    assert detect(names * 2) == "de"
    assert detect((names + "1 " * 20 + prose * 10 + "1 " * 7) * 3) == "en"


def test_prose_is_found_around_a_table():
    table = "12.5 | 3,400 | 17 | 2024-03-01\n" * 200
    assert detect(f"{SENTENCES['de']}\n{table}") == "de"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Säure",
        "la casa",
        "1 2 3 " * 100,
        "\udce9\0" * 100,
        "ACME CORP <ACM> 4TH QTR NET\nShr 12 cts vs 9 cts\nNet 1,200,000 vs 900,000\nRevs 14 mln",
    ],
)
def test_too_little_prose_counts_as_english(text):
    assert detect(text) == "en"


def test_only_detection_loads_the_model_and_never_an_http_client():
    script = """
import sys
from lisd.text import languages, words
languages.stem(words.words("wings")[0], "en")
assert "fasttext" not in sys.modules
languages.detect("ein Satz, der gewiss lang genug ist, um dem Modell gegeben zu werden")
assert "fasttext" in sys.modules and "requests" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", "physically physical physics"),
        ("de", "Säure Säuren"),
        ("de", "Straße Straßen"),
        ("fr", "bibliothèque bibliothèques"),
        ("ru", "книга книги"),
        ("el", "δρόμος δρόμου"),
        ("nn", "bilen bilene"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, forms):
    assert len({stem(word, language) for word in words(forms)}) == 1


def test_a_word_without_a_stem_is_its_own():
    assert stem("s", "en") == "s"
    assert stem("图书", "zh") == "图书"


def test_english_stems_are_porters(shared_data):
    folder = shared_data / "stems" / "porter"
    vocabulary, stems = (
        (folder / name).read_text().splitlines() for name in ("voc.txt", "output.txt")
    )
    for word, expected in zip(vocabulary, stems, strict=True):
        assert stem(word, "en") == (expected or word)


def test_a_stop_word_belongs_to_its_language():
    assert is_stop_word("die", "de")
    assert not is_stop_word("die", "en")
    assert is_stop_word(words("πως")[0], "el")
    assert not is_stop_word("the", "xx")


def test_only_words_that_can_name_a_subject_are_topical():
    good = words("computer research system Gödel C++ covid19 B12 图书 हिन्दी")
    bad = words("the said don’t x 1987 3.14 1,000 10kg 3rd € 的图 して e3b0c44298fc " + "x" * 41)
    assert [word for word in good if not is_topical(word, "en")] == []
    assert [word for word in bad if is_topical(word, "en")] == []


def test_the_parts_of_a_long_text_outvote_its_cover():
    cover = "Martin Schröder wohnt in der Barmer Straße und schreibt über seine Pakete. " * 60
    body = "This package counts the pages of a document and prints them at the end. " * 110
    assert detect(cover + body) == "en"
