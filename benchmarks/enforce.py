"""`jevc enforce` on a small commit, beside its nearest peer, and on very large ones."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure, Usage, against, against_python

PEER = "claude-md-compiler==0.2.0"
RULES = r"""
version: 1
state: tool-call
patterns:
  vendored: {changes: ["vendor/**"], then: deny}
  bare_except: {changes: ["**/*.py"], adds: '^\s*except:', then: deny}
  lost_test: {changes: ["tests/**"], removes: '^def test_', then: ask}
  credits_agent: {field: commit.message, regex: '(?im)^co-authored-by:', then: deny}
"""
CODE_RULE = """\
  prints: {changes: ["src/**"], language: python, adds_code: print($$$), then: deny}
cases: [guard.cases.yaml]
"""
CODE_CASE = "cases: [{id: a, change: {files: {src/a.py: {after: print(1)}}}, verdict: deny}]"
PEER_RULES = """\
rules:
  - {id: vendored, kind: deny_write, paths: ["vendor/**"], mode: block, message: Leave it alone.}
"""


def git(root: Path, *arguments: str) -> None:
    who = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
    subprocess.run(["git", *who, "-c", "gc.auto=0", *arguments], cwd=root, check=True)


def write_sources(root: Path, count: int, functions: int) -> None:
    for number in range(count):
        file = root / f"src/part{number // 100}/module{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        bodies = [f"def step{n}(x):\n    return x + {number}\n" for n in range(functions)]
        file.write_text("\n\n".join(bodies))


def staged(count: int, with_code: bool = False) -> Path:
    """A project in which `count` files of about 120 lines have each gained a function."""
    root = timing.repository()
    (root / "guard.jevc.yaml").write_text(RULES + CODE_RULE if with_code else RULES)
    (root / "guard.cases.yaml").write_text(CODE_CASE)
    (root / ".claude-compiler.yaml").write_text(PEER_RULES)
    timing.jevc(root, "compile")
    write_sources(root, count, 30)
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "Start")
    write_sources(root, count, 31)
    git(root, "add", "--all")
    return root


def enforce(root: Path, count: int) -> Usage:
    usage = timing.jevc(root, "enforce")
    if f"Judged {count} changed files" not in usage.output:
        raise RuntimeError(f"enforce did other work: {usage.output}")
    return usage


def refused(root: Path) -> Callable[[], Usage]:
    (root / "src/careless.py").write_text("try:\n    run()\nexcept:\n    pass\n")
    git(root, "add", "--all")
    return partial(timing.run, [timing.installed() / "jevc", "enforce"], root, codes=(1,))


def git_processes(root: Path) -> int:
    trace = timing.scratch() / "trace"
    env = {"PATH": os.environ["PATH"], "GIT_TRACE": str(trace)}
    command = [timing.installed() / "jevc", "enforce"]
    subprocess.run(command, cwd=root, env=env, check=True, capture_output=True)
    return trace.read_text().count("trace: built-in: git")


def peer_figure(root: Path) -> Figure:
    folder = timing.installed(PEER)
    timing.run([folder / "cldc", "compile"], root)
    job = partial(timing.run, [folder / "cldc", "ci", "--staged"], root)
    return Figure(f"{PEER}: `cldc ci --staged`, paths alone", against_python(job, folder), None)


def measure() -> Iterator[Figure]:
    small, with_code = staged(5), staged(5, with_code=True)
    yield Figure("enforce, 5 files", against_python(partial(enforce, small, 5)), 8)
    yield Figure("the same with adds_code", against_python(partial(enforce, with_code, 5)), 11)
    yield peer_figure(small)
    yield Figure(
        "enforce, 5 files of which one is refused", against_python(refused(staged(4))), None
    )
    large, larger = staged(1_000), staged(10_000)
    ratio = against(partial(enforce, larger, 10_000), partial(enforce, large, 1_000), 3)
    yield Figure("enforce, 10,000 files against 1,000", ratio, 11)
    yield Figure("megabytes for 10,000 files", timing.megabytes(larger, "enforce"), 300)
    yield Figure("git processes for 10,000 files", git_processes(larger), git_processes(small))
