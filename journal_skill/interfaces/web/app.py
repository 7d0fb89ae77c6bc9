"""The routes."""

import mimetypes
from collections.abc import Collection
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import anyio
import orjson
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from ... import operations
from ...model.errors import JournalError, invalid
from ...operations.registry import Operation
from ...store import paths
from .. import faults, mcp
from . import openapi
from .guard import LARGEST_JSON, SIGNED_IN, Guard, is_form
from .replies import PRIVATE, as_json, refusal
from .uploads import DESCRIPTION, EXPORT, FILE_ARGUMENTS, NOT_WRITTEN, ServedJournal, Upload

STATIC = Path(__file__).with_name("static")
LIBRARIES = {
    "lib/vue.js": ("trame-client", "trame_client/module/vue3-www/vue.global.js"),
    "lib/chart.js": ("chartkick", "chartkick/django/static/chartkick/Chart.bundle.js"),
}
"""Vue and Chart.js, each as the package that pip installs it with, and its file there."""
MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Stated here because Windows takes these types from its registry, where they are often wrong."""


def create_app(journal: ServedJournal, token: str, names: Collection[str] = (), any_address: bool = False) -> ASGIApp:
    """`Guard` explains `names` and `any_address`."""
    assets = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*") if file.suffix in MEDIA}
    assets |= {name: Path(str(distribution(home).locate_file(file))) for name, (home, file) in LIBRARIES.items()}
    tools = {name: tool.model_copy(deep=True) for name, tool in mcp.tools().items()}
    for name, argument in FILE_ARGUMENTS.items():
        tools[name].input_schema["properties"][argument]["description"] = DESCRIPTION
    tools[EXPORT].input_schema["properties"]["path"]["description"] = NOT_WRITTEN
    sessions = StreamableHTTPSessionManager(
        mcp.server(lambda: journal, tools), json_response=True, stateless=True, max_request_body_size=LARGEST_JSON
    )

    agents = journal.for_agent()

    async def call(request: Request) -> Response:
        operation = operations.find(request.path_params["operation"])
        reached = journal if request.scope[SIGNED_IN] else agents
        if revision := request.headers.get("if-match"):
            reached = reached.at_revision(revision.strip('"'))

        async def run(arguments: dict[str, Any]) -> Response:
            return as_json(await anyio.to_thread.run_sync(faults.call, reached, operation.name, arguments))

        if request.scope["query_string"]:
            raise invalid("Arguments go in the body as JSON, not in the address.")
        if not is_form(request.headers):
            return await run(_from_json(await request.body() or b"{}", "The body"))
        async with request.form(max_files=1, max_fields=50) as form:
            return await run(await anyio.to_thread.run_sync(_from_form, operation, form))

    async def download(request: Request) -> Response:
        file = journal.root / paths.inside(str(journal.root), request.path_params["path"])
        if not (journal.root / paths.SETTINGS).is_file() or not file.is_file():
            raise JournalError("not_found", "There is no such file in the journal. Find it with list_pages.")
        headers = PRIVATE | {"content-security-policy": "sandbox"}
        return FileResponse(file, headers=headers, media_type=mimetypes.guess_type(file)[0], filename=file.name)

    async def asset(request: Request) -> Response:
        if (file := assets.get(name := request.path_params.get("name", "index.html"))) is None:
            raise HTTPException(404)
        kept = "private, max-age=86400" if name in LIBRARIES else "no-store"
        return FileResponse(file, headers={"cache-control": kept}, media_type=MEDIA[file.suffix])

    app = Starlette(
        routes=[
            Route("/api/{operation}", call, methods=["POST"]),
            Route("/mcp", sessions.asgi_app),
            Route("/openapi.json", lambda _: as_json(openapi.document())),
            Route("/files/{path:path}", download),
            Route("/static/{name:path}", asset),
            Route("/", asset),
        ],
        exception_handlers=dict.fromkeys((JournalError, HTTPException, ClientDisconnect), _refused),
        lifespan=lambda _: sessions.run(),
    )
    return Guard(app, token, names, any_address)


def _from_json(text: bytes | str, what: str) -> dict[str, Any]:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise invalid(f'{what} is not JSON ({error}). Send an object, like {{"query": "NVDA"}}.') from None
    if not isinstance(value, dict):
        raise invalid(f'{what} must be a JSON object, like {{"query": "NVDA"}}.')
    return value


def _from_form(operation: Operation, form: FormData) -> dict[str, Any]:
    """The one file is the operation's file, whatever its part is called."""
    if (file := FILE_ARGUMENTS.get(operation.name)) is None:
        raise invalid(f"{operation.name} takes no file. Send its arguments as JSON.")
    schemas, arguments = operation.schema()["properties"], {}
    for name, value in form.multi_items():
        taken: Any = value
        if isinstance(value, UploadFile):
            name, taken = file, Upload.of(value.filename or "upload", value.file.read())
        elif schemas.get(name, {}).get("type") == "object":
            taken = _from_json(value, name)
        if name in arguments:
            raise invalid(f"{name} is given twice. Send it once.")
        arguments[name] = taken
    return arguments


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code in (404, 405):
        reason = "not_found" if error.status_code == 404 else "wrong_method"
        error = JournalError(reason, f"{error.detail}. Call POST /api/<operation>; /openapi.json lists them.")
    elif not isinstance(error, JournalError):
        error = invalid(f"The request could not be read ({error}). Send it again.")
    return refusal(error)
