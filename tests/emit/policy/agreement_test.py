"""A policy that is accepted gives the verdicts of `jevc.evaluate`, under our model of its host."""

import random

import pytest

import jevc
from jevc.emit.policy import claude_matching
from jevc.emit.registry import TARGETS
from jevc.emit.target import Job
from jevc.program.model import (
    DEFAULT_VERDICTS,
    PATTERN_KEYS,
    TOOL_CALL,
    Citation,
    Condition,
    Decision,
    Pattern,
    Program,
    Rule,
    Step,
)
from tests.emit.code.trials import AWKWARD
from tests.emit.policy import hosts
from tests.support.programs import random_answers, random_program

BASH_ONLY = (Condition("bash", "is", True),)


def rule_on(id, verdict, op="is", value=True):
    return Rule(id, ((Condition(id, op, value),),), verdict)


def with_alike_rules(rng, program):
    """One band and one test for every noul, as toolgate wants them."""
    band = program.decisions["d0"].band
    decisions = {id: decision._replace(band=band) for id, decision in program.decisions.items()}
    op, value = rng.choice([("is", True), ("gte", 0.8), ("gt", 0.5)])
    rules = {id: rule_on(id, "deny", op, value) for id in decisions}
    return program._replace(decisions=decisions, rules=rules)


def seeded(seed):
    """Rules on nouls alone, beside rules on one command each, which is what hosts can carry."""
    rng = random.Random(seed)
    program = random_program(rng, kinds=("noul",), most=3, verdicts=DEFAULT_VERDICTS)
    if rng.random() < 1 / 2:
        program = with_alike_rules(rng, program)
    may_mix_evidence = rng.random() < 1 / 3
    is_for_bash_only = rng.random() < 1 / 5
    asks_the_model = rng.random() < 5 / 6

    rules = {}
    for id, rule in program.rules.items():
        if is_for_bash_only:
            rule = rule._replace(when=tuple(clause + BASH_ONLY for clause in rule.when))
        if asks_the_model and (may_mix_evidence or not program.patterns.keys() & rule.evidence):
            rules[id] = rule
    patterns = {"bash": Pattern("bash", tool=("Bash",))}
    for id in program.patterns:
        patterns[id] = Pattern(id, command=(f"{id} run",), flags=("-f",))
        rules[id] = rule_on(id, rng.choice(["deny", "deny", "ask"]))
    is_always = rng.random() < 1 / 4 and program.on_unknown is not None
    return program._replace(
        state=TOOL_CALL, patterns=patterns, rules=rules, unknown_always=is_always
    )


def claude(policy, state, _):
    for verdict in ("deny", "ask"):
        entries = policy["permissions"].get(verdict, [])
        if claude_matching.is_covered(entries, state.get("command", "")):
            return verdict
    return "allow"


@pytest.mark.parametrize(
    ("name", "host", "least"),
    [("bouncer", hosts.bouncer, 200), ("toolgate", hosts.toolgate, 80), ("claude", claude, 30)],
)
@pytest.mark.slow
def test_accepted_policy_agrees_with_evaluate(name, host, least):
    backend = TARGETS[name].backend()
    jobs = [Job(seeded(seed), "x") for seed in range(500)]
    jobs = [job for job in jobs if not list(backend.refusals(job))]
    assert least <= len(jobs) < 500
    rng, seen = random.Random(0), set()
    for job, policy in zip(jobs, hosts.loaded(*map(backend.render, jobs)), strict=True):
        for _ in range(30):
            commands = [f"p{n} run {rng.choice(['-f', 'a', 'b', 'c'])}" for n in range(2)]
            state = {"tool": "Bash", "command": " && ".join(commands)}
            if rng.random() < 0.2:
                state = {"tool": "Write", "path": "a", "content": "b"}
            answers = random_answers(rng, job.program)
            verdict = jevc.evaluate(job.program, state, answers=answers).verdict
            nouls = {id: answer["noul"] for id, answer in answers.items()}
            assert host(policy, state, nouls) == verdict, (backend.render(job), state, nouls)
            seen.add(verdict)
    assert seen == {"deny", "ask", "allow"}


@pytest.mark.parametrize("name", ["bouncer", "toolgate"])
def test_text_stays_text(name):
    texts = [*AWKWARD, "089", "0o17", "any", "authorized", "jevc_any"]
    decisions = {text: Decision(text, "noul", text, {"true": text}) for text in texts}
    rules = {text: rule_on(text, "deny") for text in texts}
    quoted = (Citation("a\nb.md", " ".join(texts)),)
    rules["ship"] = Rule("ship", ((Condition("p", "is", True),),), "deny", (), texts[1], quoted)
    patterns = {"p": Pattern("p", command=("no 1e3",), flags=("-9",))}
    program = seeded(0)._replace(patterns=patterns, decisions=decisions, rules=rules)
    job = Job(program._replace(otherwise="allow", on_unknown="ask"), texts[1])
    [policy] = hosts.loaded(TARGETS[name].backend().render(job))
    questions = policy.get("gate", policy)["questions"]
    assert sorted(question["criteria"]["true"] for question in questions.values()) == sorted(texts)
    assert not questions.keys() & {"__proto__", "any" if name == "bouncer" else "authorized"}
    assert getattr(hosts, name)(policy, {"tool": "Bash", "command": "no 1e3 -9"}, {}) == "deny"


# Every key but these gets a list of one word, so a key that is added needs no entry.
SAMPLES = dict.fromkeys(("regex", "not_regex", "field", "adds", "removes", "adds_code"), "zz")
SAMPLES |= {"language": "python", "missing_step": Step(Pattern("s", command=("make",)))}
SAMPLES |= dict.fromkeys(("flags", "all_flags", "without_flags"), ("-z",))
BASES = [{"command": ("git push",)}, {"writes": ("a",)}, {"reads": ("a",)}, {"tool": ("Bash",)}]


def policy_of(name, **tests):
    """None if it is refused."""
    patterns, rules = {"p": Pattern("p", **tests)}, {"p": rule_on("p", "deny")}
    job = Job(Program("x", state=TOOL_CALL, patterns=patterns, rules=rules), "x")
    backend = TARGETS[name].backend()
    return None if list(backend.refusals(job)) else backend.render(job)


@pytest.mark.parametrize("name", ["bouncer", "toolgate", "claude"])
def test_no_key_of_a_pattern_is_ignored(name):
    accepted = [base for base in BASES if policy_of(name, **base)]
    assert accepted
    for base in accepted:
        for key in set(PATTERN_KEYS) - base.keys():
            wider = base | {key: SAMPLES.get(key, ("zz",))}
            assert policy_of(name, **wider) != policy_of(name, **base), wider
