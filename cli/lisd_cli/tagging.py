"""What the commands, `browse` and the web view all say about tags and suggestions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lisd_cli.output import plural, short_path

if TYPE_CHECKING:
    from lisd.library import Library
    from lisd.operations.tagging import TagChange
    from lisd.suggest.results import Evidence, KindName, Suggestion

_LEAST_SCORE = 0.1  # lower than for `lisd suggest`, since here the user picks
_MOST_SUGGESTIONS = 4


def to_pick_from(library: Library, address: str, *kinds: KindName) -> list[Suggestion]:
    """The suggestions to show beside one document."""
    from lisd.suggest.advise import Wanted

    advice = library.suggestions.for_file(address, Wanted(kinds, _LEAST_SCORE, _MOST_SUGGESTIONS))
    return [suggestion for each in advice for suggestion in each.suggestions]


def chance(suggestion: Suggestion) -> str:
    """No suggestion is certain."""
    return f"{min(suggestion.score, 0.99):.0%}"


def claim(evidence: Evidence, suggestion: Suggestion) -> str:
    """Such as: 9 of the 10 tagged documents with wheat and tonnes are tagged grain."""
    noun = f"{evidence.among} document" if evidence.among in ("tagged", "filed") else "document"
    shared = [*evidence.shared, *[f"any {suggestion.field}"] * (evidence.among == "filled")]
    if evidence.having == evidence.documents == 1:
        share = f"The only {noun}"
    else:
        share = f"{evidence.having:,} of the {plural(evidence.documents, noun)}"
    sharing = f" with {' and '.join(shared)}" if shared else ""
    is_one = evidence.having == 1
    if suggestion.kind == "field":
        return f"{share}{sharing} {'has' if is_one else 'have'} {suggestion.attribute}"
    relation = {"tag": "tagged", "folder": "in", "topic": "about"}[suggestion.kind]
    return f"{share}{sharing} {'is' if is_one else 'are'} {relation} {suggestion.value}"


def why_kept(change: TagChange, tag: str) -> str:
    """Why some documents still have a tag that was removed or renamed; empty if none has."""
    if change.in_files:
        return (
            f"{tag} stays on {_some(change.in_files)}: it is in the file's front matter or "
            "attributes, and lisd never changes your files. Edit it there."
        )
    if change.by_rule:
        cause = f"{_some(change.by_rule)}, by a standing rule"
    elif change.entailed:
        cause = f"{_some(change.entailed)}, since another tag entails it"
    else:
        return ""
    return f"{tag} still holds for {cause}. `lisd tag list` shows the rules."


def _some(addresses: tuple[str, ...]) -> str:
    return f"{plural(len(addresses), 'document')}, such as {short_path(addresses[0])}"
