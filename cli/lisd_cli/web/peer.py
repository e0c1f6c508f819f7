"""Which user is at the other end of a connection within this machine. See sock_diag(7)."""

import socket
import struct
import sys
from contextlib import suppress

Address = tuple[str, int]

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_REQUEST = 1
_ANY = 0xFFFFFFFF

_HEADER = struct.Struct("=IHHII")  # nlmsghdr: length, type, flags, sequence number, sender
_QUESTION = struct.Struct("=BB2xI36s4xII")  # inet_diag_req_v2: family, protocol, states, ends, ids
_ENDS = struct.Struct("!HH16s16s")  # the two ports, then the two addresses
_ANSWER = struct.Struct("=64xII")  # inet_diag_msg, which ends in the owner and the inode


def user_at(client: Address, server: Address) -> int | None:
    """The owner of the client's socket. None if it is closed, or the system does not tell."""
    if sys.platform == "linux":
        with suppress(OSError):
            answer = _ask_kernel(client, server)
            if _HEADER.unpack_from(answer)[1] == _SOCK_DIAG_BY_FAMILY:
                user, inode = _ANSWER.unpack_from(answer, _HEADER.size)
                return user if inode else None  # a closed socket passes for root's
    return None


def _ask_kernel(client: Address, server: Address) -> bytes:
    """/proc/net/tcp says the same, but takes milliseconds to list every connection."""
    ends = _ENDS.pack(client[1], server[1], *(socket.inet_aton(end[0]) for end in (client, server)))
    question = _QUESTION.pack(socket.AF_INET, socket.IPPROTO_TCP, _ANY, ends, _ANY, _ANY)
    header = _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(header + question)
        return kernel.recv(4096, socket.MSG_DONTWAIT)
