"""Tags and fields for the documents of a scenario: some decide its labels, and some are noise.

The part of the calibration that weighs a description against words is fitted to these.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random

from suggestion_scenarios import Article, Labels, Scenario

Field = Callable[[Article], str]


@dataclass(frozen=True)
class Described:
    labels: Labels  # none if it is untagged
    fields: dict[str, str]
    given: Labels = frozenset()  # those of a question's labels that it has already


def senders(kinds: list[Labels], random: Random) -> Field:
    """Each writes about one thing, or mostly so."""
    count, loyalty = random.choice([1, 1, 2, 5, 20, 100]), random.choice([1, 1, 1, 0.95, 0.8, 0.5])

    def sender(article: Article) -> str:
        labels = article.labels if random.random() < loyalty else random.choice(kinds)
        return f"{sorted(labels)} {random.randrange(count)}"

    return sender


def accounts(kinds: list[Labels], random: Random) -> Field:
    """Each gets documents of several kinds, among them some that deserve no label."""
    count = random.choice([2, 3, 5])
    account = cache(lambda labels: str(random.randrange(count)))
    return lambda article: account(article.labels)


def noise(kinds: list[Labels], random: Random) -> Field:
    count = random.choice([1, 1, 2, 5, 30, 300])
    return lambda article: str(random.randrange(count))


def countries(kinds: list[Labels], random: Random) -> Field:
    """Real values, which the words give away."""
    return lambda article: min(article.places, default="")


def described(scenario: Scenario, random: Random) -> tuple[list[Described], list[Described]]:
    """The library's documents and the questions."""
    known = frozenset().union(*(article.labels for article in scenario.library))
    tagged = scenario.library[: len(scenario.library) - len(scenario.untold)]
    untagged = [Article("", labels & known) for labels in scenario.untold]
    kinds = [article.labels for article in tagged + scenario.questions]
    makers = [senders] * 4 + [noise] * 3 + [accounts, accounts, countries]
    fields = [make(kinds, random) for make in random.choices(makers, k=random.choice([0, 1, 2, 4]))]
    filled = random.choice([1, 1, 0.6])
    telling = random.choice([0, 0.5]) if fields else 0.6
    companions = _companions(sorted(known), random) if telling else {}
    habit = _habit(random) if telling and random.random() < 0.5 else lambda: set()

    def describe(article: Article, is_tagged: bool = True, told: float = 0) -> Described:
        values = {str(n): field(article) for n, field in enumerate(fields)}
        labels = article.labels | {
            tag
            for tag, (label, rate, stray) in companions.items()
            if article.labels and random.random() < (rate if label in article.labels else stray)
        }
        if labels or told:
            labels |= habit()
        return Described(
            labels if is_tagged else frozenset(),
            {name: value for name, value in values.items() if value and random.random() < filled},
            frozenset(label for label in sorted(labels) if random.random() < told),
        )

    library = [describe(a) for a in tagged] + [describe(a, False) for a in untagged]
    return library, [describe(question, told=telling) for question in scenario.questions]


def _habit(random: Random) -> Callable[[], set[str]]:
    """Draws two tags that no word tells, of which the first may bring the second with it."""
    rate, stray = random.choice([0.1, 0.3, 0.6, 1]), random.choice([0, 0, 0.1])
    follows = random.choice([1, 1, 1, 0.9, 0.6, 0.3])

    def draw() -> set[str]:
        if random.random() < rate:
            return {"201", "202"} if random.random() < follows else {"201"}
        return {"202"} if random.random() < stray else set()

    return draw


def _companions(labels: list[str], random: Random) -> dict[str, tuple[str, float, float]]:
    """More tags, each with a label, how often it goes with that, and how often with any other.

    `invoice` always goes with `accounts`, and `urgent` with anything.
    """
    habits = [(1, 0), (0.5, 0), (0.5, 0), (0.7, 0.05), (0.3, 0.3), (0.1, 0.1)]
    chosen = random.sample(labels, min(len(labels), random.choice([0, 2, 4])))
    return {f"1{n}0": (label, *random.choice(habits)) for n, label in enumerate(chosen)}
