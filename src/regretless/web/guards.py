"""What keeps other users of this computer, and other sites in the same browser, out of the app."""

import secrets

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

LARGEST_REQUEST = 300_000  # bytes
_OWN_NAMES = ("127.0.0.1", "localhost")

# On every answer. A cookie would reach other ports too, so the token is in each address, which must not leak.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}


def page_policy(nonce: str) -> dict[str, str]:
    """The page runs only its own scripts, talks only to the app, and cannot be framed."""
    own = f"script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; connect-src 'self'"
    closed = "; ".join(f"{name} 'none'" for name in ("default-src", "base-uri", "form-action", "frame-ancestors"))
    return {"Content-Security-Policy": f"{closed}; {own}"}


def refusal(status: int, reason: str) -> Response:
    return PlainTextResponse(reason, status, PRIVATE)


class Guarded:
    """No request gets to the app without passing every check."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in _OWN_NAMES} | set(_OWN_NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(Request(scope)) or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host not in self._hosts:  # as when a site points its own name at this computer
            return refusal(403, "The Host is not this app's. Open the address that regretless printed.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "The Origin is not this app's.")
        if not secrets.compare_digest(request.query_params.get("token", "").encode(), self._token):
            return refusal(403, "The token is missing or wrong. Open the whole address that regretless printed.")
        if "transfer-encoding" in headers:  # without it, the server reads no more than the stated length
            return refusal(411, "A request must state its length.")
        if int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return refusal(413, f"A request may have at most {LARGEST_REQUEST:,} bytes.")
        return None
