"""The one write path: compare some paths with the store, read what differs, and commit it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import islice

from lisd.ingest import commit
from lisd.ingest.batches import Batches, Step, Totals
from lisd.ingest.extracting.extract import Extract, Job, Reading, read
from lisd.ingest.identity.settling import Inquiry, settle
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.roots import follow_links, note_absences, note_roots, successors, unwanted_roots
from lisd.ingest.scanning.ignore import Ignore
from lisd.ingest.scanning.plan import Change, Plan, compare, is_due, outermost
from lisd.ingest.scanning.scan import outwait_clock, scanner
from lisd.ingest.writer import catch_up, write
from lisd.model.marks import Marks
from lisd.model.reasons import NO_MEMORY
from lisd.model.settings import load_settings
from lisd.model.tags import clean_tags
from lisd.readers.content import Part
from lisd.store.documents import Entry
from lisd.store.recognitions import Recognitions
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.workers import Failure, LocalWorkers, run_each

EVERYWHERE = b"/"
_HEAVY = 4 << 20  # bytes. Such files are stored last, so that the others are searchable first.
_LIGHT = 256 << 10  # bytes. A quick run reads only smaller files,
_MOST_QUICK = 100  # and only if they are so few.
_MOST_LOOKS = 4  # at files that keep changing, before marks are settled on what is known

Choice = Callable[[list[Change]], list[Change]]
_Jobs = list[tuple[Change, Job]]


def reconcile(
    store: Store,
    paths: Iterable[bytes],
    progress: Progress = quiet,
    executor: Executor | None = None,
    *,
    quick: bool = False,
) -> Totals:
    """Make the store match the disk at and below the paths. Descriptions are left in the queue.

    A `quick` run leaves out what would take long, and then says that it `is_unfinished`.
    """
    catch_up(store)
    follow_links(store)
    note_absences(store)
    unwanted = unwanted_roots(store)
    scopes = outermost([*paths, *unwanted, *successors(store, unwanted)])
    with executor_or_local(store, executor) as workers:
        run = _Run(store, workers, progress)
        run.totals.is_unfinished = not run.carry_out(scopes, _quick_ones if quick else list)
        if not run.totals.is_unfinished:
            run.settle_marks(has_seen_all=scopes == [EVERYWHERE])
            note_roots(store, {}, gone=unwanted)
    return run.totals


def executor_or_local(
    store: Store, executor: Executor | None, most: int | None = None
) -> AbstractContextManager[Executor]:
    """The caller's executor is left running."""
    if executor:
        return nullcontext(executor)
    return LocalWorkers(load_settings(store.folder).workers, most=most)


