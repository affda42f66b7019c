"""Puts the review page's routes, templates and guard together."""

from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from generator.html import answer_html, blocks_html
from generator.html.assets import FILTERS, static
from generator.html.inputs import INPUT_SCRIPTS, INPUT_STYLE, inputs_html
from gradebook.review.actions import actions
from gradebook.review.asked import offered_scores
from gradebook.review.context import Review, close_record
from gradebook.review.guard import HEADERS, guarded
from gradebook.review.pages import pages
from gradebook.review.refreshing import Refresher
from gradebook.review.versions import Overtaken
from graders.errors import in_plain_words
from graders.rounding import decimal_text

_STATIC = Path(__file__).with_name("static")
_SHARED = {"text/css": ("page.css", INPUT_STYLE), "text/javascript": INPUT_SCRIPTS}


def create_app(folder: Path, token: str, refresher: Refresher) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["REVIEW"] = Review(folder, refresher)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.filters.update(FILTERS, blocks=blocks_html, inputs=inputs_html, points=decimal_text, json=_json)
    app.jinja_env.globals.update(answer_html=answer_html, offered_scores=offered_scores)
    app.register_blueprint(pages)
    app.register_blueprint(actions)
    app.add_url_rule("/review.css", "style", lambda: _bundle("text/css", "review.css"))
    app.add_url_rule("/<any(common, marking, entry, held):name>.js", "script", _script)
    app.register_error_handler(Exception, _explained)
    app.after_request(_with_headers)
    app.teardown_appcontext(close_record)
    app.wsgi_app = guarded(app.wsgi_app, token)  # type: ignore[method-assign, assignment]
    return app


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _script(name: str) -> Response:
    return _bundle("text/javascript", *dict.fromkeys(["common.js", f"{name}.js"]))


def _bundle(mimetype: str, *names: str) -> Response:
    """The answer sheet's own code, followed by this page's."""
    own = [(_STATIC / name).read_text("utf-8") for name in names]
    return Response("\n".join([static(*_SHARED[mimetype]), *own]), mimetype=mimetype)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _explained(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, Overtaken):
        return {"error": str(error)}, 409
    message = f"The request is faulty: {error}." if isinstance(error, msgspec.DecodeError) else in_plain_words(error)
    if not message:
        raise error
    return {"error": message} if request.method == "POST" else render_template("refusal.html", message=message), 400
