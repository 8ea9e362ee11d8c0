"""Brute force over every input of a small program, and short ways to write one."""

import itertools
import re

import jevc
from jevc.program.evaluation import unanswerable
from jevc.program.model import Condition, Decision, Pattern, Program, Rule
from tests.support.programs import random_program, state_for

FIELDS = ("f", "g", "g.h")
STATES = ({}, {"f": 1}, {"g": {}}, {"f": 1, "g": {}}, {"g": {"h": 1}}, {"f": 1, "g": {"h": 1}})


def small_program(rng, **options):
    """Some of its decisions go unasked when the state lacks a field."""
    program = random_program(rng, most=rng.choice([2, 3, 3, 4]), **options)
    if rng.random() < 0.3:
        decisions = {
            id: decision._replace(needs=tuple(rng.sample(FIELDS, rng.randint(0, 2))))
            for id, decision in program.decisions.items()
        }
        program = program._replace(decisions=decisions)
    return program


def worlds(*programs, most=1500):
    """Every (matches, answers) that programs with the same ids tell apart; None past `most`."""
    first = programs[0]
    axes = [[True, False, None]] * len(first.patterns)
    axes += [answers_to(id, programs) for id in first.decisions]
    states = STATES if any(d.needs for d in first.decisions.values()) else [{}]
    every = list(itertools.islice(itertools.product(states, *axes), most + 1))
    if len(every) > most:
        return None
    found = []
    for state, *values in every:
        named = dict(zip([*first.patterns, *first.decisions], values, strict=True))
        asked = first.decisions.keys() - unanswerable(first, state)
        found.append(({id: named[id] for id in first.patterns}, {id: named[id] for id in asked}))
    return found


def answers_to(id, programs):
    decisions = [program.decisions[id] for program in programs]
    tests = [c for p in programs for r in p.rules.values() for c in r.conditions if c.id == id]
    kind, criteria = decisions[0].kind, decisions[0].criteria
    cuts = [c.value for c in tests if c.op in ("gte", "gt", "lte", "lt")]
    if kind == "noul":
        edges = [edge for d in decisions for edge in d.band if any(c.op == "is" for c in tests)]
        return [{"noul": noul} for noul in _around([*cuts, *edges], 1)]
    floors = [c.value for c in tests if c.op.startswith("confidence")]
    floors += [d.below_confidence for d in decisions if d.below_confidence]
    values = criteria if kind == "choice" else _around(cuts, len(criteria) - 1)
    confidences = _around(floors, 1) if floors else [1]
    return [
        {kind: value, "confidence": confidence} for value in values for confidence in confidences
    ]


def _around(cuts, top):
    points = sorted({0, top, *cuts})
    return sorted([*points, *((a + b) / 2 for a, b in itertools.pairwise(points))])


def evaluate(program, example, **changed):
    """The example through the public API."""
    state = state_for(example.matches) | {"f": 1, "g": {"h": 1}}
    if "g.h" in example.missing:
        state["g"] = {}
    state = {key: value for key, value in state.items() if key not in example.missing}
    return jevc.evaluate(program, state, answers={**example.answers, **changed})


def evaluate_text(program, text, **changed):
    """The printed words alone through the public API; what they leave out is at rest."""
    truths = {"matches": True, "does not match": False, "is unknown": None}
    matches = dict.fromkeys(program.patterns, False)
    for id, words in re.findall(rf"`(\w+)` ({'|'.join(truths)})", text):
        matches[id] = truths[words]
    answers = {
        id: {d.kind: next(iter(d.criteria)) if d.kind == "choice" else 0, "confidence": 1}
        for id, d in program.decisions.items()
    }
    number = r"\d+(?:\.\d+)?"
    told = rf"`(\w+)` is (?:`(\w+)`|({number}))(?: at confidence ({number}))?"
    for id, option, value, confidence in re.findall(told, text):
        if id in answers:
            kind = program.decisions[id].kind
            answers[id] = {kind: option or float(value), "confidence": float(confidence or 1)}
    missing = re.findall(r"the state has no `([\w.]+)`", text)
    state = state_for(matches) | {"f": 1, "g": {} if "g.h" in missing else {"h": 1}}
    state = {key: value for key, value in state.items() if key not in missing}
    return jevc.evaluate(program, state, answers=answers | changed)


def rule(then, *when, unless=()):
    """A clause is a string such as `p !q a>=0.5`."""
    return Rule("", tuple(map(_clause, when)), then, tuple(map(_clause, unless)))


def program(rules, **settings):
    """Ids from `p` on are patterns, and the others nouls."""
    ids = sorted({id for rule in rules.values() for id in rule.evidence})
    made = {
        "patterns": {id: pattern(id) for id in ids if id >= "p"},
        "decisions": {id: noul(id) for id in ids if id < "p"},
        "rules": {id: rule._replace(id=id) for id, rule in rules.items()},
    }
    for key in ("patterns", "decisions"):
        made[key] |= {entry.id: entry for entry in settings.pop(key, [])}
    return Program("test", **made, **settings)


def pattern(id):
    return Pattern(id, field=id, comparisons=(("is", True),))


def noul(id, **settings):
    return Decision(id, "noul", f"Is {id} so?", **settings)


def pigeonholes(holes):
    """`allow` would take a hole of its own for each of `holes` + 1 pigeons: a very long proof."""
    options = {f"h{n}": f"Hole {n}." for n in range(holes)}
    pigeons = [Decision(f"d{n}", "choice", f"Where is {n}?", options) for n in range(holes + 1)]
    rules = {
        f"{a.id}_{b.id}_{hole}": rule("deny", f"{a.id}={hole} {b.id}={hole}")
        for a, b in itertools.combinations(pigeons, 2)
        for hole in options
    }
    return program(rules, decisions=pigeons)


def _clause(text):
    ops = {">=": "gte", ">": "gt", "<=": "lte", "<": "lt"}
    return tuple(
        Condition(id, "in", (value,))
        if op == "="
        else Condition(id, ops[op], float(value))
        if op
        else Condition(id, "is", not negated)
        for negated, id, op, value in re.findall(r"(!?)(\w+)([<>=]*)(\S*)", text)
    )
