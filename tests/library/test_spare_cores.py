"""A long PDF that is read alone is divided among the cores."""

from concurrent.futures import Future

import sample_files as make

from lisd.readers.files import read_file
from lisd.readers.original import Spare
from lisd.workers import LocalWorkers


def book(pages):
    return make.drawn_pdf([f"{make.pdf_string(f'leaf{n} of the book')} Tj" for n in range(pages)])


class Noting(LocalWorkers):
    def __init__(self):
        super().__init__(2)
        self.stretches = []

    def submit(self, function, data, numbers) -> Future:
        self.stretches.append(numbers)
        return super().submit(function, data, numbers)


def test_spare_cores_read_the_later_pages_of_a_long_pdf_alike(tmp_path):
    path = tmp_path / "book.pdf"
    for pages, stretches in ((299, []), (500, [range(168, 335), range(335, 501)])):
        path.write_bytes(book(pages))
        with Noting() as helpers:
            assert read_file(bytes(path), spare=Spare(helpers, 2)) == read_file(bytes(path))
        assert helpers.stretches == stretches


def test_a_worker_can_have_helpers_of_its_own(home):
    (home / "book.pdf").write_bytes(book(301))
    with LocalWorkers(2) as workers:
        assert home.library.index(home.folder, executor=workers).skipped == ()
    assert home.library.count("leaf0 leaf150 leaf151 leaf300") == 1
