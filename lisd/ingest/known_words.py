# mypyc: compile
"""The ids of the spellings that a writer has met.

A dict would need an object for every word of every text, and spends most of its time waiting for
scattered memory: an eighth of the writer's time in a bulk load. This table is two flat arrays.
"""

from collections.abc import Callable
from typing import Final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store import sequences
from lisd.text.words import GAP, PIECES

_SPACE: Final = 32
_LOW_HALF: Final = 0xFFFFFFFF
_SEED: Final = hash("seed") & _LOW_HALF  # differs in each process, so no text collides by design


def _mixed(code: i64, byte: i64) -> i64:
    code = (code ^ byte) * 0x2C1B3C6D
    return (code ^ code >> 32) & _LOW_HALF


class KnownWords:
    def __init__(self) -> None:
        self.count: i64 = 0
        self._spellings = BytesWriter()  # each after a space, and one at the end
        self._spellings.append(_SPACE)
        self._slots = vec[i64]([0] * 1024)  # an id, and in the low half where its spelling starts
        self._remember(GAP.strip().encode(), sequences.GAP)
        self._remember(PIECES.strip().encode(), sequences.PIECES)

    def ids(self, spellings: bytes, look_up: Callable[[str], int]) -> vec[i64]:
        """The words' ids in order, each asked of `look_up` once. A space follows each."""
        words = vec[i64](capacity=len(spellings) // 4)
        start: i64 = 0
        code: i64 = _SEED
        for end in range(i64(len(spellings))):
            byte: i64 = spellings[end]
            if byte != _SPACE:
                code = _mixed(code, byte)
                continue
            word = self._find(code, spellings, start, end)
            if word < 0:
                spelling = spellings[start:end]
                word = look_up(spelling.decode())
                self._remember(spelling, word)
            words = append(words, word)
            start, code = end + 1, _SEED
        return words

    def _find(self, code: i64, spellings: bytes, start: i64, end: i64) -> i64:
        slots, known = self._slots, self._spellings
        while entry := slots[code & (len(slots) - 1)]:
            shift, at = (entry & _LOW_HALF) - start, start
            while at <= end and i64(known[at + shift]) == i64(spellings[at]):
                at += 1
            if at > end:
                return entry >> 32
            code += 1
        return -1

    def _remember(self, spelling: bytes, word: i64) -> None:
        self.count += 1
        if 2 * self.count > len(self._slots):
            entries, self._slots = self._slots, vec[i64]([0] * (2 * len(self._slots)))
            for entry in entries:
                if entry:
                    self._place(entry)
        entry = word << 32 | len(self._spellings)
        self._spellings.write(spelling)
        self._spellings.append(_SPACE)
        self._place(entry)

    def _place(self, entry: i64) -> None:
        slots, known = self._slots, self._spellings
        code: i64 = _SEED
        at = entry & _LOW_HALF
        while known[at] != _SPACE:
            code = _mixed(code, i64(known[at]))
            at += 1
        while slots[code & (len(slots) - 1)]:
            code += 1
        slots[code & (len(slots) - 1)] = entry