class _Run:
    def __init__(self, store: Store, executor: Executor, progress: Progress) -> None:
        self._batches = Batches(store, progress)
        self.totals = self._batches.totals
        self._store = store
        self._executor = executor
        self._recognitions = Recognitions(store.folder)
        self._containers: list[tuple[Change, list[Part]]] = []

    def carry_out(self, scopes: list[bytes], choose: Choice = list) -> bool:
        """Returns whether all changes were chosen.

        Only then is anything removed, and last, so that a moved document is never absent.
        """
        plan = self._plan(scopes)
        chosen = choose(plan.changes)
        outwait_clock(change.stamp for change in chosen)
        files = [(change, self._file_job(change)) for change in chosen if not change.reason]
        light = [file for file in files if file[1].size < _HEAVY]
        heavy = [file for file in files if file[1].size >= _HEAVY]
        self._read({"Reading": light, "Reading large files": heavy})
        last = self._read_containers(plan.ignore)
        last += [partial(commit.commit_oddity, change=c) for c in chosen if c.reason]
        if is_all := len(chosen) == len(plan.changes):
            last += [partial(commit.commit_absence, entry=entry) for entry in plan.gone]
        self._batches.commit("Removing", ((step, 0) for step in last), len(last))
        return is_all

    def settle_marks(self, has_seen_all: bool) -> None:
        """First look wherever a full scan could have found something to change the verdict."""
        looked: set[bytes] = set()
        for _ in range(_MOST_LOOKS):
            with self._store.read() as snapshot:
                if not snapshot.marks.unsettled():
                    return
                inquiry = Inquiry(snapshot)
                stale = inquiry.stale_paths() - looked
                sought = [] if stale or has_seen_all else inquiry.verdict().unproven
            if stale:
                self.carry_out(outermost(stale))
                looked |= stale
            elif sought:
                self.carry_out([EVERYWHERE], partial(_suspects, sought))
                has_seen_all = True
            else:
                break
        write(self._store, settle)

    def _plan(self, scopes: list[bytes]) -> Plan:
        with self._store.read() as snapshot:
            looker = scanner(self._store, snapshot)
        scan = looker.scan(scopes)
        note_roots(self._store, scan.identities)
        self.totals.unavailable |= scan.unavailable
        with self._store.read() as snapshot:
            return compare(scan, snapshot.files, scopes)

    def _file_job(self, change: Change) -> Job:
        before, known, texts = change.before, change.known(), None
        if before and before.pictures and before.stamp[:3] == change.stamp[:3]:
            texts = self._recognitions.texts(before.pictures)
        digest = known.digest if known else b""
        return Job(change.path, change.size, change.stamp[2], digest, None, texts)

    def _read(self, stages: dict[str, _Jobs]) -> None:
        """A stage is committed before the next is awaited, but the workers go straight on."""
        stages = {stage: self._with_spare_cores(jobs) for stage, jobs in stages.items()}
        steps = self._steps([job for jobs in stages.values() for job in jobs])
        with closing(steps):
            for stage, jobs in stages.items():
                instead = partial(_leaving_out, jobs)
                self._batches.commit(stage, islice(steps, len(jobs)), len(jobs), instead)

    def _with_spare_cores(self, jobs: _Jobs) -> _Jobs:
        if isinstance(self._executor, LocalWorkers) and 0 < len(jobs) < self._executor.count:
            spare = self._executor.count // len(jobs) - 1
            return [(change, job._replace(spare_cores=spare)) for change, job in jobs]
        return jobs

    def _steps(self, jobs: _Jobs) -> Generator[tuple[Step, int], None, None]:
        results: Iterator[tuple[Job, Reading | Failure]]
        results = run_each(self._executor, read, (job for _, job in jobs), lambda job: job.size)
        for (change, _), (job, reading) in zip(jobs, results, strict=True):
            found = reading.found if isinstance(reading, Reading) else None
            if isinstance(found, list):
                self._containers.append((change, found))
            step = partial(commit.commit_reading, change=change, job=job, reading=reading)
            yield step, found.analysis.size if isinstance(found, Extract) else 0

    def _read_containers(self, ignore: Ignore) -> list[Step]:
        """Reads their new and changed parts, and returns the steps that finish them."""
        jobs: _Jobs = []
        last: list[Step] = []
        with self._store.read() as snapshot:
            for change, parts in self._containers:
                path, modified = change.path, change.stamp[2]
                stored = {entry.part: entry for entry in snapshot.files.parts(path)}
                for part in parts:
                    entry = stored.pop(part.name, None)
                    if part.file_name and ignore.excludes_member(path, part.name):
                        last += [partial(commit.commit_exclusion, entry=entry)] if entry else []
                    elif entry is None or entry.digest != part.digest:
                        jobs.append((change, Job(path, part.size, modified, part=part)))
                    elif is_due(entry):
                        texts = self._recognitions.texts(entry.pictures)
                        jobs.append((change, Job(path, part.size, modified, b"", part, texts)))
                    elif _labels(snapshot, entry) != clean_tags(part.tags):
                        last.append(partial(commit.commit_labels, path=path, part=part))
                last += [partial(commit.commit_absence, entry=entry) for entry in stored.values()]
                rules = ignore.fingerprint(path) if any(part.file_name for part in parts) else 0
                last.append(partial(commit.finish_container, change=change, rules=rules))
        self._containers.clear()
        self._read({"Reading mail and archives": jobs})
        return last


def _leaving_out(jobs: _Jobs, number: int) -> Step:
    change, job = jobs[number]
    return partial(commit.commit_reading, change=change, job=job, reading=Failure(NO_MEMORY))


def _labels(snapshot: Snapshot, entry: Entry) -> tuple[str, ...]:
    return () if entry.document is None else snapshot.documents[entry.document].attribute_tags


def _quick_ones(changes: list[Change]) -> list[Change]:
    """A second reading of an unchanged file is never urgent, and may hang as the first did."""
    light = [c for c in changes if c.size < _LIGHT and not (c.before and c.before.stamp == c.stamp)]
    return light if len(light) <= _MOST_QUICK else []


def _suspects(sought: list[Marks], changes: list[Change]) -> list[Change]:
    """The files that may hold some missing documents. A message or a member may be in any."""
    traces = [marks.trail.trace for marks in sought]
    if any(trace.uid or trace.size < 0 for trace in traces):
        return changes
    sizes, inodes = {trace.size for trace in traces}, {trace.inode for trace in traces}
    names = {marks.place.path.rpartition(b"/")[2] for marks in sought}
    return [
        change
        for change in changes
        if change.size in sizes
        or change.stamp[0] in inodes
        or change.path.rpartition(b"/")[2] in names
    ]
