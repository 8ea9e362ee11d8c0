import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from jevc.cli import commit_hook
from jevc.enforce.gate import Request, enforce
from jevc.limits import FILE_BYTES
from jevc.sources.disk import Disk
from tests.support.project import Project
from tests.support.ruled import (
    APPROVED,
    BARE,
    CLEAN,
    ONE_TEST,
    PROGRAM,
    PROMPT,
    RULES,
    SPEC,
    enforced,
    stage,
    with_message,
)
from tests.support.stub import Stub

IN_APP = ["error bare_except src/app.py:3"]
SCISSORS = "------------------------ >8 ------------------------"
CREDIT = "Co-Authored-By: Claude <noreply@example.invalid>"


def rules_of(findings):
    return [finding.split()[1] for finding in findings]


def test_a_finding_shows_the_line_the_sentence_and_what_to_do(ruled):
    stage(ruled, "src/app.py", BARE)
    run = ruled.jevc("enforce")
    assert run.code == 1
    assert run.out.splitlines()[:5] == [
        "src/app.py:3:1: error[bare_except]: this line breaks the rule",
        " 3 | except:",
        "   | ^^^^^^^",
        "     AGENTS.md: Never write a bare `except:`.",
        "   = help: Name the exception",
    ]


def test_every_format_holds_the_finding(ruled):
    stage(ruled, "src/app.py", BARE)

    def printed(form):
        run = ruled.jevc("enforce", "--format", form)
        assert run.code == 1
        return run.out

    [record] = json.loads(printed("json"))["diagnostics"]
    assert (record["rule"], record["verdict"], record["column"]) == ("bare_except", "deny", 1)
    assert "::error file=src/app.py,line=3,col=1," in printed("github")
    [result] = json.loads(printed("sarif"))["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("bare_except", "error")
    assert ElementTree.fromstring(printed("junit")).find(".//failure").get("type") == "bare_except"


def test_only_what_is_staged_counts(ruled):
    ruled.write("src/app.py", BARE)
    ruled.write("src/new.py", BARE)
    ruled.git("add", "--intent-to-add", "src/new.py")
    assert enforced(ruled) == []
    stage(ruled, "src/app.py", BARE)
    ruled.write("src/app.py", CLEAN)
    assert enforced(ruled) == IN_APP
    assert " 3 | except:\n" in ruled.jevc("enforce").out


def test_a_rename_keeps_its_old_text_and_changes_both_paths(ruled):
    stage(ruled, "vendor/old.py", BARE)
    ruled.commit()
    ruled.git("mv", "vendor/old.py", "src/moved.py")
    ruled.git("config", "diff.renames", "false")
    assert enforced(ruled) == ["error vendored vendor/old.py:1"]


def test_an_ask_waits_for_the_message_which_decides_it(ruled):
    stage(ruled, "tests/app_test.py", ONE_TEST)
    assert rules_of(enforced(ruled)) == ["lost_test"]
    assert "Waiting for an approval" in ruled.ok("enforce").out
    for message in ("Drop", "Drop\n\nJevc-Approved: lost_test:", "Jevc-Approved: other: why"):
        run = ruled.jevc("enforce", *with_message(ruled, message))
        assert run.code == 1 and "`Jevc-Approved: lost_test: REASON`" in run.out
    run = ruled.ok("enforce", *with_message(ruled, APPROVED))
    assert "Jevc-Approved: lost_test: it tested nothing" in run.out


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("lost_test", "its approval gives no reason"),
        ("lost_test:", "its approval gives no reason"),
        ("lost_test: REASON", "its approval gives no reason"),
        ("lost_tests: gone", "an approval names `lost_tests`"),
    ],
)
def test_a_near_miss_approves_nothing_and_is_told_why(ruled, line, hint):
    stage(ruled, "tests/app_test.py", ONE_TEST)
    run = ruled.jevc("enforce", *with_message(ruled, f"Drop\n\nJevc-Approved: {line}\nMore."))
    assert run.code == 1 and hint in run.out


def test_a_finding_counts_the_other_places_in_its_file(ruled):
    stage(ruled, "src/other.py", BARE * 3)
    assert "and 2 more places in this file" in ruled.jevc("enforce").out


def test_a_long_run_shows_its_progress(ruled):
    for number in range(500):
        ruled.write(f"src/{number}.py", "a = 1\n")
    ruled.git("add", ".")
    reached = []

    def progress(steps):
        for step in steps:
            reached.append(step)
            yield step

    enforce(Disk(str(ruled.root)), Request([""]), progress)
    assert reached == list(range(500))


