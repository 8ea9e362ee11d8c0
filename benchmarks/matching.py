"""Matching a call costs little beside starting Python, however many patterns there are."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure, Usage

HEAD = "version: 1\nstate: tool-call\nemit: [claude-hook]\npatterns:\n"
# Ten patterns, of the kinds that guards have. `{n}` makes each copy differ.
PATTERNS = (
    "{{command: git push, flags: [--force{n}], then: deny}}",
    "{{command: [tool{n}, other{n} run], then: deny}}",
    "{{command: ship{n} prod, flags: [-y], then: ask}}",
    "{{command: rm, flags: [-r], args: [data{n}], then: ask}}",
    "{{command: psql{n}, regex: '(?i)drop table', then: deny}}",
    "{{writes: [src/generated{n}], then: deny}}",
    "{{writes: ['**/*.lock{n}', 'migrations{n}/*.sql'], then: deny}}",
    "{{reads: ['**/.env{n}*', '!**/.env{n}.example'], then: deny}}",
    "{{reads: [secrets{n}], then: deny}}",
    "{{tool: ['mcp__server{n}__*'], then: ask}}",
)
# In the mix and at the length of agents' real calls.
LINES = (
    "git status --short --branch",
    "ls -la src/app/",
    "sed -n '1,220p' packages/core/src/evaluation/orchestrator.ts",
    'grep -rn "SessionState" cmd/cli --include="*.go" | head -20',
    "cd packages/core && go test ./... -run TestResume 2>&1 | tail -30",
    "git diff main...HEAD --stat && git log --oneline -5",
    "rg -n 'budget|workers' README.md docs apps/web/src -g '!*.snap'",
    "git add src/a.ts src/b.ts && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\"",
    "gh pr view 12 --json title,body,state | jq -r .title",
    "find src -name '*.go' -type f | xargs grep -l resume | head -5",
    'tmp=$(mktemp); for f in a.json b.json; do jq . "$f" >> "$tmp"; done',
)
# The `$` keeps the hook's script from passing the call by itself.
HOOKED = 'cat src/app.py | grep -n main && git push origin "$branch" > logs/push.txt'

# Each round has other paths, so that no cache answers for it.
CALLS = """\
import json, statistics, sys, time
import jevc
program, times = jevc.load("guard/decisions.json"), []
lines = json.load(sys.stdin)
for round in range(50):
    for line in lines:
        state = {"tool": "Bash", "command": line.replace("src", f"src{round}")}
        started = time.process_time()
        jevc.evaluate(program, state)
        times.append(time.process_time() - started)
print(statistics.median(times))
"""


def project(patterns: int) -> Path:
    root = timing.repository()
    spec = HEAD
    for number in range(patterns):
        spec += f"  p{number}: {PATTERNS[number % len(PATTERNS)].format(n=number)}\n"
    (root / "guard.jevc.yaml").write_text(spec)
    timing.jevc(root, "compile")
    return root


def hook(root: Path) -> Usage:
    payload = {"tool_name": "Bash", "tool_input": {"command": HOOKED}, "cwd": str(root)}
    usage = timing.run(
        [timing.installed() / "python", "guard/claude_hook.py"], root, json.dumps(payload)
    )
    if usage.output:
        raise RuntimeError(f"expected the hook to allow the call, and got {usage.output!r}")
    return usage


def median_call(root: Path) -> Usage:
    usage = timing.run([timing.installed() / "python", "-c", CALLS], root, json.dumps(LINES))
    return usage._replace(seconds=float(usage.output))


def measure() -> Iterator[Figure]:
    few, many = project(10), project(2000)
    python = partial(timing.run, [timing.installed() / "python", "-c", "pass"], few)
    ratio = timing.against(partial(median_call, few), python, 5)
    yield Figure("matching: the median call, against `python -c pass`", ratio, 0.1)
    ratio = timing.against(partial(hook, many), partial(hook, few), timing.ROUNDS)
    yield Figure("matching: a hook with 2,000 patterns against one with 10", ratio, 3)
