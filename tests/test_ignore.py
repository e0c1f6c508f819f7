import itertools
import os
import random
import shutil
import subprocess

import pytest

from lisd.ingest.scanning.ignore import Ignore


def rule(root, relative, patterns=()):
    path = os.fsencode(root / relative)
    return Ignore([bytes(root)], patterns).rule_with_parents(
        path, relative.endswith("/"), bytes(root)
    )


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


def test_a_rule_above_an_indexed_folder_applies_to_it(home):
    home.write(".lisdignore", "private/\n")
    home.write("job/private/pay.txt", "salary")
    home.write("job/plan.txt", "violin")
    for folder in ("", "job", "job/private"):
        report = home.index(home / folder)
        assert home.hits() == {"job/plan.txt"}
    assert "ignored by rule private/" in report.skipped[0].reason
    home.library.forget(home.folder)
    home.library.index()
    assert home.hits() == {"job/plan.txt"}


def test_many_stars_take_no_time(tmp_path):
    assert rule(tmp_path, "a" * 200, ["*a" * 50 + "b"]) is None


NAMES = ["a", "b", "c", "d.x"]
ODD_NAMES = ["7", "A", "-", "]", "[", "a b", "a ", "!", "#", "^", "*", "z", "\\", "ab7", ":"]
PIECES = [*"ab7z-]![^#: ?*\\", "[", "]", "[:digit:]", "[:upper:]", "[:punct:]", "[:nope:]", "z-a"]


def path_pattern(chance):
    middle = "/".join(chance.choices([*"abc*", "**", "*.x", "?", "[ab]"], k=chance.randint(1, 3)))
    return chance.choice(["", "", "!", "/", "!/"]) + middle + chance.choice(["", "", "/", "/ "])


def name_pattern(chance):
    inside = "".join(chance.choices(PIECES, k=chance.randint(1, 4)))
    return chance.choice([inside, f"[{inside}]", f"*[{inside}]", f"![{inside}]"])


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
@pytest.mark.parametrize("pattern", [path_pattern, name_pattern])
def test_agrees_with_git(tmp_path, pattern):
    """Each of many folders has rules of its own, so that git is asked only once."""
    paths = ["/".join(p) for n in (0, 1, 2) for p in itertools.product(*["ab"] * n, NAMES[2:])]
    paths = paths if pattern is path_pattern else ODD_NAMES
    files = []
    for number in range(400):
        for path in paths:
            files.append(file := tmp_path / f"case{number}" / path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        for folder in {file.parent for file in files[-len(paths) : -len(paths) + 3]}:
            for name in (".lisdignore", ".gitignore"):
                rules = random.Random(f"{folder.name}{number}")
                lines = [pattern(rules) for _ in range(rules.randint(1, 3))]
                (folder / name).write_text("\n".join(lines) + "\n")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    asking = ["git", "-c", "core.excludesFile=", "check-ignore", "--stdin", "-z"]
    answer = subprocess.check_output(asking, input=b"\0".join(map(bytes, files)), cwd=tmp_path)
    ignore, ignored = Ignore([bytes(tmp_path)]), set(answer.split(b"\0")[:-1])
    root = bytes(tmp_path)
    ours = {path for path in map(bytes, files) if ignore.rule_with_parents(path, False, root)}
    assert len(ignored) > 300
    assert ours == ignored