def test_a_deny_has_no_waiver(ruled):
    stage(ruled, "src/app.py", BARE)
    assert enforced(ruled, *with_message(ruled, "Jevc-Approved: bare_except: please")) == IN_APP


def test_a_rule_on_the_message_is_listed_until_there_is_one(ruled):
    listed = json.loads(ruled.ok("enforce", "--format", "json").out)["not_checked"]
    assert [entry["rule"] for entry in listed] == ["credits_agent"]
    run = ruled.jevc("enforce", *with_message(ruled, f"Fix\n\n{CREDIT}\n"))
    assert run.code == 1 and CREDIT in run.out


@pytest.mark.parametrize(
    ("message", "setting", "editor", "is_judged"),
    [
        (f"Fix\n\n# {CREDIT}\n", None, "vi", False),
        (f"Fix\n\n# {CREDIT}\n", None, ":", True),
        (f"Fix\n\n# {CREDIT}\n", ("commit.cleanup", "strip"), ":", False),
        (f"Fix\n\n# {CREDIT}\n", ("commit.cleanup", "whitespace"), "vi", True),
        (f"Fix\n\n# {CREDIT}\n; On main\n", ("core.commentChar", ";"), "vi", True),
        (f"Fix\n\n# {CREDIT}\n; On main\n", ("core.commentChar", "auto"), "vi", True),
        (f"Fix\n# {SCISSORS}\n{CREDIT}\n", None, "vi", False),
        (f"Fix\n; {SCISSORS}\n{CREDIT}\n", ("core.commentChar", ";"), "vi", False),
        (f"Fix\n; {SCISSORS}\n{CREDIT}\n", ("core.commentChar", "auto"), "vi", False),
        (f"fixup! Fix\n\n{CREDIT}\n", None, ":", False),
        (f'Revert "Fix"\n\n{CREDIT}\n', None, ":", False),
        (f"Merge two helpers\n\n{CREDIT}\n", None, ":", True),
        (f"Caf\xe9\r\n\r\n{CREDIT}\r\n".encode("latin-1"), None, ":", True),
    ],
)
def test_the_part_of_a_message_that_is_judged(
    ruled, monkeypatch, message, setting, editor, is_judged
):
    monkeypatch.setenv("GIT_EDITOR", editor)
    if setting:
        ruled.git("config", *setting)
    assert bool(enforced(ruled, *with_message(ruled, message))) == is_judged


def test_the_author_is_judged_before_there_is_a_message(ruled, monkeypatch):
    rule = "{field: commit.author, regex: 'bot <.*invalid>$', then: deny}"
    ruled.write("a.jevc.yaml", f"version: 1\nstate: tool-call\npatterns:\n  bot: {rule}\n")
    ruled.ok("compile")
    ruled.commit()
    assert enforced(ruled) == []
    monkeypatch.setenv("GIT_AUTHOR_NAME", "bot")
    assert enforced(ruled) == ["error bot a.jevc.yaml:4"]
    ruled.git("commit", "--allow-empty", "--message", "Nothing")
    assert enforced(ruled, "--since", "HEAD^") == ["error bot a.jevc.yaml:4"]


def test_the_users_git_settings_change_nothing(ruled, monkeypatch):
    stage(ruled, "src/caf\xe9 menu.py", BARE.replace("\n", "\r\n").encode())
    stage(ruled, "src/latin.py", f"# caf\xe9\n{BARE}".encode("latin-1"))
    stage(ruled, "tests/app_test.py", ONE_TEST)
    plain = ruled.jevc("enforce").out
    assert "src/caf\xe9 menu.py:3:1: error" in plain and "src/latin.py:4:1: error" in plain
    ruled.write(".git/info/attributes", "* diff=blank linguist-generated\ntests/* -diff\n")
    settings = {
        "diff.external": "true",
        "diff.blank.textconv": "true",
        "diff.blank.command": "true",
        "diff.noprefix": "true",
        "diff.relative": "true",
        "core.quotePath": "true",
        "core.autocrlf": "true",
        "core.abbrev": "4",
        "color.ui": "always",
    }
    for setting in settings.items():
        ruled.git("config", *setting)
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert ruled.jevc("enforce").out == plain


def test_links_binaries_and_submodules_have_paths(ruled):
    (ruled.root / "vendor").mkdir()
    os.symlink("../../outside", ruled.root / "vendor/link.py")
    ruled.write("vendor/image.py", b"\0except:")
    ruled.git("add", "--all")
    ruled.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/module.py")
    ruled.git("config", "diff.ignoreSubmodules", "all")
    assert rules_of(enforced(ruled)) == ["vendored"] * 3


