"""Kill the daemon and `lisd tag` at random moments, amid random changes to the folder.

After each kill `lisd check` must pass and no acknowledged tag may be missing. At the end the store
must answer as a fresh index does.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from lisd import Library

WORDS = [a + b + c for a, b, c in product("bdgkmprt", ("ar", "el", "im", "on", "ust"), "gkmnptz")]
WORDS += ["experiment", "experiments", "experience", "universe", "university", "universities"]
TAGS = ["red", "green", "work/tax", "work/travel", "to read"]


@dataclass
class File:
    path: Path
    words: list[str]
    tags: set[str] = field(default_factory=set)  # acknowledged
    perhaps: set[str] = field(default_factory=set)  # asked for by a command that was killed


class Soak:
    def __init__(self, base, seed):
        self.random = random.Random(seed)
        self.folder, self.store = base / "docs", base / "store"
        self.folder.mkdir()
        self.library = Library(self.store)
        self.library.index(self.folder)
        self.files = []
        self.serial = 0
        self.deleted_tags = Counter()
        self.mid_transaction = 0

    def start(self, *arguments):
        command = [sys.executable, "-m", "lisd_cli", "--store", self.store, *arguments]
        return subprocess.Popen(command, stderr=subprocess.PIPE)

    def new_path(self):
        self.serial += 1
        folder = self.folder / self.random.choice(["", "a", "a/b", "c"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.serial}.txt"

    def save(self, file):
        target = file.path.with_name(".saving") if self.random.random() < 0.5 else file.path
        target.write_text(" ".join(file.words))
        target.replace(file.path)

    def change(self, busy):
        """One change, to any file but the one being tagged."""
        file = self.random.choice(self.files) if self.files else None
        action = self.random.choice(["create", "create", "edit", "edit", "move", "delete", "tag"])
        if file is None or file is busy or (action == "create" and len(self.files) < 300):
            self.files.append(File(self.new_path(), self.random.sample(WORDS, 60)))
            self.save(self.files[-1])
        elif action == "tag":
            self.library.tags.add(tag := self.random.choice(TAGS), file.path)
            file.tags.add(tag)
        elif action == "move":
            file.path = file.path.rename(self.new_path())
        elif action == "delete":
            self.deleted_tags.update(file.tags)
            self.files.remove(file)
            file.path.unlink()
        else:
            file.words[self.random.randrange(60)] = self.random.choice(WORDS)
            self.save(file)

    def is_writing(self):
        return (self.store / "current" / "seal").read_bytes().startswith(b"open")

    def round(self):
        """Ends with one SIGKILL to the daemon, and one to `lisd tag` if it is running."""
        daemon, tagger, file, tag = self.start("watch"), None, None, ""
        end, aims = time.monotonic() + self.random.uniform(0.1, 1.2), self.random.random() < 0.6
        while True:
            if tagger is None and self.files:
                file, tag = self.random.choice(self.files), self.random.choice(TAGS)
                tagger = self.start("tag", "add", tag, file.path)
            elif tagger and tagger.poll() is not None:
                assert tagger.returncode == 0, tagger.stderr.read()
                file.tags.add(tag)
                tagger = file = None
            if self.random.random() < 0.05:
                self.change(busy=file)
            late = time.monotonic() - end
            if late > 0 and (not aims or late > 1 or self.is_writing()):
                break
            time.sleep(0.001)
        assert daemon.poll() is None, daemon.stderr.read()
        for process in filter(None, (daemon, tagger)):
            process.kill()
            process.communicate()
        self.mid_transaction += self.is_writing()
        if tagger:
            (file.tags if tagger.returncode == 0 else file.perhaps).add(tag)

    def verify_whole(self):
        assert self.library.check() == []
        kept = Counter(tag for line in self.library.tags.dump() for tag in json.loads(line)["tags"])
        given = self.deleted_tags + Counter(tag for file in self.files for tag in file.tags)
        assert given <= kept, f"acknowledged tags are lost: {given - kept}"

    def verify_current(self):
        self.library.index()
        for file in self.files:
            tags = set(self.library.show(file.path).tags)
            assert file.tags <= tags <= file.tags | file.perhaps, (file, tags)

    def verify_against_fresh_index(self):
        fresh = Library(self.store.with_name("fresh"))
        fresh.index(self.folder)
        fresh.tags.restore(
            json.dumps({"path": os.fspath(file.path), "tags": self.library.show(file.path).tags})
            for file in self.files
        )
        facets = ["", "in:a", "in:a/b", "in:c", "type:txt", "lang:en", "date:2000..", "is:tagged"]
        for query in [*WORDS, *facets, "tag:work", *(f'tag:"{tag}"' for tag in TAGS)]:
            assert set(self.library.paths(query)) == set(fresh.paths(query)), query


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as base:
        soak = Soak(Path(base).resolve(), options.seed)
        for kill in range(1, options.kills + 1):
            soak.round()
            soak.verify_whole()
            if kill % 10 == 0 or kill == options.kills:
                soak.verify_current()
        soak.verify_against_fresh_index()
        tags = sum(len(file.tags) for file in soak.files) + soak.deleted_tags.total()
        print(
            f"{options.kills} kills ({soak.mid_transaction} inside a transaction), "
            f"{len(soak.files)} files, {tags} acknowledged tags: sound, and none lost"
        )


if __name__ == "__main__":
    main()
