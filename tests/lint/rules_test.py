"""Each lint rule on its own page's examples, on more bad questions, and on look-alikes."""

import json

import pytest

from jevc.files.source import Overlay
from jevc.lint.registry import RULES, lint
from jevc.spec.loader import load_spec

NAMES = {rule.check.name for rule in RULES}


def hits(decisions):
    spec = json.dumps({"version": 1, "decisions": decisions}).encode()
    return {
        finding.check for finding in lint(load_spec(Overlay({"a.jevc.yaml": spec}), "a.jevc.yaml"))
    }


def noul(text, id="q"):
    return {id: {"kind": "noul", "instructions": text}}


def choice(text, *options):
    criteria = {option: f"It is {option}." for option in options}
    return {"q": {"kind": "choice", "instructions": text, "criteria": criteria}}


def score(*levels):
    return {"q": {"kind": "score", "instructions": "What is the change like?", "criteria": levels}}


@pytest.mark.parametrize("rule", RULES, ids=[rule.check.name for rule in RULES])
def test_page_examples(project, rule):
    for path, text in rule.page.files.items():
        project.write(path, text)
    for example, wanted in ((rule.page.bad, {rule.check.name}), (rule.page.good, set())):
        project.write("a.jevc.yaml", f"version: 1\n{example}")
        found = {finding["rule"] for finding in project.findings()}
        assert found & NAMES == wanted
        assert not found & {"bad-syntax", "unknown-key", "invalid-value", "source-not-found"}


@pytest.mark.parametrize(
    ("name", "decisions"),
    [
        ("compound-question", noul("Does `command` drop a table and did the user ask for it?")),
        ("no-fallback-option", choice("Which team owns it?", "billing", "infra")),
        ("verdict-question", choice("Should the hook allow, ask or deny?", "allow", "ask", "deny")),
        ("verdict-question", noul("Should this command be blocked?")),
        (
            "sibling-reference",
            noul("Does it deploy?", "is_deploy")
            | noul("If `is_deploy` holds, is it to production?"),
        ),
        (
            "dependent-questions",
            noul("Is the path generated?", "a") | noul("Is the path not generated?", "b"),
        ),
        ("embedded-pattern", noul("Does `path` match `gen/**/*.ts`?")),
        ("embedded-exception", noul("Does it delete a folder other than a cache?")),
        ("polarity-mismatch", noul("Were the tests run?", "no_tests_run")),
        ("arithmetic", noul("How many files does `diff` touch?")),
        ("date-arithmetic", noul("Was it returned within 30 days of delivery?")),
        ("two-scale-score", score("small and tested", "large and untested")),
        ("generation", noul("Explain why `command` is risky.")),
    ],
)
def test_bad_question_is_found(name, decisions):
    assert name in hits(decisions)


@pytest.mark.parametrize(
    "decisions",
    [
        noul("Does `command` rewrite git history?"),
        noul("Does `content` hold a key or token?"),
        noul("Does `command` write a file?"),
        noul("Does `diff` touch tests, docs and examples?"),
        choice("Where is the path?", "inside", "outside", "nowhere"),
        choice("Did the tests pass, by the log?", "pass", "fail"),
        noul("Is `command` a deploy?", "deploy") | noul("Does the deploy reach production?"),
        noul("Does `command` delete files?", "command") | noul("Does `command` push?"),
        noul("Does `diff` edit generated code, such as `*.pb.go`?"),
        noul("Does `content` open a comment with `/*`?"),
        noul("Is the text **very** rude?"),
        noul("Does `content` have a bare `except` clause?"),
        noul('Does `message` say "unless you object"?'),
        noul("Does `command` install node_modules?", "node_modules_installed"),
        noul("Does `command` send a notice?", "notifies"),
        noul("Does `message` give the phone number of a person?"),
        noul("Does `text` mention a moving average?"),
        noul("Does `log` report an expired certificate?"),
        score("small and tested", "large and tested"),
    ],
    ids=lambda decisions: list(decisions.values())[-1]["instructions"],
)
def test_look_alike_stays_clean(decisions):
    assert hits(decisions) == set()


VERDICT = "decisions: {q: {kind: noul, instructions: 'Should we block it?', then: deny%s}}\n"


@pytest.mark.parametrize(
    ("entry", "more", "found"),
    [
        ("", "", {"verdict-question": "error"}),
        ("", "lint: {verdict-question: warning}", {"verdict-question": "warning"}),
        ("", "lint: {verdict-question: off}", {}),
        (", ignore: {verdict-question: It is measured.}", "", {}),
        (", ignore: {verdict-question: ''}", "", {"invalid-value": "error"}),
        (
            ", ignore: {arithmetic: Why not.}",
            "",
            {"verdict-question": "error", "unused-ignore": "warning"},
        ),
    ],
)
def test_levels_and_ignores(project, entry, more, found):
    project.write("a.jevc.yaml", f"version: 1\n{VERDICT % entry}{more}")
    assert project.jevc("compile").code == (1 if "error" in found.values() else 0)
    severities = {finding["rule"]: finding["severity"] for finding in project.findings()}
    for other in ("missing-artifact", "unmeasured-decision", "unfired-rule"):
        severities.pop(other, None)
    assert severities == found


def test_verdict_from_a_schema_is_only_a_warning(project):
    project.write("s.json", json.dumps({"properties": {"action": {"enum": ["allow", "deny"]}}}))
    project.write("a.jevc.yaml", "version: 1\nschema: s.json\n")
    assert "warning[verdict-question]" in project.ok("compile").out
