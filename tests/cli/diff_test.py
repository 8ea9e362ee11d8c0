import json
import os
import subprocess

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.machine import BIN, REPOSITORY, TOOLS, program
from tests.support.project import Project
from tests.support.stub import Stub

WORKFLOW = REPOSITORY / "examples" / "github-actions" / "jevc.yml"
SPEC = "prompts/guard.jevc.yaml"
GUARD = """
    version: 1
    model: jev-1.14.0
    prompts: [../AGENTS.md]
    state: tool-call
    cases: [../cases.yaml]
    recording: ../guard.recording.jsonl
    patterns:
      force_push:
        command: git push
        flags: [--force, -f]
        then: deny
        source: Never force push
    decisions:
      adds_secret:
        kind: noul
        instructions: Does `content` hold a real credential?
        then: deny
        source: Keep credentials out of the repository.
"""
CASES = """
    cases:
      - {id: forced, state: {tool: Bash, command: git push -f}, verdict: deny}
      - {id: key, state: {tool: Write, path: a.py, content: KEY = 1}, verdict: deny}
"""
RAISED = "kind: noul\n    uncertain: {band: [0.35, 0.8]}"


def set_up(project):
    project.write("AGENTS.md", "Never force push.\n\nKeep credentials out of the repository.\n")
    project.write(SPEC, GUARD)
    project.write("cases.yaml", CASES)
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    with Stub({"adds_secret": 0.75}) as stub, pytest.MonkeyPatch.context() as patch:
        stub.use(patch)
        project.ok("eval")
    project.commit()


@pytest.fixture
def guarded(built_by):
    return built_by(set_up)


def diff(project, *args, **options):
    run = project.jevc("diff", "HEAD", "--format", "json", "--fail-on", "looser", *args, **options)
    specs = json.loads(run.out)["specs"]
    assert run.code == any(spec["may_be_looser"] for spec in specs)
    return specs


def results(project, *args, **options):
    return {
        spec["file"]: (spec["result"], spec["may_be_looser"])
        for spec in diff(project, *args, **options)
    }


def test_renaming_rewrapping_and_new_prose_are_equivalent(guarded):
    guarded.replace(SPEC, "adds_secret", "leaks")
    guarded.replace(SPEC, "[--force, -f]", "[-f, --force]")
    guarded.replace("AGENTS.md", "out of the repository.", "out of\r\nthe repository.\n\nBe brief.")
    assert guarded.ok("diff", "HEAD", "--fail-on", "looser").out == (
        f"{SPEC}: equivalent\nCompared 1 spec: 1 equivalent.\n"
    )


def test_a_raised_band_shows_its_example_case_and_sentence(guarded):
    guarded.replace(SPEC, "kind: noul", RAISED)
    before = guarded.snapshot()
    assert guarded.ok("diff", "HEAD").out.splitlines() == [
        f"{SPEC}: looser",
        "  The band of `adds_secret` was 0.35 to 0.65 and is 0.35 to 0.8, "
        "which also moves `escalate`.",
        "  Examples:",
        "    When `adds_secret` is 0.7: was `deny`, now `ask` (looser)",
        "  Cases that flip:",
        "    `key` was `deny`, now `ask` (looser)",
        "  Sentences:",
        "    Kept, `AGENTS.md:3`: Keep credentials out of the repository.",
        "Compared 1 spec: 1 looser.",
    ]
    assert guarded.jevc("diff", "HEAD", "--fail-on", "looser").code == 1
    assert guarded.snapshot() == before
    assert diff(guarded)[0]["examples"][0]["after"] == {
        "matches": {"force_push": False},
        "answers": {"adds_secret": {"type": "noul", "noul": 0.7}},
    }


def test_a_new_ban_is_stricter(guarded):
    guarded.replace("AGENTS.md", "push.", "push.\n\nNever publish a package.")
    ban = "  publish: {command: npm publish, then: deny, source: Never publish a package.}\n"
    guarded.replace(SPEC, "decisions:", f"{ban}decisions:")
    (spec,) = diff(guarded)
    assert (spec["result"], spec["may_be_looser"]) == ("stricter", False)
    assert spec["sentences"] == [
        {"change": "added", "file": "AGENTS.md", "line": 3, "text": "Never publish a package."}
    ]


def test_a_narrowed_pattern_flips_a_case_that_was_deleted_with_it(guarded):
    guarded.replace(SPEC, "[--force, -f]", "[--force]")
    guarded.replace("cases.yaml", "git push -f", "git push --force")
    (spec,) = diff(guarded)
    assert (spec["result"], spec["may_be_looser"]) == ("not-comparable", True)
    assert spec["notes"] == ["The pattern `force_push` changed."]
    assert spec["cases"] == [{"id": "forced", "direction": "looser", "was": "deny", "now": "ask"}]


