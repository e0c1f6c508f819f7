"""mypyc 2.5 never frees a `vec` that uncompiled code passes to a compiled function.

So such functions take bytes, lists or compiled classes. These tests notice one that does not.
"""

import gc
import random
import sys
import tracemalloc

from homes import prose

from lisd.fca import Lattice


def leaking_lines(work, rounds=60):
    """The lines of lisd that have kept a block of memory for every round."""
    for _ in range(5):
        work()
    tracemalloc.start()
    try:
        for _ in range(rounds):
            work()
        sys._clear_type_cache()  # it holds the names that extension modules look up
        gc.collect()
        lines = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/lisd/*")])
    finally:
        tracemalloc.stop()
    return {str(line.traceback) for line in lines.statistics("lineno") if line.count >= rounds}


def test_the_lattice_keeps_nothing_of_a_removed_object():
    lattice = Lattice()
    lattice.add("a", list("abcd"))
    lattice.add("b", list("cdef"))

    def work():
        lattice.add("c", list("bcdex"))
        lattice.induced(list("bc"))
        lattice.upper_covers(list("abcdefx"))
        lattice.remove("c")

    assert leaking_lines(work) == set()


def test_a_library_keeps_nothing_of_earlier_work(home):
    source, library = random.Random(0), home.library
    home.fill(12)
    home.index()
    library.tags.add("some", query="in:garden OR in:music")

    def work():
        path = home.write("a.txt", prose(source, "garden"))
        home.index()
        library.query('tomato OR "the compost"')
        library.query("the tomato and the violin", any_word=True)
        library.related(path)
        library.suggestions.for_file(path)
        library.suggestions.for_text(prose(source))
        library.close()

    assert leaking_lines(work, 40) == set()
