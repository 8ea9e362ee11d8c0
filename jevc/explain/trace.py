"""How one state gets its verdict, from the patterns and from answers already recorded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from jevc.cases.answers import recorded_answers
from jevc.cases.recording import read_recording
from jevc.explain.layout import Row, View, block, one_line
from jevc.files.source import Source
from jevc.findings.model import InvalidInput
from jevc.findings.wording import listed
from jevc.matching.call import Call
from jevc.matching.checkout import Disk
from jevc.matching.fields import value_holds
from jevc.matching.patterns import match_action, match_call
from jevc.program import logic
from jevc.program.answers import answer_text
from jevc.program.checkpoints import call_part, new_keys
from jevc.program.evaluation import is_uncertain
from jevc.program.model import Pattern, Program, Rule, Truth
from jevc.program.plan import Plan
from jevc.program.possible_verdicts import possible_verdicts
from jevc.program.state import value_at
from jevc.prose.statements import clipped
from jevc.runtime.plan import plans
from jevc.runtime.reasons import doubt_about
from jevc.wire.answers import Answer


def trace(view: View, source: Source, state: object, root: str) -> str:
    """Raises StateError for a state that `jevc.evaluate` would refuse."""
    planned = plans(view.spec.program._replace(root=root, checkouts=Disk()), state)
    call = min(planned, key=_rank_before_asking)
    asked = list(call.questions)
    path = view.spec.recording
    recording = read_recording(source, path if asked else None)
    found = recorded_answers(call.program, call.state, asked, recording.entries, path)
    if recording.findings or found.findings:
        raise InvalidInput(*recording.findings or found.findings[:1])
    missing = set(asked) - found.answers.keys()
    return _Trace(
        view, call.program, call.state, call.matches, found.answers, call.skipped, missing
    ).text()


def _rank_before_asking(plan: Plan) -> tuple[int, int]:
    """Of the files that a call shows, the one that fares worst is traced."""
    program = plan.program
    truths = logic.rule_truths(program, plan.matches, {})
    verdict = logic.verdict_of(program, truths) or program.otherwise
    return program.rank(verdict), list(truths.values()).count(False)


@dataclass(frozen=True)
class _Trace:
    view: View
    program: Program
    state: Any
    matches: Mapping[str, Truth]
    answers: Mapping[str, Answer]
    skipped: set[str]  # the state has none of their fields
    missing: set[str]  # they would be asked, and no answer is recorded

    @cached_property
    def call(self) -> Call:
        return Call.of(self.program, self.state)

    @cached_property
    def truths(self) -> dict[str, Truth]:
        return logic.rule_truths(self.program, self.matches, self.answers)

    @cached_property
    def live(self) -> list[Rule]:
        """The true rules and the open ones, strictest first."""
        true = [rule for id, rule in self.program.rules.items() if self.truths[id]]
        rules = true + logic.open_rules(self.program, self.truths)
        return sorted(rules, key=lambda rule: self.program.rank(rule.then))

    def text(self) -> str:
        rows = [row for rule in self.live for row in self._rule_rows(rule)]
        return block(
            self._headline(),
            [*rows, *self._exemptions(), *self._left_for_later(), *self._model_rows()],
        )

    def _headline(self) -> str:
        program = self.program
        verdict = logic.verdict_of(program, self.truths)
        if verdict is None:
            return "no verdict: the spec has no rules"
        still_open = logic.open_rules(program, self.truths)
        settled = logic.best_true_verdict(program, self.truths) or program.otherwise
        possible = possible_verdicts(program, self.matches, self.answers, self.missing)
        if len(possible) > 1:
            return f"undecided: from {possible[-1]} to {possible[0]}, as the model answers"
        if verdict != settled:
            return f"{verdict}: cannot tell whether a rule applies"
        deciding = [rule for rule in logic.true_rules(program, self.truths) if rule.then == verdict]
        if not deciding:
            return f"{verdict}: no rule {'is known to apply' if still_open else 'applies'}"
        reasons = one_line([*dict.fromkeys(rule.reason for rule in deciding)])
        return f"{verdict}: {reasons}" if reasons else verdict

    def _rule_rows(self, rule: Rule) -> Iterator[Row]:
        holds = self.truths[rule.id]
        gives = "gives" if holds else "may give"
        if rule.advisory:
            gives = "advises"
        yield "rule", f"{rule.id} {gives} {rule.then} ({self.view.entry_at(rule.id)})"
        yield from self.view.sources(rule.id)
        wanted_false = {test.id for test in chain(*rule.when) if test.value is False}
        for id in rule.evidence:
            name = "" if id == rule.id else f"{id}: "
            if id in self.skipped and not holds:
                fields = " or ".join(f"`{path}`" for path in self.program.decisions[id].needs)
                yield "unknown", f"{name}not asked, since the state has no {fields}"
            elif self.matches.get(id):
                yield "matched", name + self._matching_part(self.program.patterns[id])
            elif id in self.matches and self.matches[id] is None and not holds:
                doubt = doubt_about(self.program.patterns[id], self.call)
                yield "unknown", name + (doubt or "The call does not show it.")
            elif self.matches.get(id) is False and id in wanted_false:
                yield "no match", id

    def _matching_part(self, pattern: Pattern) -> str:
        part = call_part(pattern)
        if not part.tests():
            return f"{listed(new_keys(pattern))}, on what this call shows"
        value = value_at(self.state, part.field) if part.field else None
        if value is not None and value_holds(part, value):
            return f"`{part.field}` is {clipped(repr(value), 80)}"
        for action in self.call.actions:
            if action.command and action.command.text and match_action(part, self.call, action):
                return clipped(" ".join(action.command.text.split()))
        names = [self.call.fields.get(name) for name in ("tool", "path")]
        return " ".join(str(name) for name in names if name)

    def _exemptions(self) -> Iterator[Row]:
        """The rules that would hold but for an exception."""
        patterns = self.program.patterns
        unexcepted = {
            id: match_call(pattern._replace(except_args=()), self.call)
            for id, pattern in patterns.items()
            if pattern.except_args and not new_keys(pattern)
        }
        for id, rule in self.program.rules.items():
            if self.truths[id] is False:
                for key, bare, matches in (
                    ("unless", rule._replace(unless=()), self.matches),
                    ("except_args", rule, {**self.matches, **unexcepted}),
                ):
                    if logic.rule_truth(self.program, bare, matches, self.answers):
                        yield "exempt", f"from {id}, by `{key}` ({self.view.entry_at(id)})"
                        break

    def _left_for_later(self) -> Iterator[Row]:
        """The rules that this call might break in a way that it does not show."""
        whole = self.view.spec.program
        later = []
        for id, rule in whole.rules.items():
            if self.truths.get(id) is not False or not self.program.rules[id].when:
                continue
            if logic.rule_truth(self.program, rule, self.matches, self.answers) is None:
                later.append(id)
        if later:
            yield "skipped", f"{listed(later, most=5)}: about a change that this call does not show"

    def _model_rows(self) -> Iterator[Row]:
        decisions = self.program.decisions
        for id, answer in self.answers.items():
            doubt = ", which is uncertain" if is_uncertain(decisions[id], answer) else ""
            yield "recorded", f"{id} is {answer_text(decisions[id], answer)}{doubt}"
        for id in filter(self.missing.__contains__, decisions):
            yield "to ask", f"{id}: {clipped(one_line(decisions[id].instructions))}"
        if self.missing:
            yield "model", "not called: add this state as a case, and `jevc eval` records it"
        else:
            yield "model", f"{self.program.model}, replayed" if self.answers else "not needed"
