"""Expected failures. Each message names the cause and, where there is one, the remedy."""


class LisdError(Exception):
    """Base of every expected failure."""


class UsageError(LisdError):
    """An argument cannot mean anything, such as an empty tag."""


class SettingsError(LisdError):
    """The settings file has an unknown key or a bad value."""


class NotIndexedError(LisdError):
    """A file is not a document of the library."""


class StoreError(LisdError):
    """The store cannot be opened or written."""


class DamagedStoreError(StoreError):
    """The database is damaged; `lisd rebuild` restores it."""
