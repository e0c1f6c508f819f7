"""The user's tags and tag rules."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from pyroaring import BitMap

from lisd.ingest import marking
from lisd.ingest.queue import describe_soon
from lisd.ingest.reconcile import reconcile
from lisd.ingest.writer import Writer, catch_up, record_all, write_each
from lisd.model.errors import LisdError, UsageError
from lisd.model.tags import Entailment, distinct, is_below, require_tag, without
from lisd.operations import dumps
from lisd.operations.inspection import require_entry
from lisd.query.language.parse import parse
from lisd.query.locate import AnyPath, address, canonical, documents_of
from lisd.query.search.evaluate import Evaluator
from lisd.store.columns import AUTOMATIC, Facet
from lisd.store.documents import Document
from lisd.store.journal import Fact
from lisd.store.store import Store
from lisd.store.userdata import MANUAL, RULE


@dataclass(frozen=True, slots=True)
class TagCount:
    tag: str
    count: int  # documents that have it or a tag that entails it
    automatic: int  # those of them that have it only automatically
    implies: tuple[str, ...]
    manual: bool


@dataclass(frozen=True, slots=True)
class TagChange:
    changed: int  # documents
    in_files: tuple[str, ...] = ()  # documents that keep the tag, since the file itself carries it
    entailed: tuple[str, ...] = ()  # those that keep it, since another of their tags entails it


class Tags:
    """Methods take documents as files, as a query, or both. What they did is durable on return."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        edit = partial(marking.giving, [require_tag(tag)])
        return TagChange(marking.edit_documents(self._store, self._select(files, query), edit))

    def remove(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        """A tag that could come back is also rejected: an automatic one, or one that a copy has.

        The copy may be the document's own earlier place, whose marks are still waiting.
        """
        tag, records = require_tag(tag), self._select(files, query)
        places = {record.place for record in records}
        with self._store.read() as snapshot:
            entails = snapshot.facts.entailment().entails
            inheritable = {
                marks.place.digest
                for digest in {place.digest for place in places}
                for marks in snapshot.marks.of_content(digest)
                if marks.place not in places and marking.taking(tag, (), marks) != marks
            }
        edit = partial(marking.taking, tag, inheritable)
        changed = marking.edit_documents(self._store, records, edit)
        return TagChange(
            changed,
            tuple(address(r) for r in records if _file_tags(r, tag, False)),
            tuple(
                address(r)
                for r in records
                if any(entails(t, tag) for t in without(r.user_tags, [tag]))
            ),
        )

    def reject(self, tag: str, *files: AnyPath, query: str | None = None) -> TagChange:
        """Never suggest the tag for these documents again."""
        edit = partial(marking.rejecting, require_tag(tag))
        return TagChange(marking.edit_documents(self._store, self._select(files, query), edit))

    def undo_automatic(self) -> TagChange:
        """Remove every automatic tag, also from files that are absent now."""
        return TagChange(self._edit_all(lambda marks: marks._replace(automatic=()), AUTOMATIC))

    def rename(self, old: str, new: str) -> TagChange:
        """Rename a tag with all below it, in rules too. If the new one exists, the two merge."""
        old, new = require_tag(old), require_tag(new)
        rename = partial(_renamed, old, new)
        catch_up(self._store)
        with self._store.read() as snapshot:
            records = [snapshot.documents[d] for d in snapshot.columns.get(("tag", old))]
            facts = [fact for fact in snapshot.facts if fact[0] in (RULE, MANUAL)]
        renamed = {fact: (fact[0], *map(rename, fact[1:])) for fact in facts}
        kept = _without_loops(renamed.values())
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
        premise, conclusion = require_tag(premise), require_tag(conclusion)

        def work(writer: Writer) -> None:
            if holds and writer.entailment.entails(conclusion, premise):
                raise LisdError(f"that would be a cycle: {conclusion} already implies {premise}")
            if not _set_fact(writer, (RULE, premise, conclusion), holds) and not holds:
                raise LisdError(f"there is no rule that {premise} implies {conclusion}")

        write_each(self._store, [work])
        self._describe(("tag", premise))

    def set_manual(self, tag: str, manual: bool = True) -> None:
        """A manual tag, such as `todo`, is never suggested."""
        fact = MANUAL, require_tag(tag)
        write_each(self._store, [partial(_set_fact, statement=fact, holds=manual)])

    def counts(self) -> list[TagCount]:
        """Every tag in use or in a rule, sorted."""
        with self._store.read() as snapshot:
            columns, rules = snapshot.columns, snapshot.facts.of(RULE)
            manual = {tag.casefold(): tag for (tag,) in snapshot.facts.of(MANUAL)}
            names = [column.value for column in columns.all("tag")]
            names += [*(rule[0] for rule in rules), *manual.values()]
            return [
                TagCount(
                    tag,
                    len(columns.get(("tag", tag))),
                    len(columns.get(("automatic tag", tag))),
                    tuple(rule[1] for rule in rules if rule[0].casefold() == tag.casefold()),
                    tag.casefold() in manual,
                )
                for tag in sorted(distinct(names), key=lambda tag: tag.casefold().split("/"))
            ]

    def dump(self) -> Iterator[str]:
        """A line of JSON for each file that was tagged through lisd, present or not."""
        return dumps.dump(self._store)

    def restore(self, lines: Iterable[str]) -> dumps.Restored:
        """Add the tags of a dump, finding each document by its path or its content."""
        return dumps.restore(self._store, lines)

    def _select(self, files: Iterable[AnyPath], query: str | None) -> list[Document]:
        """Files are read first if they are new or changed, so no daemon is needed."""
        files = list(files)
        if not files and query is None:
            raise UsageError("name some files, or give a query")
        if query is not None and not query.strip():  # most likely a variable that was not set
            raise UsageError("the query is empty. To select every document, give `()`.")
        node = None if query is None else parse(query)
        reconcile(self._store, [canonical(file) for file in files if os.path.isfile(file)])
        with self._store.read() as snapshot:
            selected = BitMap() if node is None else Evaluator(snapshot).documents(node).copy()
            for file in files:
                entry = require_entry(self._store, snapshot, file)
                selected.update(documents_of(snapshot.files, entry))
            return [snapshot.documents[document] for document in selected]

    def _edit_all(self, edit: marking.Edit, affected: Facet) -> int:
        catch_up(self._store)
        with self._store.read() as snapshot:
            places = [marks.place for marks in snapshot.marks if edit(marks) != marks]
            documents = snapshot.columns.get(affected)
        write_each(
            self._store, [partial(marking.edit_place, place=place, edit=edit) for place in places]
        )
        describe_soon(self._store, documents)
        return len(places)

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


def _without_loops(facts: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A rule between two tags that have merged is dropped; any other cycle is refused."""
    kept = [f for f in facts if f[0] != RULE or not is_below(f[1], f[2])]
    rules = [fact[1:] for fact in kept if fact[0] == RULE]
    for premise, conclusion in rules:
        if Entailment(rules).entails(conclusion, premise):
            raise LisdError(f"that would make a cycle of the rule {premise} implies {conclusion}")
    return kept


def _set_fact(writer: Writer, statement: tuple[str, ...], holds: bool) -> bool:
    """In whatever letter case it was stated. Returns whether it held before."""
    folded = [part.casefold() for part in statement]
    stated = [fact for fact in writer.transaction.facts if [*map(str.casefold, fact)] == folded]
    if holds != bool(stated):
        writer.record(Fact(stated[0] if stated else statement, holds))
    return bool(stated)
