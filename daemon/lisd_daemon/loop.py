"""What the daemon does when: hints, polls, rescans, the queue, and rest."""

import logging
import math
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from lisd.library import Library
from lisd.model.errors import DamagedStoreError, LisdError
from lisd.model.settings import Settings, load_settings
from lisd.operations.upkeep import Update
from lisd.workers import LocalWorkers
from lisd_daemon.hints import EVERYWHERE, Hints
from lisd_daemon.memory import give_back_memory
from lisd_daemon.slow_lane import SlowLane
from lisd_daemon.systemd import notify, watchdog_seconds
from lisd_daemon.watcher import Watcher

log = logging.getLogger("lisd")

TICK_SECONDS = 1.0  # how soon another process's changes to the store are noticed
POLL_SECONDS = 2.0
_POLL_SHARE = 50  # a poll rests this many times as long as it took
_JUDGED_AT_ONCE = 40  # documents, between two looks at the hints
_BUSY_TICK_SECONDS = 0.05  # how soon the end of a slow job is noticed
_RETRY_SECONDS = 10.0
_REST_SECONDS = 5.0  # without work, after which caches are let go


class _WatchFailures(logging.Handler):
    """Past the watch limit, watchdog only logs that a new folder goes unwatched."""

    def __init__(self, watchers: dict[str, Watcher]) -> None:
        super().__init__(logging.WARNING)
        self._watchers = watchers

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith("Unable to"):
            for watcher in list(self._watchers.values()):
                watcher.fall_back(record.getMessage())


