"""All that is known about one subject before the model is asked."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from jevc.program.evaluation import Conclusion, conclude
from jevc.program.logic import Matches
from jevc.program.model import Program


class Plan(NamedTuple):
    program: Program  # with the rules that are judged on this subject
    state: Any  # what the model is sent, in plain dicts and lists
    matches: Matches
    skipped: set[str]  # the decisions that cannot be asked about it
    asked: tuple[str, ...]  # the decisions that the result still depends on
    for_advice: tuple[str, ...] = ()  # further ones, which only advisory rules wait for

    @property
    def questions(self) -> dict[str, Any]:
        return {id: self.program.decisions[id].question for id in (*self.asked, *self.for_advice)}

    def conclude(self, answers: Mapping[str, Any]) -> Conclusion:
        return conclude(self.program, self.matches, answers, self.skipped)
