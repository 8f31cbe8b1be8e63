"""The app's three routes: its page, the page's calls, and downloads. None takes a path, or the name of any code."""

import json
import secrets
import tempfile
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from regretless.display.pages import page_html
from regretless.support.errors import Error
from regretless.support.warning import collecting
from regretless.web.fields import Fields
from regretless.web.guards import PRIVATE, Guarded, page_policy, refusal
from regretless.web.tasks import FAULTS, failure_text
from regretless.web.workspace import Call, Workspace


def application(workspace: Workspace, token: str, port: int) -> ASGIApp:
    def page(request: Request) -> Response:
        nonce, packages = secrets.token_urlsafe(16), ["regretless.poker.postflop", "regretless.web"]
        html = page_html(workspace.title, packages, "app", workspace.page_data(), nonce)
        return HTMLResponse(html, headers=PRIVATE | page_policy(nonce))

    async def call(request: Request) -> Response:
        if not (function := workspace.calls.get(request.path_params["name"])):
            return refusal(404, "There is no such call.")
        try:
            fields = Fields(json.loads(await request.body()))
        except (ValueError, RecursionError):
            return refusal(400, "A call takes one JSON object.")
        answer = await run_in_threadpool(_answer, function, fields)
        return Response(json.dumps(answer), headers=PRIVATE, media_type="application/json")

    def download(request: Request) -> Response:
        if not (offer := workspace.downloads.get(request.path_params["name"])):
            return refusal(404, "There is no such download.")
        folder = tempfile.TemporaryDirectory(prefix="regretless-")
        try:
            name, save = offer(Fields(dict(request.query_params)))
            with collecting([]):  # a report has its own words on what it lacks
                save(path := Path(folder.name, name))
        except Error as error:
            folder.cleanup()
            return refusal(400, str(error))
        return FileResponse(path, headers=PRIVATE, filename=name, background=BackgroundTask(folder.cleanup))

    routes = [Route("/", page), Route("/call/{name}", call, methods=["POST"]), Route("/download/{name}", download)]
    return Guarded(Starlette(routes=routes), token, port)


def _answer(function: Call, fields: Fields) -> dict[str, Any]:
    """A mistake in a form is an ordinary answer, which the page shows beside it."""
    warnings: list[str] = []
    try:
        with collecting(warnings):
            return {"result": function(fields), "warnings": warnings}
    except FAULTS as error:
        return {"error": failure_text(error)}
