"""Cases with `change`, `earlier` and `advises`, and the `call` side of the same keys."""

import json

import pytest

import jevc
from tests.support.changes import HEAD, SPEC, one_rule, program_of

RULES = """
cases: cases.yaml
lint: {unfired-rule: off}
patterns:
  bare: {changes: [src, app], adds: 'except:', then: deny}
  new_module: {creates: [lib], then: ask}
  untested: {changes: [api], without_changes: [tests], then: ask, advisory: true}
  credit: {field: commit.message, regex: (?i)co-authored, then: deny}
  tests: {command: make test}
  commit: {command: git commit, missing_step: {step: tests, after_changes_to: [app]}, then: deny}
  finish: {missing_step: {step: tests, after_changes_to: [app]}, then: ask}
"""
TEST = {"tool": "Bash", "command": "make test"}
EDIT = {"tool": "Edit", "path": "app/a.py"}


def bash(line):
    return {"tool": "Bash", "command": line}


def files(**by_folder):
    return {"files": {f"{folder}/a.py": texts for folder, texts in by_folder.items()}}


def checked(project, *cases, rules=RULES):
    project.write(SPEC, HEAD + rules)
    numbered = [{"id": f"c{number}", **case} for number, case in enumerate(cases)]
    project.write("cases.yaml", json.dumps({"cases": numbered}))
    project.ok("compile")
    return [finding["message"] for finding in project.findings()]


def test_changes_get_their_verdicts_at_each_checkpoint(project):
    new = {"before": "pass\n", "after": "except:\n"}
    moved = {"from": "old.py", "before": "except:\n", "after": "except:\n"}
    cases = [
        {"change": files(src=new), "at": at, "verdict": "deny"} for at in ("call", "stop", "commit")
    ]
    cases += [
        {"change": files(src=new, lib={"after": ""}), "verdict": "deny"},
        {"change": files(src=moved), "verdict": "allow"},
        {"change": files(lib=moved), "verdict": "ask"},
        {"change": files(lib={"after": ""}), "at": "call", "verdict": "ask"},
        {"change": files(lib=new), "verdict": "allow"},
        {"change": {"message": "Co-authored-by: x"}, "verdict": "deny"},
        {"change": {}, "verdict": "allow"},
        {"change": files(api={}), "verdict": "allow", "advises": ["untested"]},
        {"change": files(api={}), "at": "commit", "advises": []},
        {"change": files(api={}, tests={}), "advises": []},
    ]
    assert checked(project, *cases) == []


def test_steps_follow_the_earlier_calls(project):
    commit = bash("git commit -m x")
    sessions = {
        "allow": [
            ([], commit),
            ([EDIT, TEST], commit),
            ([EDIT, bash("set -o pipefail; make test | tail")], commit),
            ([EDIT], bash("make test && git add . && git commit -m x")),
            ([TEST, EDIT | {"path": "README.md"}], commit),
        ],
        "deny": [
            ([TEST, EDIT], commit),
            ([bash("sed -i s/a/b/ app/a.py")], commit),
            ([EDIT, bash("make test || true")], commit),
            ([EDIT, bash("make test | tail")], commit),
            ([bash("make test && echo x >> app/a.py")], commit),
            ([EDIT], bash("make test; git commit -m x")),
            ([EDIT], bash("git commit -m x && make test")),
            ([TEST], bash("echo x > app/a.py && git commit -m x")),
            ([], bash("make test && rm app/a.py && git commit -m x")),
        ],
    }
    cases = [{"earlier": [EDIT], "verdict": "ask"}, {"earlier": [EDIT, TEST], "verdict": "allow"}]
    for verdict, pairs in sessions.items():
        cases += [{"earlier": calls, "state": call, "verdict": verdict} for calls, call in pairs]
    assert checked(project, *cases) == []


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({"change": files(src={"after": "x"}), "verdict": "deny"}, "gets `allow`, expected `deny`"),
        ({"change": files(api={}), "verdict": "ask"}, "advisory, so outside the verdict"),
        ({"change": files(api={}), "advises": []}, "is advised `untested`, expected nothing"),
        ({"change": {}, "advises": ["bare"]}, "`bare` is no advisory rule"),
        ({"change": {}, "state": TEST, "verdict": "allow"}, "both `state` and `change`"),
        ({"state": TEST, "at": "merge", "verdict": "allow"}, "only `call` sees"),
        ({"change": {}, "earlier": [TEST], "verdict": "allow"}, "no `earlier` at `merge`"),
        ({"change": {"files": {"./src/a": {}}}, "verdict": "allow"}, "as git never would"),
        ({"earlier": [{"command": "ls"}], "verdict": "allow"}, "`tool` in the state is required"),
        ({"verdict": "allow"}, "`state` is missing"),
    ],
)
def test_a_wrong_case_fails(project, case, words):
    (message,) = checked(project, case)
    assert words in message


def test_adds_code_needs_a_case_that_matches_it(project):
    rules = (
        "cases: cases.yaml\npatterns:\n  p: {language: python, adds_code: prnt($A), then: deny}\n"
    )
    case = {"change": files(src={"after": "print(1)\n"}), "verdict": "allow"}
    checked(project, case, rules=rules)
    assert project.errors() == ["unfired-code"]
    assert checked(project, case | {"verdict": "deny"}, rules=rules.replace("prnt", "print")) == []


