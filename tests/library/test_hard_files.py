"""Files that are too rich in words, or fail for a while, cost only themselves."""

import resource
import time
from itertools import pairwise

from lisd.ingest.extracting import abridging
from lisd.model.reasons import Cause, Reason
from lisd.readers import versions
from lisd.readers.content import Content
from lisd.workers import Failure


def test_a_file_with_too_many_words_is_found_by_its_name_and_beginning(home):
    rows = (",".join(str(10**6 + 5 * row + n) for n in range(5)) for row in range(24_000))
    path = home.write("readings.csv", "gauge,level\n" + "\n".join(rows))
    (problem,) = home.index().abridged
    assert "100,000 distinct words" in problem.reason
    assert home.hits("readings gauge 1000003 1099000") == {"readings.csv"}
    assert home.hits("1119999") == set()
    info = home.library.show(path)
    assert (info.indexed, info.reason) == (True, problem.reason)
    assert home.library.status().abridged == (problem,)


def test_the_words_of_a_very_long_text_are_all_kept(monkeypatch):
    monkeypatch.setattr(abridging, "MOST_CHARACTERS", 1 << 16)
    log = Content("all is well\n" * 40_000 + "at last", "log")
    content, _, reason = abridging.analysed(log, "")
    assert reason.cause is Cause.ABRIDGED
    assert (len(content.text), content.aside.split()) == (1 << 16, ["at", "last"])


def test_a_file_that_lacked_memory_is_read_by_the_next_run(home):
    home.write("big.txt", "violin and trumpet\n" * 1_400_000 + "sonata")
    home.write("small.txt", "glider")

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (130 << 20, 130 << 20))

    for _ in range(2):  # after which it would wait a minute
        assert b"too much memory" in home.run("index", home.folder, preexec_fn=little_memory).stderr
    assert home.hits("glider") == {"small.txt"}
    home.index()
    assert home.hits("sonata") == {"big.txt"}


def test_a_passing_failure_is_tried_ever_more_rarely(home, monkeypatch):
    tries = []

    def failing(executor, function, jobs, size):
        for job in jobs:
            tries.append(time.time())
            yield job, Failure(Reason(Cause.IO, "input/output error"))

    home.write("a.txt", "violin")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    with monkeypatch.context() as patch:
        patch.setattr("lisd.ingest.reconcile.run_each", failing)
        for _ in range(12):
            home.index()
            now += 31
    assert [round(b - a) for a, b in pairwise(tries)] == [31, 62, 248]
    now += 1000
    home.index()
    assert (home.hits("violin"), home.library.status().skipped) == ({"a.txt"}, ())


def test_a_newer_reader_reads_its_files_again(home, monkeypatch):
    home.write("a.md", "violin")
    home.write("b.txt", "trumpet")
    with monkeypatch.context() as patch:
        patch.setitem(versions._VERSIONS, "md", 0)
        home.index()
    assert (home.index().updated, home.index().updated) == (1, 0)
