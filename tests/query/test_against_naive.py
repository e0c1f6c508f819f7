"""Random queries against an evaluator that reads every document, and every way on when run."""

import os
import random
import time

import pytest
import Stemmer
from homes import SUBJECTS, Home, prose

from lisd.query.language.syntax import quoted

pytestmark = pytest.mark.kernel

TAGS = ["a", "a/b", "a/b/c d", 'say "hi"', "x:y", "(p)", "back\\slash", "OR", "-neg", "é*"]
FOLDERS = ["plain", "plain/deep er", 'q"uote', "co:lon", "new\nline", "caf\udce9"]
WORDS = " ".join(SUBJECTS.values()).split()[::3]
stem = Stemmer.Stemmer("porter").stemWord


@pytest.fixture(scope="module")
def world(tmp_path_factory, workers):
    home, source, documents = Home(tmp_path_factory.mktemp("naive"), workers), random.Random(5), []
    for number in range(70):
        folder, kind = source.choice(FOLDERS), source.choice(["txt", "md"])
        text = prose(source, length=5)
        date = source.choice([2023, 2024]), source.choice([1, 6, 12]), source.choice([1, 15])
        path = home.write(f"{folder}/{number}.{kind}", text)
        os.utime(path, (time.mktime((*date, 12, 0, 0, 0, 0, -1)),) * 2)
        tags = source.sample(TAGS, source.choice([0, 1, 2]))
        documents.append((str(path), text.split(), folder, kind, date, tags))
    home.index()
    for tag in TAGS:
        home.library.tags.add(tag, *(path for path, *_, tags in documents if tag in tags))
    home.library.tags.imply("x:y", "a/b")
    return home.library, documents


def below(value, top):
    return f"{value}/".startswith(f"{top}/")


def leaf(source):
    """A condition's text, and its meaning on (path, words, folder, type, date, tags)."""
    word, tag, folder = source.choice(WORDS), source.choice(TAGS), source.choice(FOLDERS)
    first, last = sorted(source.choices([(2023, 1), (2023, 6), (2024, 6), (2024, 12)], k=2))
    return source.choice(
        [
            *[(word.title(), lambda d: stem(word) in map(stem, d[1]))] * 3,
            (f'"{word}s"', lambda d: word + "s" in d[1]),
            (f'"the {word} the"', lambda d: f" the {word} the " in f" {' '.join(d[1])} "),
            (f"{word[:3]}*", lambda d: any(other.startswith(word[:3]) for other in d[1])),
            (
                f"tag:{quoted(tag)}",
                lambda d: any(below(t, tag) for t in d[5] + ["a/b"] * ("x:y" in d[5])),
            ),
            (f"in:{quoted(folder)}", lambda d: below(d[2], folder)),
            ("type:MD", lambda d: d[3] == "md"),
            ("date:2024", lambda d: d[4][0] == 2024),
            ("date:..2023-06-01", lambda d: d[4] <= (2023, 6, 1)),
            ("date:{}-{:02}..{}-{}".format(*first, *last), lambda d: first <= d[4][:2] <= last),
            ("is:untagged", lambda d: not d[5]),
        ]
    )


def query(source, depth):
    if depth == 0 or source.random() < 0.25:
        return leaf(source)
    (a, f), (b, g) = query(source, depth - 1), query(source, depth - 1)
    (x, p), (y, q) = leaf(source), leaf(source)
    return source.choice(
        [
            (f"({a}) ({b})", lambda d: f(d) and g(d)),
            (f"({a}) AND -{x}", lambda d: f(d) and not p(d)),
            (f"{a} OR {b}", lambda d: f(d) or g(d)),
            (f"NOT ({a})", lambda d: not f(d)),
            (f"NOT {x} {y} OR {a}", lambda d: (not p(d) and q(d)) or f(d)),
        ]
    )


def test_random_queries_return_the_right_set(world):
    (library, documents), source = world, random.Random(1)
    for _ in range(200):
        text, holds = query(source, 3)
        assert set(library.paths(text)) == {d[0] for d in documents if holds(d)}, text


def test_every_way_on_is_true_when_run(world):
    (library, _), source = world, random.Random(2)
    queue, kinds = ["", *(query(source, 1)[0] for _ in range(25))], set()
    for text in queue:
        answer, hits = library.query(text), set(library.paths(text))
        assert answer.count == len(hits)
        assert [hit.path for hit in answer.documents] == library.paths(text, limit=10)
        for step in answer.refinements:
            kinds.add(step.kind)
            extent = library.paths(f"({text}) {step.add}")
            assert 0 < len(extent) == step.count < len(hits), (text, step)
            for twin in step.also:
                assert set(library.paths(f"({text}) {twin}")) == set(extent)
        for condition in answer.shared:
            assert library.count(f"({text}) {condition}") == len(hits), (text, condition)
        for way in answer.broader:
            wider = set(library.paths(way.query))
            assert hits < wider and len(wider) == way.count, (text, way)
        for way in answer.nearby + answer.respellings:
            assert library.count(way.query) == way.count > 0, (text, way)
        assert answer.broader or len(hits) == library.count(), text
        if answer.refinements and len(queue) < 60:
            queue.append(f"({text}) {source.choice(answer.refinements).add}")
    assert kinds - {"field"} == {"subject", "topic", "tag", "folder", "type", "date", "rest"}


def test_related_is_ordered_by_exactly_what_is_shared(world):
    library, documents = world
    described = {path: set(library.show(path).description) for path, *_ in documents}
    for path in list(described)[:5]:
        neighbours = library.related(path, limit=100)
        sharing = {other for other in described if described[other] & described[path]} - {path}
        assert {neighbour.document.path for neighbour in neighbours} == sharing
        scores = [neighbour.document.score for neighbour in neighbours]
        assert scores == sorted(scores, reverse=True)
        for neighbour in neighbours[:8]:
            shared = described[path] & described[neighbour.document.path]
            assert set(library.paths(neighbour.query)) == set(library.paths(" ".join(shared)))
            assert library.count(neighbour.query) == neighbour.count
