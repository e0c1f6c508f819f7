"""What a library's attributes mean by definition, so that `lisd.fca` reports only findings."""

from collections.abc import Sequence

from lisd.model.tags import Entailment
from lisd.operations.tagging import TagCount
from lisd.query.language.syntax import quoted


def entailed_attributes(tags: Sequence[TagCount]) -> dict[str, set[str]]:
    """Each tag's attribute, with those of the tags above it and of those that it implies."""
    entailment = Entailment((entry.tag, implied) for entry in tags for implied in entry.implies)
    names = {entry.tag.casefold(): f"tag:{quoted(entry.tag)}" for entry in tags}
    return {
        name: {names[t.casefold()] for t in entailment.closure([tag]) if t.casefold() in names}
        for tag, name in names.items()
    }
