"""`reducer.py`: the questions and the rules, with no dependency."""

from jevc.emit.code.literals import PYTHON, fill, literal, python_header, quoted
from jevc.emit.code.rules import rule_list, tables
from jevc.emit.target import Job


def render(job: Job) -> str:
    program = job.program
    questions = {id: decision.question for id, decision in program.decisions.items()}
    return fill(
        _MODULE,
        header=python_header(job),
        verdict_names=", ".join(map(quoted, program.verdicts)),
        questions=literal(questions, PYTHON),
        rules=rule_list(program, PYTHON),
        reduce=_REDUCE if program.rules else _REDUCE_WITHOUT_RULES,
        **tables(program, PYTHON),
    )


_REDUCE = '''\
def reduce(answers: Answers, matches: Matches, *, skipped: Collection[str] = ()) -> Verdict:
    """The verdict. Raises ValueError unless each question of `to_ask` has a sound wire answer."""
    asked = {id: _checked(id, answers) for id in to_ask(matches, skipped=skipped)}
    rules = _rules(_Evidence(matches, asked))
    settled = min((r.verdict for r in rules if r.holds), key=VERDICTS.index, default=_OTHERWISE)
    possible = sorted([settled, *(r.verdict for r in _open(rules))], key=VERDICTS.index)
    # What is still unknown gives _ON_UNKNOWN, or the possible extreme that is nearest to it.
    return sorted([possible[0], _ON_UNKNOWN, possible[-1]], key=VERDICTS.index)[1]'''

_REDUCE_WITHOUT_RULES = '''\
def reduce(answers: Answers, matches: Matches, *, skipped: Collection[str] = ()) -> Verdict | None:
    """None, as there are no rules. Raises ValueError unless the wire answers are sound."""
    for id in to_ask(matches, skipped=skipped):
        _checked(id, answers)
    return None'''

_MODULE = '''\
%header
"""The questions for the model, and the rules that turn its answers into a verdict."""

from __future__ import annotations

import operator
from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple

Verdict = Literal[%verdict_names]
Truth = bool | None  # None is unknown
Matches = Mapping[str, Truth]  # by pattern id
Answers = Mapping[str, Any]  # by question id, as the API gives them

MODEL = %model
QUESTIONS: dict[str, dict[str, Any]] = %questions
PATTERNS: list[str] = %patterns
# An earlier verdict outranks a later one.
VERDICTS: list[Verdict] = %verdicts

_OTHERWISE: Verdict = %otherwise
_ON_UNKNOWN: Verdict = %on_unknown
# A noul is no at or below its band, yes at or above it, and unknown inside it.
_BANDS: dict[str, list[float]] = %bands
# A choice or a score is unknown below this confidence.
_FLOORS: dict[str, float] = %floors
# A question cannot be answered from a state that has none of these paths.
_NEEDS: dict[str, list[list[str | int]]] = %needs
_ALWAYS_ASKED: list[str] = %always


def _rules(seen: _Evidence) -> list[_Rule]:
    return %rules


%reduce


def to_ask(matches: Matches, *, skipped: Collection[str] = ()) -> dict[str, dict[str, Any]]:
    """The questions that the patterns leave open, less the `skipped` ones, which stay unknown."""
    for id in PATTERNS:
        if not isinstance(matches.get(id, "missing"), bool | None):
            raise ValueError(f"`matches` needs True, False or None for the pattern `{id}`")
    if strangers := set(skipped) - QUESTIONS.keys():
        raise ValueError(f"`skipped` holds `{min(strangers)}`, which is no question")
    named = {id for rule in _open(_rules(_Evidence(matches, {}))) for id in rule.asks}
    wanted = named.union(_ALWAYS_ASKED).difference(skipped)
    return {id: question for id, question in QUESTIONS.items() if id in wanted}


def unanswerable(state: object) -> set[str]:
    """The questions that name no field which `state` has. Pass them on as `skipped`."""
    return {id for id, paths in _NEEDS.items() if all(_at(state, p) is None for p in paths)}


class _Rule(NamedTuple):
    id: str
    verdict: Verdict
    asks: list[str]
    holds: Truth


class _Evidence(NamedTuple):
    matches: Matches
    answers: Answers

    def matched(self, id: str) -> Truth:
        return self.matches[id]

    def yes(self, id: str) -> Truth:
        low, high = _BANDS[id]
        return self.noul(id, ">=", high) or (False if self.noul(id, "<=", low) else None)

    def noul(self, id: str, sign: str, bound: float) -> Truth:
        return self._compare(id, "noul", sign, bound)

    def confidence(self, id: str, sign: str, bound: float) -> Truth:
        return self._compare(id, "confidence", sign, bound)

    def score(self, id: str, sign: str, level: float) -> Truth:
        return self._compare(id, "score", sign, level) if self._is_sure(id) else None

    def chose(self, id: str, *options: str) -> Truth:
        return self.answers[id]["choice"] in options if self._is_sure(id) else None

    def _is_sure(self, id: str) -> Truth:
        return self.confidence(id, ">=", _FLOORS.get(id, 0))

    def _compare(self, id: str, field: str, sign: str, bound: float) -> Truth:
        compare = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}[sign]
        return bool(compare(self.answers[id][field], bound)) if id in self.answers else None


def _all(*truths: Truth) -> Truth:
    return False if False in truths else None if None in truths else True


def _any(*truths: Truth) -> Truth:
    return True if True in truths else None if None in truths else False


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _open(rules: list[_Rule]) -> list[_Rule]:
    """The unknown rules that outrank every true one."""
    best = min((VERDICTS.index(r.verdict) for r in rules if r.holds), default=len(VERDICTS))
    return [r for r in rules if r.holds is None and VERDICTS.index(r.verdict) < best]


def _checked(id: str, answers: Answers) -> Mapping[str, Any]:
    answer, kind, criteria = answers.get(id), QUESTIONS[id]["type"], QUESTIONS[id].get("criteria")
    if not isinstance(answer, Mapping) or answer.get("type", kind) != kind:
        raise ValueError(f"the answer to `{id}` is missing, or is not a {kind}")
    if kind == "choice" and answer.get("choice") not in list(criteria or ()):
        raise ValueError(f"the answer to `{id}` has a `choice` that is none of its options")
    limits = {"noul": 1} if kind == "noul" else {"confidence": 1}
    if kind == "score":
        limits["score"] = len(criteria or ()) - 1
    for field, most in limits.items():
        value = answer.get(field)
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
            raise ValueError(f"the answer to `{id}` needs a `{field}` from 0 to {most}")
    return answer


def _at(value: object, path: list[str | int]) -> object:
    for step in path:
        if isinstance(value, Mapping):
            value = value.get(step)
        elif step == "length" and isinstance(value, list | tuple | str):
            value = len(value)
        elif isinstance(step, int) and isinstance(value, list | tuple) and step < len(value):
            value = value[step]
        else:
            return None
    return value
'''
