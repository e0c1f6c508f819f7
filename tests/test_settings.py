import itertools

import pytest

from lisd.model.errors import SettingsError
from lisd.model.settings import Settings, load_settings


def test_defaults_without_a_file(tmp_path):
    settings = load_settings(tmp_path / "no store yet")
    assert settings == Settings()
    assert (settings.key_terms, settings.rescan_seconds, settings.auto_tag) == (12, 600, None)


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        *itertools.product(["utf-8", "utf-8-sig", "utf-16", "cp1252"], ["\n", "\r\n"]),
        ("utf-8", "\r"),
        ("mac-roman", "\r"),
    ],
)
def test_any_way_of_saving(tmp_path, encoding, line_end):
    text = 'key_terms = 8\nignore = ["Entwürfe/"]\nauto_tag = 1\npoll = true\nstem_repair = "off"\n'
    (tmp_path / "settings.toml").write_text(text, encoding, newline=line_end)
    assert load_settings(tmp_path) == Settings(
        key_terms=8, ignore=("Entwürfe/",), auto_tag=1, poll=True, stem_repair="off"
    )


def test_no_break_spaces_count_only_in_strings(tmp_path):
    (tmp_path / "settings.toml").write_text('ignore\xa0=\xa0["a\xa0b"]', "utf-8")
    assert load_settings(tmp_path).ignore == ("a\xa0b",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("key-term = 8", "unknown key 'key-term'; did you mean key_terms?"),
        ("[zzz]\npoll = true", "unknown key 'zzz'; the keys are key_terms, "),
        ("key_terms = 25", "key_terms must be a whole number from 1 to 24, not 25"),
        ("key_terms = true", "key_terms must be a whole number"),
        ("auto_tag = 0.2", "auto_tag must be a number from 0.5 to 1"),
        ("rescan_seconds = nan", "rescan_seconds must be a number"),
        ('ignore = "*.log"', "ignore must be a list of strings"),
        ('poll = "yes"', "poll must be true or false"),
        ('stem_repair = "on"', 'stem_repair must be "table" or "collocates" or "off"'),
        ("\npoll = yes", "line 2"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SettingsError) as caught:
        load_settings(tmp_path)
    assert str(caught.value).startswith(str(tmp_path / "settings.toml"))
    assert message in str(caught.value)
