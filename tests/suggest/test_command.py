import json
import os
import re
import subprocess

import pytest
from typer.testing import CliRunner

from lisd.model.errors import UsageError
from lisd_cli.main import build_app


def test_json_has_a_line_for_each_file_and_a_bad_file_stops_no_other(notes):
    text = notes.outside("flight").read_bytes()
    files = notes.outside("money"), "missing.txt", "-"
    done = notes.home.run("suggest", *files, "--json", "--limit", "1", input=text, status=1)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["path"] for line in lines] == [str(files[0].resolve()), "-"]
    (money,), (flight,) = (line["suggestions"] for line in lines)
    assert (money["attribute"], flight["attribute"]) == ("tag:money", "tag:flight")
    assert money["evidence"][0].keys() >= {"query", "documents", "having"}
    assert b"cannot read missing.txt" in done.stderr


def test_the_printed_reason_is_true_and_names_stay_text(notes):
    text = notes.outside("garden").read_bytes()
    (notes.home / "garden").rename(notes.home / "gar\x1b[2Jden")
    notes.home.index()
    printed = notes.home.run("suggest", input=text).stdout.decode()
    assert "\x1b" not in printed
    having, documents, query = re.search(
        r"(\d+) of the (\d+) tagged documents with .+ are tagged garden  \[(.+)\]", printed
    ).groups()
    assert notes.library.count(query) == int(documents)
    assert notes.library.count(f"{query} tag:garden") == int(having)


def test_apply_accepts_just_the_part_of_the_backlog_that_is_shown(notes):
    for number in range(3):
        notes.write(f"{number}.txt", "money")
    notes.home.index()
    done = notes.home.run("suggest", "--untagged", "--limit", "2", "--apply", "--json")
    shown = {json.loads(line)["path"] for line in done.stdout.splitlines()}
    assert len(shown) == 2
    assert set(notes.library.paths("tag:money is:tagged -in:money")) == shown


@pytest.mark.parametrize(
    "arguments",
    [
        "a --untagged",
        "a --apply --all",
        "a --apply --strict",
        "a --apply --kind folder",
        "- --apply",
        "a --strict --kind folder",
        "a --mv --apply",
        "a --mv --kind tag",
    ],
)
def test_wrong_usage(tmp_path, arguments):
    command = ["--store", str(tmp_path), "suggest", *arguments.split()]
    assert isinstance(CliRunner().invoke(build_app("suggest"), command).exception, UsageError)


def test_with_no_tags_yet_the_backlog_points_to_the_map(home):
    home.fill(5)
    home.index()
    said = home.run("suggest", "--untagged").stderr.decode()
    assert "`lisd map`" in said
    assert "`lisd tag add TAG --query subject:NAME`" in said


def test_the_printed_mv_commands_file_a_folder_of_odd_names_and_overwrite_nothing(notes):
    names = [
        "it's $(touch x) `a`.txt",
        "-n\n\x1b[2J'\\.txt",
        os.fsdecode(b"caf\xe9.txt"),
        "é *.txt",
    ]
    for name in [*names, "0.txt"]:
        notes.write(f"../downloads/{name}", "money")
    (notes.home / "money").rename(notes.home / "my $money")
    notes.home.index()
    kept = (notes.home / "my $money/0.txt").read_text()
    script = notes.home.run("suggest", notes.home.base / "downloads", "--mv").stdout
    assert [line.isprintable() for line in script.decode().splitlines()] == [True] * 5
    subprocess.run(["bash"], input=script, cwd=notes.home.base, capture_output=True)
    assert os.listdir(notes.home.base / "downloads") == ["0.txt"]
    assert set(names) < set(os.listdir(notes.home / "my $money"))
    assert (notes.home / "my $money/0.txt").read_text() == kept
