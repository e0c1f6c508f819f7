# mypyc: compile
"""The little of a text that its language is told by."""

from typing import Final

_SAMPLE: Final = 210  # characters; the model's time is proportional to them
_PLACES: Final = 3
_WINDOW: Final = 120


def prose_sample(text: str) -> str:
    """Lower-case words from three places, since any one may be a table, a quotation or code."""
    if len(text) > _PLACES * _WINDOW:
        starts = [len(text) * place // _PLACES for place in range(_PLACES)]
        windows = [_prose(text[start : start + _WINDOW]) for start in starts]
        return " ".join([window[: _SAMPLE // _PLACES] for window in windows])
    return _prose(text)[:_SAMPLE]


def _prose(text: str) -> str:
    chunks = dict.fromkeys(text.lower().split())  # a table repeats a word until it seems a language
    return " ".join([c for c in chunks if c.isalpha() or (not c.isascii() and c.isprintable())])