def test_only_the_base_can_mark_a_file_generated(ruled):
    stage(ruled, ".gitattributes", "src/*.py linguist-generated\n")
    stage(ruled, "src/app.py", BARE)
    assert enforced(ruled) == IN_APP
    ruled.git("commit", "--quiet", "--message", "Mark", ".gitattributes")
    assert enforced(ruled) == []


def test_a_file_past_the_limit_never_passes_unapproved(ruled):
    stage(ruled, "src/big.py", b"#" * FILE_BYTES + b"\n")
    for arguments in ((), with_message(ruled, "Add")):
        run = ruled.jevc("enforce", *arguments)
        assert run.code == 1 and "src/big.py:1:1: error" in run.out
        assert "larger than 8 MiB" in run.out
    ruled.ok("enforce", *with_message(ruled, "Add\n\nJevc-Approved: bare_except: it is data"))


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize(
    ("old", "new"), [("{", "<"), ('"then": "deny"', '"then": "no"'), ('"spec"', '"speck"')]
)
def test_a_damaged_program_never_passes(ruled, old, new, is_staged):
    sound = ruled.read(PROGRAM).encode()
    ruled.replace(PROGRAM, old, new)
    if is_staged:
        ruled.git("add", PROGRAM)
        ruled.write(PROGRAM, sound)
    run = ruled.jevc("enforce")
    assert run.code == 2 and f"{PROGRAM} is damaged" in run.err and "jevc compile" in run.err


def test_a_spec_with_no_program_never_passes(ruled):
    ruled.git("rm", "--quiet", PROGRAM)
    run = ruled.jevc("enforce")
    assert run.code == 2 and f"{SPEC} has no compiled program" in run.err


def test_an_untracked_draft_blocks_nothing(ruled):
    ruled.write("draft.jevc.yaml", "version: [")
    assert enforced(ruled) == []


def test_an_edit_that_is_not_staged_can_add_a_rule_and_not_take_one_away(ruled):
    ruled.replace(SPEC, "adds: 'except:'", "adds: 'pass$'")
    ruled.ok("compile")
    stage(ruled, "src/new.py", BARE)
    assert enforced(ruled) == ["error bare_except src/new.py:3", "error bare_except src/new.py:4"]


def test_changing_the_rule_lets_the_commit_in_with_a_warning(ruled):
    ruled.replace(SPEC, "[vendor]", "[vendor/lib]")
    ruled.ok("compile")
    ruled.write("vendor/notes.txt", "text")
    ruled.git("add", "--all")
    assert enforced(ruled, *with_message(ruled, "Narrow")) == [f"warning looser-rules {SPEC}:1"]


def test_a_program_loosened_by_hand_is_refused(ruled):
    ruled.replace(PROGRAM, '"vendor"', '"nowhere"')
    ruled.write("vendor/notes.txt", "text")
    ruled.git("add", "--all")
    assert enforced(ruled) == [f"error looser-rules {PROGRAM}:1"]


def test_with_no_head_everything_is_new(project):
    project.write("AGENTS.md", PROMPT)
    project.write(SPEC, RULES)
    project.ok("compile")
    stage(project, "src/app.py", BARE)
    assert enforced(project) == IN_APP
    project.git("add", "--all")
    assert "except:" in project.read("prompts/guard/reducer.py")  # ours, so its text is not judged
    assert enforced(project) == IN_APP


def test_a_rule_does_not_refuse_the_spec_and_the_cases_that_quote_it(ruled):
    ruled.replace(SPEC, '"**/*.py"', '"**", "!AGENTS.md"')
    ruled.ok("compile")
    ruled.commit()
    ruled.replace(SPEC, "Name the exception.", "'Not `except:`.'")
    ruled.ok("compile")
    for path in ("prompts/guard.cases.yaml", "prompts/notes.yaml"):
        ruled.write(path, "# except:")
    ruled.git("add", "--all")
    assert enforced(ruled) == ["error bare_except prompts/notes.yaml:1"]


def test_a_project_in_a_subfolder(ruled):
    (ruled.root / "svc").mkdir()
    ruled.git("mv", "AGENTS.md", "prompts", "src", "svc")
    ruled.commit()
    for path in ("svc/vendor/a.txt", "vendor/b.txt"):
        stage(ruled, path, path)
    assert enforced(ruled, "--root", "svc") == ["error vendored svc/vendor/a.txt:1"]
    assert enforced(ruled, "--root", ".", cwd="svc") == ["error vendored vendor/a.txt:1"]


