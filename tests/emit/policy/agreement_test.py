"""A policy that is accepted gives the verdicts of `jevc.evaluate`, under our model of its host."""

import random
from dataclasses import replace

import pytest

import jevc
from jevc.emit.policy import claude_matching
from jevc.emit.registry import TARGETS
from jevc.emit.target import Job
from jevc.program.model import (
    DEFAULT_VERDICTS,
    TOOL_CALL,
    Citation,
    Condition,
    Decision,
    Pattern,
    Rule,
)
from tests.emit.code.trials import AWKWARD
from tests.emit.policy import hosts
from tests.support.programs import random_answers, random_program

BASH_ONLY = (Condition("bash", "is", True),)


def seeded(seed):
    """Rules on nouls alone, beside rules on one command each, which is what hosts can carry."""
    rng = random.Random(seed)
    program = random_program(rng, kinds=("noul",), most=3, verdicts=DEFAULT_VERDICTS)
    decisions, rules = program.decisions, program.rules
    if seed % 2:  # alike, as toolgate wants them
        decisions = {id: replace(it, band=decisions["d0"].band) for id, it in decisions.items()}
        when = rng.choice([("is", True), ("gte", 0.8), ("gt", 0.5)])
        rules = {id: Rule(id, ((Condition(id, *when),),), "deny") for id in decisions}
    if seed % 3:
        rules = {id: it for id, it in rules.items() if not program.patterns.keys() & it.evidence}
    if seed % 5 == 0:
        rules = {
            id: replace(it, when=tuple(c + BASH_ONLY for c in it.when)) for id, it in rules.items()
        }
    if seed % 7 == 0:
        rules = {}
    patterns = {id: Pattern(id, command=(f"{id} run",), flags=("-f",)) for id in program.patterns}
    rules |= {
        id: Rule(id, ((Condition(id, "is", True),),), rng.choice(["deny", "deny", "ask"]))
        for id in patterns
    }
    patterns["bash"] = Pattern("bash", tool=("Bash",))
    return replace(program, state=TOOL_CALL, patterns=patterns, decisions=decisions, rules=rules)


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
    rules = {text: Rule(text, ((Condition(text, "is", True),),), "deny") for text in texts}
    quoted = (Citation("a\nb.md", " ".join(texts)),)
    rules["ship"] = Rule("ship", ((Condition("p", "is", True),),), "deny", (), texts[1], quoted)
    patterns = {"p": Pattern("p", command=("no 1e3",), flags=("-9",))}
    program = replace(seeded(0), patterns=patterns, decisions=decisions, rules=rules)
    job = Job(replace(program, otherwise="allow", on_unknown="ask"), texts[1])
    [policy] = hosts.loaded(TARGETS[name].backend().render(job))
    questions = policy.get("gate", policy)["questions"]
    assert sorted(it["criteria"]["true"] for it in questions.values()) == sorted(texts)
    assert not questions.keys() & {"__proto__", "any" if name == "bouncer" else "authorized"}
    assert getattr(hosts, name)(policy, {"tool": "Bash", "command": "no 1e3 -9"}, {}) == "deny"
