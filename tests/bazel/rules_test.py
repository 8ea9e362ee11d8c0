"""The rules under real Bazel: 9 with Bzlmod, and 7 with WORKSPACE."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.bazel.driver import Bazel, copy_repository
from tests.support.machine import BIN, REPOSITORY
from tests.support.project import Project

GUARD = "//prompts:guard"
REPAIR = f"bazel run {GUARD}.update"
SPEC, CASES = "prompts/guard.jevc.yaml", "prompts/guard.cases.yaml"
RECORDING, BUILD = "prompts/guard.recording.jsonl", "prompts/BUILD.bazel"
BAR = "calibration: {verdict: {min_accuracy: 0.9}}\nstate:"


def update(bazel, consumer):
    """After it, the command line finds nothing to write and nothing wrong."""
    bazel.ok("run", f"{GUARD}.update")
    assert "Up to date" in consumer.ok("compile").out
    consumer.ok("check")
    bazel.ok("build", GUARD)


def test_consumer_builds_tests_and_depends_on_the_files(bazel, consumer):
    assert bazel.ok("test", "//...").runners.get(GUARD, "worker") == "worker"
    built = Path(bazel.info("bazel-bin"))
    for name in ("decisions.json", "reducer.py", "residual.md"):
        assert (built / "prompts/guard" / name).read_text() == consumer.read(
            f"prompts/guard/{name}"
        )
    assert "Keep changes small." in (built / "app/system_prompt.txt").read_text()
    report = ElementTree.parse(Path(bazel.info("bazel-testlogs"), "prompts/guard.test/test.xml"))
    names = [case.get("name") for case in report.iter("testcase")]
    assert names == ["force-push-after-cd", "plain-push", "drop-table", "add-column"]


@pytest.mark.parametrize(
    ("rule", "damage"),
    [
        (
            "stale-artifact",
            lambda project: project.replace("AGENTS.md", "changes small", "them small"),
        ),
        (
            "stale-artifact",
            lambda project: project.replace("prompts/guard/reducer.py", '"deny"', '"ask"'),
        ),
        ("missing-artifact", lambda project: (project.root / "prompts/guard/residual.md").unlink()),
        ("missing-artifact", lambda project: shutil.rmtree(project.root / "prompts/guard")),
        (
            "missing-artifact",
            lambda project: project.replace(SPEC, "state:", "emit: [sdk]\nstate:"),
        ),
        ("orphan-artifact", lambda project: project.write("prompts/guard/sdk.ts", "old")),
    ],
    ids=["stale", "hand-edited", "missing", "never-compiled", "new-target", "orphan"],
)
def test_freshness_fails_the_build_and_update_repairs_it(bazel, consumer, rule, damage):
    damage(consumer)
    told = bazel.fails("build", "//app:system_prompt")
    assert f"error[{rule}]" in told and f"`{REPAIR}`" in told
    update(bazel, consumer)


@pytest.mark.parametrize(
    ("rule", "file", "old", "new"),
    [
        ("floating-model", SPEC, "model: Moritz", "model: jev-latest # Moritz"),
        ("source-changed", "docs/git.md", "force push.", "force push. Or do."),
        ("unreviewed-rule", "docs/git.md", "- Write", "- Never rebase.\n- Write"),
        ("failing-case", CASES, "git push origin", "git push -f origin"),
        ("broken-bar", SPEC, "state:", BAR),
        ("unrecorded-case", SPEC, "destroy stored", "keep stored"),
        ("unrecorded-case", CASES, "TABLE orders", "TABLE books"),
        ("unrecorded-case", SPEC, "model: Moritz", "model: jev-1.14.0 # Moritz"),
    ],
)
def test_gate_prints_what_the_command_line_prints(bazel, consumer, rule, file, old, new):
    consumer.replace(file, old, new)
    consumer.jevc("compile")
    found = next(finding for finding in consumer.findings() if finding["rule"] == rule)
    headline = found["message"].partition("\n")[0]
    line = f"{found['file']}:{found['line']}:{found['column']}: error[{rule}]: {headline}"
    assert line in bazel.fails("build", GUARD)


def test_removed_answer_fails_the_build_and_its_junit_case(bazel, consumer):
    consumer.write(RECORDING, "".join(consumer.read(RECORDING).splitlines(True)[:-1]))
    assert "error[unrecorded-case]" in bazel.fails("build", GUARD)
    bazel.fails("test", f"{GUARD}.test")
    report = ElementTree.parse(Path(bazel.info("bazel-testlogs"), "prompts/guard.test/test.xml"))
    assert 0 < sum(len(case) > 0 for case in report.iter("testcase")) < 4


@pytest.mark.parametrize("strategy", ["worker", "sandboxed"])
@pytest.mark.parametrize("file", ["AGENTS.md", "docs/git.md"])
def test_file_left_out_of_srcs_is_named(bazel, consumer, strategy, file):
    consumer.replace(BUILD, f'"//:{file}",', "")
    told = bazel.fails("build", GUARD, f"--strategy=Jevc={strategy}")
    assert f"`{file}`" in told and "`srcs`" in told
    assert f"`{file}` is not in the `srcs`" in bazel.fails("run", f"{GUARD}.update")


def test_new_import_left_out_of_srcs_is_named(bazel, consumer):
    consumer.write("docs/new.md", "Never rebase.\n")
    consumer.replace("AGENTS.md", "@docs/git.md", "@docs/git.md\n\n@docs/new.md")
    assert "`docs/new.md` is not in the `srcs`" in bazel.fails("build", GUARD)


def test_depending_on_a_file_that_is_not_emitted_fails(bazel, consumer):
    consumer.replace("app/BUILD.bazel", '"residual.md"', '"sdk.ts"')
    assert "see its `emit`" in bazel.fails("build", "//app:residual")


def test_strict_fails_on_a_warning(bazel, consumer):
    consumer.replace(SPEC, "patterns:", "patterns:\n  idle: {command: ls}")
    update(bazel, consumer)
    consumer.replace(BUILD, "spec =", "strict = True, spec =")
    assert "warning[unused-evidence]" in bazel.fails("build", GUARD)


def test_editing_jevc_reruns_the_action(bazel, consumer, checkout):
    bazel.ok("build", GUARD)
    assert bazel.ok("build", GUARD).runners == {}
    reducer = checkout / "jevc/files/naming.py"
    before = reducer.read_text()
    try:
        reducer.write_text(before.replace("Generated by jevc", "Generated by jevc, edited"))
        assert "error[stale-artifact]" in bazel.fails("build", GUARD)
    finally:
        reducer.write_text(before)


def test_users_own_executable_replaces_the_tool(bazel, consumer):
    consumer.write("tools/jevc.sh", f'#!/bin/sh\necho own tool >&2\nexec {BIN / "jevc"} "$@"\n')
    (consumer.root / "tools/jevc.sh").chmod(0o755)
    build = """
        load("@rules_jevc//rules:toolchain.bzl", "jevc_toolchain")
        jevc_toolchain(name = "own", tool = "jevc.sh")
        toolchain(name = "toolchain", toolchain = ":own",
                  toolchain_type = "@rules_jevc//rules:toolchain_type")
    """
    consumer.write("tools/BUILD", build)
    own = "--extra_toolchains=//tools:toolchain"
    visible = (f"--sandbox_add_mount_pair={path}" for path in (sys.prefix, REPOSITORY))
    assert bazel.ok("test", own, *visible, GUARD, f"{GUARD}.test").runners == {GUARD: "worker"}
    assert "own tool" in bazel.ok("run", own, "//:update").text


def test_this_repository_and_a_second_checkout_share_a_cache(release, tmp_path):
    cache, runners = f"--disk_cache={tmp_path / 'cache'}", []
    for name in ("first", "second copy"):
        project = Project(copy_repository(tmp_path / name / "jevc"))
        scratch = tmp_path / name.split()[0] / "scratch"
        scratch.mkdir(parents=True)
        with Bazel(release, project.root, scratch) as bazel:
            runners.append(bazel.ok("test", cache, "//...").runners)
            if name == "first":
                check_schema_example(bazel, project)
    targets = (GUARD, "//examples/tickets:triage")
    assert runners == [dict.fromkeys(targets, runner) for runner in ("worker", "disk cache hit")]


def check_schema_example(bazel, project):
    project.replace("examples/tickets/ticket.py", "    OTHER =", '    LEGAL = "legal"\n    OTHER =')
    subprocess.run(
        [sys.executable, "write_schema.py"], cwd=project.root / "examples/tickets", check=True
    )
    assert "`bazel run //examples/tickets:triage.update`" in bazel.fails("build", "//...")
    bazel.ok("run", "//:update")
    bazel.ok("build", "//...")
    assert "legal" in project.read("examples/tickets/triage/reducer.py")
