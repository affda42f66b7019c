"""Serves the review page on this machine alone."""

import logging
import secrets
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from waitress import create_server

from generator.record import Record
from gradebook.review.app import create_app
from gradebook.review.refreshing import Refresher
from graders.errors import Refusal

_MAX_REQUEST_BYTES = 8_000_000


def serve(folder: Path, port: int, announce: Callable[[str], None]) -> None:
    """Calls `announce` with the secret link once it listens, and returns on Ctrl+C with the results written."""
    with Record(folder):
        token = secrets.token_urlsafe(24)
    with Refresher(folder) as refresher, _stopped_like_ctrl_c():
        server = _listening(create_app(folder, token, refresher), port)
        try:
            with suppress(KeyboardInterrupt):
                announce(f"http://127.0.0.1:{server.effective_port}/{token}/")
                server.run()
        finally:
            server.close()


def _listening(app: Any, port: int) -> Any:
    # One thread takes requests in turn, so two markers never share a grader. A short queue is thus no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return create_server(app, host="127.0.0.1", port=port, threads=1, max_request_body_size=_MAX_REQUEST_BYTES)
    except OSError as error:
        raise Refusal(f"Port {port} cannot be used: {error.strerror}. Give another --port, or leave it out.") from None


@contextmanager
def _stopped_like_ctrl_c() -> Iterator[None]:
    """A closed terminal or a plain `kill` also leaves the results up to date."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
