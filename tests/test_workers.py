import itertools
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from worker_jobs import act, in_steps

from lisd.model.errors import LisdError
from lisd.model.reasons import Cause, Reason
from lisd.workers import Failure, LocalWorkers, run_each
from lisd.workers.each import FLIGHT_WEIGHT, GROUP_WEIGHT


@pytest.fixture
def workers():
    with LocalWorkers(2, memory=512 << 20) as pool:
        yield pool


@pytest.fixture
def fifo(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    return tmp_path / "fifo"


def processes(results):
    return {pid for _, (_, pid) in results}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def ends(pid):
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_running(pid)


def script(tmp_path, body):
    """Start a program that has no main guard."""
    (tmp_path / "main.py").write_text(
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        "from pathlib import Path; from lisd.workers import *; from worker_jobs import act\n"
        f"print('started', flush=True)\n{body}"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([sys.executable, tmp_path / "main.py"], process_group=0, **pipes)


def test_results_come_in_order(workers):
    results = list(run_each(workers, act, iter(range(5000))))
    assert [(item, echo) for item, (echo, _) in results] == [(n, n) for n in range(5000)]
    assert os.getpid() not in processes(results)


def test_a_few_small_items_share_a_process_and_large_ones_do_not(workers, fifo):
    assert len(processes(run_each(workers, act, range(20)))) == 1
    results = run_each(workers, act, ["first", fifo], lambda item: GROUP_WEIGHT)
    assert next(results)[0] == "first"  # in one group, it would wait for the hang
    assert is_running(int(fifo.read_text()))


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ("crash", "the reader crashed (Segmentation fault"),
        ("hang", "took longer than 1 s"),
        ("hog", "needs too much memory"),
        ("refuse", "needs a password"),
        ("raise", "the reader failed (KeyError: 'bug')"),
    ],
)
def test_a_bad_item_costs_only_itself(workers, item, reason):
    items = [*range(70), item, *range(70, 300)]
    results = list(run_each(workers, act, items, seconds=1))
    assert [one for one, _ in results] == items
    assert [one for one, result in results if isinstance(result, Failure)] == [item]
    assert results[70][1].reason.text.startswith(reason)
    assert results[70][1].reason.cause.may_pass is (item in ("crash", "hang", "hog"))


def test_the_items_of_a_task_take_each_step_together(workers):
    results = dict(run_each(workers, in_steps, [0, 2, "refuse", 1]))
    assert results.pop("refuse") == Failure(Reason(Cause.LOCKED, "needs a password"))
    assert sorted(results, key=results.get) == [0, 1, 2]


def test_another_executor_gives_the_same_isolation():
    with ThreadPoolExecutor(2) as threads:
        results = dict(run_each(threads, act, [1, "crash", 2]))
    assert [isinstance(result, Failure) for result in results.values()] == [False, True, False]


def test_a_worker_killed_from_outside_costs_nothing(workers):
    [pid] = processes(run_each(workers, act, [1]))
    os.kill(pid, signal.SIGKILL)
    assert processes(run_each(workers, act, [1])) != {pid}


def test_a_worker_that_cannot_start_is_not_blamed_on_an_item(workers, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    with pytest.raises(LisdError, match="cannot start a worker"):
        list(run_each(workers, act, [1]))


@pytest.mark.parametrize(("size", "most"), [(1 << 20, (FLIGHT_WEIGHT >> 20) + 2), (1 << 30, 4)])
def test_work_in_flight_is_bounded(workers, size, most):
    endless = itertools.count()
    next(run_each(workers, act, endless, lambda item: size))
    assert 2 < next(endless) <= most


def test_it_is_an_executor(workers):
    assert list(workers.map(pow, [2, 3], [5, 2])) == [32, 9]
    assert len(workers.submit(bytes, 5 << 20).result()) == 5 << 20
    with pytest.raises(KeyError):
        workers.submit(act, "raise").result()


def test_idle_workers_end_and_come_back():
    with LocalWorkers(1, idle_seconds=0.05) as pool:
        assert ends(pool.submit(os.getpid).result())
        assert pool.submit(abs, -1).result() == 1


def test_shutdown_ends_work_in_flight(fifo):
    with LocalWorkers(1) as pool:
        running, waiting = pool.submit(act, fifo), pool.submit(act, 1)
        pid = int(fifo.read_text())
    assert not is_running(pid)
    assert waiting.cancelled()
    assert "shut down" in str(running.exception())


def test_the_main_script_is_not_run_again(tmp_path):
    program = script(tmp_path, "print(LocalWorkers().submit(abs, -7).result())")
    assert program.communicate()[0].split() == [b"started", b"7"]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_stuck_worker_ends_quietly_with_its_parent(tmp_path, fifo, ending):
    body = f"""
import signal; signal.signal(signal.SIGINT, lambda *_: sys.exit())
with LocalWorkers() as pool:
    list(run_each(pool, act, [Path({str(fifo)!r})]))
"""
    program = script(tmp_path, body)
    pid = int(fifo.read_text())
    os.killpg(program.pid, ending)
    assert program.communicate()[0] == b"started\n"
    assert ends(pid)


def test_more_than_the_usual_workers_start_only_for_slow_work(monkeypatch):
    monkeypatch.setattr("lisd.workers.pool.USUAL_MOST", 1)
    monkeypatch.setattr("lisd.workers.pool.cores", lambda: 2)
    for patience, expected in ((3600, 1), (0.001, 2)):
        monkeypatch.setattr("lisd.workers.pool._PATIENCE", patience)
        with LocalWorkers(64) as pool:
            seen, results = set(), run_each(pool, act, itertools.count(), lambda _: GROUP_WEIGHT)
            for number, (_, (_, pid)) in enumerate(results):
                seen.add(pid)
                if number > 200 and len(seen) >= expected:
                    break
            assert (pool.count, len(seen)) == (2, expected)


@pytest.mark.parametrize("count", [1, 2])
def test_a_long_task_starts_early_unless_no_worker_would_keep_the_order(count, tmp_path):
    gates = [tmp_path / f"gate{number}" for number in range(count)]
    with LocalWorkers(count) as pool:
        for gate in gates:
            os.mkfifo(gate)
            pool.submit(gate.read_text)
        held = [gate.open("w") for gate in gates]  # each worker now waits at its gate
        short, long = (pool.submit_within(60, time.monotonic_ns, kind) for kind in (False, True))
        held[0].close()
        assert (long.result() < short.result()) == (count == 2)
        held[-1].close()
