"""Every logic's formulas, steps, broader queries and order, against reading each document."""

import datetime
import random
from collections import Counter

import pytest
from homes import Home, prose

from lisd.query.language.syntax import quoted

pytestmark = pytest.mark.kernel

TODAY = datetime.date.today()
STATES = ["draft", "Final", "final", "in review", "not final", "Prêt", 'a "b" (c)']
PROJECTS = ["work", "work/alpha", "work/alpha/ui", "work/beta", "workshop", "https://x.org/a"]
SUMMARIES = [
    "how the price of crude oil has moved",
    "oil is crude before it is refined",
    "a long walk " * 30 + "to the oil well",
]
PEOPLE = {
    "ann@example.org": "Ann Lee",
    "jo.ann@example.org": "Jo Ray",
    "bo@mail.example.org": "Bo Lee",
    "cy@example.org.uk": "Cy Müller",
    "ann@notexample.org": "Ann Ray",
}


def note(source):
    days = [TODAY + datetime.timedelta(source.randrange(-900, 60)) for _ in range(2)]
    values = {
        "rating": [source.randrange(1, 6)],
        "cost": [source.randrange(-5000, 200_000) / 100 for _ in range(source.randrange(1, 4))],
        "year": [source.randrange(1950, 2030)],
        "status": [source.choice(STATES)],
        "project": source.sample(PROJECTS, source.choice([1, 2])),
        "due": days[: source.choice([1, 2])],
        "summary": [source.choice(SUMMARIES)],
        "type": [source.choice(["book", "film"])],
        "mixed": [source.choice([3, 4, "unknown", datetime.date(2020, 1, 2)])],
    }
    values = {key: found for key, found in values.items() if source.random() < 0.7}
    lines = [
        f"{key}: [{', '.join(repr(v) if isinstance(v, str) else str(v) for v in found)}]"
        for key, found in values.items()
    ]
    return "\n".join(["---", "title: Note", *lines, "---", prose(source, length=4)]), values


def mail(source):
    values = {"from": source.sample(list(PEOPLE), 1), "to": source.sample(list(PEOPLE), 2)}
    lines = [
        f"{key}: {', '.join(f'{PEOPLE[address]} <{address}>' for address in found)}"
        for key, found in values.items()
    ]
    return "\n".join([*lines, "Subject: Hello", "", prose(source, length=4)]), values


@pytest.fixture(scope="module")
def world(tmp_path_factory, workers):
    """Some documents are changed or removed after they were indexed."""
    home, source, documents = Home(tmp_path_factory.mktemp("logics"), workers), random.Random(7), {}
    for numbers in (range(90), range(70, 100)):
        for number in numbers:
            text, values = note(source) if number % 4 else mail(source)
            documents[str(home.write(f"{number}.{'md' if number % 4 else 'eml'}", text))] = values
        for path in source.sample(list(documents), 6):
            (home / path).unlink()
            del documents[path]
        home.index()
    return home.library, documents


def number_formula(source):
    key, ends = source.choice(
        [("rating", range(1, 6)), ("cost", [-10, 0, 99.5, 400, 1500]), ("year", range(1940, 2040))]
    )
    low, high = sorted(source.choices(ends, k=2))
    formulas = {
        f"{low}": lambda v: v == low,
        f">{low}": lambda v: v > low,
        f">={low}": lambda v: v >= low,
        f"<{high}": lambda v: v < high,
        f"<={high}": lambda v: v <= high,
        f"{low}..{high}": lambda v: low <= v <= high,
        f"{low}..": lambda v: v >= low,
        f"..{high}": lambda v: v <= high,
    }
    return key, *source.choice(list(formulas.items()))


def date_formula(source):
    ago = source.randrange(900)
    day = TODAY - datetime.timedelta(ago)
    month = day.year, day.month
    formulas = {
        f"{day.year}": lambda v: v.year == day.year,
        f">{day.year}": lambda v: v.year > day.year,
        f"<{day:%Y-%m}": lambda v: (v.year, v.month) < month,
        f"<={day:%Y-%m}": lambda v: (v.year, v.month) <= month,
        f">{day}": lambda v: v > day,
        f"{ago}d..": lambda v: v >= day,
        f"{ago}d": lambda v: day <= v <= TODAY,
        f"{day}..today": lambda v: day <= v <= TODAY,
        "tomorrow..+4w": lambda v: 0 < (v - TODAY).days <= 28,
        "last-year": lambda v: v.year == TODAY.year - 1,
    }
    return "due", *source.choice(list(formulas.items()))


def text_formula(source):
    state, project = source.choice(STATES), source.choice(PROJECTS)
    return source.choice(
        [
            ("status", quoted(state.upper()), lambda v: v.lower() == state.lower()),
            ("status", "pret", lambda v: v == "Prêt"),
            ("project", project, lambda v: f"{v}/".startswith(f"{project}/")),
            ("project", "work*", lambda v: v.startswith("work")),
            ("summary", '"crude oil"', lambda v: "crude oil" in v),
            ("summary", "well", lambda v: v.endswith("well")),
            ("summary", "refine*", lambda v: "refined" in v),
            ("summary", "rude", lambda v: False),
            ("type", "book", lambda v: v == "book"),
            ("mixed", "unknown", lambda v: v == "unknown"),
            ("mixed", "4..9", lambda v: v == 4),
            ("mixed", "2020-01", lambda v: isinstance(v, datetime.date)),
        ]
    )


