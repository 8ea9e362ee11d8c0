"""200 targets, with the worker and with a process for each action. It needs .ci/install-bazel."""

import re
import shutil
from collections.abc import Iterator

from benchmarks import timing
from benchmarks.timing import Figure
from tests.bazel.driver import BZLMOD, Bazel, copy_repository

TARGETS = 200
BUILD = """\
load("@rules_jevc//rules:defs.bzl", "jevc_program")

jevc_program(name = "guard", spec = "guard.jevc.yaml", srcs = glob(["*.*"]))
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
            result = bazel.ok("build", f"--strategy=Jevc={strategy}", *targets)
            assert len(result.runners) == TARGETS
            return float(re.findall(r"Elapsed time: ([\d.]+)s", result.text)[-1])

        build("worker")  # warms the server up
        ratio = build("worker") / build("sandboxed")
        yield Figure("bazel: wall time with the worker against without", ratio, 1 / 8)
        prompt = workspace / "many/7/AGENTS.md"
        prompt.write_text(prompt.read_text() + "\n")
        yield Figure(
            "bazel: actions rerun after one edit", len(bazel.ok("build", *targets).runners), 1
        )
