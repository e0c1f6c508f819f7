"""The tags that mail clients keep: labels, keywords and the flagged mark."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

FLAGGED = "flagged"
_HEADER = re.compile(
    rb"\n((?i:keywords|x-(?:keywords|gmail-labels|label|mozilla-keys|mozilla-status|status))):"
    rb"(.*(?:\n[ \t].*)*)"
)
_MOZILLA_FLAGGED = re.compile(r"\w{3}[4-7c-fC-F]$")
_MEANT = {
    "starred": FLAGGED,
    "\\starred": FLAGGED,
    "\\flagged": FLAGGED,
    # Thunderbird's own five
    "$label1": "Important",
    "$label2": "Work",
    "$label3": "Personal",
    "$label4": "To Do",
    "$label5": "Later",
}
# A program sets these on most messages, so they say nothing of any one.
_STATE = re.compile(
    r"(?i)[$\\].*|imap_.*|(?:category|kategorie|catégorie|categoría)[ _:\xa0].*"
    r"|inbox|unread|opened|read|seen|new|old|sent|archived?|important|drafts?|spam|trash|bin|chat"
    r"|(?:non|not)?junk|replied|answered|forwarded|redirected|passed|attachment|signed|encrypted"
    r"|posteingang|ungelesen|geöffnet|gesendet|archiviert|wichtig"
    r"|boîte de réception|non lus|ouvert|envoyés?|archivés?"
    r"|recibidos|no leídos?|abiertos?|enviados?|archivados?|importante"
)
_MAILDIR_NAME = re.compile(rb"((?:.*/)?)cur/[^/]*[:;!]2,([A-Za-z]*)", re.DOTALL)


def labels_in(headers: bytes) -> tuple[str, ...]:
    """Each of the headers follows a line feed."""
    return _own_labels(
        label
        for name, value in _HEADER.findall(headers)
        # In mail, Keywords are Outlook's categories. In news they are a stranger's summary.
        if name.lower() != b"keywords" or b"\nto:" in headers.lower()
        for label in _labels(name.lower().decode(), value)
    )


def _own_labels(labels: Iterator[str]) -> tuple[str, ...]:
    """Those that a person chose."""
    return tuple(
        dict.fromkeys(
            _MEANT.get(label.lower(), label)
            for label in labels
            if label.lower() in _MEANT or (label and not _STATE.fullmatch(label))
        )
    )


def maildir_tags(path: bytes) -> tuple[str, ...]:
    """The tags in the name of a Maildir's message, which changes while the message does not."""
    found = _MAILDIR_NAME.fullmatch(path) if b"2," in path else None
    if not found:
        return ()
    folder, flags = found[1], found[2].decode()
    keywords = _dovecot_keywords(folder) if flags != flags.upper() else {}
    return _own_labels(FLAGGED if flag == "F" else keywords.get(flag, "") for flag in flags)


def _dovecot_keywords(folder: bytes) -> dict[str, str]:
    """Dovecot lists the meaning of the letters a to z as lines such as "0 receipts"."""
    listing = folder + b"dovecot-keywords"
    with suppress(OSError):
        if os.path.isfile(listing):
            with open(listing, encoding="utf-8", errors="replace") as file:
                pairs = re.findall(r"(?m)^(\d\d?) (.+)", file.read(1 << 16))
            return {chr(ord("a") + int(number)): keyword for number, keyword in pairs}
    return {}


def _labels(header: str, written: bytes) -> list[str]:
    from lisd.readers.mail.headers import decoded  # a scan of the folders does without `email`

    value = decoded(written.decode("ascii", "surrogateescape"))
    if header == "x-status":
        return [FLAGGED] if "F" in value else []
    if header == "x-mozilla-status":
        return [FLAGGED] if _MOZILLA_FLAGGED.match(value) else []
    if header in ("x-keywords", "x-mozilla-keys") and "," not in value:
        return value.split()
    return [label.strip(' "') for label in re.findall(r' *"[^"]*"|[^,]+', value)]
