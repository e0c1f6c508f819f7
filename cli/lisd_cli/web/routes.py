"""Which function answers which address, on which threads, and how failures are shown."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from lisd.library import Library
from lisd.model.errors import LisdError, NotIndexedError, StoreError
from lisd_cli.web import documents, searching, upkeep
from lisd_cli.web.changes import ChangeForms
from lisd_cli.web.parameters import Parameters
from lisd_cli.web.rendering import Screen, render

View = Callable[[Library, Parameters], Screen | Response]

_MOST_BYTES = 4 << 20  # of a form
_THREADS = 4  # of each kind that reads: more would only wait for the interpreter or the workers


def application(library: Library) -> Starlette:
    """Slow work has threads of its own, so that it never holds up a search."""

    def routes(method: str, threads: int, views: dict[str, View]) -> list[Route]:
        limiter = CapacityLimiter(threads)
        return [
            Route(path, _endpoint(library, view, limiter), methods=[method])
            for path, view in views.items()
        ]

    changes = ChangeForms()
    quick: dict[str, View] = {
        "/": searching.home,
        "/map": searching.subjects,
        "/zoom": searching.zoom,
        "/search": searching.search,
        "/step": searching.step,
        "/document": documents.document,
        "/tags": documents.known_tags,
        "/version": upkeep.version,
    }
    slow: dict[str, View] = {
        "/review": upkeep.review,
        "/duplicates": upkeep.duplicates,
        "/status": upkeep.status,
    }
    files: dict[str, View] = {"/image": documents.image, "/original": documents.original}
    writing: dict[str, View] = {
        "/tag": changes.tag,
        "/field": changes.field,
        "/waiting": changes.waiting,
        "/undo": changes.undo,
    }
    return Starlette(
        routes=[
            *routes("GET", _THREADS, quick),
            *routes("GET", _THREADS, slow),
            *routes("GET", _THREADS, files),
            *routes("POST", 1, writing),  # so that each is recorded apart, for undoing
            Mount("/static", _Static(directory=Path(__file__).parent / "static")),
        ],
        exception_handlers={HTTPException: _no_such_page},
        max_body_size=_MOST_BYTES,
    )


def _endpoint(
    library: Library, view: View, limiter: CapacityLimiter
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            is_form = request.method == "POST"
            encoded = await request.body() if is_form else request.scope["query_string"]
        except ClientDisconnect:
            return Response(status_code=400)
        async with limiter:
            if not is_form and await request.is_disconnected():  # the user has typed on
                return Response(status_code=400)
            back = _referrer(request)
            return await to_thread.run_sync(_answer, library, view, Parameters(encoded), back)

    return endpoint


def _answer(library: Library, view: View, parameters: Parameters, back: str) -> Response:
    common = {"typed": parameters.text("q"), "back": back}
    try:
        version = upkeep.version_of(library)  # before the view, so that no change goes unnoticed
        found = view(library, parameters)
    except (LisdError, OSError) as error:
        is_ours = isinstance(error, StoreError | OSError)
        status = 404 if isinstance(error, NotIndexedError) else 500 if is_ours else 400
        return render("failure", status, **common, cause=str(error))
    if isinstance(found, Response):
        return found
    return render(found.template, found.status, **common, version=version, **found.values)


def _referrer(request: Request) -> str:
    """The page to return to, if it is one of ours."""
    referrer = request.headers.get("referer", "")
    return referrer if referrer.startswith(f"http://{request.headers['host']}/") else "/"


def _no_such_page(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    cause = "there is no such page" if error.status_code == 404 else error.detail
    response = render("failure", error.status_code, typed="", back="/", cause=cause)
    response.headers.update(error.headers or {})
    return response


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        """These hold nothing of the user's, so a browser may keep them if it asks first."""
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response
