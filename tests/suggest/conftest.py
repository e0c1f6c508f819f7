import json
import os
from random import Random

import pytest
from homes import prose

from lisd.suggest.advise import Wanted


class Notes:
    """Eight notes on each of three subjects, filed and tagged by subject."""

    def __init__(self, home):
        self.home = home
        self.library = home.library
        self.random = Random(1)
        subjects = ("garden", "money", "flight")
        tags = {self.write(f"{s}/{n}.txt", s): [s] for s in subjects for n in range(8)}
        home.index()
        self.tag(tags)

    def write(self, name, subject):
        return self.home.write(name, prose(self.random, subject))

    def outside(self, subject):
        return self.write(f"../outside/{subject}.txt", subject)

    def tag(self, tags):
        rows = ({"path": os.fspath(path), "tags": names} for path, names in tags.items())
        self.library.tags.restore(map(json.dumps, rows))
        self.home.index()

    def ask(self, file, kind="tag", **options):
        (advice,) = self.library.suggestions.for_file(file, Wanted((kind,), **options))
        return advice.suggestions

    def values(self, file, kind="tag", **options):
        return [suggestion.value for suggestion in self.ask(file, kind, **options)]

    def automate(self, threshold=0.6):
        (self.home.store / "settings.toml").write_text(f"auto_tag = {threshold}\n")
        return self.library.suggestions.tag_automatically(self.library.paths())


@pytest.fixture
def notes(home):
    return Notes(home)
