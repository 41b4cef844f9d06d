"""Carries a match's messages between a WebSocket and the service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from wartable.engine.errors import BadInput
from wartable.service.messages import public_message
from wartable.service.room import Connection
from wartable.service.service import MatchService
from wartable.store.database import StoreError

Inbox = asyncio.Queue[str | bytes | None]  # None marks the end

GONE, TRY_AGAIN = 4000, 1013  # closing codes. After GONE, the page does not reconnect
HEARTBEAT_SECONDS = 5
READ_AHEAD = 16  # messages


async def serve_socket(service: MatchService, socket: WebSocket) -> None:
    await socket.accept()
    connection = Connection(socket.scope["visitor"])
    sender = asyncio.create_task(_send_all(socket, connection))
    inbox: Inbox = asyncio.Queue(READ_AHEAD)
    reader = asyncio.create_task(_read_all(socket, inbox))
    try:
        await service.serve(connection, socket.path_params["key"], _received(inbox))
    except (BadInput, StoreError) as error:
        sender.cancel()
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_json({"error": public_message(error), "fatal": True})
            await socket.close(GONE)
    finally:
        sender.cancel()
        reader.cancel()


async def _read_all(socket: WebSocket, inbox: Inbox) -> None:
    """Reads ahead of slow work. While a message is unread, Uvicorn misses answers to its pings."""
    with suppress(RuntimeError):
        while (message := await socket.receive())["type"] == "websocket.receive":
            await inbox.put(message.get("text") or message.get("bytes") or "")
    await inbox.put(None)


async def _received(inbox: Inbox) -> AsyncIterator[str | bytes]:
    while (message := await inbox.get()) is not None:
        yield message


async def _next_message(connection: Connection, seconds: float | None) -> bytes | None:
    try:
        async with asyncio.timeout(seconds):
            return await connection.outbox.get()
    except TimeoutError:
        return b"{}"


async def _send_all(socket: WebSocket, connection: Connection) -> None:
    # A page cannot see the protocol's pings, so it can ask for empty messages in their place.
    seconds = HEARTBEAT_SECONDS if "heartbeat" in socket.query_params else None
    with suppress(WebSocketDisconnect, RuntimeError):
        while message := await _next_message(connection, seconds):
            await socket.send_text(message.decode())
        await socket.close(TRY_AGAIN)
