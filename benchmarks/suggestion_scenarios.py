"""Collections of many shapes, all made from the ModApte training articles.

The calibration of suggestions is fitted to these, so that it holds for more than one newswire.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random

from harness import records

from lisd.text.languages import is_topical

Labels = frozenset[str]


@dataclass(frozen=True)
class Article:
    text: str
    labels: Labels
    places: Labels = frozenset()


@dataclass(frozen=True)
class Scenario:
    name: str
    library: list[Article]  # one without labels is untagged
    questions: list[Article]
    untold: list[Labels] = field(default_factory=list)  # what the last, untagged ones would get


def modapte(data: Path, split: str) -> list[Article]:
    """The articles with any of the 90 topics that occur in both splits, oldest first."""
    rows = records(data / "reuters.jsonl.gz")
    train, test = (
        {t for r in rows if r["split"] == s for t in r["topics"]} for s in ("train", "test")
    )
    return [
        Article(f"{row['title']}\n\n{row['body']}\n", topics, frozenset(row["places"]))
        for row in rows
        if row["split"] == split and (topics := frozenset(row["topics"]) & train & test)
    ]


def _respelled(article: Article, respell: Callable[[str], str]) -> Article:
    once = cache(lambda word: respell(word) if is_topical(word, "en") else word)
    return replace(article, text=re.sub("[a-z]+", lambda m: once(m[0]), article.text.lower()))


def _topical(article: Article) -> list[str]:
    return [word for word in re.findall("[a-z]+", article.text.lower()) if is_topical(word, "en")]


def _opening(article: Article, length: int) -> Article:
    return replace(article, text=" ".join(article.text.split()[:-1][:length]))


# Styles: other ways that the same things might have been written.


def plain(articles: list[Article], random: Random) -> list[Article]:
    return articles


def notes(articles: list[Article], random: Random) -> list[Article]:
    """A few dozen words, by writers who do not all use the same ones."""
    endings = ["", "q", "x", "z"][: random.randint(1, 4)]
    cut = [_opening(article, random.randint(15, 150)) for article in articles]
    return [_respelled(article, lambda word: word + random.choice(endings)) for article in cut]


def letters(articles: list[Article], random: Random) -> list[Article]:
    """Each padded with one of a few footers that say nothing about it."""
    footers = [article.text[:600] for article in random.sample(articles, 3)]
    return [replace(article, text=article.text + random.choice(footers)) for article in articles]


def reports(articles: list[Article], random: Random) -> list[Article]:
    """Long documents: up to 20 articles on one subject, and a few on any."""
    alike = defaultdict(list)
    for article in articles:
        alike[article.labels].append(article)
    joined = []
    for group in alike.values():
        while group:
            size = random.randint(4, 20)
            parts, group = group[:size], group[size:]
            parts += random.sample(articles, len(parts) // 4)
            joined.append(replace(parts[0], text="\n".join(part.text for part in parts)))
    return joined


def digests(articles: list[Article], random: Random) -> list[Article]:
    """Long documents on several subjects, with the labels of all."""
    shuffled, size = random.sample(articles, len(articles)), random.randint(2, 6)
    groups = [shuffled[start : start + size] for start in range(0, len(shuffled), size)]
    return [
        Article(
            "\n".join(part.text for part in parts),
            frozenset().union(*(part.labels for part in parts)),
            frozenset().union(*(part.places for part in parts)),
        )
        for parts in groups
    ]


def jottings(articles: list[Article], random: Random) -> list[Article]:
    """Hardly more than a headline."""
    return [_opening(article, random.randint(5, 20)) for article in articles]


def forms(articles: list[Article], random: Random) -> list[Article]:
    """Near copies, as of one firm's invoices: a fixed text for each subject, and a few words."""
    fixed: dict[Labels, Article] = {}
    length, own = random.choice([8, 12, 30, 100]), random.choice([0, 2, 10])
    filled = []
    for article in articles:
        form = fixed.setdefault(article.labels, _opening(article, length))
        text = f"{form.text}\n{len(filled)} {_opening(article, own).text}"
        filled.append(replace(form, text=text))
    return filled