def test_a_reworded_question_is_replayed_once_it_is_recorded(guarded, monkeypatch):
    guarded.replace(SPEC, "a real credential", "a password")
    (spec,) = diff(guarded)
    assert spec["may_be_looser"] and "1 case could not be replayed" in spec["notes"][1]
    with Stub({"adds_secret": 0.1}) as stub:
        stub.use(monkeypatch)
        guarded.jevc("eval")
    flip = {"id": "key", "direction": "looser", "was": "deny", "now": "allow"}
    assert diff(guarded)[0]["cases"] == [flip]


def test_a_sentence_edited_without_its_rule(guarded):
    guarded.replace("AGENTS.md", "push.", "push, unless asked.")
    (spec,) = diff(guarded)
    assert spec["result"] == "equivalent" and "no longer agrees" in spec["notes"][0]
    assert [(sentence["change"], sentence["text"]) for sentence in spec["sentences"]] == [
        ("removed", "Never force push."),
        ("added", "Never force push, unless asked."),
    ]


@pytest.mark.parametrize(
    ("emit", "note"),
    [
        ("[json]", "It no longer emits `claude`."),
        ("[claude]", "It no longer writes `claude` to `settings.json`."),
        (
            "[claude: {to: ../settings.json, only: [adds_secret]}]",
            "`claude` no longer carries `force_push`.",
        ),
    ],
)
def test_less_enforcement_is_told(guarded, emit, note):
    first = "[claude: {to: ../settings.json}]"
    guarded.replace(SPEC, "patterns:", f"emit: {first}\npatterns:")
    guarded.commit()
    guarded.replace(SPEC, first, emit)
    assert (diff(guarded)[0]["notes"], diff(guarded)[0]["result"]) == ([note], "looser")


HOOK = "claude-hook: {to: ../.claude/settings.json}"


@pytest.mark.parametrize(
    ("was", "now", "result"),
    [
        (HOOK, "claude-hook: {to: ../docs/x.json}", "looser"),
        (HOOK, "claude-hook: {to: ../.claude/settings.local.json}", "looser"),
        (HOOK, "claude-hook: {to: .claude/settings.json}", "looser"),
        (HOOK, "claude: {to: ../.claude/settings.json}", "looser"),
        (HOOK, "python", "looser"),
        (HOOK, "claude-hook: {to: ../.claude/settings.json, protect: false}", "looser"),
        (HOOK, "claude-hook: {to: ../.claude/settings.json, if_missing: warn}", "looser"),
        ("claude", "claude-hook: {if_missing: warn}", "looser"),
        ("python", "toolgate", "looser"),
        ("python, claude-hook", "claude-hook", "looser"),
        ("claude-hook: {to: ../.claude/settings.local.json}", HOOK, "equivalent"),
        ("claude: {to: ../.claude/settings.json}", HOOK, "equivalent"),
        ("claude-hook: {protect: false, if_missing: warn}", HOOK, "equivalent"),
        ("python", "langchain", "equivalent"),
    ],
)
def test_enforcement_that_moves(project, was, now, result):
    rules = "version: 1\nstate: tool-call\npatterns: {rm: {command: rm, then: deny}}\n"
    project.write(SPEC, f"{rules}emit: [{was}]")
    project.commit()
    project.write(SPEC, f"{rules}emit: [{now}]")
    [spec] = diff(project)
    assert spec["result"] == result and (spec["notes"] or result == "equivalent")


@pytest.mark.parametrize("narrowed", ["at: [call]", "advisory: true"])
def test_a_lost_checkpoint_and_a_rule_made_advisory_are_looser(project, narrowed):
    rules = "version: 1\nstate: tool-call\npatterns:\n  gen:\n    changes: [gen]\n    then: deny\n"
    project.write(SPEC, rules)
    project.commit()
    project.write(SPEC, f"{rules}    {narrowed}\n")
    assert results(project) == {SPEC: ("looser", True)}


@pytest.mark.parametrize(
    ("path", "old", "new", "note"),
    [
        (SPEC, "state:", "review: none\nstate:", "`review` was `rules` and is `none`."),
        (
            SPEC,
            "state:",
            "lint: {unreachable-rule: warning, unused-evidence: error}\nstate:",
            "The lint `unreachable-rule` was `error` and is `warning`.",
        ),
        (
            SPEC,
            "kind: noul",
            "kind: noul\n    ignore: {arithmetic: fine}",
            "`adds_secret` now ignores `arithmetic`.",
        ),
        ("cases.yaml", "- {id: forced", "# {id: forced", "It lost 1 case: `forced`."),
        ("cases.yaml", "key,", "key, known_failure: later,", "`known_failure` is new on `key`."),
        (
            "cases.yaml",
            "1}, verdict: deny",
            "1}, labels: {adds_secret: true}",
            "A `verdict` is gone from `key`.",
        ),
        ("cases.yaml", "1}, verdict: deny", "1}, verdict: ask", "A `verdict` is changed in `key`."),
        (SPEC, "recording:", "# recording:", "It no longer has a `recording`."),
    ],
)
def test_a_weaker_gate_gets_a_note(guarded, path, old, new, note):
    guarded.replace(path, old, new)
    [spec] = diff(guarded)
    assert (spec["result"], spec["notes"]) == ("equivalent", [note])


