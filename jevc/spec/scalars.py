"""Value types for the files that users write. A scalar takes the type that its key expects."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from jevc.files.document import Plain, typed


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _text(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("expected text, and this is empty")
    return str(value) if isinstance(value, Plain) else value


def _wording(value: Any) -> Any:
    """A lone scalar is text, so `404` and `true` can describe an option."""
    is_text = isinstance(value, Plain) and typed(value) is not None
    return str(value) if is_text else typed(value)


def _criteria(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _wording(item) for key, item in value.items()}
    return [_wording(item) for item in value] if isinstance(value, list) else _wording(value)


def _section(value: Any) -> Any:
    return {} if isinstance(value, Plain) and not value else value


def _items(value: Any) -> Any:
    return [] if isinstance(value, Plain) and not value else as_list(value)


def _filled(values: list[Any]) -> list[Any]:
    if not values:
        raise ValueError("expected at least one item")
    return values


Text = Annotated[str, BeforeValidator(_text)]
Number = Annotated[float, BeforeValidator(typed)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(typed)]
Count = Annotated[int, Field(ge=1), BeforeValidator(typed)]
Flag = Annotated[bool, BeforeValidator(typed)]
Free = Annotated[Any, BeforeValidator(typed)]
Wording = Annotated[Any, BeforeValidator(_wording)]
Criteria = Annotated[Any, BeforeValidator(_criteria)]

_ONE_OR_MORE = str | list[str | int | bool]
Words = Annotated[
    list[Text],
    AfterValidator(_filled),
    BeforeValidator(as_list, json_schema_input_type=_ONE_OR_MORE),
]
Paths = Annotated[list[Text], BeforeValidator(_items, json_schema_input_type=str | list[str])]

# A key with nothing under it yet is an empty section.
SECTION = BeforeValidator(_section)
ITEMS = BeforeValidator(_items)
