"""Files are read in another process, and only if the store does not have them as they are."""

import os
import subprocess
import sys

import pytest
from homes import prose

from lisd.model.errors import LisdError
from lisd.suggest.advise import Wanted

# Prints what was suggested, the processes started, and whether this process loaded a reader.
PROGRAM = """
import sys
started = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and started.append(event))
from lisd import Library
suggestions, file = Library(sys.argv[1]).suggestions, sys.argv[2]
asked = suggestions.for_text(sys.stdin.read()) if file == "-" else suggestions.for_file(file)[0]
print(asked.suggestions[0].value, len(started), "lisd.readers.files" in sys.modules)
"""


def test_only_what_the_store_lacks_starts_a_process_and_no_reader_runs_in_the_askers(notes):
    def ask(file, text=""):
        command = [sys.executable, "-c", PROGRAM, notes.home.store, file]
        return subprocess.check_output(command, input=text, text=True).split()

    file = notes.write("new.txt", "money")
    notes.home.index()
    assert ask(file) == ["money", "0", "False"]
    notes.write("new.txt", "flight")
    assert ask(file) == ask("-", file.read_text()) == ["flight", "1", "False"]


def test_a_bad_file_is_an_error_and_the_next_is_judged(notes):
    bad = notes.home.write("../bad.pdf", "%PDF-1.4 and no more")
    with pytest.raises(LisdError, match=r"cannot read .*bad\.pdf"):
        notes.ask(bad)
    with pytest.raises(LisdError, match="cannot read the text"):
        notes.library.suggestions.for_text(bad.read_bytes())
    assert notes.values(notes.outside("money")) == ["money"]


def test_a_very_long_file_is_judged_by_its_beginning(notes):
    text = prose(notes.random, "money", 60_000) + prose(notes.random, "garden", 60_000)
    assert notes.values(notes.home.write("../long.txt", text)) == ["money"]


@pytest.mark.parametrize("top", ["inbox", "../elsewhere"])
def test_a_folder_gives_the_documents_that_indexing_would_find_in_it(notes, top):
    notes.write(f"{top}/b.txt", "money")
    notes.write(f"{top}/private/c.txt", "money")
    notes.home.write(f"{top}/.lisdignore", "private/\n")
    notes.home.write(f"{top}/bad.pdf", "%PDF-1.4 and no more")
    notes.home.index()
    notes.write(f"{top}/a/new.txt", "flight")
    folder = os.path.realpath(notes.home / top)
    found = notes.library.suggestions.for_folder(folder, Wanted(("tag",)))
    assert [(os.path.relpath(a.path, folder), a.suggestions[0].value) for a in found] == [
        ("a/new.txt", "flight"),
        ("b.txt", "money"),
    ]
