"""Signs: what a document and some marks must have in common to be worth comparing."""

from lisd.model.marks import Marks, Place, Trace


def content_sign(digest: bytes) -> bytes:
    return b"content " + digest


def address_sign(path: bytes, part: str) -> bytes:
    return b"address " + path + b"\0" + part.encode(errors="surrogatepass")


def name_sign(place: Place, trace: Trace) -> bytes:
    """A message is called by its Message-ID, whatever file holds it."""
    name = place.part.encode(errors="surrogatepass") or place.path
    return b"name " + (trace.uid or name.rpartition(b"/")[2])


def signs_of(place: Place, trace: Trace) -> list[bytes]:
    signs = [content_sign(place.digest), address_sign(*place.address), name_sign(place, trace)]
    return [*signs, b"inode %d" % trace.inode] if trace.inode else signs


def signs_of_marks(marks: Marks) -> list[bytes]:
    place, trail = marks.place, marks.trail
    if not marks.is_live:
        return [content_sign(place.digest), address_sign(*place.address)]
    signs = signs_of(place, trail.trace)
    signs += [address_sign(*trail.former)] if trail.former else []
    signs += [content_sign(trail.loan.lender)] if trail.loan else []
    return signs
