import json

import pytest

from tests.support.project import Project
from tests.support.ruled import (
    APPROVED,
    BARE,
    CLEAN,
    ONE_TEST,
    PROGRAM,
    SPEC,
    TESTS,
    enforced,
    stage,
)

pytestmark = pytest.mark.slow

SINCE = ("--since", "main")


@pytest.fixture
def branch(ruled):
    ruled.git("switch", "--quiet", "--create", "change")
    return ruled


def errors(project, *args):
    findings = enforced(project, *SINCE, *args)
    return [finding.removeprefix("error ") for finding in findings if finding.startswith("error")]


def pull_request(project, **fields):
    project.write(".git/pull.json", json.dumps({"title": "Fine", "labels": []} | fields))
    return "--pull-request", ".git/pull.json"


def test_a_branch_is_one_change_against_its_merge_base(branch):
    stage(branch, "src/app.py", BARE)
    branch.commit()
    assert errors(branch) == ["bare_except src/app.py:3"]
    stage(branch, "src/app.py", CLEAN + "more()\n")
    branch.commit()
    branch.git("switch", "--quiet", "main")
    stage(branch, "vendor/theirs.txt", "text")
    branch.commit("Theirs\n\nCo-authored-by: Claude")
    branch.git("switch", "--quiet", "change")
    assert enforced(branch, *SINCE) == ["warning untested src/app.py:1"]
    branch.git("merge", "--quiet", "--no-edit", "main")
    assert enforced(branch, *SINCE) == ["warning untested src/app.py:1"]


def test_each_commits_message_is_judged(branch):
    branch.git("commit", "--allow-empty", "--message", "Fix\n\nCo-authored-by: Claude")
    id = branch.git("rev-parse", "HEAD").out[:7]
    branch.git("commit", "--allow-empty", "--message", "More")
    run = branch.jevc("enforce", *SINCE)
    assert run.code == 1 and f"in commit {id}" in run.out and "Co-authored-by: Claude" in run.out


@pytest.fixture
def per_commit(ruled):
    """A branch under rules that name both a file and a field of its commit."""
    spec = """
        version: 1
        state: tool-call
        patterns:
          unsigned: {adds: TODO, field: commit.message, not_regex: '^Plan', then: deny}
          by_bot: {changes: [src], field: commit.author, regex: bot, then: deny}
          by_github: {field: commit.author, regex: GitHub, then: deny}
    """
    ruled.write("more.jevc.yaml", spec)
    ruled.ok("compile")
    stage(ruled, "src/lines.txt", "".join(f"{number}\n" for number in range(20)))
    ruled.commit()
    ruled.git("switch", "--quiet", "--create", "change")
    return ruled


def test_a_commit_answers_for_its_own_lines_alone(per_commit):
    stage(per_commit, "notes.txt", "TODO\n")
    per_commit.commit("Plan it")
    stage(per_commit, "notes.txt", "TODO\nmore\n")
    per_commit.commit("Add more")
    assert errors(per_commit) == []
    stage(per_commit, "notes.txt", "TODO\nmore\nTODO again\n")
    per_commit.commit("fixup! Add more")
    assert "whose message git wrote): `unsigned`" in per_commit.ok("enforce", *SINCE).out
    per_commit.git("commit", "--amend", "--message", "Add again")
    assert errors(per_commit) == ["unsigned notes.txt:3"]


@pytest.mark.parametrize("author", ["bot", "GitHub"])
def test_a_clean_merge_is_not_blamed_for_the_edits_that_it_joins(per_commit, monkeypatch, author):
    lines = per_commit.read("src/lines.txt")
    stage(per_commit, "src/lines.txt", f"first\n{lines}")
    per_commit.commit()
    per_commit.git("switch", "--quiet", "main")
    stage(per_commit, "src/lines.txt", f"{lines}last\n")
    per_commit.commit()
    per_commit.git("switch", "--quiet", "--detach")
    monkeypatch.setenv("GIT_AUTHOR_NAME", author)
    per_commit.git("merge", "--message", f"Merge {'a' * 40} into {'b' * 40}", "change")
    assert errors(per_commit) == []
    assert "in 2 commits" in per_commit.ok("enforce", *SINCE).out


def test_an_approval_covers_its_commits_files_and_the_body_covers_all(branch):
    stage(branch, "tests/other_test.py", TESTS + "# other\n")
    branch.commit()
    branch.git("branch", "--force", "main")
    stage(branch, "tests/app_test.py", ONE_TEST)
    branch.commit(APPROVED)
    assert errors(branch) == []
    assert "it tested nothing" in branch.ok("enforce", *SINCE).out
    stage(branch, "tests/other_test.py", ONE_TEST)
    branch.commit()
    [left] = errors(branch)
    assert left.startswith("lost_test tests/other_test.py")
    assert errors(branch, *pull_request(branch, body=APPROVED.replace("\n", "\r\n"))) == []
    assert errors(branch, *pull_request(branch, body=f"<!--\n{APPROVED}-->")) == [left]


