"""The listening socket, and the server on it."""

import gc
import secrets
import socket
from contextlib import suppress

import uvicorn

from lisd.library import Library
from lisd.model.errors import LisdError
from lisd_cli.web.guard import Guard
from lisd_cli.web.routes import application

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8517
_GRACE_SECONDS = 3  # for requests that are under way when it is stopped


class Server:
    def __init__(self, library: Library, port: int | None) -> None:
        token = secrets.token_urlsafe(32)
        self._app = Guard(application(library), token)
        self._socket = _listening(port)
        self.address = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}/?token={token}"

    def run(self) -> None:
        """Until the process is interrupted or terminated."""
        config = uvicorn.Config(
            self._app,
            access_log=False,  # it would hold the token, and what the user searches for
            log_level="error",
            lifespan="off",
            ws="none",
            workers=1,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        gc.freeze()  # a full collection of the loaded modules would be felt as a pause
        with self._socket, suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self._socket])


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = (error.strerror or "").partition(" (")[0].lower()
        raise LisdError(f"cannot listen on port {port}: {cause}. Try another --port.") from error
    # asyncio does this only for its own sockets. Without it, a short answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
