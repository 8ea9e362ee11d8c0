"""200 targets, with the worker and with a process for each action. It needs .ci/install-bazel."""

import shutil
import time
from collections.abc import Iterator

from benchmarks import timing
from benchmarks.timing import Figure
from tests.bazel.driver import BZLMOD, Bazel, copy_repository

TARGETS = 200
BUILD = """\
load("@rules_jevc//rules:defs.bzl", "jevc_program")

jevc_program(name = "guard", spec = "guard.jevc.yaml", srcs = glob(["*.md", "*.cases.yaml", "*.jsonl"]))
"""


def measure() -> Iterator[Figure]:
    if not BZLMOD.program.exists():
        print("bazel: not measured; .ci/install-bazel installs it")
        return
    workspace = copy_repository(timing.scratch() / "jevc") / "examples/bazel"
    for number in range(TARGETS):
        folder = shutil.copytree(
            timing.REPOSITORY / "examples/agents", workspace / f"many/{number}"
        )
        (folder / "BUILD").write_text(BUILD)
    targets = [f"//many/{number}:guard" for number in range(TARGETS)]
    with Bazel(BZLMOD, workspace, timing.scratch()) as bazel:

        def build(strategy: str) -> float:
            bazel.ok("clean")
            bazel.ok("build", "--nobuild", *targets)  # so that only the actions are timed
            start = time.perf_counter()
            result = bazel.ok("build", f"--strategy=Jevc={strategy}", *targets)
            assert len(result.runners) == TARGETS
            return time.perf_counter() - start

        ratio = 1 / build("sandboxed") * min(build("worker") for _ in range(3))
        yield Figure("bazel: wall time with the worker against without", ratio, 1 / 8)
        prompt = workspace / "many/7/AGENTS.md"
        prompt.write_text(prompt.read_text() + "\n")
        yield Figure(
            "bazel: actions rerun after one edit", len(bazel.ok("build", *targets).runners), 1
        )
