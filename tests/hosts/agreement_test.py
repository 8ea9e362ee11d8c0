"""Seeded calls get one verdict: in every dialect, as a case, and with or without the shortcut."""

import json
import random

import pytest

from jevc.cli.hook import respond
from jevc.emit.hook.concerns import NAMING_PROGRAMS
from tests.hosts.dialects import DIALECTS, Call, Script, as_told, envelope, install, payload_of
from tests.support.machine import shared_data

RULES = """
cases: [cases.yaml]
patterns:
  ships: {command: shipit prod, then: deny}
  wipes: {command: rm, flags: [-r], except_args: [dist], then: ask}
  generated: {writes: [gen, "**/*.lock"], then: deny}
  secrets: {reads: ["**/.env*", "!**/.env.example"], then: ask}
  shreds: {tool: ["mcp__*__shred"], then: deny}
  adds_any: {changes: ["src/**"], adds: '\\bany\\b', then: deny}
  drops_test: {removes: "^test", then: ask}
  new_page: {creates: ["docs/**"], then: ask}
"""
PATHS = ["gen/a.ts", "src/a.ts", "src/gen/b.ts", "uv.lock", "app/.env", ".env.example", "docs/a.md"]
TEXTS = ["let a: any", "let b = 1", "test one", "test two", "// company", ""]
LINES = ["shipit prod", "shipit test", "rm -r dist", "rm -r src", "cd gen && touch a", "cat .env"]


def seeded_call(rng):
    def text():
        return "".join(f"{line}\n" for line in ["// top", *rng.sample(TEXTS, 3)])

    tool = rng.choice(["Bash", "Read", "Write", "Edit", "Edit", "shred", "add"])
    if tool in ("Read", "Write"):
        return Call(tool, rng.choice(PATHS), after=text())
    if tool == "Edit":
        return Call(tool, rng.choice(PATHS), text(), f"{text()}// end\n")
    return Call(tool, " && ".join(rng.sample(LINES, 2)) if tool == "Bash" else "hello")


def as_case(call):
    if call.tool in ("Write", "Edit"):
        texts = {"before": call.before} if call.before else {}
        return {"change": {"files": {call.subject: texts | {"after": call.after}}}, "at": "call"}
    if call.tool in ("Bash", "Read"):
        field = "command" if call.tool == "Bash" else "path"
        return {"state": {"tool": call.tool, field: call.subject}}
    return {"state": {"tool": f"mcp__notes__{call.tool}", "content": call.subject}}


@pytest.mark.slow
def test_one_call_gets_one_verdict_in_every_dialect_and_as_a_case(project, monkeypatch):
    project.write("prompts/cases.yaml", "cases: []")
    install(project, RULES)
    scripts = [Script(project, dialect, monkeypatch) for dialect in DIALECTS]
    rng, cases = random.Random(1), []
    for number in range(100):
        call = seeded_call(rng)
        if call.before:
            project.write(call.subject, call.before.encode())
        verdict = scripts[0].judge(call)[0]
        for script in scripts:
            said, reason = script.judge(call)
            assert said == as_told(script.dialect, verdict), (script.dialect, call, reason)
            assert "could not check" not in reason
        if call.before:
            (project.root / call.subject).unlink()
        cases.append({"id": f"call-{number}", **as_case(call), "verdict": verdict})
    assert {case["verdict"] for case in cases} == {"deny", "ask", "allow"}
    project.write("prompts/cases.yaml", json.dumps({"cases": cases}))
    assert "100 cases pass" in project.ok("check").out


SPECS = [
    "patterns: {a: {command: [git push, scripts/ship.sh, sed, pytest], then: deny}}",
    "wrappers: [just run]\npatterns: {a: {command: pytest, then: deny}}",
    "patterns: {a: {writes: [gen, docs/*.md, 'app/[id]', menú, ~/.ssh, ../other], then: deny}}",
    "patterns: {a: {writes: ['**/*.lock', '!a/**'], then: deny}}",
    "patterns: {a: {reads: ['**/.env*', 'keys/{a,b}.pem'], then: deny}}",
    "patterns: {a: {reads: [keys], then: deny}, b: {tool: [Edit, 'mcp__*'], then: ask}}",
    "patterns: {a: {adds: TODO, then: deny}, b: {deletes: [docs], then: ask}}",
    "patterns: {a: {field: commit.message, regex: TODO, then: deny}}",
]
PROGRAMS = [
    *NAMING_PROGRAMS,
    *("git", "git -C gen", "git -C keys show", "git push", "git checkout", "git.exe", "cd", "cd"),
    *("ls", "echo", "gsed", "find", "sudo", "xargs", "env", "just run", "bash", "curl", "pytest"),
    *("uv", "npm", "./scripts/ship.sh", "/bin/rm", "RM", "if", "time", "A=1", "eval", "."),
]
FILES = (
    ". .. gen gen/a src src/a.py docs docs/a.md a.lock keys keys/a.pem .env app/.env link link/a "
    "'app/[id]' menú ../other/a ../tree/gen/a ../tree prompts prompts/guard.jevc.yaml .claude "
    "/tmp/a g''en \"gen\"/a src/../gen/a ROOT/gen/a ROOT '~/.ssh/a' ~/.ssh/a g* $A"
)
OTHERS = (
    "-r -rf -i -f -n -o -C -m -c -F -g -p -- -tgen -t -fkeys --file=.env --output=gen/a --type sh "
    "--include=.env '.e*' HEAD HEAD:.env ':/keys' a=@.env -delete -exec push commit TODO inplace "
    "--include=a.pem -ga.pem"
)


