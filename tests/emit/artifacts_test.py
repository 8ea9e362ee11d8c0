"""`emit` entries: what is refused, what `only` picks, and what `to` writes."""

import json

import pytest

SETTINGS = ".claude/settings.json"
HOOK = "claude-hook: {to: ../.claude/settings.json}"


def write_spec(project, *emit, name="guard"):
    entries = ", ".join(f"{{{entry}}}" if ": " in entry else entry for entry in emit)
    project.write(
        f"prompts/{name}.jevc.yaml",
        f"""
        version: 1
        state: tool-call
        emit: [{entries}]
        patterns:
          ship: {{command: shipit prod, then: deny}}
          wipe: {{command: rm}}
        rules:
          ask_first: {{when: {{wipe: true}}, then: ask}}
        """,
    )


def settings(project):
    return json.loads(project.read(SETTINGS))


@pytest.mark.parametrize(
    ("emit", "told"),
    [
        (["claude-hok"], "did you mean `claude-hook`?"),
        (["jev-guard"], "`jev-guard` has no policy file"),
        (["python", "python"], "already emitted"),
        (["python: {only: [shipp]}"], "did you mean `ship`?"),
        (["python: {only: [wipe]}"], "name a rule that uses it: `ask_first`"),
        (["python: {only: []}"], "only"),
        (["python: {only: null}"], "only"),
        (["python: {to: x.py}"], "`python` has no host"),
        (["python: {protect: false}"], "`protect` is for hooks"),
        (["claude-hook: {to: ../.claude}"], "names no .json file"),
        (["claude-hook: {to: guard/decisions.json}"], "in the output folder"),
        (["claude-hook: {to: ../../settings.json}"], "outside the project's root"),
    ],
)
def test_senseless_entry_writes_nothing(project, emit, told):
    write_spec(project, *emit)
    before = project.snapshot()
    run = project.jevc("compile")
    assert run.code == 1 and told in run.text
    assert project.snapshot() == before


def test_only_drops_the_evidence_of_other_rules(project):
    write_spec(project, "claude-hook: {only: [ship]}")
    project.ok("compile")
    assert "wipe" not in project.read("prompts/guard/claude_hook.py")
    told = project.ok("check").out
    assert "enforces 1 rule once you install" in told and "leaves out `ask_first`" in told
    assert "only where you call `jevc.evaluate`: `ask_first`" in told


def test_nested_project_names_the_script_from_its_own_folder(project):
    write_spec(project, "claude-hook: {to: .claude/settings.json}", name="my guard")
    project.ok("compile")
    assert " 'my guard/claude_hook.py' call;" in project.read(f"prompts/{SETTINGS}")
    project.ok("check")


@pytest.mark.parametrize(
    "move",
    [
        lambda project: project.git("mv", "prompts", "policy"),
        lambda project: project.git("mv", "prompts/guard.jevc.yaml", "prompts/other.jevc.yaml"),
        lambda project: project.replace("prompts/guard.jevc.yaml", "state:", "out: built\nstate:"),
    ],
    ids=["folder", "name", "out"],
)
def test_moved_spec_leaves_no_dead_hook_and_keeps_its_permissions(project, move):
    write_spec(project, HOOK, f"claude: {{to: ../{SETTINGS}}}")
    project.ok("compile")
    project.commit()
    before = settings(project)
    move(project)
    assert "orphan-artifact" in project.errors()
    project.ok("compile")
    [group] = settings(project)["hooks"]["PreToolUse"]
    assert group not in before["hooks"]["PreToolUse"]
    assert settings(project)["permissions"] == before["permissions"]
    assert project.errors() == []


def test_deleted_spec_takes_its_copies_along(project):
    project.write(SETTINGS, "{}\n")
    write_spec(project, HOOK, f"claude: {{to: ../{SETTINGS}}}", "bouncer: {to: ../.bouncer.yaml}")
    project.ok("compile")
    (project.root / "prompts/guard.jevc.yaml").unlink()
    project.ok("compile")
    assert project.snapshot() == {SETTINGS: b"{}\n"}


def test_permission_that_the_user_has_too_stays_theirs(project):
    theirs = {"permissions": {"deny": ["Bash(shipit prod *)"]}}
    project.write(SETTINGS, json.dumps(theirs))
    write_spec(project, f"claude: {{to: ../{SETTINGS}}}")
    project.ok("compile")
    assert project.errors() == []
    write_spec(project)
    project.ok("compile")
    assert settings(project) == theirs


def test_two_specs_share_the_settings(project):
    for name in ("guard", "other"):
        write_spec(project, HOOK, name=name)
    project.ok("compile")
    assert len(settings(project)["hooks"]["PreToolUse"]) == 2 and project.errors() == []


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_copy_moves_from_one_spec_to_another(project, names):
    for installing in names:
        for name in names:
            write_spec(project, name=name)
        write_spec(project, "bouncer: {to: ../.bouncer.yaml}", name=installing)
        project.ok("compile")
        assert project.errors() == [] and f"{installing}.jevc.yaml" in project.read(".bouncer.yaml")


@pytest.mark.parametrize(
    "emit", ["claude: {to: ../.claude/setting.json}", "bouncer: {to: .bouncer.yaml}"]
)
def test_place_that_the_host_does_not_read_is_a_warning(project, emit):
    write_spec(project, emit)
    assert "warning[unread-copy]" in project.ok("compile").out


def test_sdk_says_when_it_cannot_keep_the_order_of_options(project):
    schema = json.dumps({"properties": {"status": {"enum": ["other", 404]}}})
    assert "whole numbers first" in project.ok("compile", "-", "--emit", "sdk", stdin=schema).err


def test_advice_leaves_its_sentence_in_the_residual(project):
    project.write("AGENTS.md", "- Never use npm here.\n- Prefer ripgrep to grep.\n")
    spec = """\
version: 1
prompts: [AGENTS.md]
state: tool-call
review: none
patterns:
  npm: {command: npm, then: deny, source: Never use npm here.}
  grep: {command: grep, then: ask, advisory: true, source: Prefer ripgrep to grep.}
"""
    project.write("guard.jevc.yaml", spec)
    project.ok("compile")
    assert project.read("guard/residual.md") == "- Prefer ripgrep to grep.\n"


def test_a_spec_renamed_to_yml_keeps_its_artifacts(guarded):
    spec = guarded.root / "prompts/guard.jevc.yaml"
    spec.rename(spec.with_suffix(".yml"))
    before = guarded.snapshot()
    run = guarded.jevc("compile")
    assert run.code == 2 and "rename it to prompts/guard.jevc.yaml" in run.err
    assert guarded.snapshot() == before
