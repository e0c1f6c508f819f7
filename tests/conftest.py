import sys
from contextlib import nullcontext
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def pytest_addoption(parser):
    parser.addoption("--uncompiled", action="store_true", help="ignore lisd's compiled modules")


def source_only(folder):
    if not Path(folder).is_relative_to(ROOT / "lisd"):
        raise ImportError
    return FileFinder(folder, (SourceFileLoader, [".py"]))


def pytest_configure(config):
    if config.getoption("--uncompiled"):
        sys.path_hooks.insert(0, source_only)
        sys.path_importer_cache.clear()


@pytest.fixture
def shared_data():
    """Public corpora, which users do not have."""
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return data


@pytest.fixture(scope="session")
def workers():
    """Shared, since starting a reading process takes longer than most tests."""
    from lisd.workers import LocalWorkers

    with LocalWorkers(1, idle_seconds=600) as executor:
        yield executor


@pytest.fixture
def shared_workers(workers, monkeypatch):
    """Also for the calls that take no executor."""
    monkeypatch.setattr("lisd.ingest.reconcile.executor_or_local", lambda *_: nullcontext(workers))


@pytest.fixture
def home(tmp_path, workers):
    """A folder of documents and its library."""
    from homes import Home

    return Home(tmp_path, workers)
