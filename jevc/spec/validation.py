"""Pydantic's errors as findings at the line that caused them."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic_core import ErrorDetails, ValidationError

from jevc import limits
from jevc.files.document import Document, Key
from jevc.files.shapes import Shape, alternatives, members, validator
from jevc.findings.catalog.files import OVER_LIMIT
from jevc.findings.catalog.spec import BROKEN_REDUCER, INVALID_VALUE, UNKNOWN_KEY
from jevc.findings.model import Finding, InvalidInput
from jevc.findings.wording import suggest

Model = TypeVar("Model", bound=Shape)

_EXPECTED = {
    "string_type": "text",
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "`true` or `false`",
    "list_type": "a list",
    "dict_type": "a mapping of keys to values",
}


class ShapeError(InvalidInput):
    def __init__(self, findings: Sequence[Finding], paths: Sequence[tuple[Key, ...]]) -> None:
        super().__init__(*findings)
        self.paths = paths


def validate(model: type[Model], data: Any, document: Document, *keys: Key) -> Model:
    """`data`, which stands at `keys` in `document`, as a `model`."""
    try:
        shape: Model = validator(model).validate_python(data)
        return shape
    except ValidationError as error:
        count = error.error_count()
        if count > limits.DOCUMENT_FAULTS:
            message = f"this has {count:,} faults, too many to list"
            help = "check that it is the file you meant"
            raise InvalidInput(OVER_LIMIT.at(document.locate(*keys), message, help)) from None
        details = error.errors(include_url=False)
    findings = [_finding(model, detail, document, keys) for detail in details]
    raise ShapeError(findings, [detail["loc"] for detail in details])


def _finding(
    model: type[Shape], detail: ErrorDetails, document: Document, keys: tuple[Key, ...]
) -> Finding:
    path = (*keys, *detail["loc"])
    name = next((f"`{key}`" for key in reversed(path) if isinstance(key, str)), "the file")
    in_condition = path[2:3] in (("when",), ("unless",), ("fires",), ("then",))
    if detail["type"] == "extra_forbidden":
        check = BROKEN_REDUCER if in_condition else UNKNOWN_KEY
        known = _keys_at(model, detail["loc"][:-1])
        return check.at(
            document.locate_key(*path), f"unknown key {name}", suggest(str(path[-1]), known)
        )
    check = BROKEN_REDUCER if in_condition else INVALID_VALUE
    if detail["type"] == "missing":
        return check.at(document.locate(*path), f"{name} is missing", f"add {name}")
    expected, help = _expectation(detail)
    return check.at(document.locate(*path), f"{name}: {expected}", help)


def _expectation(detail: ErrorDetails) -> tuple[str, str]:
    """What the value should have been, and help."""
    if detail["type"] == "string_type" and isinstance(detail["input"], dict):
        return "expected text", "quote the text: YAML reads `: ` and `{` as a mapping"
    if detail["type"] in _EXPECTED:
        return f"expected {_EXPECTED[detail['type']]}", "correct the value"
    message = detail["msg"].removeprefix("Value error, ")
    return message.replace("Input should be", "expected"), "correct the value"


def _keys_at(model: type[Shape], path: tuple[Key, ...]) -> list[str]:
    """The keys that the mapping at `path` may have."""
    kind: Any = model
    for step in path:
        kind = _bare(kind)
        kind = get_args(kind)[-1] if get_origin(kind) else members(kind)[str(step)].kind
    return list(members(_bare(kind)))


def _bare(kind: Any) -> Any:
    """The type without its annotations and its `| None`."""
    kind = alternatives(kind)[0]
    return _bare(get_args(kind)[0]) if get_origin(kind) is Annotated else kind
