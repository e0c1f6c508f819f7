# mypyc: compile
"""A stored document, read one stretch at a time, and the best group of matches in a stretch."""

from bisect import bisect_right
from typing import Final, final

from mypy_extensions import i64

from lisd.model.values import Outline, Span
from lisd.query.search.closeness import HALF_IN_CHARACTERS, Groups, Weights
from lisd.query.search.matches import Matches
from lisd.query.search.passage import MOST_WIDTH
from lisd.store.documents import Document, Documents

Location = tuple[int | None, int | None, str | None]
"""A page, a line and a section, as a `Hit` has them."""

_OFFICE: Final = "rtf doc docx ppt pptx xls xlsx odt ods odp odg odf"
CONVERTED: Final = frozenset(f"pdf html ipynb mail epub jpg png tiff webp heic {_OFFICE}".split())
"""The types whose text does not have the lines of their file."""

_OVERLAP: Final = 1000  # characters of the next piece, so that no passage is cut
_FOCUS: Final = MOST_WIDTH - 30  # the widest group that a snippet can show
# Two words side by side in a table of contents lose to the same two in one sentence of prose,
# but three there still win against two.
_NOT_PROSE: Final = 0.8
_IN_TITLE: Final = 0.1  # it is shown anyway


@final
class Reader:
    """Unpacks what is asked for, once."""

    def __init__(self, documents: Documents, document: int, record: Document) -> None:
        self.document = document
        self.pieces = documents.text(document)
        self.count: i64 = len(self.pieces)
        self.outline: Outline = documents.outline(document)
        self._record = record
        self._unpacked: dict[int, str] = {}

    def piece(self, number: int) -> str:
        text = self._unpacked.get(number)
        if text is None:
            text = self._unpacked[number] = self.pieces[number]
        return text

    def stretch(self, number: int) -> str:
        """A piece, and some whole words of the next."""
        if number + 1 == self.count:
            return self.piece(number)
        more = self.piece(number + 1)[:_OVERLAP]
        if len(more) == _OVERLAP:
            more = more[: max(more.rfind(" "), more.rfind("\n")) + 1] or more
        return self.piece(number) + more

    def start(self, number: int) -> int:
        return self.pieces.start(number) if number else 0

    def after_title(self, number: int) -> int:
        """Where a piece's text starts, if its title is left out."""
        if number:
            return 0
        text, title = self.piece(0), self._record.title
        position = 0 if text.startswith(title) else text.find(title, 0, len(title) + 200)
        end = position + len(title)
        return end if position >= 0 and text[end : end + 200].strip() else 0

    def locate(self, number: int, text: str, positions: list[int]) -> list[Location]:
        """Of positions in a stretch, which are in order."""
        sections, start = self.outline.sections, self.start(number)
        has_lines = self._record.type not in CONVERTED
        line, counted = (self.pieces.line(number) if number else 0) + 1, 0
        found: list[Location] = []
        for position in positions:
            page: int | None = None
            label: str | None = None
            if sections and (index := bisect_right(sections, (start + position + 1,))):
                page, label = sections[index - 1].page or None, sections[index - 1].label or None
            line, counted = line + text.count("\n", counted, position), position
            found.append((page, line if has_lines else None, label))
        return found


@final
class Choice:
    """The best group of matches that starts in a piece."""

    def __init__(
        self, reader: Reader, number: int, text: str, matches: Matches, of_phrases: list[float]
    ) -> None:
        self.number = number
        self.text = text
        self.matches = matches
        self.earliest: i64 = reader.after_title(number)
        self.merit = 0.0
        self.plain_merit = 0.0  # the highest, if everything were prose
        self.focus: Span = self.earliest, self.earliest
        found = matches.phrases
        if not len(found):
            return
        weights = Weights(found, of_phrases)
        groups = Groups(found, weights, HALF_IN_CHARACTERS)
        self.plain_merit = groups.highest()
        if self._discount(weights, reader.outline.not_prose, reader.start(number)):
            groups = Groups(found, weights, HALF_IN_CHARACTERS)
        end, own = len(found), len(reader.piece(number))
        while end and found.starts[groups.firsts[end - 1]] >= own:
            end -= 1
        if end:
            last = groups.best(0, end)
            self.merit = groups.merits[last]
            self.focus = self._shown(groups.firsts[last], last, weights)

    def _discount(self, weights: Weights, not_prose: tuple[Span, ...], offset: int) -> bool:
        """Says whether any weight has changed."""
        found, changed = self.matches.phrases, False
        for index in range(len(found)):
            start = offset + found.starts[index]
            if found.ends[index] <= self.earliest:
                weights.values[index] *= _IN_TITLE
                changed = True
            elif not_prose:
                after = bisect_right(not_prose, (start + 1,))
                if after and not_prose[after - 1][1] >= offset + found.ends[index]:
                    weights.values[index] *= _NOT_PROSE
                    changed = True
        return changed

    def _shown(self, first: i64, last: i64, weights: Weights) -> Span:
        """A group that is too wide for a snippet loses its lighter end."""
        starts, ends = self.matches.phrases.starts, self.matches.phrases.ends
        while first < last and ends[first] <= self.earliest:
            first += 1
        while first < last and ends[last] - starts[first] > _FOCUS:
            if weights.values[first] < weights.values[last]:
                first += 1
            else:
                last -= 1
        return min(starts[first], starts[last]), ends[last]
