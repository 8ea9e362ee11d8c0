"""A lifted rule is a hypothesis, so each new one is tried on the project's recent commits."""

from collections.abc import Iterator
from contextlib import suppress

from jevc.analysis.fingerprint import content, evidence_of
from jevc.backtest.commits import backtest_commits
from jevc.backtest.counts import Backtest, RuleCount
from jevc.backtest.printers import Tested, as_text
from jevc.errors import JevcError
from jevc.findings.catalog.lift import NOISY_RULE
from jevc.findings.model import Finding
from jevc.lift.response import LiftResponse
from jevc.program.model import TOOL_CALL, Program, Rule
from jevc.prose.statements import clipped
from jevc.spec.model import Spec

_MOST_STOPPED = 0.05
_LEAST_FIRINGS = 2  # in a short history one commit is over that share, and shows nothing
_TITLE = "The new rules"
_HELP = (
    "if those commits are honest work, narrow the rule, or give it `advisory: true`; if it binds "
    "the agent alone, give it `at: [call, stop]`"
)


def tried(root: str, before: Program, spec: Spec) -> Tested:
    """The backtest of the rules that are new, or that now mean something else."""
    after = spec.program
    known = [_meaning(before, rule) for rule in before.rules.values()]
    rules = {id: rule for id, rule in after.rules.items() if _meaning(after, rule) not in known}
    program = after._replace(rules=rules)
    backtest = Backtest()
    if rules and program.state == TOOL_CALL:
        with suppress(JevcError):  # a project outside git has no history to try them on
            [backtest] = backtest_commits(root, [program], outs=[spec.out])
    return Tested(_TITLE, program, backtest)


def report(tested: Tested) -> list[str]:
    return as_text([tested], None).split("\n") if tested.backtest.judged else []


def noisy_rules(tested: Tested, response: LiftResponse) -> Iterator[Finding]:
    """The rules that would have failed too many commits. An advisory one fails none."""
    judged = tested.backtest.judged
    for id, count in tested.backtest.rules.items():
        rule = tested.program.rules[id]
        if rule.advisory or rule.then == tested.program.otherwise:
            continue
        if count.fired >= _LEAST_FIRINGS and count.fired / judged > _MOST_STOPPED:
            headline = f"`{id}` would have stopped {count.fired} of the last {judged} commits"
            message = "\n".join((headline, *_examples(count)))
            yield NOISY_RULE.at(response.locate_entry(id, *rule.evidence), message, _HELP)


def _meaning(program: Program, rule: Rule) -> tuple[Rule, list[str]]:
    evidence = evidence_of(program)
    return rule._replace(reason=None, sources=()), [content(evidence[id]) for id in rule.evidence]


def _examples(count: RuleCount) -> Iterator[str]:
    for example in count.examples:
        if example.is_certain:
            parts = filter(None, (example.title, example.path, example.text))
            yield clipped(f"{example.where[:7]} {': '.join(parts)}")
