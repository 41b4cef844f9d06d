"""Starts the server."""

import asyncio
import errno
import ipaddress
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from wartable.engine.errors import BadInput, quoted
from wartable.service import limits
from wartable.service.jobs import Offered
from wartable.service.service import MatchService
from wartable.store.matches import MatchStore
from wartable.web.assets import asset_routes
from wartable.web.connections import (
    BodyBudget,
    ImpatientProtocol,
    Listener,
    make_room_for_connections,
)
from wartable.web.guard import Guard, Owner, host_name, is_loopback
from wartable.web.process_runner import ProcessRunner
from wartable.web.routes import application

LOCAL_PROXIES = ("127.0.0.1", "::1")


def run(
    host: str,
    port: int,
    folder: Path | None,
    names: list[str],
    proxies: list[str],
    open_page: bool,
    bots: Offered,
    results: Callable[[MatchService], list[BaseRoute]] | None,
) -> None:
    trusted = [*LOCAL_PROXIES, *map(_network, proxies)] if proxies else None
    for name in names:
        if not host_name(name):
            raise BadInput(
                f"--allow-host takes a name such as games.example.org, not {quoted(name)}."
            )
    with closing(MatchStore(folder)) as store:
        store.database.check_writable()
    owner = Owner(store.database.path.parent) if is_loopback(host) and not names else None
    background = ProcessRunner(least=0, most=1, idle_seconds=60)
    service = MatchService(store, time.time, ProcessRunner(), background, bots)
    routes = [*(results(service) if results else ()), *asset_routes(bots)]
    api = application(service, routes, has_results=results is not None)
    most = make_room_for_connections()
    with Listener(_listen(host, port), most) as listener:
        address = _address(host, listener.getsockname()[1])
        query = f"?token={owner.token}" if owner else ""
        print(f"Wartable is at {address}{query}", flush=True)
        private = "this machine only. That address opens all your matches, so keep it to yourself"
        reach = private if owner else "other machines too"
        print(f"It answers {reach}. Ctrl-C stops it.", file=sys.stderr)
        if most < limits.CONNECTIONS and sys.platform != "win32":
            advice = "Raise the system's limit on open files to take more."
            print(f"It has room for fewer than {most:,} connections. {advice}", file=sys.stderr)
        if results:
            address += "results"
            print(f"The tournament is at {address}", file=sys.stderr)
        if open_page:
            _open(address + query, owner)
        config = uvicorn.Config(
            _stopping_quietly(Guard(BodyBudget(api), host, names, owner)),
            log_level="warning",
            server_header=False,
            # Neither uvloop nor Windows' usual loop would call the listener's accept.
            loop="asyncio:SelectorEventLoop",
            http=ImpatientProtocol,
            h11_max_incomplete_event_size=limits.HEADER_BYTES,
            forwarded_allow_ips=trusted,
            ws="websockets-sansio",
            ws_ping_interval=limits.PING_SECONDS,
            ws_ping_timeout=limits.PONG_SECONDS,
            ws_max_size=limits.MESSAGE_BYTES,
            ws_per_message_deflate=False,  # its buffers would cost more than all else a socket has
            timeout_graceful_shutdown=2,
        )
        uvicorn.Server(config).run([listener])


def _open(address: str, owner: Owner | None) -> None:
    try:
        # Ubuntu confines its browsers, so they cannot open a hidden or a temporary folder.
        opened = owner.launcher_for(address, Path.home()) if owner else address
    except OSError as error:
        print(f"Open that address yourself. Your home folder: {error.strerror}.", file=sys.stderr)
    else:
        threading.Thread(target=webbrowser.open, args=[opened], daemon=True).start()


def _network(typed: str) -> str:
    try:
        return str(ipaddress.ip_network(typed, strict=False))
    except ValueError:
        raise BadInput(
            "--trust-proxy takes an address such as 10.0.0.5, or a network such as "
            f"172.16.0.0/12, not {quoted(typed)}."
        ) from None


def _stopping_quietly(app: ASGIApp) -> ASGIApp:
    """Uvicorn cancels a request that outlasts Ctrl-C, and would then log that as a crash."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(asyncio.CancelledError):
            await app(scope, receive, send)

    return serve


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadInput(
                f"Port {port} is in use, perhaps by another Wartable. Choose one with --port."
            ) from None
        raise BadInput(f"Cannot listen on {quoted(host)}, port {port}: {error}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    if sys.platform == "linux":  # hang up on whoever stops reading, too
        listener.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.SILENT_SECONDS * 1000
        )
    return listener


def _address(host: str, port: int) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
