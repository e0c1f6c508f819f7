"""S/MIME's opaque signature, which holds the message inside it. It is not verified."""

from asn1crypto.cms import ContentInfo

from lisd.model.reasons import Cause, UnreadableError


def signed_content(data: bytes) -> bytes:
    try:
        envelope = ContentInfo.load(data)
        if envelope["content_type"].native != "signed_data":
            raise UnreadableError("encrypted", Cause.LOCKED)
        content: bytes | None = envelope["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError) as error:
        raise UnreadableError("damaged (not a whole signature)", Cause.DAMAGED) from error
    return content or b""
