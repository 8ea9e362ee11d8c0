import pytest

from tests.prose.support import findings, load, locked, quote, resolved, rules

TWINS = "# Never\n- Edit files in `gen/`\n\n# Ask first\n- Edit files in `gen/`\n"


def place(files, quoted):
    (statement,) = resolved(load(files), [quoted]).cited.values()
    return statement.location.file, statement.location.line


def only_finding(files, quoted):
    resolution = resolved(load(files), [quoted])
    (found,) = resolution.findings
    assert not resolution.cited
    assert found.location == quote("").location
    return found


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("- Never force\n  push here.", "Never  force push\n"),
        ("- Never force push.", "- Never force push."),
        ("2. Never force push.", "1. Never force push."),
        ("> Never force\n> push.", "> Never force\n> push."),
        ("## Never force push", "## Never force push"),
        ("|Never push|at all|\n|-|-|", "|Never push|at all|"),
        ("```sh\ngit push --force\n```", "```sh\ngit push --force\n```"),
        ("Never visit the cafe\u0301.", "visit the caf\u00e9"),
        ("- No sudo\n- No sudo in CI either", "No sudo"),
        ("Whenever force pushing, wait.", "never force push"),
    ],
)
def test_quote_is_found(text, quoted):
    assert place(text, quoted) == ("AGENTS.md", 1)


def test_invented_quote_gets_the_nearest_text():
    found = only_finding("- Be kind.\n- Never force push.", "Never ever force-push.")
    assert found.check == "source-not-found"
    assert 'AGENTS.md:2:3, is "Never force push."' in found.help


@pytest.mark.parametrize("text", ["", " ", "never force push.", "Something else entirely"])
def test_quote_that_is_not_verbatim(text):
    assert only_finding("Never force push.", text).check == "source-not-found"


@pytest.mark.parametrize("text", ["force push", "- force push."])
def test_short_quote(text):
    assert only_finding("Never force push.", text).check == "source-too-short"


def test_a_chinese_clause_is_long_enough():
    prompt = "不要推送到远程。先问用户。"
    assert only_finding(prompt, "到远程").check == "source-too-short"
    assert place(prompt, "不要推送到远程") == ("AGENTS.md", 1)


def test_twins_under_two_headings_need_under():
    found = only_finding(TWINS, "Edit files in `gen/`")
    assert found.check == "source-ambiguous"
    assert "AGENTS.md:5:3 (under Ask first)" in found.message
    assert place(TWINS, quote("Edit files in `gen/`", under="## Ask first")) == ("AGENTS.md", 5)
    assert "under `Never`" in only_finding(TWINS, quote("Edit files in `gen/`", under="Git")).help


def test_under_prefers_the_nearest_context_and_a_whole_statement():
    text = "# A\n- Never push it\n- Never push it twice\n\n## B\nIn CI:\n- Never push it\n"
    assert place(text, quote("Never push it", under="A")) == ("AGENTS.md", 2)
    assert place(text, quote("Never push it", under="In CI")) == ("AGENTS.md", 7)


def test_identical_twins_in_one_file_are_one_statement():
    text = "# A\n## Git\nNever force push.\n# B\n## Git\nNever force push."
    assert place(text, "Never force push.") == ("AGENTS.md", 3)
    assert place(text, quote("Never force push.", under="B")) == ("AGENTS.md", 6)


def test_twins_in_two_files_need_file():
    files = {"a.md": "Never force push.", "b.md": "Hi.\n\nNever force push."}
    assert "file: PATH" in only_finding(files, "Never force push.").help
    assert place(files, quote("Never force push.", file="b.md")) == ("b.md", 3)
    assert "not among" in only_finding(files, quote("Never force push.", file="c.md")).message


def test_file_may_name_a_copy():
    files = dict.fromkeys(["AGENTS.md", "CLAUDE.md"], "Never force push.")
    assert place(files, quote("Never force push.", file="CLAUDE.md")) == ("AGENTS.md", 1)


def test_recorded_import_that_is_missing():
    files = {"CLAUDE.md": "Hi @user.\n@rules.md", "rules.md": "Never force push."}
    lock = locked(files, ["Never force push."])
    (found,) = findings(load({"CLAUDE.md": files["CLAUDE.md"]}), ["Never force push."], lock)
    assert (found.check, str(found.location)) == ("missing-input", "CLAUDE.md:2:1")
    assert found.help == "correct the path"
    without = load({"CLAUDE.md": "Hi @user."})
    assert rules(findings(without, ["Never force push."], lock)) == ["source-changed"]
    assert not findings(without, [], lock)