def both_sides(project, ours, theirs, path="src/app.py"):
    project.git("switch", "--quiet", "--create", "side")
    stage(project, path, theirs)
    stage(project, "vendor/theirs.txt", "text")
    project.commit()
    project.git("switch", "--quiet", "main")
    stage(project, path, ours)
    project.commit()
    project.git("merge", "--no-commit", "side", check=False)


def test_a_merge_answers_only_for_what_it_adds_to_both_parents(ruled):
    both_sides(ruled, "a()\nexcept: ours()\n", "except: theirs()\na()\n")
    assert "unresolved conflict" in ruled.jevc("enforce").err
    for resolved in ("except: theirs()\na()\nexcept: ours()\n", "a()\nexcept: both()\n"):
        stage(ruled, "src/app.py", resolved)
        assert enforced(ruled, *with_message(ruled, "Merge it")) == []
    stage(ruled, "src/app.py", "except: theirs()\na()\nexcept: ours()\nexcept: new()\n")
    assert enforced(ruled) == ["error bare_except src/app.py:4"]


def test_a_merge_answers_for_a_test_that_both_parents_have(ruled):
    one, two, three = (f"def test_{name}(): pass\n" for name in ("one", "two", "three"))
    stage(ruled, "tests/app_test.py", one + two + three)
    ruled.commit()
    both_sides(ruled, two + three, one + three, "tests/app_test.py")
    stage(ruled, "tests/app_test.py", three)
    assert enforced(ruled) == []
    stage(ruled, "tests/app_test.py", "# none\n")
    assert rules_of(enforced(ruled)) == ["lost_test"]


@pytest.fixture
def asking(ruled):
    question = "{kind: noul, instructions: Does `content` hold a key?}"
    rule = "{when: {source_file: true, leaks: true}, then: deny}"
    more = f"  source_file: {{changes: [src]}}\ndecisions: {{leaks: {question}}}\n"
    spec = f"version: 1\nstate: tool-call\npatterns:\n{more}rules: {{no_keys: {rule}}}\n"
    ruled.write("keys.jevc.yaml", spec)
    ruled.ok("compile")
    ruled.commit()
    stage(ruled, "src/app.py", CLEAN + "KEY = 1\n")
    return ruled


def test_with_no_key_the_model_is_optional_except_in_ci(asking, monkeypatch):
    monkeypatch.delenv("TYPESAFE_BASE_URL")
    assert "`no_keys`" in asking.ok("enforce").out.partition("Not checked")[2]
    asking.commit()
    run = asking.jevc("enforce", "--since", "HEAD^")
    assert run.code == 2 and "TYPESAFE_API_KEY" in run.err and "--offline" in run.err
    assert "`no_keys`" in asking.ok("enforce", "--since", "HEAD^", "--offline").out


def test_the_model_is_asked_about_the_added_text(asking, monkeypatch):
    with Stub({"leaks": 0.9}) as stub:
        stub.use(monkeypatch)
        assert rules_of(enforced(asking)) == ["no_keys"]
        assert enforced(asking, "--offline") == []
        assert "error[no_keys]" in asking.spawn("enforce").out
    assert len(stub.requests) == 2


def test_it_cannot_run_without_a_repository_or_a_spec(project, tmp_path):
    assert "found no *.jevc.yaml" in project.jevc("enforce").err
    bare = Project(tmp_path / "bare")
    (bare.root / ".git").rename(bare.root / "was-git")
    run = bare.jevc("enforce")
    assert run.code == 2 and "not a git repository" in run.err


@pytest.mark.parametrize("text", [CLEAN + "fine()\n", BARE])
@pytest.mark.parametrize("arguments", [(), ("prompts",), ("--message-file", "AGENTS.md"), ("no",)])
def test_the_hooks_quick_path_says_what_the_command_does(
    ruled, monkeypatch, capsys, arguments, text
):
    stage(ruled, "src/app.py", text)
    run = ruled.jevc("enforce", *arguments)
    monkeypatch.chdir(ruled.root)
    monkeypatch.setattr(sys, "argv", ["jevc", "enforce", *arguments])
    code = 0
    try:
        commit_hook.serve(arguments)
    except SystemExit as stop:
        code = stop.code
    assert (code, *capsys.readouterr()) == (run.code, run.out, run.err)


def test_a_commit_loads_no_parser_of_specs(ruled):
    stage(ruled, "src/app.py", BARE)
    command = [sys.executable, "-X", "importtime", "-m", "jevc", "enforce"]
    done = subprocess.run(command, cwd=ruled.root, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 1 and "jevc.enforce.programs" in loaded
    heavy = {"yaml", "pydantic", "markdown_it", "httpx", "tree_sitter", "ast_grep_py", "pathspec"}
    assert not loaded & heavy
