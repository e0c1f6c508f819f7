"""What the daemon does when: hints, polls, rescans, the queue, and rest."""

import logging
import math
import os
import time

from pyroaring import BitMap

from lisd.ingest.batches import Tally
from lisd.ingest.queue import describe_some, waiting
from lisd.ingest.reconcile import reconcile
from lisd.library import Library
from lisd.model.errors import LisdError
from lisd.model.settings import Settings, load_settings
from lisd.workers import LocalWorkers
from lisd_daemon.hints import EVERYWHERE, Hints
from lisd_daemon.memory import give_back_memory
from lisd_daemon.systemd import notify, watchdog_seconds
from lisd_daemon.watcher import Watcher

log = logging.getLogger("lisd")

TICK_SECONDS = 1.0  # how soon another process's changes to the store are noticed
POLL_SECONDS = 2.0
_POLL_SHARE = 50  # a poll rests this many times as long as it took
_JUDGED_AT_ONCE = 40  # documents, between two looks at the hints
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
        self._settings: Settings = load_settings(library.path)
        self._hints = Hints()
        self._watchers: dict[str, Watcher] = {}
        self._workers = LocalWorkers(self._settings.workers)  # its processes end when idle
        self._version: object = None
        self._pending = 0
        self._unjudged = BitMap()  # new documents that may get automatic tags
        self._reload_requested = False
        self._unavailable: dict[bytes, str] = {}
        self._rescan_at = self._renew_at = self._poll_at = self._ping_at = 0.0
        self._rest_at = math.inf
        self._tick = min(TICK_SECONDS, watchdog_seconds() or math.inf)
        logging.getLogger("watchdog").addHandler(_WatchFailures(self._watchers))

    def request_reload(self) -> None:
        self._reload_requested = True

    def run(self) -> None:
        self._follow_store()
        notify("READY=1")
        last_failure = ""
        while True:
            try:
                self._turn()
                last_failure = ""
            except LisdError as error:  # a full disk or a damaged store can be mended meanwhile
                if str(error) != last_failure:
                    log.error("%s", last_failure := str(error))
                notify(f"STATUS={error}")
                self._rescan_at, self._version = 0.0, None
                self._wait_to_retry()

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
        if paths := self._hints.take(0 if self._pending or self._unjudged else self._tick):
            self._update(paths)
        if self._pending:
            self._pending = describe_some(self._library.store, interrupted=self._hints.are_ready)
            self._rest_at = time.monotonic() + _REST_SECONDS
        elif self._unjudged:
            self._tag_automatically()
        elif time.monotonic() >= self._rest_at:
            self._rest()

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
        self._version, self._pending = version, waiting(library.store)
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
        store = self._library.store
        tally = reconcile(
            store, map(os.fsencode, paths), self._report_progress, self._workers, complete=True
        )
        self._log(tally, everywhere=EVERYWHERE in paths)
        self._pending = waiting(store)
        if self._settings.auto_tag is not None:
            self._unjudged.update(tally.arrived)
        if tally.counts or self._rest_at == math.inf:
            self._rest_at = time.monotonic() + _REST_SECONDS
        return bool(tally.counts)

    def _tag_automatically(self) -> None:
        some = self._unjudged[:_JUDGED_AT_ONCE]
        self._unjudged -= some
        if tagged := self._library.suggestions.apply_automatic(some):
            log.info("%s tagged automatically", f"{tagged:,}")
        self._rest_at = time.monotonic() + _REST_SECONDS

    def _log(self, tally: Tally, everywhere: bool) -> None:
        for folder, reason in tally.unavailable.items():
            if self._unavailable.get(folder) != reason:
                log.warning("Cannot see %s: %s. Its index is kept.", os.fsdecode(folder), reason)
        self._unavailable = ({} if everywhere else self._unavailable) | tally.unavailable
        if tally.counts:  # reasons may quote a file, so they are left to `lisd status`
            counts = (f"{count:,} {kind.name.lower()}" for kind, count in tally.counts.items())
            log.info("%s", ", ".join(counts))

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
