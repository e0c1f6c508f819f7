"""A real Dask scheduler and workers, on loopback."""

import json
import subprocess
import sys

import pytest
from homes import eventually, picture_of_text

from lisd import Library, LisdError
from lisd.cluster import connect
from lisd.ingest.extracting import extract


def dask(*arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
    return subprocess.Popen([*command, "--no-dashboard"], stderr=subprocess.DEVNULL)


@pytest.fixture
def cluster(tmp_path):
    file, options = tmp_path / "scheduler.json", ("--dashboard-address", "127.0.0.1:0")
    processes = [dask("scheduler", "--port", 0, "--scheduler-file", file, *options)]
    try:
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options += ("--no-nanny", "--nthreads", 1, "--local-directory", tmp_path)
        processes += [dask("worker", address, *options) for _ in range(3)]
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_result_is_the_local_one_even_if_a_worker_is_killed(home, cluster, monkeypatch):
    address, workers = cluster
    victims = {"Reading": workers[0], "Describing": workers[1]}
    home.fill(1500)
    home.index()
    monkeypatch.setattr("lisd.ingest.bulk.RUN", 50)
    monkeypatch.setattr("lisd.ingest.queue.describe", None)  # the writer finds no delta itself
    remote = Library(home.base / "remote")

    def kill_a_worker(stage, done, total):
        if done:
            victims[stage].kill()

    with connect(address) as executor:
        executor._client.wait_for_workers(3)
        remote.index(home.folder, executor=executor, progress=kill_a_worker)
    monkeypatch.undo()
    assert all(victim.wait(10) < 0 for victim in victims.values())
    assert remote.check() == []
    assert remote.lattice_stats() == home.library.lattice_stats()
    assert remote.query("wing") == home.library.query("wing")

    home.write("late.txt", "zeppelin")
    picture_of_text(home / "late.png", "Zeppelin receipt")
    home.run("index", "--cluster", address)
    assert home.hits("zeppelin") == {"late.txt", "late.png"}
    concepts = ("lattice", "concepts", "--json", "--limit", "50")
    assert home.run(*concepts, "--cluster", address).stdout == home.run(*concepts).stdout


def test_a_worker_that_sees_other_files_is_an_error(home, monkeypatch):
    home.write("a.txt", "zeppelin")
    elsewhere = extract.Job(b"/nowhere/a.txt", 8, 0)
    monkeypatch.setattr("lisd.ingest.reconcile.Job", lambda *fields: elsewhere)
    with pytest.raises(LisdError, match="same path"):
        home.index()
    assert home.library.status().skipped == ()
