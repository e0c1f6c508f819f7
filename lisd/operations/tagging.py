"""The user's tags and tag rules."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from lisd.ingest import marking
from lisd.ingest.queue import describe_soon
from lisd.ingest.writer import record_all, write, write_each
from lisd.model.errors import LisdError, UsageError
from lisd.model.tags import Entailment, distinct, is_below, require_tag, without
from lisd.operations import dumps, standing
from lisd.operations.rules import ABOUT_TAGS, Statement, refuse_circles, state, withdraw
from lisd.operations.selecting import prepare, select
from lisd.operations.waiting import (
    Successors,
    drop,
    find_waiting,
    only_waiting,
    retire,
    taking_over,
)
from lisd.query.fields.standing import QUERY_RULE, concluded, ruled
from lisd.query.language.syntax import Value
from lisd.query.locate import AnyPath, address
from lisd.query.search.evaluate import Evaluator
from lisd.store.columns import AUTOMATIC, Facet
from lisd.store.documents import Document
from lisd.store.events import MANUAL, RULE, Fact
from lisd.store.store import Store


@dataclass(frozen=True, slots=True)
class TagCount:
    tag: str
    count: int  # documents that have it or a tag that entails it
    automatic: int  # those of them that have it only automatically
    implies: tuple[str, ...]
    manual: bool
    queries: tuple[str, ...] = ()  # whatever matches one of these has the tag


@dataclass(frozen=True, slots=True)
class TagChange:
    changed: int  # documents
    in_files: tuple[str, ...] = ()  # documents that keep the tag, since the file itself carries it
    entailed: tuple[str, ...] = ()  # those that keep it, since another of their tags entails it
    by_rule: tuple[str, ...] = ()  # those that keep it, since they match a standing rule


class Tags:
    """Methods take documents as files, as a query, or both. What they did is durable on return."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        edit = partial(marking.giving, [require_tag(tag)])
        return TagChange(
            marking.edit_documents(self._store, select(self._store, files, query), edit)
        )

    def remove(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        """An automatic tag is also rejected, so that it is not applied again."""
        tag, records = require_tag(tag), select(self._store, files, query)
        with self._store.read() as snapshot:
            entails = snapshot.facts.entailment().entails
        changed = marking.edit_documents(self._store, records, partial(marking.taking, tag))
        with self._store.read() as snapshot:
            by_rule = {address(snapshot.documents[d]) for d in ruled(Evaluator(snapshot), tag)}
        return TagChange(
            changed,
            tuple(address(r) for r in records if _file_tags(r, tag, False)),
            tuple(
                address(r)
                for r in records
                if any(entails(t, tag) for t in without(r.user_tags, [tag]))
            ),
            tuple(name for name in map(address, records) if name in by_rule),
        )

    def reject(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        """Never suggest the tag for these documents again."""
        edit = partial(marking.rejecting, require_tag(tag))
        return TagChange(
            marking.edit_documents(self._store, select(self._store, files, query), edit)
        )

    def undo_automatic(self) -> TagChange:
        """Remove every automatic tag, also from files that are absent now."""
        return TagChange(self._edit_all(lambda marks: marks._replace(automatic=()), AUTOMATIC))

    def rename(self, old: str, new: str) -> TagChange:
        """Rename a tag with all below it, in rules too. If the new one exists, the two merge."""
        old, new = require_tag(old), require_tag(new)
        rename = partial(_renamed, old, new)
        prepare(self._store)
        with self._store.read() as snapshot:
            records = [snapshot.documents[d] for d in snapshot.columns.get(("tag", old))]
            facts = [fact for fact in snapshot.facts if fact[0] in ABOUT_TAGS]
        kept = _without_loops(_renamed_fact(fact, rename) for fact in facts)
        refuse_circles(kept)
        events = [Fact(fact, False) for fact in facts if fact not in kept]
        changed = self._edit_all(partial(marking.renaming, rename), ("tag", old))
        record_all(self._store, events + [Fact(fact) for fact in kept if fact not in facts])
        carriers = [record for record in records if _file_tags(record, old, True)]
        given = {r.place[:2]: list(map(rename, _file_tags(r, old, True))) for r in carriers}
        changed += marking.edit_documents(
            self._store, carriers, lambda marks: marking.giving(given[marks.place[:2]], marks)
        )
        if not (changed or events or records):
            raise LisdError(f"there is no tag {old}. `lisd tag list` shows the tags.")
        self._describe(("tag", new))
        return TagChange(changed, tuple(map(address, carriers)))

    def imply(self, premise: str, conclusion: str, *, holds: bool = True) -> None:
        """From now on whatever has one tag also has the other. `holds=False` withdraws that."""
        if holds:
            standing.refuse_query_as_tag(self._store, premise, conclusion)
        premise, conclusion = require_tag(premise), require_tag(conclusion)
        if not self._set((RULE, premise, conclusion), holds):
            raise LisdError(f"there is no rule that {premise} implies {conclusion}")
        self._describe(("tag", premise))

    def imply_query(self, query: str, tag: str) -> int:
        """Whatever matches the query, now or later, has the tag. Returns how many do now."""
        return standing.state_rule(self._store, query, tag)

    def withdraw_query(self, query: str, tag: str) -> None:
        """Take back what `imply_query` has said."""
        standing.withdraw_rule(self._store, query, tag)

    def set_manual(self, tag: str, manual: bool = True) -> None:
        """A manual tag, such as `todo`, is never suggested."""
        self._set((MANUAL, require_tag(tag)), manual)

    def counts(self) -> list[TagCount]:
        """Every tag in use or in a rule, sorted."""
        with self._store.read() as snapshot:
            columns, rules = snapshot.columns, snapshot.facts.of(RULE)
            manual = {tag.casefold(): tag for (tag,) in snapshot.facts.of(MANUAL)}
            names = [column.value for column in columns.all("tag")]
            names += [*(rule[0] for rule in rules), *manual.values(), *concluded(snapshot)]
            evaluator, queries = Evaluator(snapshot), snapshot.facts.of(QUERY_RULE)
            return [
                TagCount(
                    tag,
                    len(evaluator.documents(Value("tag", tag))),
                    len(columns.get(("automatic tag", tag)) - ruled(evaluator, tag)),
                    tuple(rule[1] for rule in rules if rule[0].casefold() == tag.casefold()),
                    tag.casefold() in manual,
                    tuple(query for query, given in queries if given.casefold() == tag.casefold()),
                )
                for tag in sorted(distinct(names), key=lambda tag: tag.casefold().split("/"))
            ]

    def dump(self, *, rules: bool = False) -> Iterator[str]:
        """A line of JSON for each file that was tagged through lisd, present or not.

        With `rules`, a line for each rule, standing rule and manual tag comes first.
        """
        return dumps.dump(self._store, rules)

    def restore(self, lines: Iterable[str]) -> dumps.Restored:
        """Add the rules and tags of a dump, finding each document by its path or its content."""
        return dumps.restore(self._store, lines)

    def attach(self, waiting: AnyPath, file: AnyPath | None = None) -> str:
        """Give waiting marks, named by path or id, to a document or else their likely successor.

        Returns that document.
        """
        prepare(self._store, [file] if file else [])
        with self._store.read() as snapshot:
            marks = only_waiting(snapshot, waiting)
            heir = file or Successors(snapshot).of(marks)
        if heir is None:
            raise UsageError(f"no document resembles {os.fspath(waiting)}. Name the one it is now.")
        records = select(self._store, [heir], None)
        marking.edit_documents(self._store, records, partial(taking_over, marks))
        write(self._store, partial(retire, marks=marks))
        return os.fspath(heir)

    def drop(self, *waiting: AnyPath) -> TagChange:
        """Delete waiting marks for good, named by path, by id, or by a folder that held them."""
        prepare(self._store)
        with self._store.read() as snapshot:
            found = {m.place: m for name in waiting for m in find_waiting(snapshot, name)}
        write(self._store, partial(drop, dropped=list(found.values())))
        return TagChange(len(found))

    def _set(self, statement: Statement, holds: bool) -> bool:
        """Returns False if there was nothing to withdraw."""
        prepare(self._store)
        if not holds:
            return write(self._store, lambda writer: withdraw(writer, statement))
        write(self._store, lambda writer: state(writer, statement))
        return True

    def _edit_all(self, edit: marking.Edit, affected: Facet) -> int:
        prepare(self._store)
        with self._store.read() as snapshot:
            edited = [marks for marks in snapshot.marks if edit(marks) != marks]
            documents = snapshot.columns.get(affected)
        write_each(
            self._store, [partial(marking.edit_place, place=m.place, edit=edit) for m in edited]
        )
        describe_soon(self._store, documents)
        return sum(marks.is_live for marks in edited)

    def _describe(self, facet: Facet) -> None:
        with self._store.read() as snapshot:
            documents = snapshot.columns.get(facet)
        describe_soon(self._store, documents)


def _file_tags(record: Document, tag: str, or_below: bool) -> list[str]:
    carried = record.content_tags + record.attribute_tags
    return [t for t in carried if is_below(t, tag) and (or_below or is_below(tag, t))]


def _renamed(old: str, new: str, tag: str) -> str:
    if not is_below(tag, old):
        return tag
    return require_tag("/".join([new, *tag.split("/")[old.count("/") + 1 :]]))


def _renamed_fact(fact: Statement, rename: Callable[[str], str]) -> Statement:
    if fact[0] == QUERY_RULE:
        return standing.renamed_rule(fact, rename)
    return fact[0], *map(rename, fact[1:])


def _without_loops(facts: Iterable[Statement]) -> list[Statement]:
    """A rule between two tags that have merged is dropped; any other cycle is refused."""
    kept = [f for f in facts if f[0] != RULE or not is_below(f[1], f[2])]
    rules = [fact[1:] for fact in kept if fact[0] == RULE]
    for premise, conclusion in rules:
        if Entailment(rules).entails(conclusion, premise):
            raise LisdError(f"that would make a cycle of the rule {premise} implies {conclusion}")
    return kept