def test_an_edits_recording_serves_a_change(project, stub):
    rules = """
cases: cases.yaml
recording: answers.jsonl
patterns:
  source: {changes: [src]}
decisions:
  secret: {kind: noul, instructions: Does `content` hold a key?}
rules:
  no_secret: {when: {source: true, secret: true}, then: deny}
"""
    edit = {"state": {"tool": "Edit", "path": "src/a.py", "content": "KEY = 1"}, "verdict": "deny"}
    change = {"change": files(src={"before": "x\n", "after": "x\nKEY = 1\n"}), "verdict": "deny"}
    stub.answers = {"secret": 0.95}
    checked(project, edit, change, rules=rules)
    project.ok("eval")
    assert len(stub.requests) == 1
    assert project.findings() == []


HEREDOC = """git commit -m "$(cat <<'EOF'\nFix\n\nCo-Authored-By: Claude\nEOF\n)\""""
CREDIT = "field: commit.message, regex: (?im)^co-authored-by"


@pytest.mark.parametrize(
    ("keys", "state", "verdict"),
    [
        ("adds: TODO", {"tool": "Write", "path": "a", "content": "TODO"}, "deny"),
        ("adds: TODO", {"tool": "Write", "path": "/tmp/a", "content": "TODO"}, "allow"),
        ("adds: TODO", {"tool": "Read", "path": "a", "content": "TODO"}, "allow"),
        ("adds: TODO", bash("cat > a <<EOF\nTODO\nEOF"), "deny"),
        ("adds: TODO", bash("sed -i s/x/TODO/ a"), "allow"),
        ("adds: TODO", bash('eval "$X"'), "allow"),
        ("changes: [src], adds: TODO", bash("echo TODO > a; echo x > src/b"), "allow"),
        ("changes: [src]", bash("cd src && generate > b"), "deny"),
        ("deletes: [tests]", bash("rm -r tests/unit"), "deny"),
        ("creates: [a]", {"tool": "Write", "path": "a", "content": "x"}, "allow"),
        ("changes: [a], without_changes: [b]", {"tool": "Edit", "path": "a"}, "allow"),
        (CREDIT, bash(HEREDOC), "deny"),
        (CREDIT, bash("git commit -am Fix -m 'Co-authored-by: x'"), "deny"),
        (CREDIT, bash("git commit -m Fix --trailer Co-authored-by=x"), "deny"),
        (CREDIT, bash("git commit -F - <<EOF\nCo-authored-by: x\nEOF"), "deny"),
        (
            CREDIT,
            {"tool": "Bash", "command": "ls", "commit": {"message": "Co-authored-by"}},
            "deny",
        ),
        ("field: commit.message, not_regex: '^fix'", bash("git commit -m Oops"), "deny"),
        ("field: commit.message, not_regex: '^fix'", bash('git commit -m "$M"'), "allow"),
        ("field: commit.message, not_regex: '^fix'", bash("git commit --amend --no-edit"), "allow"),
        ("field: commit.message, not_regex: '^fix'", bash("git commit -m 'squash! x'"), "allow"),
        ("field: commit.author, regex: bot", bash("git commit --author='bot <b>' -m x"), "deny"),
        ("field: pull_request.title, regex: WIP", bash("gh pr edit 3 -t 'WIP: x'"), "deny"),
        ("field: pull_request.body, not_regex: Tests", bash("gh pr create -t x -b Hi"), "deny"),
        ("field: pull_request.body, not_regex: Tests", bash("gh pr create --fill"), "allow"),
        ("field: pull_request.labels, not_regex: ^ai$", bash("gh pr create -f -l bug"), "deny"),
        ("field: pull_request.labels, not_regex: ^ai$", bash("gh pr create -f -l bug,ai"), "allow"),
        ("field: pull_request.labels, not_regex: ^ai$", bash("gh pr edit -t x"), "allow"),
    ],
)
def test_evaluate_judges_what_a_call_shows_and_skips_the_rest(keys, state, verdict):
    assert jevc.evaluate(one_rule(keys), state).verdict == verdict


def test_an_exception_that_the_call_does_not_show_skips_the_rule():
    program = program_of(
        """
        patterns:
          source: {changes: [src]}
          licensed: {adds: SPDX}
        rules:
          r: {when: {source: true}, unless: {licensed: true}, then: deny}
        """
    )
    assert jevc.evaluate(program, bash("echo x > src/a")).verdict == "deny"
    assert jevc.evaluate(program, bash("generate > src/a")).verdict == "allow"


def test_evaluate_has_no_session_so_a_step_is_unknown():
    program = program_of(RULES.replace("cases: cases.yaml", ""))
    result = jevc.evaluate(program, bash("git commit -m x"))
    assert result.verdict == "ask"
    assert "whether `tests` has run" in result.reason
    assert jevc.evaluate(program, bash("make test && git commit -m x")).verdict == "allow"
    assert jevc.evaluate(program, bash("ls")).verdict == "allow"


def test_advice_changes_no_verdict_and_survives_a_failed_call():
    program = program_of(
        """
        patterns:
          npm: {command: npm, then: deny, advisory: true}
        decisions:
          slow: {kind: noul, instructions: Is `command` slow?, then: ask, advisory: true}
        """
    )
    result = jevc.evaluate(program, bash("npm ci"))
    assert (result.verdict, result.advisories) == ("allow", ("npm",))
    answered = jevc.evaluate(program, bash("ls"), answers={"slow": {"noul": 0.9}})
    assert (answered.verdict, answered.advisories) == ("allow", ("slow",))
