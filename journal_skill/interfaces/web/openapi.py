"""The operations as an OpenAPI document."""

from functools import cache
from importlib.metadata import version
from typing import Any

from ... import operations
from ...operations.registry import Operation
from .uploads import DESCRIPTION, EXPORT, FILE_ARGUMENTS, NOT_WRITTEN

REFUSAL = {
    "type": "object",
    "required": ["committed", "reason", "message"],
    "properties": {
        "committed": {"enum": [False, None]},
        "reason": {"type": "string"},
        "message": {"type": "string"},
        "asks": {"type": "object"},
    },
}


@cache
def document() -> dict[str, Any]:
    schemas: dict[str, Any] = {"Refusal": REFUSAL}
    return {
        "openapi": "3.1.0",
        "info": {"title": "journal-skill", "version": version("journal-skill")},
        "security": [{"token": []}],
        "paths": {f"/api/{op.name}": {"post": _described(op, schemas)} for op in operations.every()},
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _described(operation: Operation, schemas: dict[str, Any]) -> dict[str, Any]:
    """Adds the types that its arguments refer to, to `schemas`."""
    schema = operation.model.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas |= schema.pop("$defs", {})
    if operation.name == EXPORT:
        schema["properties"]["path"]["description"] = NOT_WRITTEN
    content = _json(schema)
    if file := FILE_ARGUMENTS.get(operation.name):

        def taking(**kind: str) -> dict[str, Any]:
            return schema | {"properties": schema["properties"] | {file: {"type": "string", **kind}}}

        content = {
            "multipart/form-data": {"schema": taking(format="binary", description="The file")},
            **_json(taking(description=DESCRIPTION)),
        }
    return {
        "operationId": operation.name,
        "description": operation.description,
        "tags": ["write" if operation.writes else "read"],
        "requestBody": {"required": bool(schema.get("required")), "content": content},
        "responses": {
            "200": {"description": "The reply", "content": _json({"type": "object"})},
            "default": {
                "description": "A refusal",
                "content": _json({"$ref": "#/components/schemas/Refusal"}),
            },
        },
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}
