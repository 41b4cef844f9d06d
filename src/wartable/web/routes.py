"""The server's addresses. Each carries a request to the service, and its answer back."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from wartable.engine.errors import BadInput
from wartable.engine.files import MEGABYTE
from wartable.service import limits
from wartable.service.messages import (
    Address,
    Join,
    NewMatch,
    Reason,
    Refused,
    TakeSeat,
    TryAgain,
    Upload,
    parse,
    public_message,
)
from wartable.service.service import MatchService
from wartable.store.database import StoreError
from wartable.web.assets import INDEX
from wartable.web.sockets import serve_socket

T = TypeVar("T")

LAST_PAGE = 10**9
REFUSALS = (BadInput, StoreError, ClientDisconnect, 404)
PROGRESS_SECONDS = 0.5  # between a review's reports


def application(
    service: MatchService, more_routes: Sequence[BaseRoute], has_results: bool = False
) -> Starlette:
    async def list_matches(request: Request) -> Response:
        page = min(max(_number(request, "page") or 0, 0), LAST_PAGE)
        listed = await service.list_matches(request.scope["visitor"], page)
        lacks_token = request.scope.get("lacks_token", False)
        return _json(listed | {"has_results": has_results, "lacks_token": lacks_token})

    routes = [
        Route("/api/matches", list_matches),
        *[Route(one.path, partial(one.answer, service), methods=[one.verb]) for one in ENDPOINTS],
        WebSocketRoute(f"{MATCH}/socket", partial(serve_socket, service)),
        *more_routes,
    ]
    app = Starlette(routes=routes, lifespan=partial(_lifespan, service))
    app.exception_handlers |= dict.fromkeys(REFUSALS, _error_response)
    app.router.redirect_slashes = False
    return app


@asynccontextmanager
async def _lifespan(service: MatchService, app: Starlette) -> AsyncIterator[None]:
    await service.start()
    clocks = asyncio.create_task(_watch_clocks(service))
    try:
        yield
    finally:
        clocks.cancel()
        service.stop()


async def _watch_clocks(service: MatchService) -> None:
    while True:
        with suppress(BadInput, StoreError):  # the time until it works again is downtime
            await service.check_clocks()
        await asyncio.sleep(1)


@dataclass(frozen=True)
class Endpoint:
    """The method is called with the visitor, the key if the path has one, and the body or query."""

    verb: str
    path: str
    method: Callable[..., Awaitable[object]]
    body: type | None = None
    query: Callable[[Request], Sequence[object]] = lambda request: ()
    label: str | None = None  # the answer is sent under this name
    status: int = 200
    is_long: bool = False  # it is cancelled if its visitor leaves
    headers: Mapping[str, str] | None = None

    async def answer(self, service: MatchService, request: Request) -> Response:
        given = [await _body(request, self.body)] if self.body else self.query(request)
        work = self.method(service, request.scope["visitor"], *request.path_params.values(), *given)
        result = await (_until_disconnect(request, work) if self.is_long else work)
        if isinstance(result, bytes):
            return Response(result, headers=self.headers, media_type="application/json")
        if self.label:
            result = {self.label: result}
        return _json({} if result is None else result, self.status)


def _seat(request: Request) -> Sequence[object]:
    return [_number(request, "seat")]


def _position(request: Request) -> Sequence[object]:
    return [_number(request, "move") or 0, *_seat(request), "fresh" in request.query_params]


def _patience(request: Request) -> Sequence[object]:
    return [PROGRESS_SECONDS if "progress" in request.query_params else None]


MATCH = "/api/matches/{key}"
DOWNLOAD = {"Content-Disposition": "attachment"}
ENDPOINTS = (
    Endpoint("POST", "/api/matches", MatchService.create, NewMatch, label="key", status=201),
    Endpoint("POST", "/api/preview", MatchService.preview, NewMatch),
    Endpoint(
        "POST", "/api/records", MatchService.upload, Upload, label="key", status=201, is_long=True
    ),
    Endpoint("POST", "/api/qr-code", MatchService.qr_code, Address),
    Endpoint("DELETE", MATCH, MatchService.delete),
    Endpoint("POST", f"{MATCH}/join", MatchService.join, Join),
    Endpoint("POST", f"{MATCH}/seat-link", MatchService.make_seat_link, label="secret"),
    Endpoint("DELETE", f"{MATCH}/seat-link", MatchService.revoke_seat_link),
    Endpoint("POST", f"{MATCH}/bots", MatchService.seat_bots),
    Endpoint(
        "POST",
        f"{MATCH}/seat",
        lambda service, visitor, key, link: service.follow_seat_link(visitor, key, link.secret),
        TakeSeat,
    ),
    Endpoint("POST", f"{MATCH}/file", MatchService.read_file, Upload),
    Endpoint("GET", f"{MATCH}/record", MatchService.record, headers=DOWNLOAD),
    Endpoint("GET", f"{MATCH}/replay", MatchService.replay, query=_position),
    Endpoint("GET", f"{MATCH}/moves", MatchService.moves, query=_seat, is_long=True),
    Endpoint("GET", f"{MATCH}/result", MatchService.result),
    Endpoint("GET", f"{MATCH}/medals", MatchService.medals, is_long=True),
    Endpoint("POST", f"{MATCH}/next-level", MatchService.next_level, label="key", status=201),
    Endpoint("POST", f"{MATCH}/practice", MatchService.practise, TryAgain, label="key", status=201),
    Endpoint("GET", f"{MATCH}/review", MatchService.review, query=_patience, is_long=True),
)


async def _body(request: Request, kind: type[T]) -> T:
    most = limits.REQUEST_BYTES
    too_large = Refused(f"The limit for a request is {most // MEGABYTE} MB.", Reason.TOO_LARGE)
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    return parse(bytes(body), kind)


async def _until_disconnect(request: Request, work: Awaitable[T]) -> T:
    """The work is cancelled if its visitor leaves."""

    async def leaving() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    task, left = asyncio.ensure_future(work), asyncio.create_task(leaving())
    try:
        await asyncio.wait([task, left], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise left.exception() or ClientDisconnect()
        return task.result()
    finally:
        task.cancel()
        left.cancel()


def _number(request: Request, name: str) -> int | None:
    return parse(request.query_params[name], int) if name in request.query_params else None


def _json(data: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(data), status, media_type="application/json")


async def _error_response(request: Request, error: Exception) -> Response:
    """Async, since Starlette runs a plain function in a thread, and the static site has none."""
    if isinstance(error, HTTPException):
        if "text/html" in request.headers.get("accept", ""):  # the page will say what is wrong
            return FileResponse(INDEX, error.status_code)
        return _json({"error": "There is nothing at this address."}, error.status_code)
    status = error.reason.value if isinstance(error, Refused) else 400
    return _json({"error": public_message(error)}, 503 if isinstance(error, StoreError) else status)
