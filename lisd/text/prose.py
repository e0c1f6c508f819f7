# mypyc: compile
"""What the words of a text lose when they become a list: punctuation, lines, case and role.

Each word gets one byte of these flags. Key terms are chosen from the words and their flags alone.
"""

from collections.abc import Sequence
from typing import Final

from librt.strings import BytesWriter, isalnum, isspace, tolower
from librt.vecs import vec
from mypy_extensions import i64, u8

from lisd.text.characters import UNSPACED, shape

PAUSE: Final = 1  # punctuation or layout parts it from the word before
JOINED: Final = 2  # a hyphen or an underscore ties it to the word before
LINE: Final = 4  # it is the first of its line
QUOTED: Final = 8  # its line starts with >
SMALL: Final = 16  # it starts with a small letter
CAPITALISED: Final = 32  # like Paris, and unlike NASA
HEADING: Final = 64
NOT_PROSE: Final = 128

_MOST_WORDS: Final = 60_000  # later ones describe nothing: 150 pages say enough about a book
_SHORT_LINE: Final = 40  # characters; a line that was only wrapped is longer
_JOINERS: Final = ("-", "_", "&")
_CODE: Final = frozenset("\\@=<>{}[]()|.:$#%*+~^")  # between words with no space: a.b, f(x), a@b
_OPENS_CODE: Final = "\\$@<-./~"  # straight before a word: \def, $HOME, --force, ./configure
_CLOSES_CODE: Final = "({=_/"


def inner_flags(chunk: str, words: list[tuple[int, int, str]]) -> bytes:
    """What a chunk without spaces tells of its words, each given with its start and end."""
    flags = BytesWriter()
    slashes: i64 = 0
    is_code = False
    before: i64 = -1  # where the last word ends
    for start, end, _ in words:
        flag = _case(chunk, start, end)
        if 0 <= before < start:
            sign = chunk[before] if start == before + 1 else ""
            flag |= JOINED if sign in _JOINERS else 0 if sign == "'" else PAUSE
            slashes += i64(sign == "/")
            for at in range(before, start):
                is_code = is_code or chunk[at] in _CODE
        flags.append(u8(flag))
        before = end
    for index in range(len(words) if is_code or slashes > 1 else 0):
        if shape(chunk[words[index][0]]) != UNSPACED:
            flags[index] |= NOT_PROSE
    return flags.getvalue()


def _case(text: str, start: i64, end: i64) -> i64:
    first = ord(text[start])
    if tolower(first) == first:
        return SMALL
    last = ord(text[end - 1])
    return CAPITALISED if tolower(last) == last else 0


class _Spans:
    """Tells whether positions, asked in ascending order, lie in any of some ordered spans."""

    def __init__(self, spans: Sequence[tuple[int, int]]) -> None:
        self._edges = vec[i64]([edge for span in spans for edge in span])
        self._passed: i64 = 0

    def hold(self, position: i64) -> bool:
        while self._passed < len(self._edges) and self._edges[self._passed] <= position:
            self._passed += 1
        return self._passed & 1 == 1


class Flags:
    """Collects the flags of a text's words, as the tokeniser meets them."""

    def __init__(
        self,
        text: str,
        not_prose: Sequence[tuple[int, int]] = (),
        headings: Sequence[tuple[int, int]] = (),
    ) -> None:
        self._text = text
        self._not_prose = _Spans(not_prose)
        self._headings = _Spans(headings)
        self._flags = BytesWriter()
        self._end: i64 = 0  # of the last word
        self._line_start: i64 = 0
        self._quoted: i64 = 0
        self._role: i64 = -1  # of the last word

    @staticmethod
    def of_title(title: str) -> "Flags":
        return Flags(title, (), [(0, len(title))])

    def packed(self) -> bytes:
        return self._flags.getvalue()[:_MOST_WORDS]

    def as_one_chunk(self) -> bytes:
        """As `inner_flags`: without what only came of standing at the start of a text."""
        flags = self._flags.getvalue()
        return flags and bytes([flags[0] & ~(PAUSE | LINE)]) + flags[1:]

    def add_word(self, start: i64, end: i64) -> None:
        """A word that stands between spaces, or before a comma or full stop."""
        self._add(self._after_gap(start) | _case(self._text, start, end), start)
        self._end = end

    def add_chunk(self, start: i64, end: i64, inner: bytes) -> None:
        """Any other stretch between spaces, with its `inner_flags`."""
        if not inner:
            return
        text, first, last = self._text, start, end
        while first < last - 1 and not isalnum(ord(text[first])):
            first += 1
        while last - 1 > first and not isalnum(ord(text[last - 1])):
            last -= 1
        is_code = (first > start and text[first - 1] in _OPENS_CODE) or (
            last < end and text[last] in _CLOSES_CODE
        )
        count, gap = i64(len(inner)), self._after_gap(first)
        for index in range(count):
            flag = i64(inner[index]) | (0 if index else gap) | (NOT_PROSE if is_code else 0)
            self._add(flag, first + (last - first) * index // count)  # near enough for a role
        self._end = last

    def _add(self, flag: i64, position: i64) -> None:
        role: i64 = NOT_PROSE if self._not_prose.hold(position) else 0
        if self._headings.hold(position):
            role |= HEADING
        if role != self._role:
            flag |= PAUSE
        self._role = role
        self._flags.append(u8(flag | role | self._quoted))

    def _after_gap(self, start: i64) -> i64:
        """The flags that come from what stands between the last word and this one."""
        text, end = self._text, self._end
        if start == end + 1 and ord(text[end]) == ord(" ") and end:
            return 0
        flag: i64 = 0 if end else LINE
        lines: i64 = 0
        for at in range(end, start):
            code = ord(text[at])
            if code == ord("\n"):
                flag, lines, self._quoted = flag | LINE, lines + 1, 0
            elif code == ord(">") and flag & LINE:
                self._quoted = QUOTED
            elif not isspace(code):
                flag |= PAUSE
        if not lines:
            is_column = start - end > 2 or ord(text[end]) == ord("\t")
            return flag | PAUSE if is_column else flag
        was_short = end - self._line_start < _SHORT_LINE
        self._line_start = start
        goes_on = lines == 1 and not was_short and _case(text, start, start + 1) == SMALL
        return flag if goes_on else flag | PAUSE
