"""Rules that can never decide, and rules that others make needless."""

from collections.abc import Iterator, Set
from functools import cache

from jevc.analysis.encoding import Encoding
from jevc.analysis.examples import Proof
from jevc.analysis.formulas import Values
from jevc.analysis.solver import Solver
from jevc.findings.catalog.analysis import REDUNDANT_RULE, UNREACHABLE_RULE


def dead_rules(encoding: Encoding) -> Iterator[Proof]:
    formulas, true, ranks = encoding.formulas, encoding.true, encoding.ranks

    @cache
    def none_true(rank: int) -> Solver:
        rules = (true[n] if at <= rank else formulas.false for n, at in enumerate(ranks))
        return Solver(formulas, map(formulas.negate, rules))

    examples: dict[int, Values] = {}
    dead: set[int] = set()
    for index, rank in enumerate(ranks):
        if none_true(rank).can(true[index], {index}):
            continue
        values = Solver(formulas).example(true[index])
        if values is None:
            yield _contradictory(encoding, index)
            dead.add(index)
        elif not none_true(rank - 1).can(true[index]):
            yield _outranked(encoding, index, values)
            dead.add(index)
        else:
            examples[index] = values
    # From the end, so that of two rules that say the same it is the later one that goes.
    for index, values in reversed(examples.items()):
        dead.add(index)
        decides_alone = none_true(ranks[index]).can(true[index], dead)
        if decides_alone or _matters_unknown(encoding, index, dead):
            dead.remove(index)
        else:
            yield _redundant(encoding, index, values, dead)


def _matters_unknown(encoding: Encoding, index: int, without: Set[int]) -> bool:
    """Whether a rule that is never true alone still moves a verdict by being unknown."""
    not_false = encoding.not_false[index]
    if not_false is encoding.true[index]:
        return False
    if encoding.program.unknown_always:  # any doubt may count, and the levels do not say whose
        return True
    for level in map(encoding.level, range(len(encoding.program.verdicts) - 1)):
        if level.raising.get(index) is not_false and level.missed.can(not_false, without):
            return True
        lowers = level.by_default and level.lowering.get(index) is not_false
        if lowers and level.untouched.can(not_false, without):
            return True
    return False


def _contradictory(encoding: Encoding, index: int) -> Proof:
    rule, solver = encoding.rules[index], Solver(encoding.formulas)
    values = solver.example(encoding.truth(rule.when)[0])
    cause = "its `unless` leaves nothing of its `when`"
    if values is None:
        first_test = encoding.truth((rule.when[0][:1],))[0]
        values = solver.example(first_test) or encoding.inputs.rest
        cause = "no input passes all of its tests"
    example = encoding.inputs.example(0, values, encoding.named_by([index]))
    return Proof(
        UNREACHABLE_RULE,
        rule.id,
        f"`{rule.id}` can never hold: {cause}\nFor example, it does not hold when {example.text}.",
        "correct its tests, or remove the rule",
        example,
    )


def _outranked(encoding: Encoding, index: int, values: Values) -> Proof:
    rule = encoding.rules[index]
    winner = _best_true(encoding, values, {index})
    other = encoding.rules[winner]
    example = encoding.inputs.example(0, values, encoding.named_by([index, winner]))
    return Proof(
        UNREACHABLE_RULE,
        rule.id,
        f"`{rule.id}` never decides: whenever it holds, so does a rule above `{rule.then}`\n"
        f"For example, when {example.text}, `{other.id}` gives `{other.then}`.",
        f"to make an exception, put it in the `unless` of `{other.id}`; otherwise remove the rule",
        example,
    )


def _redundant(encoding: Encoding, index: int, values: Values, dead: Set[int]) -> Proof:
    rule = encoding.rules[index]
    winner = _best_true(encoding, values, dead)
    other = encoding.rules[winner]
    example = encoding.inputs.example(0, values, encoding.named_by([index, winner]))
    return Proof(
        REDUNDANT_RULE,
        rule.id,
        f"`{rule.id}` changes no verdict: other rules cover all that it covers\n"
        f"For example, when {example.text}, `{other.id}` already gives `{other.then}`.",
        f"remove the rule, and move its `source`, if it has one, to `{other.id}`",
        example,
    )


def _best_true(encoding: Encoding, values: Values, without: Set[int]) -> int:
    encoding.formulas.spend(4 * len(encoding.true))
    true = (n for n, rule in enumerate(encoding.true) if n not in without and rule.holds(values))
    return min(true, key=encoding.ranks.__getitem__)
