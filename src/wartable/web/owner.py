"""Tells whoever started the server from the other accounts on the same machine.

The owner proves it with a token from the data folder. The page keeps the token in its own
storage, since a browser would send a cookie to every port of the machine, whoever listens there.
"""

import html
import os
import re
import secrets
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.requests import HTTPConnection

from wartable.play.seating import hashed
from wartable.service.visitors import Visitor
from wartable.store.database import StoreError

FILE_NAME = "owner.txt"  # the token, and then the hashed cookie of each browser that has given it
TOKEN = re.compile(r"[\w-]{32}", re.ASCII)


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
