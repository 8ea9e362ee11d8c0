"""Answers as the API gives them, checked against the question that was asked."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import AnswerError
from jevc.wire.questions import Question

Answer = Mapping[str, Any]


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


def _require_number(id: str, answer: Answer, key: str, most: int) -> None:
    value = answer.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise AnswerError(f"the answer to `{id}` needs a `{key}` from 0 to {most}")
