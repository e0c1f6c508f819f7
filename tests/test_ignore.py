import itertools
import os
import random
import shutil
import subprocess

import pytest

from lisd.ingest.ignore import Ignore


def rule(root, relative, patterns=()):
    path = os.fsencode(root / relative)
    return Ignore(bytes(root), patterns).rule_with_parents(path, relative.endswith("/"))


@pytest.mark.parametrize(
    ("relative", "pattern"),
    [
        (".stversions/a.txt", ".*"),
        ("sub/._a.txt", ".*"),
        (".git/", ".*"),
        ("~$a.docx", "~$*"),
        ("a.txt~", "*~"),
        ("#a.txt#", "#*#"),
        ("a.txt.swp", "*.swp"),
        ("a.pdf.PART", "*.part"),
        ("Thumbs.db", "thumbs.db"),
        ("app/node_modules/x/README.md", "node_modules/"),
    ],
)
def test_litter_is_ignored_and_the_rule_is_named(tmp_path, relative, pattern):
    assert f"rule {pattern} (" in rule(tmp_path, relative)


@pytest.mark.parametrize(
    "relative",
    ["#1 plan.txt", "~draft.txt", "tmp/a.txt", "build/a.md", "part.txt", "dovecot.md", "caf\udce9"],
)
def test_ordinary_documents_are_not(tmp_path, relative):
    assert rule(tmp_path / ".hidden root", relative) is None


def test_maildir(tmp_path):
    for folder, part in itertools.product(["", ".Sent"], ["cur", "new", "tmp"]):
        (tmp_path / folder / part).mkdir(parents=True)
    assert rule(tmp_path, ".Sent/cur/1709.host:2,S") is None
    assert "being delivered" in rule(tmp_path, ".Sent/tmp/1709.host")
    assert "being delivered" in rule(tmp_path, "tmp/1709.host")


def test_the_nearest_rule_wins(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / ".lisdignore").write_text("# why\n*.log\n!.notes/\n!*.csv\nbad\\")
    (tmp_path / "sub/.lisdignore").write_text("!keep.log\n")
    assert rule(tmp_path, "keep.log") == f"rule *.log ({tmp_path}/.lisdignore, line 2)"
    assert rule(tmp_path, "sub/deep/keep.log") is None
    assert rule(tmp_path, ".notes/a.txt") is None
    assert "hidden" in rule(tmp_path, ".notes/.git/")
    assert rule(tmp_path, "a.csv", ["a.*"]) is None
    assert rule(tmp_path, "a.txt", ["a.*"]) == "rule a.* (the settings)"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_way_of_saving(tmp_path, encoding):
    (tmp_path / ".lisdignore").write_text("Entwürfe/\n*.log\n", encoding, newline="\r\n")
    assert all(rule(tmp_path, name) for name in ["Entwürfe/a", "Entwu\u0308rfe/a", "a.log"])


def test_rules_that_cannot_be_read_keep_their_folder_out(tmp_path):
    (tmp_path / ".lisdignore").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
    assert "cannot be read" in rule(tmp_path, "a.txt")


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
def test_agrees_with_git(tmp_path):
    files = ["/".join(p) for n in (0, 1, 2) for p in itertools.product(*["ab"] * n, ["c", "d.x"])]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.lisdignore"]
    chance = random.Random(1)

    def pattern():
        middle = "/".join(chance.choices(["a", "b", "c", "*", "**", "*.x"], k=chance.randint(1, 3)))
        return chance.choice(["", "", "!", "/", "!/"]) + middle + chance.choice(["", "", "/"])

    for _ in range(150):
        rules = {folder: [pattern() for _ in range(3)] for folder in ("", "a")}
        for folder, lines in rules.items():
            (tmp_path / folder / ".lisdignore").write_text("\n".join(lines))
        kept = subprocess.check_output(listing, cwd=tmp_path, text=True).split()
        assert {f for f in files if not rule(tmp_path, f)} == set(kept) & set(files), rules