def test_the_pull_request_comes_from_a_file_or_from_the_event(branch, monkeypatch):
    assert "`small_title`" in branch.ok("enforce", *SINCE).out.partition("Not checked")[2]
    assert errors(branch, *pull_request(branch)) == []
    [finding] = errors(branch, *pull_request(branch, title="small"))
    assert finding.startswith(f"small_title {SPEC}:")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(branch.root / ".git/event.json"))
    event = {"pull_request": {"title": "small", "body": None, "labels": [{"name": "bug"}]}}
    branch.write(".git/event.json", json.dumps(event))
    assert errors(branch) == [finding]
    branch.write(".git/event.json", json.dumps({"ref": "refs/heads/main"}))
    assert errors(branch) == []


@pytest.mark.parametrize(
    "text", ["{", "[]", "{}", '{"title": 1}', '{"labels": "a"}', '{"labels": [{}]}']
)
def test_a_malformed_pull_request_never_passes(branch, text):
    branch.write(".git/pull.json", text)
    run = branch.jevc("enforce", *SINCE, "--pull-request", ".git/pull.json")
    assert run.code == 2 and "pull.json" in run.err


def test_the_branch_is_the_one_being_merged(ruled, monkeypatch):
    rule = "{field: branch, regex: ^wip, changes: ['**'], then: deny}"
    ruled.write("b.jevc.yaml", f"version: 1\nstate: tool-call\npatterns: {{wip: {rule}}}\n")
    ruled.ok("compile")
    ruled.commit()
    ruled.git("switch", "--quiet", "--create", "wip")
    stage(ruled, "a.txt", "text")
    assert enforced(ruled) == ["error wip a.txt:1"]
    ruled.commit()
    assert errors(ruled) == ["wip a.txt:1"]
    ruled.git("switch", "--quiet", "--detach")
    assert "`wip`" in ruled.ok("enforce", *SINCE).out.partition("Not checked")[2]
    monkeypatch.setenv("GITHUB_HEAD_REF", "wip")
    assert errors(ruled) == ["wip a.txt:1"]


def without_vendor_rule(project):
    project.replace(SPEC, "[vendor], then: deny", "[vendor], advisory: true, then: deny")
    project.ok("compile")


@pytest.mark.parametrize(
    "loosen",
    [
        without_vendor_rule,
        lambda project: project.git("rm", "-r", "prompts"),
        lambda project: project.write(".jevcignore", "prompts\n"),
    ],
)
def test_a_branch_does_not_judge_itself(branch, loosen):
    loosen(branch)
    branch.write("vendor/a.txt", "text")
    branch.commit()
    assert errors(branch) == [f"looser-rules {SPEC}:1"]
    branch.git("commit", "--amend", "--message", "Open\n\nJevc-Approved: looser-rules: agreed")
    assert errors(branch) == []


def test_no_approval_covers_a_program_that_is_looser_than_its_spec(branch):
    branch.replace(PROGRAM, '"vendor"', '"nowhere"')
    branch.commit("Open\n\nJevc-Approved: looser-rules: agreed")
    assert errors(branch) == [f"looser-rules {PROGRAM}:1"]


def test_a_stricter_spec_needs_no_approval(branch):
    branch.replace(SPEC, "    advisory: true\n", "")
    branch.ok("compile")
    branch.commit()
    assert enforced(branch, *SINCE) == []


@pytest.mark.parametrize(
    ("globs", "is_asked"),
    [("vendor, third_party", False), ("vendor, '!vendor/ours'", True), ("third_party", True)],
)
def test_a_ban_that_only_gains_a_glob_needs_no_approval(branch, globs, is_asked):
    branch.replace(SPEC, "[vendor], then", f"[{globs}], then")
    branch.ok("compile")
    branch.commit()
    assert errors(branch) == ([f"looser-rules {SPEC}:1"] if is_asked else [])


def test_a_bad_ref_and_unrelated_histories_never_pass(branch):
    for ref in ("nope", "", "--all", "HEAD^{tree}", "main..change"):
        run = branch.jevc("enforce", f"--since={ref}")
        assert run.code == 2 and "names no commit" in run.err
    branch.git("checkout", "--quiet", "--orphan", "apart")
    branch.commit("Apart")
    run = branch.jevc("enforce", *SINCE)
    assert run.code == 2 and "no merge base" in run.err


@pytest.mark.parametrize(("depth", "ref"), [(1, "HEAD^1"), (1, "origin/change"), (2, "HEAD^1")])
def test_a_shallow_clone_never_passes(branch, tmp_path, depth, ref):
    for message in ("Fix\n\nCo-authored-by: Claude", "More"):
        branch.git("commit", "--allow-empty", "--message", message)
    branch.git("switch", "--quiet", "main")
    branch.git("merge", "--quiet", "--no-ff", "--no-edit", "change")
    clone = Project(tmp_path / "clone")
    clone.git("remote", "add", "origin", branch.root.as_uri())
    clone.git("fetch", "--quiet", f"--depth={depth}", "origin")
    clone.git("reset", "--quiet", "--hard", "origin/main")
    run = clone.jevc("enforce", "--since", ref)
    assert run.code == 2 and "git fetch --unshallow" in run.err