class Loop:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._upkeep = library.upkeep
        self._settings: Settings = load_settings(library.path)
        self._hints = Hints()
        self._watchers: dict[str, Watcher] = {}
        self._workers = LocalWorkers(self._settings.workers)  # its processes end when idle
        self._slow_lane = SlowLane[Update]()
        self._slow_paths: set[str] = set()  # where a quick update has left work
        self._is_reading_much = False  # the slow lane is at such paths
        self._may_have_chores = self._may_need_subjects = False
        self._version: object = None
        self._pending = 0
        self._unjudged: list[str] = []  # new documents that may get automatic tags
        self._reload_requested = False
        self._unavailable: dict[str, str] = {}
        self._rescan_at = self._renew_at = self._poll_at = self._ping_at = self._status_at = 0.0
        self._chores_at, self._rest_at = 0.0, math.inf
        self._tick = min(TICK_SECONDS, watchdog_seconds() or math.inf)
        logging.getLogger("watchdog").addHandler(_WatchFailures(self._watchers))

    def request_reload(self) -> None:
        self._reload_requested = True

    def run(self, folders: Iterable[str]) -> None:
        """A damaged store is waited for, but a wrong folder ends the daemon at once."""
        new_folders = list(folders)
        with suppress(DamagedStoreError):
            self._remember(new_folders)
            self._follow_store()
            if not self._watchers:
                log.info("There is no folder yet; waiting for `lisd index FOLDER`")
        notify("READY=1")
        last_failure = ""
        while True:
            try:
                self._remember(new_folders)
                self._turn()
                last_failure = ""
            except LisdError as error:  # a full disk or a damaged store can be mended meanwhile
                if str(error) != last_failure:
                    log.error("%s", last_failure := str(error))
                notify(f"STATUS={error}")
                self._rescan_at, self._version = 0.0, None
                self._wait_to_retry()

    def _remember(self, folders: list[str]) -> None:
        if folders:
            self._upkeep.remember(folders)
            folders.clear()

    def _turn(self) -> None:
        self._ping()
        if self._reload_requested:
            self._reload()
        self._follow_store()
        for folder, watcher in list(self._watchers.items()):
            if watcher.is_stale():
                watcher.stop()
                self._watch(folder)
            elif watcher.may_have_gaps() and time.monotonic() >= self._renew_at:
                self._renew(folder)
        now = time.monotonic()
        polled = [folder for folder, watcher in self._watchers.items() if watcher.must_poll]
        if now >= self._rescan_at:
            self._update([EVERYWHERE])
            self._rescan_at = time.monotonic() + self._settings.rescan_seconds
        elif polled and now >= self._poll_at:
            found = self._update(polled)
            rest = 0 if found else _POLL_SHARE * (time.monotonic() - now)
            self._poll_at = time.monotonic() + max(POLL_SECONDS, rest)
        self._mind_slow_lane()
        # A bulk load is described at its end, when the frequencies of its words are final.
        has_work = self._pending or self._may_need_subjects or self._unjudged
        tick = _BUSY_TICK_SECONDS if self._slow_lane.is_busy else self._tick
        if paths := self._hints.take(0 if has_work and not self._is_reading_much else tick):
            self._update(paths)
        if self._is_reading_much:
            return
        if self._pending:
            self._pending = self._upkeep.describe_some(self._hints.are_ready)
            self._rest_at = time.monotonic() + _REST_SECONDS
        elif self._may_need_subjects:
            if self._upkeep.tend_subjects(self._report_progress):
                self._rest_at = time.monotonic() + _REST_SECONDS
            else:
                self._may_need_subjects = False
        elif self._unjudged:
            self._tag_automatically()
        elif time.monotonic() >= self._rest_at and not self._slow_lane.is_busy:
            self._rest()

    def _mind_slow_lane(self) -> None:
        """Large files and bulk loads come first, and interrupt the chores."""
        lane = self._slow_lane
        try:
            if update := lane.collect():
                self._take_in(update)
        finally:
            self._is_reading_much &= lane.is_busy
        if lane.is_busy:
            return
        if self._slow_paths:
            paths, self._slow_paths, self._is_reading_much = self._slow_paths, set(), True
            lane.start(partial(self._update_slowly, paths))
        elif self._may_have_chores and not self._pending and time.monotonic() >= self._chores_at:
            # Like a poll, asking takes only a small share of the time, however many pictures.
            start, has_chores = time.monotonic(), self._upkeep.has_chores()
            self._chores_at = start + _POLL_SHARE * (time.monotonic() - start)
            self._may_have_chores = False
            if has_chores:
                chores = self._upkeep.do_chores
                lane.start(partial(chores, self._report_slow, lambda: bool(self._slow_paths)))

    def _follow_store(self) -> None:
        """Notice folders and queued work, whichever process added them."""
        library = self._library
        if (version := library.version) == self._version:
            return
        folders = library.folders
        for folder in set(self._watchers).difference(folders):
            self._watchers.pop(folder).stop()
            self._hints.add(folder)
            log.info("No longer watching %s", folder)
        for folder in folders:
            if folder not in self._watchers:
                self._watch(folder)
                log.info("Watching %s", folder)
        self._version = version
        self._note_work()
        queued = f", {self._pending:,} to describe" if self._pending else ""
        notify(f"STATUS={library.count():,} documents{queued}")

    def _watch(self, folder: str) -> None:
        """The watch comes before the scan, so that nothing falls between them."""
        self._watchers[folder] = self._new_watcher(folder)
        if self._rescan_at > time.monotonic():
            self._hints.add(folder)

    def _renew(self, folder: str) -> None:
        """Like a poll, this takes only a small share of the time, however large the folder."""
        start = time.monotonic()
        self._watchers[folder].stop()
        self._watchers[folder] = self._new_watcher(folder)
        self._update([folder])
        rest = _POLL_SHARE * (time.monotonic() - start)
        self._renew_at = time.monotonic() + min(rest, self._settings.rescan_seconds)

    def _new_watcher(self, folder: str) -> Watcher:
        return Watcher(folder, os.fspath(self._library.path), self._hints, self._settings.poll)

    def _update(self, paths: list[str]) -> bool:
        """Returns whether anything had changed."""
        update = self._upkeep.update(paths, self._report_progress, self._workers, quick=True)
        if EVERYWHERE in paths:
            missing = {folder.path for folder in update.report.unavailable}
            self._unavailable = {p: why for p, why in self._unavailable.items() if p in missing}
        if update.is_unfinished:
            self._slow_paths.update(paths)
        if self._is_reading_much:
            self._upkeep.describe(update.arrived)
        return self._take_in(update)

    def _update_slowly(self, paths: set[str]) -> Update:
        with LocalWorkers(self._settings.workers) as workers:
            return self._upkeep.update(paths, self._report_slow, workers, quick=False)

    def _take_in(self, update: Update) -> bool:
        report = update.report
        for folder in report.unavailable:
            if self._unavailable.get(folder.path) != folder.reason:
                self._unavailable[folder.path] = folder.reason
                log.warning("Cannot see %s: %s. Its index is kept.", folder.path, folder.reason)
        # Reasons may quote a file, so they are left to `lisd status`.
        counts = report.counts() | {"skipped": len(report.skipped)}
        if changes := ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count):
            log.info("%s", changes)
        self._note_work()
        if self._settings.auto_tag is not None:
            self._unjudged += update.arrived
        if changes or self._rest_at == math.inf:
            self._rest_at = time.monotonic() + _REST_SECONDS
        return bool(changes)

    def _note_work(self) -> None:
        self._pending = self._upkeep.pending()
        self._may_have_chores = self._may_need_subjects = True

    def _tag_automatically(self) -> None:
        some, self._unjudged = self._unjudged[:_JUDGED_AT_ONCE], self._unjudged[_JUDGED_AT_ONCE:]
        if tagged := self._library.suggestions.tag_automatically(some):
            log.info("%s tagged automatically", f"{tagged:,}")
        self._rest_at = time.monotonic() + _REST_SECONDS

    def _report_slow(self, stage: str, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._status_at:
            self._status_at = now + TICK_SECONDS
            notify(f"STATUS={stage}: {done:,} of {total:,}")

    def _report_progress(self, stage: str, done: int, total: int) -> None:
        if self._ping():
            notify(f"STATUS={stage}: {done:,} of {total:,}")

    def _ping(self) -> bool:
        """Only the working thread pings, so a daemon that is stuck falls silent."""
        now = time.monotonic()
        if due := now >= self._ping_at:
            self._ping_at = now + min(watchdog_seconds() or math.inf, 5.0) / 2
            notify("WATCHDOG=1")
        return due

    def _reload(self) -> None:
        self._reload_requested = False
        notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            self._settings = load_settings(self._library.path)
            while self._watchers:
                self._watchers.popitem()[1].stop()
            self._workers.shutdown()
            self._workers = LocalWorkers(self._settings.workers)
            self._version, self._rescan_at = None, 0.0
            log.info("Reloaded")
        finally:
            notify("READY=1")

    def _wait_to_retry(self) -> None:
        deadline = time.monotonic() + _RETRY_SECONDS
        self._rest()
        while time.monotonic() < deadline and not self._reload_requested:
            self._ping()
            if self._hints.take(self._tick):
                time.sleep(self._tick)
                return

    def _rest(self) -> None:
        self._rest_at = math.inf
        self._library.close()
        give_back_memory()
