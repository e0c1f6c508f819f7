"""Keeps out other users of the machine and other web pages, which can all reach the port."""

import hmac
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lisd_cli.web.parameters import Parameters, url
from lisd_cli.web.peer import user_at
from lisd_cli.web.rendering import render

# Any other name could be made to point here by whoever owns it. A tunnel may change the port.
_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::([0-9]{1,5}))?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form's Origin would be null
    "X-Content-Type-Options": "nosniff",
}
_READING = ("GET", "HEAD")


class Guard:
    """It stands in front of every route, so that none can forget a check."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answerer = self._intercept(Request(scope)) or self._app
        await answerer(scope, receive, send_guarded)

    def _intercept(self, request: Request) -> Response | None:
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not host:
            return PlainTextResponse("lisd answers only as 127.0.0.1 or localhost.\n", 403)
        origin, is_reading = f"http://{host[0]}", request.method in _READING
        # Browsers name the origin of all that is no plain reading.
        if request.headers.get("origin", origin if is_reading else None) != origin:
            return PlainTextResponse("lisd takes requests only from its own pages.\n", 403)
        cookie = f"lisd-{host[1] or 80}"  # a host's ports all share their cookies
        parameters = Parameters(request.scope["query_string"])
        if is_reading and _is_same(parameters.text("token"), self._token):
            rest = [pair for pair in parameters.pairs if pair[0] != "token"]
            response = RedirectResponse(origin + url(request.scope["path"], *rest), 303)
            response.set_cookie(cookie, self._pass(request), httponly=True, samesite="strict")
            return response
        # SameSite lets in a page on another port of this machine, which this header tells apart.
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return render("refused", 403, from_elsewhere=True)
        shown = request.cookies.get(cookie, "")  # a script may send the token itself
        if not (_is_same(shown, self._token) or _is_same(shown, self._pass(request))):
            return render("refused", 403, from_elsewhere=False)
        return None

    def _pass(self, request: Request) -> str:
        """The cookie's value. It is of no use to another user, to whose port a browser sends it."""
        client, server = request.scope["client"], request.scope["server"]
        user = user_at(client, server) if client and server else None
        return hmac.new(self._token.encode(), str(user).encode(), "sha256").hexdigest()


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
