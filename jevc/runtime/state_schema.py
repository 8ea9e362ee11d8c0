"""A state against its declared JSON Schema. Imported only when there is one."""

import functools
import json
import re
from collections.abc import Mapping
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import UnknownType, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from jevc.errors import ProgramError, StateError
from jevc.wire.request import place


def check_against(schema: Mapping[str, Any], state: Any) -> None:
    """jsonschema's errors quote the state, so none is kept, not even as a context."""
    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(state))
    except Unresolvable as unresolved:
        why = f"refers to `{unresolved.ref}`, which is not inside it; jevc fetches nothing"
    except SchemaError as invalid:
        why = f"is invalid at `{invalid.json_path}`: {invalid.message}"
    except (UnknownType, re.error, TypeError, AttributeError):
        why = "refers to a part that is not a valid schema"
    except RecursionError:
        why = "refers to itself without end"
    else:
        if error is None:
            return
        raise StateError(_describe(error))
    raise ProgramError(f"the state's schema {why}")


@functools.lru_cache(maxsize=32)
def _validator(text: str) -> Any:
    schema = json.loads(text)
    kind = validators.validator_for(schema, default=Draft202012Validator)
    kind.check_schema(schema)
    return kind(schema, registry=Registry())  # with the default one, a `$ref` is fetched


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
