"""The rules under real Bazel: 9 with Bzlmod, and 7 with WORKSPACE."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.bazel.driver import Bazel, copy_repository
from tests.bazel.remote_cache import remote_cache
from tests.support import measured
from tests.support.machine import BIN, REPOSITORY
from tests.support.project import Project

pytestmark = pytest.mark.slow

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


def test_import_that_git_ignores_is_needed_by_no_one(bazel, consumer):
    consumer.write(".gitignore", "*.local.md\n")
    consumer.write("AGENTS.local.md", "Call me Captain.\n")
    consumer.replace("AGENTS.md", "@docs/git.md", "@docs/git.md\n\n@AGENTS.local.md")
    update(bazel, consumer)
    assert "Captain" not in consumer.read("prompts/guard/residual.md")
    consumer.replace("BUILD.bazel", '"AGENTS.md",', '"AGENTS.md", "AGENTS.local.md",')
    consumer.replace(BUILD, '"//:AGENTS.md",', '"//:AGENTS.md", "//:AGENTS.local.md",')
    assert "warning[ignored-file]" in bazel.ok("run", f"{GUARD}.update").text


def test_eval_records_answers_for_generated_cases(bazel, consumer, stub):
    measured.write(consumer)
    (consumer.root / "cases.yaml").rename(consumer.root / "cases.in")
    build = """
        load("@rules_jevc//rules:defs.bzl", "jevc_program")
        genrule(name = "cases", srcs = ["cases.in"], outs = ["cases.yaml"], cmd = "cp $< $@")
        recording = glob(["*.jsonl"], allow_empty = True)
        jevc_program(name = "m", spec = "m.jevc.yaml", srcs = [":cases"] + recording)
    """
    consumer.write("BUILD.bazel", build)
    assert "`bazel run //:m.eval`" in bazel.fails("build", "//:m")
    told = bazel.ok("run", "//:m.eval", "--", "--html", "report.html", cwd="docs").text
    assert len(stub.requests) == 12, told
    assert (consumer.root / "docs/report.html").exists()
    bazel.ok("build", "//:m")


def add_program(consumer, spec, files):
    """As `//own:p`, with these files as its `srcs`."""
    build = f"""
        load("@rules_jevc//rules:defs.bzl", "jevc_program")
        jevc_program(name = "p", spec = "p.jevc.yaml", srcs = {json.dumps(list(files))})
    """
    for name, text in {"BUILD": build, "p.jevc.yaml": spec, **files}.items():
        consumer.write(f"own/{name}", text)


def test_gate_runs_a_case_that_adds_code(bazel, consumer):
    spec = """
        version: 1
        state: tool-call
        cases: [cases.yaml]
        emit: [claude-hook, codex-hook, copilot-hook, gemini-hook, cursor-hook]
        patterns:
          prints: {changes: ["src/**"], language: python, adds_code: print($$$), then: deny}
    """
    cases = """
        cases:
          - {id: a, change: {files: {src/a.py: {after: "print(1)"}}}, verdict: deny}
          - {id: b, change: {files: {src/a.py: {after: "'print(2)'"}}}, verdict: allow}
    """
    add_program(consumer, spec, {"cases.yaml": cases})
    bazel.ok("run", "//own:p.update")
    bazel.ok("build", "//own:p")
    assert len(list(Path(bazel.info("bazel-bin"), "own/p").glob("*_hook.py"))) == 5
    consumer.replace("own/cases.yaml", "'print(2)'", "print(2)")
    assert "error[failing-case]" in bazel.fails("build", "//own:p")


def test_prompt_in_a_module_with_a_dataset(bazel, consumer, stub):
    spec = """
        version: 1
        model: jev-1.14.0
        prompts: ["app.py#PROMPT"]
        cases: [{file: rows.csv, state: {text: note}, labels: {risky: is_risky}}]
        recording: answers.jsonl
        decisions:
          risky: {kind: noul, instructions: "Is `text` risky?", source: Flag risky notes.}
        calibration: {decisions: {risky: {min_accuracy: 0.9, min_cases: 2}}}
    """
    files = {
        "app.py": 'PROMPT = "Flag risky notes."\n',
        "rows.csv": "note,is_risky\nnote 1,true\nnote 2,false\n",
        "answers.jsonl": "",
    }
    add_program(consumer, spec, files)
    consumer.ok("lift", "own", "--accept", "all")
    bazel.ok("run", "//own:p.update")
    bazel.ok("run", "//own:p.eval")
    consumer.replace("own/app.py", "PROMPT", "import os\nPROMPT")
    bazel.ok("build", "//own:p")
    consumer.replace("own/rows.csv", "false", "true")
    assert "error[broken-bar]" in bazel.fails("build", "//own:p")
    consumer.replace("own/app.py", "risky", "all")
    assert "own/app.py:2:" in bazel.fails("build", "//own:p")


def test_default_toolchain_keeps_its_actions_off_other_machines(bazel, consumer):
    for query in (f"mnemonic(Jevc, {GUARD})", f"mnemonic(TestRunner, {GUARD}.test)"):
        assert "no-remote-exec" in bazel.ok("aquery", query).text


def test_sources_are_a_whole_package_for_users_own_targets(bazel, consumer):
    consumer.write("lib/BUILD", 'filegroup(name = "lib", srcs = ["@rules_jevc//:sources"])\n')
    files = bazel.ok("cquery", "--output=files", "//lib").text
    assert "/jevc/__init__.py" in files
    assert "/jevc/py.typed" in files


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
    assert "no-remote-exec" not in bazel.ok("aquery", own, f"mnemonic(Jevc, {GUARD})").text
    assert "own tool" in bazel.ok("run", own, "//:update").text


@pytest.fixture
def cache(release, tmp_path):
    """A flag that names a cache, and what Bazel calls a hit in it. Each release tries one kind."""
    if release.bzlmod:
        with remote_cache(tmp_path) as address:
            yield f"--remote_cache={address}", "remote cache hit"
    else:
        yield f"--disk_cache={tmp_path / 'cache'}", "disk cache hit"


def test_this_repository_and_a_second_checkout_share_a_cache(release, cache, tmp_path):
    flag, hit = cache
    runners = []
    for name in ("first", "second copy"):
        project = Project(copy_repository(tmp_path / name / "jevc"))
        scratch = tmp_path / name.split()[0] / "scratch"
        scratch.mkdir(parents=True)
        with Bazel(release, project.root, scratch) as bazel:
            runners.append(bazel.ok("test", flag, "//...").runners)
            if name == "first":
                check_schema_example(bazel, project)
    built, served = runners
    assert built.keys() == {GUARD, "//examples/migration:router", "//examples/tickets:triage"}
    assert built == dict.fromkeys(built, "worker")
    assert served == dict.fromkeys(built, hit)


def check_schema_example(bazel, project):
    project.replace("examples/tickets/ticket.py", "    OTHER =", '    LEGAL = "legal"\n    OTHER =')
    subprocess.run(
        [sys.executable, "write_schema.py"], cwd=project.root / "examples/tickets", check=True
    )
    assert "`bazel run //examples/tickets:triage.update`" in bazel.fails("build", "//...")
    bazel.ok("run", "//:update")
    bazel.ok("build", "//...")
    assert "legal" in project.read("examples/tickets/triage/reducer.py")
