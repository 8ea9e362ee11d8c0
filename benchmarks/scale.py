"""Ten times the input takes about ten times as long."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure, against, cold_check, jevc

SPEC = """\
version: 1
prompts: [prompt.md]
state: tool-call
cases: [cases.yaml]
patterns:
  force_push: {command: git push, flags: [-f], then: deny, source: Never force push.}
"""
CASES = "cases: [{id: push, state: {tool: Bash, command: git push -f}, verdict: deny}]\n"
WORDS = "the a build test `make` folder keep never small change ask before run each module".split()  # noqa: SIM905


def prompt(size: int) -> str:
    """Headings, paragraphs and list items, about `size` bytes of them."""
    rng, blocks = random.Random(size), ["# Rules\n\n- Never force push."]
    for number in range(size // 75):
        start = "## " if number % 12 == 0 else rng.choice(["- ", "- ", ""])
        blocks.append(f"{start}{' '.join(rng.choices(WORDS, k=12))} {number}.")
    return "\n\n".join(blocks) + "\n"


def project(specs: int, prompt_size: int) -> Path:
    root = timing.repository()
    for number in range(specs):
        folder = root / f"team{number}"
        folder.mkdir()
        (folder / "guard.jevc.yaml").write_text(SPEC)
        (folder / "cases.yaml").write_text(CASES)
        (folder / "prompt.md").write_text(prompt(prompt_size + number))
    jevc(root, "lift", "--accept", "all")
    jevc(root, "compile")
    return root


def measure() -> Iterator[Figure]:
    few, many = project(100, 1000), project(1000, 1000)
    ratio = against(lambda: cold_check(many), lambda: cold_check(few), 5)
    yield Figure("cold check: 1,000 specs against 100", ratio, 11)
    cold = cold_check(many)
    yield Figure("cold check of 1,000 specs: MB", cold.megabytes, 300)
    (many / "team0/guard.jevc.yaml").write_text(f"{SPEC}# An edit.\n")
    yield Figure(
        "1,000 specs: after one edit against cold", jevc(many, "check").seconds / cold.seconds, None
    )
    small, large = project(1, 10**5), project(1, 10**6)
    ratio = against(lambda: cold_check(large), lambda: cold_check(small), 5)
    yield Figure("cold check: a 1 MB prompt against 100 KB", ratio, 11)
