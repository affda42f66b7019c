"""Lets in only those who have the link.

The secret is in the path, never in a cookie: a browser sends cookies to every port of localhost.
"""

import hmac
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug.wrappers import Response

# Any port, since a tunnel may end on another one.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded(app: WSGIApplication, token: str) -> WSGIApplication:
    def check(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "")
        own_origin = f"http://{host}"
        origin = environ.get("HTTP_ORIGIN", own_origin if environ["REQUEST_METHOD"] in ("GET", "HEAD") else "")
        has_secret = hmac.compare_digest((shift_path_info(environ) or "").encode(), token.encode())
        if has_secret and _LOOPBACK.fullmatch(host) and origin == own_origin:
            return app(environ, start_response)
        refusal = Response(
            "Open the whole link that `examsmith review` printed. It is new at each start.", 403, HEADERS
        )
        return refusal(environ, start_response)

    return check
