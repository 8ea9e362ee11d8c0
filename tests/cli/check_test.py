"""The gate: each way in which prose, spec and artifacts can come to disagree."""

import json
import shutil

import pytest

from tests.support.guard import CASES, LOCK, PROMPT, SPEC, apply, ban
from tests.support.machine import shared_data

OUT = "prompts/guard"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never force push.", "Never force\n  push."),
        ("\n", "\r\n"),
        (
            "- Write short messages.\n- Never force push.",
            "* Never force push.\n* Write short messages.",
        ),
        ("and cake", "and tea"),
    ],
    ids=["re-wrapped", "line-ends", "moved", "uncited"],
)
def test_harmless_edit_needs_at_most_compile(guarded, old, new):
    guarded.replace("AGENTS.md", old, new)
    assert {(finding["rule"], finding["file"]) for finding in guarded.findings()} <= {
        ("stale-artifact", f"{OUT}/residual.md")
    }
    lock = guarded.read(LOCK)
    guarded.ok("compile")
    assert guarded.findings() == [] and guarded.read(LOCK) == lock


@pytest.mark.parametrize(
    ("old", "new", "entry"),
    [
        ("force push.", "force push, unless asked.", "force_push"),
        ("force push.", "force push. Except on forks.", "force_push"),
        ("- Never force push.\n", "", "force_push"),
        ("## Releases", "## Forks", "ship"),
    ],
)
def test_changed_source_stops_compile_and_names_what_cites_it(guarded, old, new, entry):
    guarded.replace("AGENTS.md", old, new)
    [found] = [finding for finding in guarded.findings() if finding["rule"] == "source-changed"]
    assert f"`{entry}`" in found["message"] and "jevc lift" in found["help"]
    before = guarded.snapshot()
    assert guarded.jevc("compile").code == 1 and guarded.snapshot() == before


def test_removed_rule_fails_until_it_is_accepted(guarded):
    text = guarded.read(SPEC)
    guarded.write(SPEC, text[: text.index("  ship:")])
    guarded.replace(CASES, "shipit prod", "git push -f")
    guarded.ok("compile")
    [found] = guarded.findings()
    assert (found["rule"], found["file"], found["line"]) == ("rule-removed", "AGENTS.md", 13)
    guarded.ok("lift", "--accept", found["help"].partition("--accept ")[2].partition("`")[0])
    assert guarded.findings() == []


@pytest.mark.parametrize(
    ("review", "statement", "fails"),
    [
        ("rules", "Do not rebase.", True),
        ("rules", "Ask before you merge.", True),
        ("rules", "强制推送是禁止的。", True),
        ("rules", "We like tea.", False),
        ("all", "We like tea.", True),
        ("none", "Do not rebase.", False),
    ],
)
def test_new_statement_needs_review_and_compile_does_not_bless_it(
    guarded, review, statement, fails
):
    guarded.replace(SPEC, "state:", f"review: {review}\nstate:")
    guarded.replace("AGENTS.md", "- Write", f"- {statement}\n- Write")
    guarded.ok("compile")
    places = [(finding["rule"], finding["file"], finding["line"]) for finding in guarded.findings()]
    assert places == ([("unreviewed-rule", "AGENTS.md", 8)] if fails else [])


@pytest.mark.parametrize(
    ("rule", "damage"),
    [
        (
            "stale-artifact",
            lambda project: project.replace(f"{OUT}/reducer.py", '"deny"', '"allow"'),
        ),
        (
            "stale-artifact",
            lambda project: project.replace(f"{OUT}/decisions.json", '"-f"', '"-g"'),
        ),
        (
            "stale-artifact",
            lambda project: project.replace(f"{OUT}/decisions.json", "{", "<<<<<<< a\n{"),
        ),
        ("stale-artifact", lambda project: project.write(f"{OUT}/residual.md", b"\xff")),
        ("missing-artifact", lambda project: (project.root / OUT / "decisions.json").unlink()),
        ("missing-artifact", lambda project: shutil.rmtree(project.root / OUT)),
        ("orphan-artifact", lambda project: project.write(f"{OUT}/sdk.ts", "old")),
    ],
)
def test_damaged_artifact_fails_and_compile_restores_it(guarded, rule, damage):
    before = guarded.snapshot()
    damage(guarded)
    found = guarded.findings()
    assert {finding["rule"] for finding in found} == {rule} and "`jevc compile`" in found[0]["help"]
    guarded.ok("compile")
    assert guarded.snapshot() == before


