"""A program as every host sees it: patterns that are tried first, and then the model."""

import re
from collections.abc import Callable, Iterator

from jevc.emit.policy.backend import Inexact
from jevc.emit.target import Refusal
from jevc.findings.wording import listed
from jevc.matching.patterns import match
from jevc.program.checkpoints import checkpoints_of, new_keys, where_checked
from jevc.program.model import TOOL_CALL, Pattern, Program, Rule

VERDICTS = ("deny", "ask", "allow")
WAY_OUT = "emit `claude-hook`, which carries every rule, or leave this one out with `only`"
_WAY_OUT_BEYOND = "leave it out with `only`, and let `claude-hook` or `jevc enforce` check it"


def model_rules(program: Program) -> list[Rule]:
    return [rule for rule in program.rules.values() if program.decisions.keys() & rule.evidence]


def pattern_rules(program: Program) -> list[Rule]:
    """Strictest first, since a host takes the first that matches."""
    rules = (rule for rule in program.rules.values() if program.patterns.keys() >= {*rule.evidence})
    return sorted(rules, key=lambda rule: program.rank(rule.then))


def patterns_of(program: Program, rule: Rule) -> list[Pattern]:
    """The rule holds if one of these does."""
    if rule.then == "allow":
        raise Inexact("allows by pattern, and such a rule would skip the host's own checks")
    if rule.unless:
        raise Inexact("has an `unless`, and the host has no exemptions from a pattern")
    if any(len(clause) != 1 or not clause[0].value for clause in rule.when):
        raise Inexact("joins or negates patterns, and the host tests one at a time")
    return [program.patterns[clause[0].id] for clause in rule.when]


def tests_only_tool(pattern: Pattern) -> bool:
    return pattern.tests().keys() == {"tool"}


def allow_only(pattern: Pattern, *keys: str) -> None:
    """Every lowering of a pattern goes through this, so a key that is new is refused."""
    others = sorted(pattern.tests().keys() - set(keys))
    if others:
        raise Inexact(f"tests {listed(others)} in `{pattern.id}`, which the host cannot test there")


def takes_tool(pattern: Pattern, tool: str) -> bool:
    return bool(match(Pattern(pattern.id, tool=pattern.tool), {"tool": tool}))


def without_tool(pattern: Pattern, *tools: str) -> Pattern:
    """For a host's form that applies to these tools, whatever the pattern's `tool` says."""
    if not all(takes_tool(pattern, tool) for tool in tools):
        raise Inexact(f"limits `{pattern.id}` to other tools than {listed(tools)}")
    return pattern._replace(tool=())


def program_refusals(program: Program, name: str) -> Iterator[Refusal]:
    if not program.rules:
        yield Refusal(None, f"`{name}` carries rules, and there is none", f"remove `{name}`")
    if program.state not in (None, TOOL_CALL):
        reason = f"`{name}` judges tool calls, and this program has another `state`"
        yield Refusal(None, reason, "emit a code target, such as `python`")
    used = {program.otherwise, program.on_unknown, *(rule.then for rule in program.rules.values())}
    ranked = [verdict for verdict in program.verdicts if verdict in used]
    if ranked != [verdict for verdict in VERDICTS if verdict in used]:
        reason = f"`{name}` knows {listed(VERDICTS)}, in that order, and not {listed(ranked)}"
        yield Refusal(None, reason, "use those verdicts, or emit a code target")
    yield from _rule_refusals(program, name)


def _rule_refusals(program: Program, name: str) -> Iterator[Refusal]:
    for rule in program.rules.values():
        why = _why_beyond_a_call(program, rule)
        if why:
            yield refusal(name, rule, why, _WAY_OUT_BEYOND)


def _why_beyond_a_call(program: Program, rule: Rule) -> str | None:
    for id in rule.evidence:
        if id in program.patterns and new_keys(program.patterns[id]):
            keys = listed(new_keys(program.patterns[id]))
            return f"tests {keys} in `{id}`, and the host sees no change and no earlier step"
    if rule.advisory:
        return "is `advisory`, and the host can only stop a call or pass it"
    if checkpoints_of(program, rule) != ("call",):
        return f"is checked {where_checked(program, rule)}, and the host sees only a call"
    return None


def wrapper_caveats(program: Program, host: str) -> Iterator[str]:
    if program.wrappers and any(pattern.command for pattern in program.patterns.values()):
        yield (
            f"{host} is not told of the spec's `wrappers`, so it may miss a command behind "
            f"{listed(program.wrappers)}."
        )


def pattern_refusals(
    program: Program, name: str, lower: Callable[[Pattern], object]
) -> Iterator[Refusal]:
    for rule in pattern_rules(program):
        try:
            for pattern in patterns_of(program, rule):
                lower(pattern)
        except Inexact as error:
            yield refusal(name, rule, str(error))


def default_refusals(program: Program, name: str) -> Iterator[Refusal]:
    """For a host that can only add to what the agent's own permissions say."""
    if program.otherwise != "allow":
        reason = f"`{name}` cannot give `{program.otherwise}` to every call that no rule matches"
        yield Refusal(None, reason, "emit `claude-hook`, or remove `otherwise`")


def refusal(name: str, rule: Rule, reason: str, way_out: str = WAY_OUT) -> Refusal:
    return Refusal(rule.id, f"`{name}` cannot carry `{rule.id}`: it {reason}", way_out)


def tool_names(pattern: Pattern, syntax: str) -> tuple[str, ...]:
    """The pattern's globs for tools, if all are in the part of their syntax that the host has."""
    allow_only(pattern, "tool")
    for glob in pattern.tool:
        if not re.fullmatch(syntax, glob, re.ASCII):
            raise Inexact(f"has the glob `{glob}` in `{pattern.id}`; list the tools by name")
    return pattern.tool
