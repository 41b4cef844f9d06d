"""Checks each request's Host, Origin and rate, and identifies its visitor by a cookie.

Whoever started the server is its owner, and proves that with a token from the data folder. The page
keeps the token in its own storage, since a browser would send a cookie to every port of the
machine, whoever listens there.
"""

import html
import ipaddress
import os
import re
import secrets
import socket
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wartable.service import limits
from wartable.store.database import StoreError
from wartable.store.seating import Visitor, hashed

FILE_NAME = "owner.txt"  # the token, and then the hashed cookie of each browser that has given it
TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
COOKIE = "wartable_visitor"
COOKIE_SECONDS = 400 * limits.DAY  # the longest that browsers allow
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Owner:
    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE_NAME
        self._launcher: Path | None = None
        self._append("")
        token, *browsers = self._file.read_text("ascii", "replace").split() or [""]
        if not TOKEN.fullmatch(token):
            self._file.unlink()
            self._append(f"{(token := new_token())}\n")
        self.token, self._browsers = token, set(browsers)

    def identify(self, request: HTTPConnection, cookie: str) -> Visitor:
        """A browser cannot put a header on a WebSocket, so the token may be in the address."""
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        given, browser = request.query_params.get("token", bearer), hashed(cookie)
        if not secrets.compare_digest(hashed(given), hashed(self.token)):
            # Another port may have been sent the owner's cookie, so that alone opens nothing.
            return Visitor(hashed(browser) if browser in self._browsers else browser, False)
        self.remove_launcher()
        if browser not in self._browsers and cookie in request.cookies.values():
            self._browsers.add(browser)
            with suppress(StoreError):  # a full disk must not lock the owner out
                self._append(f"{browser}\n")
        return Visitor(browser, is_local=True)

    def launcher_for(self, address: str, folder: Path) -> str:
        """The address of a private file that leads to the given one.

        Any account can read a browser's arguments, so they must not hold the token.
        """
        handle, name = tempfile.mkstemp(".html", "wartable-", folder)
        self._launcher = Path(name)
        with os.fdopen(handle, "w", encoding="utf-8") as page:
            page.write(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
        return self._launcher.as_uri()

    def remove_launcher(self) -> None:
        if self._launcher:
            with suppress(OSError):
                self._launcher.unlink()
                self._launcher = None

    def _append(self, text: str) -> None:
        try:
            with open(
                self._file, "a", encoding="ascii", opener=partial(os.open, mode=0o600)
            ) as file:
                file.write(text)
        except OSError as error:
            raise StoreError(str(error.strerror), str(self._file)) from None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_name(header: str) -> str:
    found = _HOST.fullmatch(header.lower())
    return found[1] or found[2] if found else ""


def _cookie(token: str, secure: bool) -> str:
    response = Response()
    response.set_cookie(COOKIE, token, COOKIE_SECONDS, secure=secure, httponly=True)
    return response.headers["set-cookie"]


class Guard:
    def __init__(
        self, app: ASGIApp, bound_to: str, names: Sequence[str], owner: Owner | None
    ) -> None:
        """A server that other machines can reach has no owner."""
        self._app = app
        self._beyond_loopback = not is_loopback(bound_to)
        self._owner = owner
        self._names = {host_name(name) for name in names}
        if self._beyond_loopback:
            machine = socket.gethostname().lower()
            self._names |= {bound_to.lower(), machine, f"{machine}.local"}
        self._limiter = lru_cache(10_000)(
            lambda _: limits.RateLimiter(limits.REQUESTS_PER_SECOND, time.monotonic)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            if self._owner:  # SIGTERM ends the process as soon as the server has stopped
                self._owner.remove_launcher()
            return
        request = HTTPConnection(scope)
        token = request.cookies.get(COOKIE, "")
        if not TOKEN.fullmatch(token):
            token = new_token()
        owner = self._owner
        visitor = owner.identify(request, token) if owner else Visitor(hashed(token), False)
        scope["visitor"], scope["lacks_token"] = visitor, bool(owner) and not visitor.is_local
        refusal = self._refusal(request)
        # Another site's request comes without the cookie, and must not replace it.
        is_api = scope["path"].startswith("/api/")
        gives_cookie = is_api and not refusal

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["Cache-Control"] = "no-store" if is_api else "private, no-cache"
                if gives_cookie:
                    headers.append("Set-Cookie", _cookie(token, scope["scheme"] == "https"))
            await send(message)

        if refusal is None:
            await self._app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await JSONResponse({"error": refusal[0]}, refusal[1])(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> tuple[str, int] | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._knows(host_name(host)):
            return "This server does not answer to that name. Start it with --allow-host NAME.", 403
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (from_elsewhere and request.scope["path"].startswith("/api/")):
            return "Requests from another site are refused.", 403
        if not self._limiter(request.client.host if request.client else "").take():
            return f"Too many requests: the limit is {limits.REQUESTS_PER_SECOND} a second.", 429
        return None

    def _knows(self, name: str) -> bool:
        """Another site can point its own name at this server, but never a bare address."""
        if name and (is_loopback(name) or name in self._names):
            return True
        try:
            return bool(ipaddress.ip_address(name)) and self._beyond_loopback
        except ValueError:
            return False
