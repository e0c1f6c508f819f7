"""One worker process, seen from both ends of its socket."""

import fcntl
import gc
import os
import pickle
import resource
import select
import signal
import socket
import subprocess
import sys
from typing import Any

from lisd.model.errors import LisdError

START_SECONDS = 60
_LENGTH_BYTES = 8
# Unlike multiprocessing's spawn, this does not run the parent's main script again.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; from lisd.workers.process import serve;"
    "serve(int(sys.argv[1]), int(sys.argv[2]))"
)


class WorkerStartError(LisdError):
    """No worker could be started, which is no fault of the task."""


class WorkerLostError(LisdError):
    """The worker ended without an answer."""


class TooSlowError(WorkerLostError):
    """The worker was ended because its time was up."""


class Worker:
    """A process that runs one call at a time. Only `kill` may be used from another thread."""

    def __init__(self, memory: int) -> None:
        self._socket, theirs = socket.socketpair()
        self._ready = False
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), str(memory), *sys.path],
                stdin=subprocess.PIPE,  # never written: see _die_with_parent
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C is the parent's business
            )

    def call(self, call: object, seconds: float | None) -> Any:
        """Exchange a call for its result and error. If this raises, the worker is spent."""
        try:
            if not self._ready:
                self._answer(START_SECONDS)
                self._ready = True
            _send(self._socket, pickle.dumps(call, pickle.HIGHEST_PROTOCOL))
            return pickle.loads(self._answer(seconds))
        except (EOFError, ConnectionError):
            self.kill()
            status = self._process.wait()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            if not self._ready:
                raise WorkerStartError(f"cannot start a worker process ({cause})") from None
            raise WorkerLostError(f"the reader crashed ({cause})") from None

    def _answer(self, seconds: float | None) -> bytes:
        waiting = select.poll()
        waiting.register(self._socket, select.POLLIN)
        if not waiting.poll(None if seconds is None else seconds * 1000):
            raise TooSlowError(f"took longer than {seconds:.0f} s to read")
        return _receive(self._socket)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with self._process, self._socket:
            self.kill()


def serve(descriptor: int, memory: int) -> None:
    """The worker's main loop."""
    _die_with_parent()
    os.nice(5)  # the writer comes first, since it alone cannot share its work
    gc.set_threshold(20_000)  # results are many small objects, and no garbage
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY or memory < ceiling:
        resource.setrlimit(resource.RLIMIT_DATA, (memory, ceiling))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    parent = socket.socket(fileno=descriptor)
    _send(parent, b"ready")
    while True:
        _send(parent, _run(_receive(parent)))


def _run(request: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(request)(), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return pickle.dumps((None, error))


def _die_with_parent() -> None:
    """Have the kernel send SIGIO, which is fatal, when the parent's end of our stdin closes.

    A watching thread would not do: it never runs while stuck native code holds the GIL.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([0], [], [], 0)[0]:  # it closed while we were starting
        sys.exit()


def _send(peer: socket.socket, message: bytes) -> None:
    peer.sendall(len(message).to_bytes(_LENGTH_BYTES) + message)


def _receive(peer: socket.socket) -> bytes:
    return _exactly(peer, int.from_bytes(_exactly(peer, _LENGTH_BYTES)))


def _exactly(peer: socket.socket, length: int) -> bytes:
    # MSG_WAITALL: every return to Python would have to win the GIL from a busy main thread.
    data = b""
    while len(data) < length:
        more = peer.recv(length - len(data), socket.MSG_WAITALL)
        if not more:
            raise EOFError
        data += more
    return data
