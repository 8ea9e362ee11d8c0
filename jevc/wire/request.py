"""Request bodies: what the API would accept and answer wrongly is refused before it is sent."""

import contextlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from jevc.errors import ProgramError, StateError
from jevc.limits import NESTING
from jevc.wire.questions import (
    MAX_LEVELS,
    MAX_OPTIONS,
    MIN_OPTIONS,
    OVERHEAD_TOKENS,
    QUESTION_TOKENS,
    REQUEST_TOKENS,
    Question,
    estimate_tokens,
    remembered,
)

Questions = Mapping[str, Question]
Steps = Sequence[str | int]

_FIELD_NAME = re.compile(r"[A-Za-z_]{1,32}")  # any other key may be data: an address, a token
_SURROGATE = re.compile("[\ud800-\udfff]")
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)
_STRICT = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_NO_OBJECT = "is not a JSON object"

_question_tokens = remembered(estimate_tokens)


def plain_state(state: object) -> Any:
    """The state in plain dicts and lists. Raises StateError if it is empty or is not JSON."""
    if _is_pydantic(state):
        state = _dumped(state, [])
    if state is not None and not isinstance(state, str | Mapping | list | tuple):
        raise StateError(f"the state must be text, a dict or a list, not `{type(state).__name__}`")
    if not state or (isinstance(state, str) and state.isspace()):
        raise StateError("the state is empty")
    return _plain(state, [])


def place(steps: Steps) -> str:
    """How a message names a part of the state."""
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return f"`{path.removeprefix('.')}` in the state" if steps else "the state"


def _plain(value: object, steps: list[str | int]) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        raise _not_json(steps, "it is not a finite number")
    if value is None or isinstance(value, str | int | float):
        return value
    if len(steps) + 1 >= NESTING:  # the request body is one more level
        raise StateError(f"the state is nested {NESTING} levels deep or more, or holds itself")
    if isinstance(value, list | tuple):
        return [_plain(item, [*steps, index]) for index, item in enumerate(value)]
    if isinstance(value, Mapping):
        return _plain_mapping(value, steps)
    if _is_pydantic(value):
        return _plain(_dumped(value, steps), steps)
    raise _not_json(steps, f"its type is `{type(value).__name__}`")


def _plain_mapping(value: Mapping[Any, Any], steps: list[str | int]) -> dict[str, Any]:
    if not all(isinstance(key, str) for key in value):
        raise _not_json(steps, "it has a key that is not text")
    return {key: _plain(item, [*steps, key]) for key, item in value.items()}


def _is_pydantic(value: object) -> bool:
    return hasattr(type(value), "__pydantic_serializer__") and hasattr(value, "model_dump")


def _dumped(model: Any, steps: Steps) -> Any:
    """By alias, as the model's JSON Schema names its fields. Pydantic's errors quote the value."""
    with contextlib.suppress(ValueError, TypeError):
        return model.model_dump(mode="json", by_alias=True, warnings=False)
    raise _not_json(steps, f"Pydantic cannot serialise this `{type(model).__name__}`")


def _not_json(steps: Steps, why: str) -> StateError:
    shown = [s if isinstance(s, int) or _FIELD_NAME.fullmatch(s) else "*" for s in steps]
    return StateError(f"{place(shown)} is not JSON: {why}")


def check_questions(questions: Questions) -> None:
    if not questions:
        raise ProgramError("there is no question to ask")
    for id, question in questions.items():
        if not id:
            raise ProgramError("the question `` has an empty id")
        why = _why_unsound(question) if isinstance(question, Mapping) else _NO_OBJECT
        if why:
            raise ProgramError(f"the question `{id}` {why}")


@remembered
def _why_unsound(question: Question) -> str | None:
    if _json_text(question) is None:
        return _NO_OBJECT
    for key in question:
        if key not in ("type", "instructions", "criteria"):
            return f"has the key `{key}`, which the API would ignore"
    match question.get("type"):
        case "noul":
            return _why_no_noul(question.get("instructions"), question.get("criteria"))
        case "choice":
            return _why_no_choice(question.get("criteria"))
        case "score":
            return _why_no_score(question.get("criteria"))
    return "needs the type `noul`, `choice` or `score`"


def _why_no_noul(instructions: object, criteria: object) -> str | None:
    sides = {} if criteria is None else criteria
    if not isinstance(sides, Mapping) or sides.keys() - {"true", "false"}:
        return "may have only the criteria `true` and `false`"
    return None if instructions or any(sides.values()) else "needs instructions or criteria"


def _why_no_choice(options: object) -> str | None:
    if not isinstance(options, Mapping) or not MIN_OPTIONS <= len(options) <= MAX_OPTIONS:
        return f"needs a map of {MIN_OPTIONS} to {MAX_OPTIONS} options"
    is_named = all(isinstance(option, str) for option in options)
    return None if is_named else "has an option whose name is not text"


def _why_no_score(levels: object) -> str | None:
    if not isinstance(levels, list | tuple) or not MIN_OPTIONS <= len(levels) <= MAX_LEVELS:
        return f"needs a list of {MIN_OPTIONS} to {MAX_LEVELS} levels"
    return "has a level with no description" if None in levels else None


def batches(state: Any, questions: Questions) -> list[dict[str, Question]]:
    """The questions in order, in as few requests as the token budget allows. `state` is plain."""
    text = _json_text(state)
    if text is None:
        raise StateError("the state is not JSON: it holds invalid Unicode or an oversized integer")
    fixed = OVERHEAD_TOKENS + estimate_tokens(text)
    found: list[dict[str, Question]] = []
    room = 0
    for id, question in questions.items():
        tokens = _question_tokens(question)
        if fixed + tokens > QUESTION_TOKENS:
            raise StateError(
                f"the state and the question `{id}` come to about {fixed + tokens:,} tokens, "
                f"and the model takes {QUESTION_TOKENS:,}",
                help="send less",
            )
        if tokens > room:
            found.append({})
            room = REQUEST_TOKENS - fixed
        found[-1][id] = question
        room -= tokens
    return found


def request_tokens(state: Any, questions: Questions) -> int:
    """A rough count of the input tokens that asking would be billed for."""
    repeated = len(batches(state, questions)) * (OVERHEAD_TOKENS + estimate_tokens(state))
    return repeated + sum(map(estimate_tokens, questions.values()))


def request_body(model: str, state: Any, questions: Questions) -> bytes:
    body = {"state": state, "model": model, "questions": questions}
    return _COMPACT.encode(body).encode()


def _json_text(value: object) -> str | None:
    try:
        text = _STRICT.encode(value)
    except (TypeError, ValueError):
        return None
    return text if text.isascii() or not _SURROGATE.search(text) else None