def keywords(articles: list[Article], random: Random) -> list[Article]:
    """Sharply separate subjects: words from each one's own short list, and a few from another's."""
    uses: dict[Labels, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for article in articles:
        for counter in (uses[article.labels], overall):
            counter.update(_topical(article))
    size, length = random.choice([6, 12, 25]), random.choice([8, 15, 40])
    lists = {
        labels: sorted(own, key=lambda word: -(own[word] ** 2) / overall[word])[:size] or ["none"]
        for labels, own in uses.items()
    }
    strays, rewritten = random.randint(0, length // 4), []
    for article in articles:
        words = random.choices(lists[article.labels], k=length)
        words += random.choices(lists[random.choice(articles).labels], k=strays)
        rewritten.append(replace(article, text=" the ".join(random.sample(words, len(words)))))
    return rewritten


def strangers(articles: list[Article], random: Random) -> list[Article]:
    """Texts on no known subject: each word is swapped for an unrelated or an unknown one.

    Some use a label's name in another sense, as a paper on engines uses `jet`.
    """
    uses = Counter(w for a in articles for w in sorted(set(re.findall("[a-z]+", a.text.lower()))))
    stock = [w for w, count in uses.items() if is_topical(w, "en") for _ in range(int(count**0.6))]
    names = sorted({label for article in articles for label in article.labels})

    def stranger(article: Article) -> Article:
        endings = [""] * random.randint(2, 12) + ["j"]
        text = _respelled(article, lambda _: random.choice(stock) + random.choice(endings)).text
        topical = _topical(replace(article, text=text))
        if len(topical) > 25 and random.random() < 0.4:
            text = re.sub(rf"\b{random.choice(topical)}\b", random.choice(names), text)
        return Article(text, frozenset())

    return [stranger(article) for article in articles]


def _in_passing(stranger: Article, lender: Article, random: Random) -> Article:
    """A stranger about as long as a tagged document, which has a few of its words in passing."""
    theirs = _topical(lender)
    own = _topical(stranger)[: max(8, len(theirs))]
    most = min(len(set(own)) // 4, len(theirs) // 4, 8)
    for word in random.sample(theirs, min(random.randint(1, max(most, 1)), len(theirs))):
        own.insert(random.randint(0, len(own)), word)
    return replace(stranger, text=" the ".join(own))


# Labellings: other things that a user might tag by. Each gives a function from an article.

Labelling = Callable[[Article], Labels]


def topics(articles: list[Article], random: Random) -> Labelling:
    return lambda article: article.labels


def places(articles: list[Article], random: Random) -> Labelling:
    return lambda article: article.places


def folders(articles: list[Article], random: Random) -> Labelling:
    """One label each, some inside a parent, and named so that no word gives them away."""
    uses = Counter(label for article in articles for label in article.labels)
    parents = {label: random.choice(["", "", "1", "2"]) for label in sorted(uses)}

    def folder(article: Article) -> Labels:
        label = max(sorted(article.labels), key=uses.__getitem__)
        return frozenset(filter(None, [parents.get(label), f"0{label}".replace("-", "")]))

    return folder


def shelves(articles: list[Article], random: Random) -> Labelling:
    """One label each, though several would fit: wheat for Egypt goes under either, or `grain`."""
    by_place = random.choice([0.1, 0.3, 0.5])

    def shelf(article: Article) -> Labels:
        abroad = article.places - {"usa"}
        fitting = abroad if abroad and random.random() < by_place else article.labels
        return frozenset([random.choice(sorted(fitting))])

    return shelf


def chance(articles: list[Article], random: Random) -> Labelling:
    """Labels that the words cannot tell, as with folders by year or a tag such as `todo`."""
    names = [str(number) for number in range(random.randint(2, 12))]
    return lambda article: frozenset([random.choice(names)])


def _labelled(articles: list[Article], labelling: Labelling) -> list[Article]:
    return [replace(article, labels=labelling(article)) for article in articles]


def _some(articles: list[Article], most: int, random: Random) -> list[Article]:
    return random.sample(articles, min(most, len(articles)))


def _few_tags(
    old: list[Article], new: list[Article], random: Random
) -> tuple[str, list[Article], list[Article]]:
    """A few tags with a few examples each. Some of the questions are about none of them."""
    uses = Counter(label for article in old for label in sorted(article.labels))
    count = random.choice([1, 1, 2, 2, 3, 4, 6, 8, 12, 25])
    each = random.choice([1, 2, 3, 5, 8, 15, 40])
    common = [label for label, _ in uses.most_common(25)]
    kept = random.sample(common, min(count, len(common)))
    old, new = (_labelled(part, lambda a: a.labels.intersection(kept)) for part in (old, new))

    def drawn(articles: list[Article], most: int) -> list[Article]:
        groups = ([a for a in articles if label in a.labels] for label in kept)
        return list(dict.fromkeys(a for group in groups for a in _some(group, most, random)))

    outside = random.choice([20, 40] if count == 1 else [0, 8, 15, 30])
    questions = drawn(new, max(30 // count, 3)) + _some(
        [a for a in new if not a.labels], outside, random
    )
    return "one tag" if count == 1 else "few tags", drawn(old, each), questions


STYLES = [plain] * 3 + [
    notes,
    notes,
    letters,
    jottings,
    forms,
    keywords,
    keywords,
    reports,
    digests,
]


def scenarios(articles: list[Article], count: int, seed: int, styles=STYLES) -> Iterator[Scenario]:
    """Six large ones, then `count` more. Questions are mostly from another period than examples."""
    random = Random(seed)
    third = len(articles) // 3
    folds = [
        (articles[:start] + articles[start + third :], articles[start : start + third])
        for start in (0, third, 2 * third)
    ]
    foreign = strangers(_some(articles, 2000, random), random)
    for (old, new), other in zip(folds, (places, folders, chance), strict=True):
        yield Scenario("plain topics 5000", old, new + _some(foreign, 700, random))
        labelling = other(old, random)
        questions = _labelled(_some(new, 600, random), labelling)
        yield Scenario(f"plain {other.__name__} 5000", _labelled(old, labelling), questions)
    for _ in range(count):
        style = random.choice(styles)
        labeller = random.choice([topics] * 5 + [folders, shelves] * 3 + [places, chance, chance])
        labelling, styling = labeller(articles, random), random.random()
        size = random.choice([0, 0, 0, 0, 0, 0, 10, 30, 100, 100, 500])
        supply = 5000 if style in (reports, digests) else 1200
        old, new = (
            _labelled(style(_some(part, supply, random), Random(styling)), labelling)
            for part in random.choice(folds)
        )
        if style is keywords:  # both periods need the same lists
            old, new = old[::2], old[1::2]
        if size:
            shape, tagged, questions = str(size), _some(old, size, random), _some(new, 80, random)
        else:
            shape, tagged, questions = _few_tags(old, new, random)
        texts = {article.text for article in tagged}
        if style is forms:  # the new period has other forms, so ask about the old ones too
            known = frozenset().union(*(article.labels for article in tagged))
            same = _labelled(
                [a for a in old if a.text not in texts], lambda a, k=known: a.labels & k
            )
            questions += _some(same, 30, random)
        rest = _some(
            [a for a in old if a.text not in texts], random.choice([0, 0, 30, 300]), random
        )
        questions += _some(foreign, 10, random)
        lenders = random.choices(tagged, k=15) if tagged else []
        questions += [_in_passing(random.choice(foreign), lender, random) for lender in lenders]
        yield Scenario(
            f"{style.__name__} {labeller.__name__} {shape}",
            tagged + _labelled(rest, lambda _: frozenset()),
            questions,
            [article.labels for article in rest],
        )
