"""Expected failures of concept analysis."""


class FcaError(Exception):
    """Base of every expected failure in `lisd.fca`."""


class ContextError(FcaError):
    """A context, or its file, cannot be understood or lacks a name that was asked for."""


class LimitError(FcaError):
    """The work outgrew its limit. A higher minimum support narrows it."""
