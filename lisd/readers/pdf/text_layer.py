"""The text of one page, mended where PDFium misreads how it is set."""

import ctypes
import re
from bisect import bisect_left
from itertools import groupby, pairwise
from statistics import median

import pypdfium2
from pypdfium2 import raw

_LINE_END_HYPHEN = "\ufffe"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Kerning leaves a pair together here and there: "A N N UA L".
_SPACED = re.compile(r"(?<!\S)[^\W\d_]{1,2}(?: [^\W\d_]{1,2}){3,}(?!\w)")
_SPACED_PAIR = re.compile(r" [^\W\d_] [^\W\d_](?!\w)")  # far quicker to rule out
_WORD_GAP = 1.6  # times the usual gap between spaced letters
_WIDEST_SPACING = 0.45  # of a letter's height; more sets apart the cells of a table
_ARABIC = re.compile("[\u0621-\u064a\u066e-\u06d3]{2,}")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
# TeX's font of symbols has its angle brackets in the places of h and i: ⟨name⟩ reads "hnamei".
_BRACKETED = re.compile(r"h(?<![A-Za-z]h)[\w -]{1,30}?i(?![A-Za-z])")
_TEX_SYMBOLS = re.compile(rb"(?i)cmb?sy|MathSymbols|[tp]xsy")
_LONGEST_LISTED = 80  # characters; asking for the font of all longer lines would cost a tenth
_TYPEWRITER = re.compile(
    rb"(?i)mono(?!type)|courier|typewriter|consol|menlo|nimbusmon|cursor|code|cmi?tt|cmsltt"
    rb"|(?:sf|ec|tx|1x)tt|lmtt"
)


class TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._text: str = self._page.get_text_range(errors="replace")
        is_narrow = len(self._text) == self._page.count_chars()
        self._astral = (
            [] if is_narrow else [found.start() for found in _ASTRAL.finditer(self._text)]
        )
        self._is_in_step = is_narrow
        self._font = ctypes.create_string_buffer(128)
        self._text = _BRACKETED.sub(self._with_brackets, self._text)

    def lines(self, fonts: dict[bytes, bool]) -> list[tuple[str, bool]]:
        """Each line, and whether it is in a typewriter font. `fonts` remembers which are."""
        text = self._text if self._text.isascii() else self._with_ligatures_in_order()
        has_spaced = _SPACED_PAIR.search(text)
        lines = []
        start = 0
        for line in text.split("\r\n"):
            length = len(line)
            # Prose quotes a name or two in that font, and a listing may have numbered lines.
            is_typed = (
                1 < length <= _LONGEST_LISTED
                and self._is_typed(start + length - 1, fonts)
                and self._is_typed(start + length // 2, fonts)
                and self._is_typed(start + length // 4, fonts)
            )
            if has_spaced and not is_typed and _SPACED_PAIR.search(line):
                line = self._without_letter_spacing(line, start)
            lines.append((line.replace(_LINE_END_HYPHEN, "-\n"), is_typed))
            start += length + 2
        return lines

    def boxes(self, pattern: re.Pattern[str]) -> list[tuple[float, float, float, float]]:
        """Left, bottom, right and top of each stretch of a match that lies on one line."""
        boxes = []
        for found in pattern.finditer(self._text):
            first, last = self._index(found.start()), self._index(found.end() - 1)
            count = raw.FPDFText_CountRects(self._handle, first, last - first + 1)
            boxes += [self._page.get_rect(index) for index in range(count)]
        return boxes

    def _index(self, offset: int) -> int:
        """PDFium counts in UTF-16, and also the characters that it leaves out of the text."""
        if self._is_in_step:
            return offset
        offset += bisect_left(self._astral, offset)
        index: int = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset)
        return index

    def _is_typed(self, offset: int, fonts: dict[bytes, bool]) -> bool:
        if self._text[offset] == " ":  # often PDFium's own, with no font
            offset = max(offset - 1, 0)
        name = self._font_at(offset)
        if name not in fonts:
            fonts[name] = bool(_TYPEWRITER.search(name.rpartition(b"+")[2].replace(b"nicode", b"")))
        return fonts[name]

    def _font_at(self, offset: int) -> bytes:
        found = raw.FPDFText_GetFontInfo(self._handle, self._index(offset), self._font, 128, None)
        return self._font.value if found else b""

    def _with_brackets(self, found: re.Match[str]) -> str:
        ends = found.start(), found.end() - 1
        is_bracketed = all(_TEX_SYMBOLS.search(self._font_at(offset)) for offset in ends)
        return f"⟨{found[0][1:-1]}⟩" if is_bracketed else found[0]

    def _box(self, offset: int) -> tuple[float, float, float, float]:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, self._index(offset), box)
        return box.left, box.bottom, box.right, box.top

    def _without_letter_spacing(self, line: str, start: int) -> str:
        return _SPACED.sub(lambda run: self._closed_up(run[0], start + run.start()), line)

    def _closed_up(self, run: str, start: int) -> str:
        """PDFium takes the gaps in a spaced heading for spaces. Only the wider ones are."""
        spaces = [start + found.start() for found in re.finditer(" ", run)]
        beside = [(self._box(space - 1), self._box(space + 1)) for space in spaces]
        gaps = [after[0] - before[2] for before, after in beside]
        usual, height = median(gaps), beside[0][0][3] - beside[0][0][1]
        guessed = sum(raw.FPDFText_IsGenerated(self._handle, self._index(at)) for at in spaces)
        pieces = run.split(" ")
        pairs = sum(len(piece) == 2 for piece in pieces)  # in "x is a y" they are words
        is_spaced = 2 * guessed > len(spaces) and pairs * (2 if run.isupper() else 6) <= len(pieces)
        if not (is_spaced and 0 < usual < _WIDEST_SPACING * height):
            return run
        return pieces[0] + "".join(
            " " * (gap > _WORD_GAP * usual) + piece
            for gap, piece in zip(gaps, pieces[1:], strict=True)
        )

    def _with_ligatures_in_order(self) -> str:
        """Turning a line of Arabic round, PDFium may also turn the letters of each ligature.

        Those share one box. No ligature begins with alef, so one that does shows the fault.
        """
        pairs = (range(*found.span()) for found in _ALEF_LAM.finditer(self._text))
        if not any(self._box(a) == self._box(b) for pair in pairs for a, b in pairwise(pair)):
            return self._text

        def mended(word: re.Match[str]) -> str:
            glyphs = groupby(range(*word.span()), self._box)
            return "".join(self._text[at] for _, glyph in glyphs for at in reversed(list(glyph)))

        return _ARABIC.sub(mended, self._text)
