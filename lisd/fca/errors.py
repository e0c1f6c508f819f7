"""Expected failures of concept analysis."""


class FcaError(Exception):
    """Base of every expected failure in `lisd.fca`."""


class ContextError(FcaError):
    """A context, or its file, cannot be understood or lacks a name that was asked for."""


class ManyValuedError(ContextError):
    """A file has values where a context has only yes and no. It can be read as a table."""


class LimitError(FcaError):
    """The work outgrew its limit. A higher minimum support narrows it."""