def address_formula(source):
    address = source.choice(list(PEOPLE))
    formulas = {
        address.upper(): lambda v: v == address,
        "example.org": lambda v: v.endswith(("@example.org", ".example.org")),
        "@mail.example.org": lambda v: v.startswith("bo@"),
        "ann@": lambda v: v.startswith("ann@"),
        "lee": lambda v: "Lee" in PEOPLE[v],
        "muller": lambda v: "Müller" in PEOPLE[v],
        '"lee ann"': lambda v: PEOPLE[v] == "Ann Lee",
    }
    return source.choice(["from", "to"]), *source.choice(list(formulas.items()))


def condition(source):
    key, formula, entails = source.choice(
        [number_formula, date_formula, text_formula, address_formula]
    )(source)
    if source.random() < 0.1:
        return f"has:{key}", lambda values: key in values
    return f"{key}:{formula}", lambda values: any(map(entails, values.get(key, ())))


def test_formulas_find_the_right_documents(world):
    (library, documents), source = world, random.Random(1)
    for _ in range(400):
        (a, f), (b, g) = condition(source), condition(source)
        assert set(library.paths(a)) == {p for p, values in documents.items() if f(values)}, a
        expected = {path for path, values in documents.items() if g(values) and not f(values)}
        assert set(library.paths(f"{b} -{a}")) == expected, (b, a)


def test_every_way_on_is_true_when_run(world):
    (library, _), source = world, random.Random(2)
    queue, fields = ["", *(condition(source)[0] for _ in range(40))], set()
    for text in queue:
        most = source.choice([None, None, 2, 7, 40])
        answer, hits = library.query(text, limit=0, steps=most), set(library.paths(text))
        assert most is None or all(
            count <= most for count in Counter(s.kind for s in answer.refinements).values()
        )
        steps = [step for step in answer.refinements if step.kind == "field"]
        for step in steps:
            fields.add(step.field)
            assert 0 < library.count(f"({text}) {step.add}") == step.count < len(hits), (text, step)
        for shared in answer.shared:
            assert library.count(f"({text}) {shared}") == len(hits), (text, shared)
        for way in answer.broader:
            wider = set(library.paths(way.query))
            assert hits < wider and len(wider) == way.count, (text, way)
        if len(steps) > 1 and len(queue) < 100:
            one, other = source.sample(steps, 2)
            ones, others = (hits & set(library.paths(step.add)) for step in (one, other))
            queue.append(library.narrowed(text, one.add))
            assert set(library.paths(queue[-1])) == ones
            assert set(library.paths(library.narrowed(text, one.add, other.add))) == ones | others
            assert set(library.paths(library.narrowed(text, one.add, negated=True))) == hits - ones
    expected = {"rating", "cost", "year", "status", "project", "due", "summary", "from", "to"}
    assert fields >= expected | {"field.type", "mixed"}


@pytest.mark.parametrize("key", ["cost", "year", "due"])
def test_ranges_lead_to_every_value_and_back(world, key):
    library, documents = world
    for path in [path for path, values in documents.items() if key in values][:6]:
        query = "due:1990.." if key == "due" else f"{key}:-100.."
        while steps := [s for s in library.query(query, limit=0).refinements if s.field == key]:
            onward = (library.narrowed(query, step.add) for step in steps)
            query = next(further for further in onward if path in library.paths(further))
            assert " " not in query, "a range takes the place of the wider one"
        assert library.count(query) <= 3
        wider = [way.query for way in library.query(query, limit=0).broader]
        assert wider[0].startswith(f"{key}:") and f"has:{key}" in wider


@pytest.mark.parametrize("key", ["rating", "cost", "due", "status"])
@pytest.mark.parametrize("reverse", [False, True])
def test_hits_are_sorted_by_their_first_value(world, key, reverse):
    library, documents = world
    paths = library.paths(sort=key, reverse=reverse)
    assert sorted(paths) == sorted(documents)
    having = sum(key in values for values in documents.values())
    keys = [(max if reverse else min)(documents[path][key]) for path in paths[:having]]
    keys = [text.lower() for text in keys] if key == "status" else keys
    assert keys == sorted(keys, reverse=reverse)
    for offset in (0, 7, having - 2, len(paths) - 1, 1000):
        page = library.query(limit=5, sort=key, reverse=reverse, offset=offset).documents
        assert [hit.path for hit in page] == paths[offset : offset + 5]


def test_the_fields_are_listed_and_checked(world):
    library, documents = world
    listed = {field.name: (field.kind, field.count) for field in library.fields()}
    counts = Counter(key for values in documents.values() for key in values)
    kinds = {"cost": "numbers", "due": "dates", "status": "names", "summary": "words"}
    for key, kind in kinds.items():
        assert listed[key] == (kind, counts[key])
    assert listed["field.type"] == ("names", counts["type"])
    assert listed["type"] == ("names", len(documents))
    assert library.check() == []
