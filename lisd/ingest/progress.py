"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage, the steps done and their total. It may raise, to stop between commits."""


def quiet(stage: str, done: int, total: int) -> None:
    """The progress that nobody watches."""
