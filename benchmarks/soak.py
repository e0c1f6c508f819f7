"""Kill the daemon and `lisd tag` at random moments, amid the changes of tests/lives.py.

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
from pathlib import Path

from lisd import Library

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from lives import WORDS, Life


class Soak:
    def __init__(self, base, seed):
        self.random = random.Random(seed)
        self.store = base / "store"
        self.library = Library(self.store)
        self.life = Life(base, self.library, self.random)
        self.unacknowledged = set()  # tags whose command was killed
        self.mid_transaction = 0

    def start(self, *arguments):
        command = [sys.executable, "-m", "lisd_cli", "--store", self.store, *arguments]
        return subprocess.Popen(command, stderr=subprocess.PIPE)

    def is_writing(self):
        return (self.store / "current" / "seal").read_bytes().startswith(b"open")

    def round(self):
        """Ends with one SIGKILL to the daemon, and one to `lisd tag` if it is running."""
        daemon, tagger, file, tag = self.start("watch"), None, None, ""
        end, aims = time.monotonic() + self.random.uniform(0.1, 1.2), self.random.random() < 0.6
        while True:
            if tagger is None and self.life.files:
                file = self.random.choice(self.life.files)
                tagger = self.start("tag", "add", tag := self.life.new_tag(file), file.path)
            elif tagger and tagger.poll() is not None:
                assert tagger.returncode == 0, tagger.stderr.read()
                file.sure.add(tag)
                tagger = file = None
            if self.random.random() < 0.05:
                self.life.step(busy=file)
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
            (file.sure if tagger.returncode == 0 else self.unacknowledged).add(tag)
        self.life.step()  # with no file busy, the folder may be renamed

    def acknowledged(self):
        return self.life.owners.keys() - self.unacknowledged

    def verify_whole(self):
        assert self.library.check() == []
        kept = {tag for line in self.library.tags.dump() for tag in json.loads(line)["tags"]}
        assert self.acknowledged() <= kept, f"tags are lost: {self.acknowledged() - kept}"

    def verify_against_fresh_index(self):
        for folder in set(self.library.folders) - {str(self.life.root)}:
            self.library.forget(folder)
        fresh = Library(self.store.with_name("fresh"))
        fresh.index(self.life.root)
        fresh.tags.restore(
            json.dumps({"path": os.fspath(file.path), "tags": self.library.show(file.path).tags})
            for file in self.life.files
        )
        facets = ["", "in:a", "in:a/b", "in:c", "type:txt", "lang:en", "date:2000..", "is:tagged"]
        for query in [*WORDS, *facets, *(f"tag:{tag}" for tag in self.life.owners)]:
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
                soak.life.scan()
        soak.verify_against_fresh_index()
        tags = len(soak.acknowledged())
        print(
            f"{options.kills} kills ({soak.mid_transaction} inside a transaction), "
            f"{len(soak.life.files)} files, {tags} acknowledged tags: sound, and none lost"
        )


if __name__ == "__main__":
    main()
