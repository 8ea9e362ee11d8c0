import itertools
import os
import random
import re

import pytest

from jevc.analysis.analyse import analyse
from jevc.analysis.compare import compare
from jevc.analysis.formulas import Formulas
from jevc.analysis.solver import Solver
from jevc.program.logic import banded, rule_truths, verdict_of
from jevc.program.model import DEFAULT_VERDICTS
from tests.analysis.worlds import answers_to, evaluate, evaluate_text, small_program, worlds
from tests.support.programs import CUTS

ROUNDS = int(os.environ.get("JEVC_TEST_ROUNDS", 150))


def entries(findings, check):
    return {finding.entry for finding in findings if finding.check.name == check}


def without(program, truths, ids):
    rules = {id: rule for id, rule in program.rules.items() if id not in ids}
    return verdict_of(program._replace(rules=rules), {id: truths[id] for id in rules})


def true_ranks(program, truths, skipped=()):
    return [
        program.rank(r.then) for id, r in program.rules.items() if truths[id] and id not in skipped
    ]


def unreachable_rules(program, table):
    return {
        id
        for id, rule in program.rules.items()
        if not any(t[id] and min(true_ranks(program, t)) == program.rank(rule.then) for t in table)
    }


def is_needless(program, table, id, dead):
    rank = program.rank(program.rules[id].then)
    covered = all(
        min(true_ranks(program, t, {id, *dead}), default=99) <= rank for t in table if t[id]
    )
    return covered and all(
        without(program, t, dead) == without(program, t, {id, *dead}) for t in table
    )


def has_dip(program, every, id):
    answers = answers_to(id, [program])
    has_band = any(
        c.id == id and c.op == "is" for r in program.rules.values() for c in r.conditions
    )
    for matches, others in every:
        if others.get(id) != answers[0]:
            continue
        truths = (rule_truths(program, matches, others | {id: answer}) for answer in answers)
        ranks = [program.rank(verdict_of(program, truth)) for truth in truths]
        for n in range(1, len(ranks) - 1):
            ends = max(min(ranks[:n]), min(ranks[n + 1 :]))
            in_band = has_band and banded(program.decisions[id], answers[n]["noul"]) is None
            if ranks[n] > (max(ends, program.rank(program.on_unknown)) if in_band else ends):
                return True
    return False


def has_effect(program, every, table, id):
    seen = {}
    for (matches, answers), truths in zip(every, table, strict=True):
        others = sorted((k, repr(v)) for k, v in (matches | answers).items() if k != id)
        if seen.setdefault((id in answers, *others), truths) != truths:
            return True
    return False


def assert_reproduces(program, finding):
    text = finding.message.partition("\n")[2]
    if finding.check.name == "non-monotonic-verdict":
        steps = re.findall(r"`(\w+)` at (\d+(?:\.\d+)?)", text.rpartition("it is ")[2])
        for verdict, noul in steps:
            answer = {finding.entry: {"noul": float(noul)}}
            assert evaluate(program, finding.example, **answer).verdict == verdict
            assert evaluate_text(program, text, **answer).verdict == verdict
        low, middle, high = (program.rank(verdict) for verdict, _ in steps)
        assert middle > max(low, high)
        assert sorted(steps, key=lambda step: float(step[1])) == steps
        return
    result = evaluate(program, finding.example)
    assert evaluate_text(program, text).verdict == result.verdict
    truths = rule_truths(program, finding.example.matches, finding.example.answers)
    if winner := re.search(r"`(\w+)` (already )?gives `(\w+)`", text):
        assert truths[finding.entry] and truths[winner[1]]
        assert program.rank(result.verdict) <= program.rank(winner[3])
    elif verdict := re.search(r"the verdict is `(\w+)`", text):
        assert result.verdict == verdict[1]
    else:
        assert "it does not hold" in text and not truths[finding.entry]


@pytest.mark.parametrize("kinds", [("noul",), ("noul", "choice", "score")])
@pytest.mark.slow
def test_findings_agree_with_brute_force(kinds):
    rng, seen = random.Random(1), set()
    for _ in range(ROUNDS):
        program = small_program(rng, kinds=kinds)
        if (every := worlds(program)) is None:
            continue
        table = [rule_truths(program, *world) for world in every]
        findings = analyse(program)
        seen |= {finding.check.name for finding in findings}
        for finding in findings:
            assert_reproduces(program, finding)

        dead = unreachable_rules(program, table)
        assert entries(findings, "unreachable-rule") == dead
        for id in reversed(program.rules):
            if id in entries(findings, "redundant-rule"):
                assert is_needless(program, table, id, dead)
                assert all(without(program, t, {id}) == verdict_of(program, t) for t in table)
                dead.add(id)
            elif id not in dead:
                assert not is_needless(program, table, id, dead)
        live = [rule for id, rule in program.rules.items() if id not in dead]

        expected = {program.otherwise, *(rule.then for rule in live)}
        if program.verdicts != DEFAULT_VERDICTS:
            expected |= set(program.verdicts) - {program.on_unknown}
        told = re.findall(
            r"no input gives the verdict `(\w+)`", " ".join(f.message for f in findings)
        )
        given = {verdict_of(program, truths) for truths in table}
        assert set(told) - {program.on_unknown} == expected - given - {program.on_unknown}
        assert given.isdisjoint(told)
        can_doubt = any(truths[rule.id] is None for truths in table for rule in live)
        is_counted_on = program.verdicts != DEFAULT_VERDICTS or program.on_unknown != "ask"
        if (can_doubt and is_counted_on) or program.on_unknown in expected:
            assert program.on_unknown in {*given, *told}

        named = {id for rule in program.rules.values() for id in rule.evidence}
        idle = {id for r in live for id in r.evidence if not has_effect(program, every, table, id)}
        unnamed = {*program.patterns, *program.decisions} - named
        assert entries(findings, "unused-evidence") == unnamed | idle

        nouls = [id for id, decision in program.decisions.items() if decision.kind == "noul"]
        dipping = {id for id in nouls if has_dip(program, every, id)}
        assert entries(findings, "non-monotonic-verdict") == dipping
    assert len(seen) >= 4 and "analysis-undecided" not in seen


