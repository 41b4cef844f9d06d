"""The server's addresses. Each carries a request to the service, and its answer back."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager, suppress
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
    Upload,
    parse,
    public_message,
)
from wartable.service.service import MatchService
from wartable.service.visitors import Visitor
from wartable.store.database import StoreError
from wartable.web.assets import INDEX
from wartable.web.sockets import serve_socket

T = TypeVar("T")

LAST_PAGE = 10**9
PROGRESS_SECONDS = 0.5  # between a review's reports
STATUS = {
    Reason.FORBIDDEN: 403,
    Reason.NOT_FOUND: 404,
    Reason.TAKEN: 409,
    Reason.TOO_LARGE: 413,
    Reason.TOO_MANY: 429,
    Reason.FAILED: 500,
    Reason.UNAVAILABLE: 503,
}


class Api:
    def __init__(
        self, service: MatchService, more_routes: Sequence[BaseRoute], has_results: bool = False
    ) -> None:
        self.service = service
        self._more_routes = more_routes
        self._has_results = has_results

    def application(self) -> Starlette:
        @asynccontextmanager
        async def lifespan(_: Starlette) -> AsyncIterator[None]:
            await self.service.start()
            clocks = asyncio.create_task(self._watch_clocks())
            try:
                yield
            finally:
                clocks.cancel()
                self.service.stop()

        match = "/api/matches/{key}"
        app = Starlette(
            routes=[
                Route("/api/matches", self.list_matches),
                Route("/api/matches", self.create, methods=["POST"]),
                Route("/api/preview", self.preview, methods=["POST"]),
                Route("/api/records", self.upload, methods=["POST"]),
                Route(match, self.delete, methods=["DELETE"]),
                Route(f"{match}/join", self.join, methods=["POST"]),
                Route(f"{match}/seat-link", self.make_seat_link, methods=["POST"]),
                Route(f"{match}/seat-link", self.revoke_seat_link, methods=["DELETE"]),
                Route(f"{match}/bots", self.seat_bots, methods=["POST"]),
                Route(f"{match}/seat", self.follow_seat_link, methods=["POST"]),
                Route("/api/qr-code", self.qr_code, methods=["POST"]),
                Route(f"{match}/file", self.read_file, methods=["POST"]),
                Route(f"{match}/record", self.record),
                Route(f"{match}/replay", self.replay),
                Route(f"{match}/moves", self.moves),
                Route(f"{match}/result", self.result),
                Route(f"{match}/review", self.review),
                WebSocketRoute(f"{match}/socket", partial(serve_socket, self.service)),
                *self._more_routes,
            ],
            exception_handlers=dict.fromkeys(
                (BadInput, StoreError, ClientDisconnect, 404), _error_response
            ),
            lifespan=lifespan,
        )
        app.router.redirect_slashes = False
        return app

    async def _watch_clocks(self) -> None:
        while True:
            with suppress(BadInput, StoreError):  # the time until it works again is downtime
                await self.service.check_clocks()
            await asyncio.sleep(1)

    async def list_matches(self, request: Request) -> Response:
        page = min(max(_number(request, "page") or 0, 0), LAST_PAGE)
        listed = await self.service.list_matches(_visitor(request), page)
        lacks_token = request.scope.get("lacks_token", False)
        return _json(listed | {"has_results": self._has_results, "lacks_token": lacks_token})

    async def preview(self, request: Request) -> Response:
        return _json(await self.service.preview(await _body(request, NewMatch)))

    async def create(self, request: Request) -> Response:
        key = await self.service.create(_visitor(request), await _body(request, NewMatch))
        return _json({"key": key}, 201)

    async def upload(self, request: Request) -> Response:
        record = await _body(request, Upload)
        key = await _until_disconnect(request, self.service.upload(_visitor(request), record))
        return _json({"key": key}, 201)

    async def delete(self, request: Request) -> Response:
        await self.service.delete(*_visitor_and_key(request))
        return _json({})

    async def join(self, request: Request) -> Response:
        await self.service.join(*_visitor_and_key(request), await _body(request, Join))
        return _json({})

    async def seat_bots(self, request: Request) -> Response:
        await self.service.seat_bots(*_visitor_and_key(request))
        return _json({})

    async def make_seat_link(self, request: Request) -> Response:
        return _json({"secret": await self.service.make_seat_link(*_visitor_and_key(request))})

    async def revoke_seat_link(self, request: Request) -> Response:
        await self.service.revoke_seat_link(*_visitor_and_key(request))
        return _json({})

    async def follow_seat_link(self, request: Request) -> Response:
        link = await _body(request, TakeSeat)
        await self.service.follow_seat_link(*_visitor_and_key(request), link.secret)
        return _json({})

    async def qr_code(self, request: Request) -> Response:
        return _json(await self.service.qr_code((await _body(request, Address)).address))

    async def read_file(self, request: Request) -> Response:
        file = await _body(request, Upload)
        return _json(await self.service.read_file(*_visitor_and_key(request), file))

    async def record(self, request: Request) -> Response:
        record = await self.service.record(*_visitor_and_key(request))
        headers = {"Content-Disposition": "attachment"}
        return Response(record, headers=headers, media_type="application/json")

    async def replay(self, request: Request) -> Response:
        move, seat = _number(request, "move") or 0, _number(request, "seat")
        fresh = "fresh" in request.query_params
        shown = await self.service.replay(*_visitor_and_key(request), move, seat, fresh)
        return Response(shown, media_type="application/json")

    async def moves(self, request: Request) -> Response:
        moves = self.service.moves(*_visitor_and_key(request), _number(request, "seat"))
        return _json(await _until_disconnect(request, moves))

    async def result(self, request: Request) -> Response:
        return _json(await self.service.result(*_visitor_and_key(request)))

    async def review(self, request: Request) -> Response:
        wait_seconds = PROGRESS_SECONDS if "progress" in request.query_params else None
        review = self.service.review(*_visitor_and_key(request), wait_seconds)
        return _json(await _until_disconnect(request, review))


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


def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.scope["visitor"]
    return visitor


def _visitor_and_key(request: Request) -> tuple[Visitor, str]:
    return _visitor(request), request.path_params["key"]


def _json(data: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(data), status, media_type="application/json")


async def _error_response(request: Request, error: Exception) -> Response:
    """Async, since Starlette runs a plain function in a thread, and the static site has none."""
    if isinstance(error, HTTPException):
        if "text/html" in request.headers.get("accept", ""):  # the page will say what is wrong
            return FileResponse(INDEX, error.status_code)
        return _json({"error": "There is nothing at this address."}, error.status_code)
    status = STATUS[error.reason] if isinstance(error, Refused) else 400
    return _json({"error": public_message(error)}, 503 if isinstance(error, StoreError) else status)
