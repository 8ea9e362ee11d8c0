"""A state against its declared JSON Schema. Imported only when there is one."""

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import UnknownType, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from jevc.errors import ProgramError, StateError
from jevc.schema.dialects import InvalidRegex, compiled_regex, subschemas, suits_re
from jevc.wire.request import place


def check_against(schema: Mapping[str, Any], state: Any) -> None:
    """jsonschema's errors quote the state, so none is kept, not even as a context."""
    try:
        error = best_match(_checker(schema).errors(state))
    except Unresolvable as unresolved:
        why = f"refers to `{unresolved.ref}`, which is not inside it; jevc fetches nothing"
    except SchemaError as invalid:
        why = f"is invalid at `{invalid.json_path}`: {invalid.message}"
    except (UnknownType, InvalidRegex, TypeError, AttributeError):
        why = "refers to a part that is not a valid schema"
    except RecursionError:
        why = "refers to itself without end"
    else:
        if error is None:
            return
        raise StateError(_describe(error))
    raise ProgramError(f"the state's schema {why}")


class _Checker:
    """jsonschema gives every regex to `re`, which cannot read all of ECMAScript's."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        kind: Any = validators.validator_for(schema, default=Draft202012Validator)
        kind.check_schema(schema, format_checker=None)
        self.schema = schema
        self._kind = validators.extend(kind, {"pattern": _pattern})  # type: ignore[no-untyped-call]
        # With the default registry, a `$ref` is fetched. With `$schema`, so is the plain kind.
        self._plain = {key: value for key, value in schema.items() if key != "$schema"}
        self._validator = self._kind(self._plain, registry=Registry())
        self._has_foreign_names = any(map(_foreign_names, _parts(schema)))

    def errors(self, state: Any) -> list[ValidationError]:
        validator = self._validator
        if self._has_foreign_names:
            validator = self._kind(_with_names_listed(self._plain, state), registry=Registry())
        return list(validator.iter_errors(state))


_checkers: dict[int, _Checker] = {}  # by the identity of the schema, which each keeps alive


def _checker(schema: Mapping[str, Any]) -> _Checker:
    checker = _checkers.get(id(schema))
    if checker is None:
        if len(_checkers) >= 32:
            _checkers.clear()
        checker = _checkers[id(schema)] = _Checker(schema)
    return checker


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not compiled_regex(pattern).search(value):
        yield ValidationError("no match")


def _foreign_names(part: Mapping[str, Any]) -> list[str]:
    return [text for text in part.get("patternProperties", ()) if not suits_re(text)]


def _with_names_listed(schema: Mapping[str, Any], state: Any) -> Any:
    """Three keywords read `patternProperties`, so each regex becomes the keys that it matches."""
    schema = copy.deepcopy(schema)
    keys = set(_keys(state))
    for part in _parts(schema):
        for number, text in enumerate(_foreign_names(part)):
            matching = map(re.escape, filter(compiled_regex(text).search, keys))
            listing = rf"(?#{number})\A(?:{'|'.join(['(?!)', *matching])})\Z"
            part["patternProperties"][listing] = part["patternProperties"].pop(text)
    return schema


def _parts(schema: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(schema, dict):
        yield schema
        for _, inner in subschemas(schema):
            yield from _parts(inner)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)


def _describe(error: ValidationError) -> str:
    # A key that the schema does not name is data.
    named = set(error.absolute_schema_path)
    steps = [
        step if isinstance(step, int) or step in named else "*" for step in error.absolute_path
    ]
    return f"{place(steps)} fails its schema's `{error.validator or 'false'}`{_detail(error)}"


def _detail(error: ValidationError) -> str:
    wanted, value = error.validator_value, error.instance
    if error.validator == "required" and isinstance(wanted, list) and isinstance(value, dict):
        return ": it lacks " + ", ".join(f"`{key}`" for key in wanted if key not in value)
    if error.validator == "type":
        return f": it must be {' or '.join(wanted) if isinstance(wanted, list) else wanted}"
    return ""
