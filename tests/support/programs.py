"""Seeded random programs, matches and boundary answers, shared by the differential tests."""

import math

from jevc.program.model import Condition, Decision, Pattern, Program, Rule

CUTS = (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1)
COMPARISONS = ("gte", "gt", "lte", "lt")


def random_program(rng, *, kinds=("noul", "choice", "score"), most=4, verdicts=None):
    """Pattern `pN` tests the state's field `pN`, so `state_for` can give it any truth."""
    verdicts = verdicts or rng.choice([("deny", "ask", "allow"), ("a", "b", "c", "d"), ("x", "y")])
    patterns = {
        f"p{n}": Pattern(f"p{n}", field=f"p{n}", comparisons=(("is", True),))
        for n in range(rng.randint(0, most - 1))
    }
    decisions = {
        f"d{n}": _decision(rng, f"d{n}", rng.choice(kinds)) for n in range(rng.randint(1, most))
    }
    evidence = [*patterns.values(), *decisions.values()]

    def clauses(count):
        return tuple(
            tuple(_condition(rng, rng.choice(evidence)) for _ in range(rng.choice([1, 1, 2, 3])))
            for _ in range(count)
        )

    rules = {
        f"r{n}": Rule(
            f"r{n}",
            when=clauses(rng.choice([1, 1, 2])),
            then=rng.choice(verdicts),
            unless=clauses(rng.choice([0, 0, 1, 2])),
        )
        for n in range(rng.randint(1, most))
    }
    return Program(
        "random",
        patterns=patterns,
        decisions=decisions,
        rules=rules,
        verdicts=verdicts,
        otherwise=rng.choice([verdicts[-1], verdicts[-1], rng.choice(verdicts)]),
        on_unknown=rng.choice(verdicts[:-1]),
    )


def random_matches(rng, program):
    return {id: rng.choice([True, False, None]) for id in program.patterns}


def state_for(matches):
    return {"text": "x"} | {id: truth for id, truth in matches.items() if truth is not None}


def random_answers(rng, program):
    return {id: _answer(rng, decision) for id, decision in program.decisions.items()}


def _decision(rng, id, kind):
    if kind == "noul":
        return Decision(id, kind, f"Is {id} so?", band=tuple(sorted(rng.choices(CUTS[1:-1], k=2))))
    names = ["red", "green", "blue", "other"][: rng.randint(2, 4)]
    criteria = {name: f"It is {name}." for name in names} if kind == "choice" else names
    floor = rng.choice([None, 0.5, 0.8])
    return Decision(id, kind, f"What is {id}?", criteria, below_confidence=floor)


def _condition(rng, evidence):
    if isinstance(evidence, Pattern) or (evidence.kind == "noul" and rng.random() < 0.6):
        return Condition(evidence.id, "is", rng.random() < 0.7)
    op = rng.choice(COMPARISONS)
    if evidence.kind == "noul":
        return Condition(evidence.id, op, rng.choice(CUTS))
    if rng.random() < 0.25:
        return Condition(evidence.id, f"confidence_{op}", rng.choice(CUTS))
    count = len(evidence.criteria)
    if evidence.kind == "score":
        return Condition(evidence.id, op, rng.randint(0, 2 * (count - 1)) / 2)
    options = rng.sample(list(evidence.criteria), rng.randint(1, count - 1))
    return Condition(evidence.id, rng.choice(["in", "not_in"]), tuple(options))


def _near(rng, cut, most=1):
    value = rng.choice([cut, cut, math.nextafter(cut, -1), math.nextafter(cut, 99), cut + 0.07])
    return min(max(value, 0), most)


def _answer(rng, decision):
    if decision.kind == "noul":
        return {"type": "noul", "noul": _near(rng, rng.choice(CUTS))}
    answer = {"type": decision.kind, "confidence": _near(rng, rng.choice(CUTS))}
    if decision.kind == "choice":
        choice = rng.choice(list(decision.criteria))
        spread = {option: float(option == choice) for option in decision.criteria}
        return answer | {"choice": choice, "probabilities": spread}
    top = len(decision.criteria) - 1
    score = _near(rng, rng.randint(0, 2 * top) / 2, top)
    spread = {str(level): max(0.0, 1 - abs(score - level)) for level in range(top + 1)}
    legend = {str(level): text for level, text in enumerate(decision.criteria)}
    return answer | {"score": score, "probabilities": spread, "legend": legend}
