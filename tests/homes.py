"""A folder of documents with its store, and the ways in which tests use them."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from lisd import Library

EXAMPLES = Path(__file__).parent.parent / "examples"
LISD = [sys.executable, "-m", "lisd_cli"]

SUBJECTS = {
    "garden": "tomato compost seedling mulch pruning trellis aphid harvest greenhouse shovel",
    "money": "invoice pension mortgage dividend receipt salary budget deposit refund ledger",
    "flight": "wing flutter propeller rudder altitude turbine glider cockpit runway fuselage",
    "kitchen": "flour butter oven skillet garlic simmer dough pepper vinegar ladle",
    "music": "violin tempo chord melody rhythm sonata trumpet chorus octave rehearsal",
}


def prose(random_source, subject=None, length=14):
    """Words of one subject, some in the plural, and a few of another."""
    subject = subject or random_source.choice(list(SUBJECTS))
    words = random_source.choices(SUBJECTS[subject].split(), k=length)
    words += random_source.choices(SUBJECTS[random_source.choice(list(SUBJECTS))].split(), k=2)
    return " the ".join(word + random_source.choice(["", "", "s"]) for word in words)


def picture_of_text(path, words):
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("L", (700, 400), 255)
    ImageDraw.Draw(image).text((40, 60), words, font=ImageFont.load_default(48))
    image.save(path)
    return path


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


class Home:
    def __init__(self, folder, workers=None):
        self.base = folder
        self.folder = folder / "docs"
        self.folder.mkdir()
        self.store = folder / "store"
        self.library = Library(self.store)
        self._workers = workers

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, text):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def fill(self, count, seed=0):
        source = random.Random(seed)
        for number in range(count):
            subject = source.choice(list(SUBJECTS))
            self.write(f"{subject}/{number}.txt", prose(source, subject))

    def index(self, *folders):
        return self.library.index(*folders or [self.folder], executor=self._workers)

    def hits(self, query=""):
        return {os.path.relpath(path, self.folder) for path in self.library.paths(query)}

    def tags(self, name):
        return set(self.library.show(self / name).tags)

    def run(self, *arguments, status=0, **options):
        """Runs the command in a process of its own."""
        command = [*LISD, "--store", self.store, *arguments]
        done = subprocess.run(command, capture_output=True, timeout=100, **options)
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        assert done.returncode == status, done.stderr.decode()
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)
