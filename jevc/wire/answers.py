"""Answers as the API gives them, checked against the question that was asked."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import AnswerError
from jevc.wire.questions import Question

Answer = Mapping[str, Any]

ROUNDING = 0.005  # the API gives two decimals


def checked_answer(id: str, question: Question, answers: Mapping[str, Any]) -> Answer:
    """The answer to `id`, once every field that a verdict can depend on is known to be sound.

    No message shows a value from the answer: a broken server may echo the state there.
    """
    answer = answers.get(id)
    kind = question["type"]
    if not isinstance(answer, Mapping):
        raise AnswerError(f"the answer to `{id}` is missing, or is not an object")
    if answer.get("type", kind) != kind:
        raise AnswerError(f"the answer to `{id}` is not a {kind}")
    if kind == "noul":
        _require_number(id, answer, "noul", 1)
        return answer
    if kind == "score":
        _require_number(id, answer, "score", len(question["criteria"]) - 1)
    elif not isinstance(answer.get("choice"), str) or answer["choice"] not in question["criteria"]:
        raise AnswerError(f"the answer to `{id}` has a `choice` that is none of its options")
    _require_number(id, answer, "confidence", 1)
    return answer


def live_answer(id: str, question: Question, answers: Mapping[str, Any]) -> dict[str, Any]:
    """A server's answer, checked in full and rebuilt, so that nothing else it sent is kept."""
    answer = checked_answer(id, question, answers)
    kind = question["type"]
    sound = {"type": kind, kind: answer[kind]}
    if kind == "noul":
        return sound
    criteria = question["criteria"]
    names = list(criteria) if kind == "choice" else [str(n) for n in range(len(criteria))]
    sound["probabilities"] = _probabilities(id, answer.get("probabilities"), names)
    sound["confidence"] = answer["confidence"]
    if kind == "score":  # it only repeats the question, and servers differ in its form
        sound["legend"] = dict(zip(names, criteria, strict=True))
    return sound


def _probabilities(id: str, spread: object, names: list[str]) -> dict[str, float]:
    if not isinstance(spread, Mapping) or spread.keys() != set(names):
        raise AnswerError(f"the answer to `{id}` needs `probabilities` for exactly its criteria")
    if not all(_is_number(p, 1) for p in spread.values()):
        raise AnswerError(f"the answer to `{id}` needs `probabilities` from 0 to 1")
    total = sum(spread.values())
    if abs(total - 1) > ROUNDING * len(names) + 1e-6:
        raise AnswerError(f"the answer to `{id}` has `probabilities` that do not add up to 1")
    return {name: spread[name] for name in names}


def _require_number(id: str, answer: Answer, key: str, most: int) -> None:
    if not _is_number(answer.get(key), most):
        raise AnswerError(f"the answer to `{id}` needs a `{key}` from 0 to {most}")


def _is_number(value: object, most: int) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most
