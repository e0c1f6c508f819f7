"""A library may be shared between threads, and each thread may have its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

from lisd import Library


def test_queries_that_never_pause_do_not_starve_a_writer(home):
    home.fill(30)
    home.index()
    home.library.close()  # so that the writer must open the database again
    stop, started = threading.Event(), threading.Barrier(5)

    def query():
        home.library.query("tomato")
        started.wait()
        while not stop.is_set():
            home.library.query("tomato")

    with ThreadPoolExecutor(5) as threads:
        readers = [threads.submit(query) for _ in range(4)]
        started.wait()
        try:
            assert threads.submit(home.library.tags.add, "keep", query="tomato").result(60).changed
        finally:
            stop.set()
        assert [reader.result() for reader in readers] == [None] * 4


def test_threads_open_and_close_libraries_of_one_store(home):
    home.fill(10)
    home.index()
    home.library.close()

    def use(number):
        with Library(home.store) as library:
            if number % 40 == 0:
                library.tags.set_manual(f"t{number}")
            return library.count()

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(use, range(800))) == {10}
    assert len(home.library.tags.counts()) == 20
