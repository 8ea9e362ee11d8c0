"""Answers as the API gives them, checked against the question that was asked."""

from collections.abc import Mapping
from typing import Any

from jevc.errors import AnswerError
from jevc.wire.questions import Question

Answer = Mapping[str, Any]

ROUNDING = 0.005  # the API gives two decimals
MOST_MISSING = 0.25  # of the probability, lost or gained in rounding
_NOISE = 1e-6
_NUMBERS = (float, int)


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
    _check_agreement(id, question, answer)
    return answer


def _check_agreement(id: str, question: Question, answer: Answer) -> None:
    """A caller's own answer may leave out probabilities. Those that it gives must fit it."""
    spread = _spread(id, answer.get("probabilities"))
    if not spread:
        return
    names = _names(question)
    chances = [spread.get(name, 0) for name in names]
    is_complete = spread.keys() >= set(names)
    if is_complete and not _adds_up(chances):
        raise AnswerError(f"the answer to `{id}` has `probabilities` that do not add up to 1")
    kind = question["type"]
    if kind == "choice":
        agrees = _is_likeliest(names.index(answer["choice"]), chances)
    else:
        agrees = not is_complete or _fits_score(answer["score"], chances)
    if not agrees:
        raise AnswerError(
            f"the answer to `{id}` has a `{kind}` that its `probabilities` contradict"
        )


def _spread(id: str, given: object) -> dict[str, float]:
    spread = {}
    if isinstance(given, Mapping):
        for name, chance in given.items():
            if not _is_number(chance, 1):
                raise AnswerError(f"the answer to `{id}` needs `probabilities` from 0 to 1")
            spread[str(name)] = chance
    return spread


def _adds_up(chances: list[float]) -> bool:
    """As far as rounding explains. With 200 options that would be any sum from 0 to 2."""
    excess = sum(chances) - 1
    # A chance that shows as 0 was not rounded up.
    rounded = len(chances) - chances.count(0) if excess > 0 else len(chances)
    return abs(excess) <= ROUNDING * rounded + _NOISE and abs(excess) < MOST_MISSING


def _is_likeliest(index: int, chances: list[float]) -> bool:
    return chances[index] >= max(chances) - 2 * ROUNDING - _NOISE


def _fits_score(score: float, chances: list[float]) -> bool:
    """It is the mean of the levels, or on some servers the likeliest level."""
    mean = sum(level * p for level, p in enumerate(chances))
    slack = ROUNDING * (1 + sum(range(len(chances)))) + _NOISE
    return abs(score - mean) <= slack or (
        score == int(score) and _is_likeliest(int(score), chances)
    )


def _names(question: Question) -> list[str]:
    criteria = question["criteria"]
    return list(criteria) if question["type"] == "choice" else list(map(str, range(len(criteria))))


def live_answer(id: str, question: Question, answers: Mapping[str, Any]) -> dict[str, Any]:
    """A server's answer, checked in full and rebuilt, so that nothing else it sent is kept."""
    answer = checked_answer(id, question, answers)
    kind = question["type"]
    sound = {"type": kind, kind: answer[kind]}
    if kind == "noul":
        return sound
    names, spread = _names(question), answer.get("probabilities")
    if not isinstance(spread, Mapping) or spread.keys() != set(names):
        raise AnswerError(f"the answer to `{id}` needs `probabilities` for exactly its criteria")
    sound["probabilities"] = {name: spread[name] for name in names}
    sound["confidence"] = answer["confidence"]
    if kind == "score":  # it only repeats the question, and servers differ in its form
        sound["legend"] = dict(zip(names, question["criteria"], strict=True))
    return sound


def _require_number(id: str, answer: Answer, key: str, most: int) -> None:
    if not _is_number(answer.get(key), most):
        raise AnswerError(f"the answer to `{id}` needs a `{key}` from 0 to {most}")


def _is_number(value: object, most: int) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, bool) and 0 <= value <= most