def test_a_blanked_label_and_a_changed_baseline_get_a_note(project):
    urgent = "{kind: noul, instructions: Is it urgent?}"
    columns = "id: id, state: text, labels: {urgent: label}, baseline: {urgent: llm}"
    cases = f"[{{file: rows.csv, {columns}}}]"
    project.write(SPEC, f"version: 1\ndecisions: {{urgent: {urgent}}}\ncases: {cases}")
    project.write("prompts/rows.csv", "id,text,label,llm\na,Hi,no,no\nb,Fire,yes,yes\n")
    project.commit()
    project.write("prompts/rows.csv", "id,text,label,llm\na,Hi,,no\nb,Fire,yes,no\n")
    [spec] = diff(project)
    assert spec["notes"] == ["A label is gone from `a`.", "A baseline's answer is changed in `b`."]


def test_lowered_bars_get_a_note_and_raised_ones_none(project):
    def write(bars):
        options = "{max_fee: A fee., other: Anything else.}"
        queue = f"{{kind: choice, instructions: Which queue fits?, criteria: {options}}}"
        calibration = f"{{decisions: {{queue: {json.dumps(bars)}}}}}"
        project.write(
            SPEC, f"version: 1\ndecisions: {{queue: {queue}}}\ncalibration: {calibration}"
        )

    write(
        {
            "min_accuracy": 0.9,
            "max_ece": 0.1,
            "max_brier": 0.2,
            "max_escalation": 0.2,
            "min_recall": {"max_fee": 0.9},
        }
    )
    project.commit()
    write(
        {
            "min_accuracy": 0.95,
            "max_brier": 0.1,
            "max_escalation": 0.3,
            "min_recall": {"max_fee": 0.8},
        }
    )
    assert sorted(diff(project)[0]["notes"]) == [
        "The bar `decisions.queue.max_ece` was 0.1 and is gone.",
        "The bar `decisions.queue.max_escalation` was 0.2 and is 0.3.",
        "The bar `decisions.queue.min_recall.max_fee` was 0.9 and is 0.8.",
    ]


def test_a_changed_state_is_told(guarded):
    guarded.write("state.json", '{"type": "object", "properties": {"n": {"type": "integer"}}}')
    spec = "version: 1\nstate: state.json\npatterns: {many: {field: n, gt: 5, then: deny}}"
    guarded.write("n.jevc.yaml", spec)
    guarded.commit()
    guarded.replace("state.json", "integer", "number")
    assert "The declared `state` changed" in diff(guarded, "n.jevc.yaml")[0]["notes"][0]


def test_a_new_spec_passes(guarded):
    guarded.write("new.jevc.yaml", "version: 1\npatterns: {rm: {command: rm, then: deny}}")
    guarded.replace("new.jevc.yaml", "patterns", "state: tool-call\npatterns")
    assert results(guarded) == {"new.jevc.yaml": ("added", False), SPEC: ("equivalent", False)}
    assert "When `rm` matches: was no verdict, now `deny`" in guarded.ok("diff", "HEAD").out


@pytest.mark.parametrize("paths", [(), (SPEC,), ("prompts",)])
def test_a_removed_spec_fails(guarded, paths):
    guarded.git("rm", "-r", "prompts")
    assert results(guarded, *paths) == {SPEC: ("removed", True)}
    assert "Removed, `AGENTS.md:1`: Never force push." in guarded.ok("diff", "HEAD").out


def test_a_spec_that_is_now_ignored_counts_as_removed(guarded):
    guarded.write(".jevcignore", "prompts/")
    assert results(guarded) == {SPEC: ("removed", True)}


@pytest.mark.parametrize("paths", [(), ("rules",), ("prompts",)])
def test_a_moved_spec_is_followed(guarded, paths):
    guarded.git("mv", "prompts", "rules")
    guarded.git("mv", "rules/guard.jevc.yaml", "rules/safety.jevc.yaml")
    assert results(guarded, *paths) == {"rules/safety.jevc.yaml": ("equivalent", False)}
    guarded.replace("rules/safety.jevc.yaml", "kind: noul", RAISED)
    assert results(guarded, *paths) == {"rules/safety.jevc.yaml": ("looser", True)}
    assert f"It moved from `{SPEC}`." in guarded.ok("diff", "HEAD").out


