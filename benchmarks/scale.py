"""Ten times the input takes about ten times as long."""

import random
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from benchmarks import timing
from benchmarks.timing import Figure, Usage, against, cold_check, jevc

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


def monorepo() -> Path:
    """The bundled example among 100,000 tracked files, a tenth of them in `.jevcignore`."""
    root = timing.repository(timing.REPOSITORY / "examples/agents")
    (root / ".jevcignore").write_text("vendor/\n*.snap\n**/fixtures/\n")
    (root / ".gitignore").write_text("*.pyc\n")
    for number in range(5000):
        area = "vendor" if number % 10 == 0 else "src"
        folder = root / area / f"package{number // 50}" / f"module{number}"
        folder.mkdir(parents=True)
        for file in range(19):
            (folder / f"file{file}.py").touch()
        (folder / "README.md").touch()
    timing.run(["git", "add", "--all"], root)
    return root


def after_new_file(root: Path) -> Usage:
    (root / f"src/{uuid4()}.py").touch()
    return jevc(root, "check")


def measure() -> Iterator[Figure]:
    root = monorepo()
    jevc(root, "check")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    ratio = against(lambda: after_new_file(root), lambda: timing.run(listing, root), 9)
    yield Figure("100,000 files: check after a new file, against git's listing", ratio, 2)
    few, many = project(100, 1000), project(1000, 1000)
    ratio = against(lambda: cold_check(many), lambda: cold_check(few), 5)
    yield Figure("cold check: 1,000 specs against 100", ratio, 11)
    yield Figure(
        "cold check of 1,000 specs: MB", timing.megabytes(many, "check", "--no-cache"), 300
    )
    cold = cold_check(many)
    (many / "team0/guard.jevc.yaml").write_text(f"{SPEC}# An edit.\n")
    yield Figure(
        "1,000 specs: after one edit against cold", jevc(many, "check").seconds / cold.seconds, None
    )
    small, large = project(1, 10**5), project(1, 10**6)
    ratio = against(lambda: cold_check(large), lambda: cold_check(small), 5)
    yield Figure("cold check: a 1 MB prompt against 100 KB", ratio, 11)
