"""The built static site, on a plain file server and under a sub-path."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from support.browser import Visitor

# The site has no socket to listen in on, so its worker's messages are passed out instead.
OVERHEARING = """window.Worker = class extends Worker {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", ({ data }) => overhear(data.event?.text ?? "{}"));
    }
}"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class RedirectingHandler(_QuietHandler):
    """Sends /index.html to /, as Cloudflare Pages does."""

    def do_GET(self):
        if not self.path.endswith("/index.html"):
            return super().do_GET()
        self.send_response(308)
        self.send_header("Location", self.path.removesuffix("index.html"))
        return self.end_headers()


class StaticHost:
    def __init__(self, folder, handler=_QuietHandler):
        handler = partial(handler, directory=folder.parent)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/{folder.name}/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class SiteVisitor(Visitor):
    def __init__(self, context):
        context.expose_function("overhear", lambda text: self._keep(text))
        context.add_init_script(OVERHEARING)
        super().__init__(context)
        context.set_default_timeout(90_000)
        self.requests = []
        context.on("request", lambda request: self.requests.append(request.url))

    def go(self, path, page=None):
        (page or self.page).goto(f"./#{path}")
        return self

    def settled(self):
        self.page.wait_for_selector("main[data-busy=false]")
        self.page.evaluate("overhear('{}')")  # all that came before it has been passed out
        return self.pause()