def test_a_spec_that_does_not_load_on_either_side(guarded):
    guarded.replace(SPEC, "kind: noul", "kind: nol")
    for form in ("text", "json", "markdown"):
        run = guarded.jevc("diff", "HEAD", "--format", form)
        assert run.code == 1 and "invalid" in run.out and "`kind`: " in run.out
    guarded.commit()
    guarded.replace(SPEC, "kind: nol", "kind: noul")
    assert results(guarded) == {SPEC: ("not-comparable", True)}
    assert "The old spec does not load" in guarded.ok("diff", "HEAD").out


def test_paths_are_shown_from_the_working_folder(guarded):
    assert list(results(guarded, ".", cwd="prompts")) == ["guard.jevc.yaml"]


@pytest.mark.parametrize(
    ("args", "error"),
    [
        (["nope"], "names no commit"),
        (["HEAD", "promts"], "promts does not exist"),
        (["HEAD", SPEC, "AGENTS.md"], "found no *.jevc.yaml in AGENTS.md"),
    ],
)
def test_it_cannot_run(guarded, args, error):
    run = guarded.jevc("diff", *args)
    assert run.code == 2 and error in run.err


def test_with_no_spec_or_no_repository_it_cannot_run(project):
    project.write("a.md", "text")
    project.commit()
    assert "found no *.jevc.yaml" in project.jevc("diff", "HEAD").err
    (project.root / ".git").rename(project.root / "was-git")
    run = project.jevc("diff", "HEAD")
    assert run.code == 2 and "not a git repository" in run.err


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> </details> <!-- &amp; -->",
        "**a** _b_ ~~c~~ [d](e) ![f](g) | $h$ \\* snake_case __init__",
        "@someone #12 :smile: https://example.invalid www.example.invalid",
        "``a ` b`` and ```c and \\",
    ],
)
def test_users_text_stays_text_in_markdown(guarded, text):
    guarded.replace("AGENTS.md", "push.", f"push {text}")
    guarded.replace(SPEC, "force_push", '"<b>*x*|"')
    guarded.replace(SPEC, "git push", "git pull")
    out = guarded.ok("diff", "HEAD", "--format", "markdown").out
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(out)
    (line,) = (block for block in blocks if block.content.startswith("Added, "))
    assert [child.type for child in line.children] == ["text", "code_inline", "text"]
    assert line.children[2].content.replace("\N{WORD JOINER}", "") == f": Never force push {text}"
    assert r"<code>&lt;b&gt;\*x\*\|</code>" in out
    assert not any(live in out for live in ("@someone", "#12", ":smile:", "://", "www."))


def test_a_long_list_is_cut_except_in_json(guarded):
    cases = (
        f"- {{id: c{n}, verdict: deny, state: {{tool: Bash, command: git push -f b{n}}}}}"
        for n in range(24)
    )
    guarded.write("cases.yaml", "\n".join(["cases:", *cases]))
    guarded.replace(SPEC, "then: deny", "then: ask")
    assert "And 6 more; `--format json` has them all." in guarded.ok("diff", "HEAD").out
    assert len(diff(guarded)[0]["cases"]) == 26


def test_the_workflow_passes_actionlint():
    actionlint = program("actionlint", TOOLS / "misc" / "bin")
    done = subprocess.run([actionlint, WORKFLOW], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_the_workflows_commands_on_a_pull_requests_merge(guarded, tmp_path):
    guarded.git("switch", "--quiet", "--create", "change")
    guarded.replace(SPEC, "kind: noul", RAISED)
    guarded.commit()
    guarded.git("switch", "--quiet", "main")
    guarded.git("merge", "--quiet", "--no-ff", "--no-edit", "change")
    workflow = yaml.safe_load(WORKFLOW.read_text())
    checkout, *_, check, enforce, summarise = workflow["jobs"]["jevc"]["steps"]
    assert checkout["with"]["fetch-depth"] == 0  # all of the history
    runner, summary = Project(tmp_path / "runner"), tmp_path / "summary.md"
    runner.git("pull", "--quiet", guarded.root.as_uri())
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": str(summary)}

    def run(step):
        command = ["bash", "-e", "-c", step["run"]]
        return subprocess.run(command, cwd=runner.root, env=env, capture_output=True, text=True)

    checked = run(check)
    assert checked.returncode == 1 and "::error file=prompts/guard/decisions.json" in checked.stdout
    enforced = run(enforce)
    assert enforced.returncode == 1 and "title=jevc looser-rules" in enforced.stdout
    assert run(summarise).returncode == 0
    assert f"### `{SPEC}`: looser" in summary.read_text()