def test_folder_whose_spec_is_gone_is_an_orphan(guarded):
    guarded.write(f"{OUT}/notes.txt", "mine")
    (guarded.root / SPEC).unlink()
    assert guarded.errors() == ["orphan-artifact"]
    guarded.ok("compile")
    assert [path for path in guarded.snapshot() if path.startswith(f"{OUT}/")] == [
        f"{OUT}/notes.txt"
    ]
    assert guarded.jevc("check").code == 2


def test_moved_output_leaves_no_orphan(guarded):
    guarded.replace(SPEC, "state:", "out: built\nstate:")
    assert "orphan-artifact" in guarded.errors()
    guarded.ok("compile")
    assert guarded.findings() == [] and not (guarded.root / OUT).exists()


@pytest.mark.parametrize("path", ["AGENTS.md", CASES])
def test_deleted_input_is_named(guarded, path):
    (guarded.root / path).unlink()
    [found] = [finding for finding in guarded.findings() if finding["severity"] == "error"]
    assert (found["rule"], found["file"]) == ("missing-input", SPEC)


def test_deleted_lock_passes_nothing(guarded):
    (guarded.root / LOCK).unlink()
    assert set(guarded.errors()) == {"unreviewed-rule"}


def test_foreign_and_shared_folders_are_refused(guarded):
    guarded.write("src/app.py", "mine")
    for out, rule in (("src", "foreign-output"), (OUT, "shared-output")):
        guarded.write("b.jevc.yaml", f"version: 1\nout: {out}\npatterns: {{a: {{command: ls}}}}")
        before = guarded.snapshot()
        assert f"[{rule}]" in guarded.jevc("compile").out and guarded.snapshot() == before
        assert rule in guarded.errors()


def test_newer_artifact_is_left_alone(guarded):
    guarded.replace(f"{OUT}/decisions.json", '"format": 1', '"format": 99')
    assert guarded.jevc("compile").code == 1 and guarded.errors() == ["newer-format"]


def test_same_bytes_from_any_folder_and_nothing_is_rewritten(guarded, tmp_path):
    copy = type(guarded)(tmp_path / "else where")
    for path, data in guarded.snapshot().items():
        if not path.startswith(f"{OUT}/"):
            copy.write(path, data)
    copy.ok("compile", "guard.jevc.yaml", cwd="prompts")
    assert copy.snapshot() == guarded.snapshot()
    assert "Up to date" in guarded.ok("compile", str(copy.root)).out


def test_two_branches_that_each_lift_a_rule_merge(guarded):
    guarded.write(".gitattributes", "*.jevc.lock merge=union\n")
    guarded.commit()
    places = {"rebase": "- Write short messages.", "stash": "- Never deploy with `shipit prod`."}
    for word, above in places.items():
        guarded.git("checkout", "--quiet", "-b", word, "main")
        guarded.replace("AGENTS.md", above, f"{above}\n- Never run git {word}.")
        assert apply(guarded, ban(word, f"git {word}", f"Never run git {word}.")).code == 0
        guarded.ok("compile")
        guarded.commit()
    guarded.git("merge", "rebase", check=False)
    for path in (SPEC, CASES):  # the user keeps both sides
        lines = guarded.git(
            "merge-file", "--union", "--diff3", "-p", *stages(guarded, path), check=False
        ).out
        guarded.write(path, (lines or guarded.read(path)).encode())
    assert "<<<<<<<" not in guarded.read(LOCK)
    guarded.ok("compile")
    assert guarded.findings() == []
    assert {"rebase", "stash"} <= json.loads(guarded.read(f"{OUT}/decisions.json"))["rules"].keys()


