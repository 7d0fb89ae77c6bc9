"""Replies and refusals as HTTP responses."""

from collections.abc import Mapping

import orjson
from starlette.responses import Response

from ...model.errors import JournalError

STATUS = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "unknown_operation": 404,
    "wrong_method": 405,
    "stale": 409,
    "conflict": 409,
    "raw_immutable": 409,
    "busy": 409,
    "too_large": 413,
    "internal": 500,
}
"""By reason. Any other refusal is 400."""
PRIVATE = {"cache-control": "no-store"}


def as_json(reply: Mapping[str, object], status: int = 200) -> Response:
    return Response(orjson.dumps(reply), status, PRIVATE, "application/json")


def refusal(error: JournalError) -> Response:
    response = as_json(error.reply(), STATUS.get(error.reason, 400))
    if response.status_code == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response
