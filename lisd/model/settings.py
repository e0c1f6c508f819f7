"""The user's settings: settings.toml in the store's folder."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from lisd.model.errors import LisdError, SettingsError

T = TypeVar("T")

FILE_NAME = "settings.toml"
IGNORE_FILE = b".lisdignore"


def _setting(default: T, expected: str, accepts: Callable[[Any], bool]) -> T:
    return field(default=default, metadata={"expected": expected, "accepts": accepts})


def _whole(default: int, low: int, high: int) -> int:
    expected = f"a whole number from {low} to {high}"
    return _setting(default, expected, lambda v: type(v) is int and low <= v <= high)


def _number(default: T, low: float, high: float) -> T | float:
    expected = f"a number from {low} to {high}"
    return _setting(default, expected, lambda v: type(v) in (int, float) and low <= v <= high)


def _flag(default: bool) -> bool:
    return _setting(default, "true or false", lambda v: type(v) is bool)


def _choice(default: str, *others: str) -> str:
    expected = " or ".join(f'"{choice}"' for choice in (default, *others))
    return _setting(default, expected, lambda v: v in (default, *others))


def _strings() -> tuple[str, ...]:
    expected = 'a list of strings, such as ["*.log", "old/"]'
    return _setting((), expected, lambda v: type(v) is list and all(type(s) is str for s in v))


@dataclass(frozen=True)
class Settings:
    """Each field is a key of the file."""

    key_terms: int = _whole(12, 1, 24)  # in a document's description
    ignore: tuple[str, ...] = _strings()  # gitignore patterns, relative to each indexed folder
    workers: int = _whole(0, 0, 256)  # worker processes; 0 is one per core, up to 8
    rescan_seconds: float = _number(600.0, 0.1, 31_536_000)
    poll: bool = _flag(False)  # look for changes instead of waiting for events
    auto_tag: float | None = _number(None, 0.5, 1)  # apply suggested tags that score this much
    stem_repair: str = _choice("table", "collocates", "off")
    ocr: bool = _flag(True)  # if the extra is installed
    ocr_models: str = _setting("", "the path of a folder", lambda v: type(v) is str)


def load_settings(store: Path) -> Settings:
    """The defaults if there is no file. Raises SettingsError for anything wrong in it."""
    path = store / FILE_NAME
    if not path.is_file():
        return Settings()
    import tomllib

    from lisd.model.decoding import NotTextError, decoded

    try:
        text = re.sub(r"\r\n?", "\n", decoded(path.read_bytes(), errors="replace"))
        table = tomllib.loads(_ordinary_spaces(text))
        return Settings(**{key: _checked(key, value) for key, value in table.items()})
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except NotTextError as error:
        raise SettingsError(f"{path} is not text, but {error}") from error
    except (LisdError, tomllib.TOMLDecodeError) as error:
        raise SettingsError(f"{path}: {error}") from error


def _ordinary_spaces(text: str) -> str:
    """Lines pasted from a web page have no-break spaces, which TOML allows only in strings."""
    return re.sub(r"""("[^"\n]*"|'[^'\n]*')|\xa0""", lambda found: found[1] or " ", text)


def _checked(key: str, value: object) -> Any:
    known = {setting.name: setting.metadata for setting in fields(Settings)}
    if key not in known:
        from difflib import get_close_matches

        nearest = get_close_matches(key.lower(), known, n=1)
        hint = f"did you mean {nearest[0]}?" if nearest else f"the keys are {', '.join(known)}"
        raise SettingsError(f"unknown key {key!r}; {hint}")
    if not known[key]["accepts"](value):
        raise SettingsError(f"{key} must be {known[key]['expected']}, not {value!r}")
    return tuple(value) if isinstance(value, list) else value
