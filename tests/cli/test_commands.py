"""The command, as scripts and terminals meet it."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
import typer
from homes import EXAMPLES, LISD, Home, picture_of_text
from PIL import Image

from lisd_cli.main import GROUPS, MODULES, build_app

HOSTILE = "\x1b]0;title\x07\x1b[31m[bold]red\u009b2J\u202e"


@pytest.fixture(scope="module")
def flying(tmp_path_factory, workers):
    home = Home(tmp_path_factory.mktemp("cli"), workers)
    home.write("a.txt", "Flutter\n\nthe wing may flutter")
    home.write("b.txt", "Lift\n\nthe wing gave lift in 2020")
    home.write("caf\udce9.txt", "espresso")
    home.write(f"{HOSTILE}.txt", f"{HOSTILE} hostile\n\nhostile {HOSTILE}")
    (home / f"{HOSTILE}.bin").write_bytes(bytes(range(256)))
    home.index()
    return home


def on_terminal(home, *arguments, **environment):
    leader, follower = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    command = [*LISD, *arguments, "--store", home.store]
    subprocess.run(command, stdout=follower, stderr=follower, env=environment, check=True)
    os.close(follower)
    with open(leader, "rb", buffering=0) as screen:
        return screen.read(1 << 16).decode()


def test_the_main_job_on_the_examples(home):
    home.run("index", EXAMPLES)
    status, answer = home.json("status"), home.json("query")
    assert {"documents", "concepts", "pending", "daemon", "compiled", "skipped"} <= set(status)
    assert status["documents"] == answer["count"] > 30
    assert {"path", "title", "score", "tags", "snippet"} <= set(answer["documents"][0])
    assert "part" not in answer["documents"][0]
    step = answer["refinements"][0]
    assert int(home.run("query", "--count", "()", step["add"]).stdout) == step["count"]
    path = answer["documents"][0]["path"]
    home.run("tag", "add", "to read", path)
    assert "to read" in home.json("show", path)["tags"]
    assert home.json("related", path)["related"]
    dump = home.run("tag", "dump").stdout
    assert json.loads(dump)["tags"] == ["to read"]
    home.run("tag", "remove", "to read", path)
    home.run("tag", "restore", "-", input=dump.decode().replace("\n", "\r\n").encode("utf-16"))
    assert home.run("query", "--paths", 'tag:"to read"').stdout.decode() == path + "\n"
    assert home.json("lattice", "stats")["objects"] == status["documents"]
    lines = home.run("query", "tomato", cwd=EXAMPLES).stdout.decode().splitlines()
    assert max(map(len, lines)) <= 80
    home.run("check")


def test_no_summary_of_a_command_is_cut_short(home):
    for group in [(), *zip(GROUPS)]:
        assert b"...\n" not in home.run(*group, "--help").stdout.partition(b"Commands:")[2]


def test_files_that_can_be_mended_are_listed_first(home):
    for number in range(12):
        (home / f"{number}.bin").write_bytes(bytes(range(256)))
    (home / "z.pdf").write_bytes(b"%PDF-1.4 cut short")
    damaged, others, total = home.run("index", home.folder).stderr.splitlines()
    assert b"z.pdf: damaged" in damaged and others.startswith(b"Left out 12 files, such as")
    assert total.startswith(b"13 documents") and total.endswith(b"(13 left out)")
    assert b"z.pdf: damaged" in home.run("status").stdout.splitlines()[-13]
    assert b"0.bin is not text" in home.run("tag", "restore", home / "0.bin", status=1).stderr


def test_many_twins_and_a_long_word_keep_to_their_lines(home):
    tags = ", ".join(f"label{number}" for number in range(20))
    home.write(
        "a.md", f"---\ntags: [{tags}]\n---\n{'some words ' * 40}{'abc,' * 25}wing {'b ' * 99}"
    )
    home.write("b.md", "wing")
    home.index()
    lines = home.run("query", "wing", cwd=home.folder).stdout.decode().splitlines()
    assert max(map(len, lines)) <= 80 and "  …" not in lines
    assert any("tag:label0 = tag:label1" in line for line in lines)


@pytest.mark.parametrize("by_pipx", [False, True])
def test_it_says_how_to_add_ocr_to_this_installation(home, by_pipx):
    prefix = home.base / "lisd"
    prefix.mkdir()
    if by_pipx:
        (prefix / "pipx_metadata.json").touch()
    script = f"import sys; from lisd_cli import main; sys.prefix = {str(prefix)!r}\n"
    script += "sys.modules['rapidocr'] = None; main.main()"
    command = [LISD[0], "-c", script, "--store", home.store, "index", home.folder]
    Image.new("L", (16, 16)).save(home / "icon.png")
    assert b"To read scans" not in subprocess.run(command, capture_output=True, check=True).stderr
    picture_of_text(home / "scan.png", "Invoice")
    said = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    installer = "pipx inject lisd" if by_pipx else f"{LISD[0]} -m pip install"
    assert f"`{installer} onnxruntime 'rapidocr" in said


def test_an_empty_library_says_so(home):
    for command in (["query"], ["status"], ["suggest"], ["lattice", "concepts"]):
        assert b"The library is empty. Run `lisd index" in home.run(*command, input=b"a").stderr


def test_a_minus_negates_as_typed(flying):
    assert flying.run("query", "wing", "-flutter", "--count").stdout == b"1\n"
    assert flying.run("query", "-2020", "wing", "-0").stdout == bytes(flying / "a.txt") + b"\0"


def test_a_name_that_is_not_utf8(flying):
    path = flying / "caf\udce9.txt"
    assert flying.run("query", "espresso", "-0").stdout == bytes(path) + b"\0"
    assert flying.json("query", "espresso")["documents"][0]["path"] == str(path)
    assert b"caf\\xe9.txt" in flying.run("show", path).stdout


@pytest.mark.parametrize("arguments", [["query", "hostile"], ["query", "--paths"], ["status"]])
def test_no_document_speaks_to_the_terminal(flying, arguments):
    screen = re.sub(r"\x1b\[(0|1|2|36|1;33)m", "", on_terminal(flying, *arguments))
    for output in (screen, flying.run(*arguments).stdout.decode(errors="replace")):
        assert "[bold]red" in output
        assert not set(output) & set("\x1b\x07\x9b\u202e")


def test_colour_only_where_it_is_wanted(flying):
    assert "\x1b[1;33mwing" in on_terminal(flying, "query", "wing")
    assert "\x1b" not in on_terminal(flying, "query", "wing", NO_COLOR="1")


def test_a_closed_pipe_is_no_error(flying):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*LISD, "query", "--store", flying.store], stdout=writer, stderr=-1)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_failures_have_a_status_and_a_cause(flying):
    lines = flying.run("query", "wing", "tga:x", status=2).stderr.decode().splitlines()
    assert lines[1:] == ["  wing tga:x", "       ^"]
    assert b"does not exist" in flying.run("index", flying / "nowhere", status=1).stderr
    for command in ("index", "watch", "forget"):
        assert b"name is empty" in flying.run(command, "", status=2, cwd=flying.folder).stderr
    assert b"no such file" in flying.run("tag", "add", "x", "nothing", status=1).stderr
    flying.run("query", "--nonsense", status=2)
    forgot = flying.run("tag", "add", "a.txt", "b.txt", status=2, cwd=flying.folder)
    assert b"tag comes first" in forgot.stderr
    assert b"folder of its own" in flying.run("status", "--store", flying.folder, status=1).stderr


@pytest.mark.parametrize(
    ("variable", "store"),
    [("LISD_STORE", ""), ("XDG_DATA_HOME", "lisd"), ("HOME", ".local/share/lisd")],
)
def test_where_the_store_is(tmp_path, variable, store):
    output = subprocess.check_output([*LISD, "status", "--json"], env={variable: str(tmp_path)})
    assert json.loads(output)["store"] == str(tmp_path / store)


def test_an_empty_store_says_what_to_run(home):
    assert b"lisd index FOLDER" in home.run("query", "wing").stderr
    assert b"lisd index FOLDER" in home.run("index", status=2).stderr


def test_tags_are_completed(home):
    home.write("a.md", "---\ntags: [finance/tax, garden]\n---\n")
    home.index()
    environment = os.environ | {"_LISD_COMPLETE": "complete_bash", "LISD_STORE": str(home.store)}
    environment |= {"COMP_WORDS": "lisd tag add fi", "COMP_CWORD": "3"}
    done = subprocess.run(LISD, env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["finance", "finance/tax"]


def test_every_command_has_an_example_and_is_documented():
    root = typer.main.get_command(build_app())
    assert set(root.commands) == {name for names in MODULES.values() for name in names}
    reference = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    commands = [("lisd", root)]
    for name, command in commands:
        assert "Example" in command.help, name
        assert f"`{name}" in reference, name
        commands += [(f"{name} {n}", c) for n, c in getattr(command, "commands", {}).items()]


@pytest.mark.parametrize(("error", "status"), [("KeyboardInterrupt", 130), ("MemoryError", 1)])
def test_an_interrupt_or_a_lack_of_memory_is_no_traceback(error, status):
    script = f"from lisd_cli import main\ndef load(_): raise {error}\n"
    script += "main.import_module = load\nmain.main()"
    done = subprocess.run([LISD[0], "-c", script, "index"], capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (status, False)


def test_paths_that_lead_nowhere(flying):
    assert flying.json("query", 'path:""')["count"] == 0
    assert not flying.json("show", "")["indexed"]
    (flying.base / "loop").symlink_to("loop")
    flying.run("status", "--store", flying.base / "loop", status=1)
    flying.run("backup", flying.base / "loop", status=1)


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_stream(flying, descriptor):
    flying.run("index", preexec_fn=lambda: os.close(descriptor))
