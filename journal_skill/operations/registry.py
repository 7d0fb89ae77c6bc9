"""One typed function makes an operation: its Python call, MCP tool, command, route and reference entry."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ..model.errors import invalid

if TYPE_CHECKING:
    from .context import Context

Reply = dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Mapping[str, object]])

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
REGISTERED: dict[str, "Operation"] = {}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    description: str
    default: Any

    @property
    def required(self) -> bool:
        return self.default is ...


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Mapping[str, object]]
    writes: bool
    destructive: bool
    mcp: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """After `ctx`. A `**context: Unpack[SomeTypedDict]` adds that dict's keys, all optional."""
        found: dict[str, Parameter] = {}
        for given in list(inspect.signature(self.function).parameters.values())[1:]:
            if given.kind is given.VAR_KEYWORD:
                keys = get_type_hints(get_args(given.annotation)[0], include_extras=True)
                found |= {name: _parameter(name, kind, None) for name, kind in keys.items()}
            else:
                default = ... if given.default is given.empty else given.default
                found[given.name] = _parameter(given.name, given.annotation, default)
        return found

    @cached_property
    def model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            p.name: (p.type, Field(p.default, description=p.description or None)) for p in self.parameters.values()
        }
        return create_model(self.name, __config__=STRICT, **fields)

    def schema(self) -> dict[str, Any]:
        """JSON Schema of the arguments, without the titles and null branches that only cost tokens."""
        schema: dict[str, Any] = _lean(self.model.model_json_schema())
        return schema

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that were given, typed. Null stands for one that was left out."""
        given = {k: v for k, v in arguments.items() if v is not None or k not in self.parameters}
        try:
            checked = self.model.model_validate(given)
        except ValidationError as error:
            problems = dict.fromkeys(self._explain(problem) for problem in error.errors()[:6])
            raise invalid(f"{self.name}: " + " ".join(problems)) from None
        return {name: value for name in given if (value := getattr(checked, name)) is not None}

    def run(self, ctx: "Context", arguments: Mapping[str, Any]) -> Mapping[str, object]:
        return self.function(ctx, **arguments)

    def _explain(self, problem: Any) -> str:
        where = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            close = get_close_matches(where, self.parameters, 1)
            hint = f"Did you mean {close[0]}?" if close else f"It takes: {', '.join(self.parameters)}."
            return f"there is no argument {where[:60]!r}. {hint}"
        if problem["type"] == "missing":
            return f"{where} is required."
        return f"{where}: {problem['msg'].removeprefix('Value error, ')} (got {problem['input']!r:.60})."


def operation(*, writes: bool = False, destructive: bool = False, mcp: bool = True) -> Callable[[Function], Function]:
    """Register a function of `(ctx, **arguments)`. Its docstring is what users and agents read, and a
    string in a parameter's `Annotated` describes that parameter. One that `writes` holds the lock."""

    def register(function: Function) -> Function:
        REGISTERED[function.__name__] = Operation(function, writes, destructive, mcp)
        return function

    return register


def _parameter(name: str, kind: Any, default: Any) -> Parameter:
    notes = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
    return Parameter(name, kind, next((n for n in reversed(notes) if isinstance(n, str)), ""), default)


def _goes_without_saying(key: str, value: Any) -> bool:
    """What JSON Schema assumes anyway, and bounds that no honest call comes near. They are still enforced."""
    if key in ("maxLength", "exclusiveMaximum"):
        return bool(value >= 100_000)
    if key == "default":
        return value is None or value is False
    return key == "title" or (key == "additionalProperties" and value is True)


def _lean(schema: Any, *, names: bool = False) -> Any:
    if isinstance(schema, list):
        return [_lean(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if names:
        return {name: _lean(item) for name, item in schema.items()}
    lean = {
        key: _lean(value, names=key in ("properties", "$defs"))
        for key, value in schema.items()
        if not _goes_without_saying(key, value)
    }
    if options := [option for option in lean.pop("anyOf", []) if option != {"type": "null"}]:
        lean |= options[0] if len(options) == 1 else {"anyOf": options}
    return lean