def test_no_rule_is_called_needless_whose_doubt_counts_under_always():
    rng, removed = random.Random(4), 0
    for _ in range(ROUNDS):
        program = small_program(rng)._replace(unknown_always=True)
        every = worlds(program)
        for id in entries(analyse(program), "redundant-rule") if every else ():
            removed += 1
            for world in every:
                truths = rule_truths(program, *world)
                assert without(program, truths, {id}) == verdict_of(program, truths)
    assert removed


def edited(rng, program):
    id = rng.choice(list(program.rules))
    rule, decision = program.rules[id], rng.choice(list(program.decisions.values()))
    other = rng.choice(list(program.rules.values()))
    band = tuple(sorted(rng.choices(CUTS[1:-1], k=2)))
    setting = {"band": band} if decision.kind == "noul" else {"below_confidence": band[0]}
    edits = [
        {"rules": program.rules | {id: rule._replace(then=rng.choice(program.verdicts))}},
        {"rules": program.rules | {id: rule._replace(when=rule.when + other.when)}},
        {"rules": program.rules | {id: rule._replace(unless=other.when)}},
        {"rules": {key: rule for key, rule in program.rules.items() if key != id} or program.rules},
        {"decisions": program.decisions | {decision.id: decision._replace(**setting)}},
        {"otherwise": rng.choice(program.verdicts)},
        {"on_unknown": rng.choice(program.verdicts[:-1])},
        {"unknown_always": not program.unknown_always},
        {"verdicts": tuple(rng.sample(program.verdicts, len(program.verdicts)))},
    ]
    return program._replace(**rng.choice(edits))


@pytest.mark.slow
def test_comparisons_agree_with_brute_force():
    rng, seen = random.Random(2), set()
    for _ in range(3 * ROUNDS):
        old = small_program(rng)._replace(unknown_always=rng.random() < 0.3)
        new = edited(rng, edited(rng, old) if rng.random() < 0.5 else old)
        old, new = rng.sample([old, new], 2)
        if (every := worlds(old, new, most=600)) is None:
            continue
        moves = {tuple(verdict_of(p, rule_truths(p, *w)) for p in (old, new)) for w in every}
        ways = set()
        for was, now in moves:
            if old.rank(now) > old.rank(was):
                ways.add("looser")
            elif was != now:
                ways.add("stricter" if new.rank(now) < new.rank(was) else "unranked")
        expected = "mixed" if len(ways) > 1 else next(iter(ways), "equivalent")

        comparison = compare(old, new)
        seen.add(comparison.relation)
        assert comparison.relation == ("not-comparable" if "unranked" in ways else expected)
        assert {difference.direction for difference in comparison.differences} == ways
        for move in comparison.differences:
            assert evaluate(old, move.before).verdict == move.was != move.now
            assert evaluate(new, move.after).verdict == move.now
            assert evaluate_text(old, move.after.text).verdict == move.was
            assert evaluate_text(new, move.after.text).verdict == move.now
    assert seen == {"equivalent", "stricter", "looser", "mixed", "not-comparable"}


def test_the_solver_agrees_with_brute_force_where_it_must_backtrack():
    rng, outcomes = random.Random(3), set()
    for _ in range(ROUNDS // 5):
        formulas = Formulas(10**9)
        variables = [formulas.new_variable(3) for _ in range(6)]

        def formula(depth, formulas=formulas, variables=variables):
            if not depth:
                return formulas.test(rng.choice(variables), rng.randint(1, 6))
            parts = [formula(rng.randrange(depth)) for _ in range(2 + depth % 2)]
            return formulas.any(parts) if depth % 2 else formulas.all(parts)

        constraints = [formula(rng.choice([1, 1, 3])) for _ in range(rng.randint(15, 35))]
        solver = Solver(formulas, constraints)
        broken = {
            values: {n for n, constraint in enumerate(constraints) if not constraint.holds(values)}
            for values in itertools.product((1, 2, 4), repeat=len(variables))
        }
        for _ in range(20):
            goal, skipped = formula(2), set(rng.sample(range(len(constraints)), 3))
            models = [v for v, indexes in broken.items() if indexes <= skipped and goal.holds(v)]
            example = solver.example(goal, skipped)
            assert example in models if models else example is None
            outcomes.add(bool(models))
    assert outcomes == {True, False}
