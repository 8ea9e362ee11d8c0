"""A small project that passes `check`, for tests that then break it."""

import json

SPEC = "prompts/guard.jevc.yaml"
LOCK = "prompts/guard.jevc.lock"
CASES = "prompts/guard.cases.yaml"
PROMPT = """\
# Café

A small shop. It sells coffee
and cake.

## Git

- Write short messages.
- Never force push.

## Releases

- Never deploy with `shipit prod`.
"""


def case(id, command, verdict):
    return {"id": id, "state": {"tool": "Bash", "command": command}, "verdict": verdict}


def ban(id, command, source, **keys):
    """A lift response with one pattern, and a case that fires it."""
    line = " ".join((command, *keys.get("flags", ())))
    pattern = {"command": command, **keys, "then": "deny", "source": source}
    return {"patterns": {id: pattern}, "cases": [case(id.replace("_", "-"), line, "deny")]}


PUSH = ban("force_push", "git push", "Never force push.", flags=["-f"])
SHIP = ban("ship", "shipit prod", "Never deploy with `shipit prod`.")
RESPONSE = {
    "patterns": PUSH["patterns"] | SHIP["patterns"],
    "cases": [*PUSH["cases"], *SHIP["cases"], case("plain-push", "git push", "allow")],
}


def apply(project, response):
    return project.jevc("lift", "--apply", "-", stdin=json.dumps(response))


def set_up(project):
    project.write("AGENTS.md", PROMPT)
    project.ok("init")
    run = apply(project, RESPONSE)
    assert run.code == 0, run.text
    project.ok("compile")
    assert project.findings() == []
    return project
