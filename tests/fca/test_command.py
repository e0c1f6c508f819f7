"""`lisd lattice`, run as a user would."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lisd import Library, fca

LISD = Path(sys.executable).with_name("lisd")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lattice")
    notes = folder / "notes"
    notes.mkdir()
    for i, text in enumerate(["opec oil", "opec oil barrel", "wheat harvest", "wheat oil"]):
        (notes / f"{i}.txt").write_text(text)
    library = Library(folder / "store")
    library.index(notes)
    library.tags.add("energy/crude", query="opec")
    library.tags.add("energy", query="oil")
    birds = {"duck": ["flies", "swims"], "carp\x1b[2J": ["swims"], "cat": []}
    (folder / "birds.json").write_text(json.dumps(birds))
    diagonal = {f"g{i}": [f"m{j}" for j in range(40) if j != i] for i in range(40)}
    fca.write_context(fca.Context(diagonal), folder / "endless.cxt")
    return folder


@pytest.fixture
def lattice(folder):
    def run(arguments, status=0, answers=""):
        command = [LISD, "--store", "store", "lattice", *arguments.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, input=answers)
        assert done.returncode == status, done.stderr
        return done

    return run


def test_the_store_and_its_export_have_the_same_lattice(lattice):
    lattice("export out.cxt")
    stored = json.loads(lattice("stats --json").stdout)
    assert json.loads(lattice("stats --json --context out.cxt").stdout) == stored
    assert len(lattice("concepts --json --limit 0").stdout.splitlines()) == stored["concepts"]
    assert json.loads(lattice("stats --json wheat").stdout)["objects"] == 2


def test_rules_leave_out_what_tags_mean_by_definition(lattice):
    rules = [json.loads(line) for line in lattice("rules --json --limit 0").stdout.splitlines()]
    assert {'about:"opec oil"'} in [set(rule["premise"]) for rule in rules]
    for rule in rules:
        assert not ("tag:energy/crude" in rule["premise"] and rule["conclusion"] == ["tag:energy"])


def test_a_context_file_is_listed_as_safe_text(lattice):
    assert lattice("rules --context birds.json").stdout == "flies → swims, 100% of 1  lift 1.5\n"
    listed = lattice("concepts swims --context birds.json --extents --by stability").stdout
    assert r"carp\x1b[2J" in listed
    assert "cat" not in listed


def test_a_drawing_of_hits_names_their_files(lattice, folder):
    lattice("draw out.svg opec")
    drawing = (folder / "out.svg").read_text()
    assert ">1.txt<" in drawing
    assert "2.txt" not in drawing


def test_failures_name_the_remedy(lattice):
    stopped = lattice("concepts --context endless.cxt --limit 0 --max-steps 500", status=1)
    assert "--min-support" in stopped.stderr
    assert ".svg" in lattice("draw opec", status=1).stderr
    assert "cannot read" in lattice("stats --context missing.cxt", status=1).stderr


def test_long_work_shows_progress_and_stops_on_ctrl_c(folder):
    ours, theirs = os.openpty()
    command = [LISD, "lattice", "stats", "--context", "endless.cxt"]

    def heed_ctrl_c():  # a shell's background job inherits it as ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stderr": theirs, "env": {"TERM": "xterm"}, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen(command, cwd=folder, **options) as process:
        try:
            shown = b""
            while b"Steps" not in shown:
                assert select.select([ours], [], [], 30)[0]
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_a_table_of_values_is_scaled_on_request(lattice, folder):
    rows = [f"{kind};{base + i},5" for kind, base in [("wren", 1), ("swan", 20)] for i in range(6)]
    (folder / "sizes.csv").write_text("\n".join(["kind;weight", *rows]))
    assert "--scale" in lattice("rules --context sizes.csv", status=1).stderr
    done = lattice("rules --context sizes.csv --column weight=intervals:10 --about kind")
    assert done.stdout.splitlines() == [
        "weight < 10 → kind = wren, 100% of 6  lift 2.0",
        "weight ≥ 10 → kind = swan, 100% of 6  lift 2.0",
    ]
    assert "nominal: kind; intervals: weight" in done.stderr
    lattice("draw sizes.svg --context sizes.csv --scale")
    assert ">kind = swan<" in (folder / "sizes.svg").read_text("utf-8")


def test_an_exploration_stops_and_goes_on(lattice):
    stopped = lattice("explore even odd", answers="no\nzero\n1 2\nno\ntwo\nEven\n")
    assert "Not taken" in stopped.stderr
    assert not stopped.stdout
    assert "other attributes" in lattice("explore prime", status=2).stderr
    finished = lattice("explore", answers="n\nthree\n2\n")
    assert "Finished, with 0 implications and 2 examples" in finished.stderr
    assert json.loads(lattice("stats --json --context exploration.json").stdout)["concepts"] == 4
    assert lattice("explore --context birds.json", answers="y\n").stdout == "flies → swims\n"


def test_a_librarys_fields_are_mined_on_request(lattice):
    assert "type:" not in lattice("concepts").stdout
    assert "type:" in lattice("concepts --with type,size").stdout
    assert "no document has a field" in lattice("rules --with colour", status=2).stderr
