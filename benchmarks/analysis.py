"""Analysing and diffing 200 rules over 100 decisions, against a cold `check` of the example."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import timing
from benchmarks.timing import Figure
from jevc.analysis.analyse import analyse
from jevc.analysis.compare import compare
from jevc.findings.catalog.analysis import ANALYSIS_UNDECIDED
from jevc.program.model import Clauses, Condition, Decision, Program, Rule

LIMIT = 3.0
RULES = 200
DECISIONS = 100
SEEDS = range(3)
REPEATS = 3

_FIELDS = ("command", "path", "content", "request")
_OPTIONS = ("read", "edit", "delete", "other")


def measure() -> Iterator[Figure]:
    """Each figure is that of the slowest program."""
    example = timing.repository(timing.REPOSITORY / "examples/agents")
    check = min(timing.cold_check(example).seconds for _ in range(REPEATS))
    programs = [large_program(seed) for seed in SEEDS]
    jobs = {
        "analyse 200 rules": [partial(_analyse, each) for each in programs],
        "diff 200 rules, 3 edited": [partial(_diff, each, edited(each)) for each in programs],
        "diff 200 rules, every band moved": [partial(_diff, it, rebanded(it)) for it in programs],
    }
    for label, runs in jobs.items():
        yield Figure(f"{label}, against a cold check", max(map(_seconds, runs)) / check, LIMIT)
    # With a strict default, most proofs are about all the rules at once.
    strict = [large_program(seed, "deny") for seed in SEEDS]
    slowest = max(_seconds(partial(analyse, each)) for each in strict)
    yield Figure("analyse 200 rules with `otherwise: deny`, likewise", slowest / check, None)
    undecided = sum(analyse(each)[-1].check is ANALYSIS_UNDECIDED for each in strict)
    yield Figure(f"of those {len(strict)} programs, past the budget", undecided, None)


def large_program(seed: int, otherwise: str = "allow") -> Program:
    """Each rule has two or three tests; a fifth have a second clause, a quarter an `unless`."""
    rng = random.Random(seed)
    decisions = [_decision(rng, f"d{n}") for n in range(DECISIONS)]

    def clauses(count: int, fewest: int) -> Clauses:
        picks = (rng.sample(decisions, rng.randint(fewest, fewest + 1)) for _ in range(count))
        return tuple(tuple(_condition(rng, each) for each in pick) for pick in picks)

    verdicts = [verdict for verdict in ("deny", "ask", "allow") if verdict != otherwise]
    rules = [
        Rule(
            f"r{n}",
            when=clauses(1 + (rng.random() < 0.2), fewest=2),
            then=rng.choice(verdicts),
            unless=clauses(rng.random() < 0.25, fewest=1),
        )
        for n in range(RULES)
    ]
    return Program(
        "large",
        decisions={each.id: each for each in decisions},
        rules={each.id: each for each in rules},
        otherwise=otherwise,
    )


def edited(program: Program) -> Program:
    removed, exempted, widened, *rest = program.rules.values()
    rules = [exempted._replace(unless=removed.when), widened._replace(when=(widened.when[0][:1],))]
    return program._replace(rules={each.id: each for each in (*rules, *rest)})


def rebanded(program: Program) -> Program:
    decisions = {id: each._replace(band=(0.3, 0.7)) for id, each in program.decisions.items()}
    return program._replace(decisions=decisions)


def _decision(rng: random.Random, id: str) -> Decision:
    needs = tuple(rng.sample(_FIELDS, rng.randint(1, 2)))
    if rng.random() < 0.7:
        return Decision(id, "noul", f"Is {id} so?", needs=needs)
    floor = rng.choice([None, 0.5])
    if rng.random() < 0.5:
        return Decision(id, "score", f"Rate {id}.", _OPTIONS, below_confidence=floor, needs=needs)
    criteria = dict.fromkeys(_OPTIONS)
    return Decision(id, "choice", f"What is {id}?", criteria, below_confidence=floor, needs=needs)


def _condition(rng: random.Random, decision: Decision) -> Condition:
    if decision.kind == "choice":
        return Condition(decision.id, "in", tuple(rng.sample(_OPTIONS, rng.randint(1, 2))))
    op = rng.choice(["gte", "gte", "lt"])
    if decision.kind == "score":
        return Condition(decision.id, op, rng.choice([0.5, 1.5, 2.5]))
    if rng.random() < 0.7:
        return Condition(decision.id, "is", rng.random() < 0.75)
    return Condition(decision.id, op, rng.randint(1, 9) / 10)


def _analyse(program: Program) -> None:
    if any(finding.check is ANALYSIS_UNDECIDED for finding in analyse(program)):
        raise SystemExit("the analysis gave up, so its time means nothing")


def _diff(old: Program, new: Program) -> None:
    if compare(old, new).relation == "undecided":
        raise SystemExit("the comparison gave up, so its time means nothing")


def _seconds(run: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)
