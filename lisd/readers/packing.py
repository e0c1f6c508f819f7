"""What the standard library raises for a damaged compressed stream or ZIP file."""

import lzma
import struct
import zlib
from zipfile import BadZipFile

import zstandard

BAD_STREAM = (OSError, EOFError, zlib.error, lzma.LZMAError, zstandard.ZstdError)
BAD_ZIP = (BadZipFile, ValueError, struct.error, *BAD_STREAM)
ENCRYPTED = 1  # a bit of a ZIP entry's flags
