"""N-gram files in the format of Web 1T: words, a tab and a count on each line."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from lisd.model.errors import LisdError
from lisd.text.characters import lower, plain

_LONGEST_LINE = 10_000


def read_ngrams(path: Path) -> Iterator[tuple[list[str], int]]:
    """Each line's words and count, as a stream. Punctuation and marks such as <S> are dropped."""
    try:
        with _open(path) as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                if line.isspace():
                    continue
                ngram, _, count = line.strip().rpartition("\t")
                if not (ngram and count.strip().isdecimal() and len(count) < 20):
                    raise LisdError(f"{path}, line {number}: expected words, a tab and a count")
                yield [word for word in lower(plain(ngram)).split() if word.isalpha()], int(count)
    except UnicodeDecodeError as error:
        raise LisdError(f"{path} is not UTF-8 text") from error
    except (OSError, EOFError, zlib.error) as error:
        raise LisdError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _open(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")