# Ways to reach a file that the line does not spell out. Chance alone would seldom find them.
INDIRECT = [
    *("touch link/a", "cd gen && touch a", "cd keys; cat a.pem", "rm -r docs", "rm -r ../tree"),
    *("cp a -tgen", "cp -r keys dist", "mv prompts a", "grep -r a --include=a.pem", "rg -g'.e*' a"),
    *("git show HEAD:.env", "git -C gen rm a", "echo >gen/a", "sudo git push", "just run pytest"),
]


def seeded_line(rng):
    words = [rng.choice(PROGRAMS)]
    for _ in range(rng.randint(0, 3)):
        words.append(rng.choice(rng.choice((FILES, OTHERS)).split()))
    if rng.random() < 0.15:
        words.append(rng.choice(["> ", ">>", "< ", "2>&1 >"]) + rng.choice(FILES.split()))
    if rng.random() < 0.3:
        words += [rng.choice(["&&", ";", "|", "||"]), seeded_line(rng)]
    return " ".join(words)


def seeded_payload(rng, root):
    path = rng.choice(FILES.split()).replace("ROOT", str(root)).strip("'")
    dialect = rng.choice(list(DIALECTS))
    tool = rng.choice(["Read", "Write", "Edit", "add", "other", *["Bash"] * 12])
    call = Call(tool, path, "a\n", "TODO\n")
    if tool == "Bash":
        call = Call(tool, seeded_line(rng).replace("ROOT", str(root)))
    folder = root / rng.choice(["", "", "", "gen", "src"])
    if tool == "other":
        name = rng.choice(["Grep", "Glob", "TodoWrite", "mcp__a__b", "Terminal"])
        arguments = {
            rng.choice(["path", "glob", "files", "target", "cmd"]): rng.choice([path, [path]])
        }
        return envelope("claude", name, arguments, folder)
    return payload_of(dialect, call, folder)


def passed_alone(script, payload):
    """Whether the script would pass the call without jevc. If so, jevc must pass it too."""
    names = script.names
    dialect, _ = names["recognise"](payload)
    if names["concerns"]("verdicts", payload, dialect):
        return False
    if names["concerns"]("call", payload, dialect):
        return False
    request = {
        "program": names["PROGRAM"],
        "root": names["root"](),
        "folder": names["FOLDER"],
        "protected": names["PROTECTED"],
    }
    outcome, reason = respond(request | {"payload": payload, "dialect": dialect, "moment": "call"})
    assert outcome == "allow", (dialect, payload, reason)
    return True


@pytest.mark.parametrize("seed", range(len(SPECS)))
@pytest.mark.slow
def test_script_passes_no_call_by_itself_that_jevc_would_stop(project, monkeypatch, seed):
    for path in ("gen/a", "src/a.py", "docs/a.md", "keys/a.pem"):
        project.write(path, "a\n")
    (project.root / "link").symlink_to("gen")
    install(project, SPECS[seed], ["claude"], "protect: false" if seed % 2 else "")
    project.commit()
    project.git("worktree", "add", "--quiet", "../tree")
    script, rng = Script(project, "claude", monkeypatch), random.Random(seed)
    passed = [passed_alone(script, seeded_payload(rng, project.root)) for _ in range(400)]
    assert passed.count(True) > 50
    for line in INDIRECT:
        passed_alone(script, payload_of("claude", line, project.root))


@pytest.mark.slow
def test_script_passes_no_real_call_by_itself_that_jevc_would_stop(project, monkeypatch):
    lines = []
    for file in shared_data("traffic").glob("*.jsonl"):
        lines += [json.loads(row).get("command") for row in file.read_text().splitlines()]
    for spec in (SPECS[3], SPECS[4]):
        script = Script(install(project, spec, ["claude"]), "claude", monkeypatch)
        payloads = [payload_of("claude", line, project.root) for line in lines if line]
        passed = [passed_alone(script, payload) for payload in payloads]
        assert passed.count(True) > len(payloads) / 2
