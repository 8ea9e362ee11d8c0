"""The lint rules that read patterns, on the keys about a change or a step."""

import pytest

from jevc.files.source import Overlay
from jevc.lint.registry import lint
from jevc.spec.loader import load_spec

RULE = "Mind this one rule."


def linted(pattern, path="AGENTS.md", text=RULE, more=""):
    spec = f"""
version: 1
prompts: [{path}]
state: tool-call
patterns:
  runs_tests: {{command: make test}}
  it: {{{pattern}, source: {RULE}}}
{more}"""
    files = {"a.jevc.yaml": spec.encode(), path: text.encode()}
    return lint(load_spec(Overlay(files), "a.jevc.yaml"))


@pytest.mark.parametrize(
    ("keys", "is_reported"),
    [
        ("adds: TODO", True),
        ("adds: TODO, changes: ['**/*.ts']", True),
        ("adds: TODO, changes: ['**', '!tests/**']", True),
        ("adds: TODO, changes: [web/**]", False),
        ("creates: [web/src/*.js]", False),
        ("deletes: [web/tests/**, tests/**]", True),
        ("changes: [src/**], without_changes: [web/tests/**]", True),
        ("adds_code: console.log($A), language: typescript", True),
        ("field: commit.message, not_regex: '^web:'", True),
        ("command: git commit, missing_step: {step: runs_tests}", True),
        ("missing_step: {step: runs_tests, after_changes_to: [web/**]}", False),
    ],
)
def test_scope_of_a_folder(keys, is_reported):
    checks = [finding.check for finding in linted(f"{keys}, then: deny", "web/AGENTS.md")]
    assert checks == (["ignored-scope"] if is_reported else [])


def test_scope_of_a_kind_of_file():
    prompt = "a.mdc", f"---\nglobs: *.ts\n---\n{RULE}"
    assert not linted("adds_code: console.log($A), language: typescript, then: deny", *prompt)
    (finding,) = linted("adds: TODO, then: deny", *prompt)
    assert "`changes: ['**/*.ts']`" in finding.help


@pytest.mark.parametrize(
    ("keys", "denied"),
    [
        ("command: git commit", ["git commit -m <message>"]),
        ("command: git commit, advisory: true", []),
        ("command: git commit, missing_step: {step: runs_tests}", []),
        ("field: commit.message, not_regex: '^feat'", []),
        ("deletes: [old/**]", ["rm old/a.txt"]),
        ("deletes: [old/**], at: [merge]", []),
        ("creates: [old/**]", []),
        ("changes: ['**'], adds_code: eval($A), language: python", []),
    ],
)
def test_recommended_command(keys, denied):
    text = f"{RULE}\n\nRun `git commit -m <message>`. Run `rm old/a.txt`. Run `cat old/a.txt`."
    findings = linted(f"{keys}, then: deny", text=text)
    assert [finding.message.split("`")[1] for finding in findings] == denied


def test_exemption_by_a_changed_file_excuses_no_line():
    more = """  stub: {changes: ['**/*.pyi']}
rules:
  no_todo: {when: {it: true}, unless: {stub: true}, then: deny}"""
    assert not linted("adds: TODO", more=more)