def stages(project, path):
    for stage in (2, 1, 3):
        file = project.root.parent / f"stage{stage}"
        file.write_text(project.git("show", f":{stage}:{path}", check=False).out)
        yield str(file)


def test_one_run_reports_every_finding_in_each_format(guarded):
    guarded.replace("AGENTS.md", "- Write", "- Never say 100%.\n- Write")
    guarded.replace(CASES, "verdict: allow", "verdict: deny")
    assert guarded.errors() == ["failing-case", "stale-artifact", "unreviewed-rule"]
    assert list(guarded.findings()[0]) == [
        "rule",
        "severity",
        "message",
        "file",
        "line",
        "column",
        "help",
    ]
    text = guarded.jevc("check", cwd="prompts").out
    assert "../AGENTS.md:8:" in text and " 8 | - Never say 100%." in text and "= help: " in text
    lines = guarded.jevc("check", "--format", "github", cwd="prompts").out.splitlines()
    assert sum(line.startswith("::error file=") for line in lines) == 3
    assert any(line.startswith("::error file=AGENTS.md,line=8,") for line in lines)


def test_code_host_gets_paths_from_the_top_of_the_repository(project):
    project.write("svc/a.jevc.yaml", "version: 1\nprompts: [gone.md]\n")

    def printed(form):
        return project.jevc("check", "--root", "svc", "--format", form).out

    properties, message = printed("github").splitlines()[0].split("::")[1:]
    assert properties.startswith("error file=svc/a.jevc.yaml,line=2,")
    assert message.startswith("svc/a.jevc.yaml:2:11: missing-input: ")  # the log has only this
    [result] = json.loads(printed("sarif"))["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "svc/a.jevc.yaml"
    assert 'file="svc/a.jevc.yaml"' in printed("junit")


def test_strict_fails_on_a_warning(guarded):
    guarded.write("web/CLAUDE.md", "Be brief.\n")
    assert "unlisted-instruction-file" in guarded.ok("check").out
    assert guarded.jevc("check", "--strict").code == 1
    guarded.write(".jevcignore", "web\n")
    guarded.ok("check", "--strict")


@pytest.mark.parametrize("arguments", [[], ["nowhere"], ["AGENTS.md"], ["--model", "m"]])
def test_nothing_to_check_is_no_pass(project, arguments):
    project.write("AGENTS.md", PROMPT)
    assert project.jevc("check", *arguments).code == 2


@pytest.mark.slow
def test_every_real_file_passes_through_with_no_word_lost(project):
    files = [
        file
        for file in shared_data("instructions").iterdir()
        if file.stem not in ("LABELS", "SOURCES")
    ]
    assert len(files) >= 31
    for file in files:
        for name in ("prompts", "in"):
            shutil.rmtree(project.root / name, ignore_errors=True)
        project.write(f"in/{file.name}", file.read_bytes())
        project.ok("init", f"in/{file.name}")
        assert "## The statements" in project.ok("lift").out
        project.ok("lift", "--accept", "all")
        project.ok("compile")
        assert project.errors() == []
        body = project.read(f"in/{file.name}")
        body = body.split("\n---", 1)[1] if body.startswith("---") else body
        [residual] = project.root.glob("prompts/*/residual.md")
        text = residual.read_text()
        if text.startswith("What follows"):  # the scope, from the front matter
            text = text.partition("\n")[2]
        assert text.split() == body.split(), file.name


def test_copied_program_among_the_users_files_is_no_orphan(guarded):
    guarded.write("prompts/src/decisions.json", guarded.read(f"{OUT}/decisions.json"))
    guarded.write("prompts/src/reducer.py", "mine")
    assert "Up to date" in guarded.ok("compile").out
