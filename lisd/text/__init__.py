"""Words, stems and the repair of over-stemmed clusters."""

from typing import Final

import Stemmer

_REVISION: Final = 4  # raise it with any change to what lisd makes of a text, its data included

VERSION: Final = f"{_REVISION}, PyStemmer {Stemmer.version()}"
"""A store whose texts were analysed under another version analyses them again."""
