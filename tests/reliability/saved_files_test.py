"""Files as people save them, and the places where they run jevc."""

import os
import shutil
import subprocess
import unicodedata

import pytest

from tests.support import guard
from tests.support.machine import BIN
from tests.support.project import Project

SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom-crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}
TYPED = {
    "no-final-newline": str.rstrip,
    "blank-lines": lambda text: text + "\n \n",
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "trailing-tabs": lambda text: text.replace(".\n", ".\t\n"),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("fixture", ["guarded", "recorded"])
def test_whole_checkout_saved_otherwise_passes_as_it_is(request, fixture, name):
    project = request.getfixturevalue(fixture)
    for path in project.snapshot():
        project.write(path, SAVED[name](project.read(path)).encode())
    assert project.findings() == [] and "Up to date" in project.ok("compile").out


@pytest.mark.parametrize("name", TYPED)
def test_inputs_typed_otherwise_give_the_same_program(guarded, name):
    program = guarded.read("prompts/guard/decisions.json")
    for path in ("AGENTS.md", guard.SPEC, guard.CASES, guard.LOCK):
        guarded.write(path, TYPED[name](guarded.read(path)).encode())
    guarded.ok("compile")
    assert guarded.findings() == [] and guarded.read("prompts/guard/decisions.json") == program


def test_list_with_tabs_keeps_its_statements(guarded):
    guarded.replace("AGENTS.md", "- ", "-\t")
    guarded.ok("compile")
    assert guarded.findings() == []


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("path", ["AGENTS.md", guard.SPEC, guard.CASES, guard.LOCK])
def test_other_encoding_is_named(guarded, path, encoding):
    guarded.write(path, (guarded.read(path) + "# é\n").encode(encoding))
    [found] = [finding for finding in guarded.findings() if finding["severity"] == "error"]
    assert (found["rule"], found["file"]) == ("bad-encoding", path)
    assert "not UTF-8" in found["message"]


@pytest.mark.slow
@pytest.mark.parametrize("locale", [{}, {"LC_ALL": "C"}])
def test_spaces_and_accents_in_paths(tmp_path, locale):
    project, prompt = Project(tmp_path / "my café"), "règles [a] & b/日本 AGENTS.md"
    project.write(prompt, guard.PROMPT)
    env = os.environ | locale

    def ok(*arguments, **options):
        run = project.spawn(*arguments, env=env, **options)
        assert run.code == 0, run.text
        return run.out

    ok("init", "--claude", prompt)
    assert "Café" in ok("lift")
    assert guard.apply(project, guard.RESPONSE).code == 0
    ok("compile")
    project.commit()
    ok("check", "--hook", "--strict")
    ok("diff", "HEAD", "--fail-on", "looser")
    project.replace(prompt, "force push", "force pushes")
    assert f"{prompt}:9:" in project.spawn("check", env=env).out


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "lift", "explain --rules"])
@pytest.mark.parametrize("is_broken", [True, False])
def test_closed_pipe_is_quiet_and_never_turns_a_failure_into_a_pass(guarded, command, is_broken):
    guarded.replace("AGENTS.md", "- Write", "- Never rebase.\n- Write" if is_broken else "- Write")
    guarded.spawn("check")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [BIN / "jevc", *command.split()], cwd=guarded.root, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert b"Error" not in done.stderr and b"Exception" not in done.stderr
    assert done.returncode or not (is_broken and command == "check")


@pytest.mark.slow
def test_ignore_file_matches_accents_in_an_ascii_locale(guarded):
    guarded.write("café/AGENTS.md", "Be brief.\n")
    guarded.write(".jevcignore", "café/\n")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert guarded.spawn("check", "--strict", env=os.environ | ascii_only).code == 0


def test_git_worktree(guarded, tmp_path):
    guarded.commit()
    guarded.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    guarded.ok("check", "--hook", cwd=tmp_path / "tree/prompts")
    (tmp_path / "tree/AGENTS.md").write_text("Gone.\n")
    assert guarded.jevc("check", cwd=tmp_path / "tree").code == 1


@pytest.mark.parametrize("has_repository", [True, False])
@pytest.mark.slow
def test_no_git_at_all(guarded, has_repository):
    if not has_repository:
        shutil.rmtree(guarded.root / ".git")
    env = os.environ | {"PATH": "/nowhere"}
    assert guarded.spawn("check", "--strict", env=env).code == 0
    guarded.replace("AGENTS.md", "cake", "tea")
    assert guarded.spawn("check", env=env).code == 1
    assert guarded.spawn("compile", env=env).code == 0


def test_link_out_of_the_root_is_neither_read_nor_written(guarded, tmp_path):
    for path in ("AGENTS.md", "prompts/guard/residual.md"):
        outside = tmp_path / "outside"
        shutil.move(guarded.root / path, outside)
        (guarded.root / path).symlink_to(outside)
        assert "outside-root" in guarded.errors() and guarded.jevc("compile").code == 1
        outside.replace(guarded.root / path)
