"""Value types for the files that users write. A scalar takes the type that its key expects."""

from typing import Annotated, Any

from jevc.files.document import Plain, typed
from jevc.files.shapes import After, Before, Limits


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


Text = Annotated[str, Before(_text)]
Number = Annotated[float, Before(typed)]
Fraction = Annotated[float, Limits(ge=0, le=1), Before(typed)]
Count = Annotated[int, Limits(ge=1), Before(typed)]
Flag = Annotated[bool, Before(typed)]
Free = Annotated[Any, Before(typed)]
Wording = Annotated[Any, Before(_wording)]
Criteria = Annotated[Any, Before(_criteria)]

_ONE_OR_MORE = str | list[str | int | bool]
Words = Annotated[
    list[Text],
    After(_filled),
    Before(as_list, takes=_ONE_OR_MORE),
]
Paths = Annotated[list[Text], Before(_items, takes=str | list[str])]

# A key with nothing under it yet is an empty section.
SECTION = Before(_section)
ITEMS = Before(_items)
