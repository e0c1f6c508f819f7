"""The forms that change something. Each answers with a notice, which offers to undo it."""

import secrets

from lisd.library import Library
from lisd.model.errors import UsageError
from lisd.operations.undoing import RecordedChange
from lisd_cli.output import plural, short_path
from lisd_cli.tagging import why_kept
from lisd_cli.web.parameters import Parameters
from lisd_cli.web.rendering import Screen

_MOST_REMEMBERED = 200  # changes that can be undone


class ChangeForms:
    def __init__(self) -> None:
        self._undoable: dict[str, RecordedChange] = {}

    def tag(self, library: Library, form: Parameters) -> Screen:
        tag, verb = form.text("tag").strip(), _verb(form, "add", "remove", "reject")
        files, query = _documents(form)
        with library.recording(*files, query=query) as change:
            if verb == "add":
                count = library.tags.add(tag, *files, query=query).changed
                said = f"Tagged {plural(count, 'document')} {tag}."
            elif verb == "reject":
                count = library.tags.reject(tag, *files, query=query).changed
                said = f"{tag} will not be suggested again for {plural(count, 'document')}."
            else:
                removal = library.tags.remove(tag, *files, query=query)
                said = why_kept(removal, tag) or f"Removed {tag}."
        return self._done(said, change)

    def field(self, library: Library, form: Parameters) -> Screen:
        name, verb = form.text("field").strip(), _verb(form, "set", "unset")
        files, query = _documents(form)
        with library.recording(*files, query=query) as change:
            if verb == "set":
                library.set(name, form.text("value"), *files, query=query)
            else:
                library.unset(name, *files, query=query)
        return self._done(f"Set {name}." if verb == "set" else f"Took your {name} back.", change)

    def waiting(self, library: Library, form: Parameters) -> Screen:
        if _verb(form, "attach", "drop") == "drop":
            library.tags.drop(form.text("id"))
            return self._done("Dropped the waiting tags.")
        file = next(iter(form.packed("document")), form.text("path").strip())
        heir = library.tags.attach(form.text("id"), file or None)
        return self._done(f"Attached the waiting tags to {short_path(heir)}.")

    def undo(self, library: Library, form: Parameters) -> Screen:
        name = form.text("change")
        if name not in self._undoable:
            raise UsageError("that change has been undone already, or is too long ago")
        count = library.undo(self._undoable[name])
        del self._undoable[name]
        return self._done(f"Undone for {plural(count, 'document')}.")

    def _done(self, said: str, change: RecordedChange | None = None) -> Screen:
        name = ""
        if change and change.documents:
            self._undoable[name := secrets.token_hex(8)] = change
        if len(self._undoable) > _MOST_REMEMBERED:
            del self._undoable[next(iter(self._undoable))]
        return Screen("done", said=said, change=name)


def _verb(form: Parameters, *known: str) -> str:
    if (verb := form.text("verb")) not in known:
        raise UsageError(f"the verb is one of {', '.join(known)}, and not {verb[:20]!r}")
    return verb


def _documents(form: Parameters) -> tuple[list[str], str | None]:
    """Some by their addresses, or the hits of a query."""
    files, queries = form.packed("document"), form.packed("query")
    if not (files or queries):
        raise UsageError("select some documents first")
    return files, queries[0] if queries else None
