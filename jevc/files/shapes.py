"""Records for the files that users write, validated by pydantic's core.

pydantic's own models would read the same, but to import them and build one takes longer than all
the rest of a check.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from pydantic_core import SchemaValidator

Value = TypeVar("Value")

REQUIRED: Any = object()

_SCALARS = {str: "str", int: "int", float: "float", bool: "bool", Any: "any"}


def _once_for_each(function: Callable[[Any], Value]) -> Callable[["type[Shape]"], Value]:
    """`functools.cache`, with a type that admits a class as its argument."""
    cached: Callable[[Any], Value] = cache(function)
    return cached


class Before:
    """Reshapes a value before it is validated. `takes` is the type that an editor should allow."""

    def __init__(self, function: Callable[[Any], Any], takes: Any = None) -> None:
        self.function = function
        self.takes = takes


class After:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function


class Limits:
    """`ge`, `le`, `min_length` and `max_length`. It comes first among the annotations."""

    def __init__(self, **limits: int) -> None:
        self.limits = limits


class Published:
    """The JSON Schema to publish, in place of the one that follows from the type."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self.schema = schema


class _Declared(NamedTuple):
    default: Any
    description: str | None = None
    alias: str | None = None

    def __get__(self, *_: object) -> Any:
        """A shape holds only the keys that are written, so this answers for the others."""
        return self.default


def declare(
    default: Any = REQUIRED, description: str | None = None, alias: str | None = None
) -> Any:
    """`alias` is the key as it is written, where that is no name for an attribute."""
    return _Declared(default, description, alias)


class Member(NamedTuple):
    attribute: str
    kind: Any
    default: Any
    description: str | None


class Shape:
    """Never changed once it is made: its defaults are shared."""

    ignores_other_keys: ClassVar[bool] = False

    def __init__(self, **values: Any) -> None:
        self.__dict__ = values

    def written(self) -> dict[str, Any]:
        """The keys that the file sets, in the order in which they are declared."""
        values = {}
        for name, member in members(type(self)).items():
            if member.attribute in vars(self):
                values[name] = getattr(self, member.attribute)
        return values

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.written()})"


@_once_for_each
def members(shape: type[Shape]) -> dict[str, Member]:
    """By the key as it is written."""
    found = {}
    for owner in reversed(shape.__mro__[:-2]):
        for attribute, kind in inspect.get_annotations(owner).items():
            declared = vars(owner).get(attribute, REQUIRED)
            if not isinstance(declared, _Declared):
                declared = _Declared(declared)
            member = Member(attribute, kind, declared.default, declared.description)
            found[declared.alias or attribute] = member
    return found


def as_data(value: Any) -> Any:
    """With defaults, and without the keys that are None."""
    if isinstance(value, Shape):
        data = {}
        for name, member in members(type(value)).items():
            if getattr(value, member.attribute) is not None:
                data[name] = as_data(getattr(value, member.attribute))
        return data
    if isinstance(value, dict):
        return {name: as_data(item) for name, item in value.items()}
    return list(map(as_data, value)) if isinstance(value, list) else value


def alternatives(kind: Any) -> list[Any]:
    """The arms of a union, less None. Any other type is its own one arm."""
    if get_origin(kind) not in (Union, UnionType):
        return [kind]
    return [arm for arm in get_args(kind) if arm is not NoneType]


@_once_for_each
def validator(shape: type[Shape]) -> SchemaValidator:
    return SchemaValidator(_core_schema(shape), {"strict": True})


def _core_schema(kind: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = _core_schema(arguments[0])
        for annotation in arguments[1:]:
            schema = _annotated(schema, annotation)
        return schema
    if origin in (Union, UnionType):
        (only,) = alternatives(kind)  # a real union's errors would name each of its arms
        return {"type": "nullable", "schema": _core_schema(only)}
    if origin is Literal:
        return {"type": "literal", "expected": list(arguments)}
    if origin is list:
        return {"type": "list", "items_schema": _core_schema(arguments[0])}
    if origin is dict:
        keys, values = map(_core_schema, arguments)
        return {"type": "dict", "keys_schema": keys, "values_schema": values}
    return {"type": _SCALARS[kind]} if kind in _SCALARS else _record_schema(kind)


def _annotated(schema: Any, annotation: object) -> Any:
    if isinstance(annotation, Limits):
        return schema | annotation.limits
    if isinstance(annotation, Before):
        return _with_function("function-before", annotation.function, schema)
    if isinstance(annotation, After):
        return _with_function("function-after", annotation.function, schema)
    return schema


@_once_for_each
def _record_schema(shape: type[Shape]) -> Any:
    fields = {}
    for name, member in members(shape).items():
        fields[member.attribute] = {
            "type": "typed-dict-field",
            "schema": _core_schema(member.kind),
            "required": member.default is REQUIRED,
            "validation_alias": name,
        }
    mapping = {
        "type": "typed-dict",
        "fields": fields,
        "extra_behavior": "ignore" if shape.ignores_other_keys else "forbid",
        "config": {"strict": True},
    }
    return _with_function("function-after", lambda values: shape(**values), mapping)


def _with_function(when: str, function: Callable[[Any], Any], schema: Any) -> Any:
    return {"type": when, "function": {"type": "no-info", "function": function}, "schema": schema}
