import pytest

from jevc import limits
from jevc.findings.model import Location
from jevc.prose.instruction_files import is_always_on, is_instruction_file, why_left_out
from tests.prose.support import load, rules


def test_imports_are_relative_to_the_importer_and_read_once():
    files = {"CLAUDE.md": "@docs/a.md @b.md", "docs/a.md": "@../b.md", "b.md": "See @CLAUDE.md."}
    prose = load(files, "CLAUDE.md", "b.md")
    assert [file.path for file in prose.files] == ["CLAUDE.md", "docs/a.md", "b.md"]
    assert prose.imports == (
        ("CLAUDE.md", "docs/a.md"),
        ("CLAUDE.md", "b.md"),
        ("docs/a.md", "b.md"),
        ("b.md", "CLAUDE.md"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "@a.md: why",
        "(@a.md)",
        "**@a.md**",
        "@./a.md#top",
        "[@a.md](a.md)",
        "` @a.md",
        "见\uff1a@a.md。",
    ],
)
def test_import_among_punctuation(text):
    assert load({"p.md": text, "a.md": "x"}, "p.md").paths == ("p.md", "a.md")


@pytest.mark.parametrize(
    "text", ["`see @a.md`", "``a ` @a.md``", "```\n@a.md\n```", "<!-- @a.md -->", "me@a.md", "@."]
)
def test_text_that_is_no_import(text):
    prose = load({"p.md": text, "a.md": "x"}, "p.md")
    assert (prose.paths, prose.mentions, prose.findings) == (("p.md",), (), ())


def test_import_with_a_space_and_accents():
    assert "é x.md" in load({"p.md": "@é\\ x.md", "é x.md": "x"}, "p.md").paths


def test_word_that_names_no_file_is_a_mention():
    prose = load({"d/p.md": f"Hi.\nThanks @user! @{'x' * 300}"})
    assert prose.mentions == (("d/user", Location("d/p.md", 2, 8, 5)),)
    assert not prose.findings


@pytest.mark.parametrize("path", ["../a.md", "/a.md", "~/a.md"])
def test_import_never_leaves_the_root(path):
    prose = load({"p.md": f"@{path} @/components", path: "x"}, "p.md")
    assert prose.paths == ("p.md",)
    assert [(finding.check, finding.severity) for finding in prose.findings] == [
        ("outside-import", "warning")
    ]


def test_copy_counts_once_whatever_its_line_ends():
    prose = load({"AGENTS.md": "a\n\nb\n", "CLAUDE.md": "\ufeffa\r\n\r\nb\r\n"})
    assert [file.path for file in prose.files] == ["AGENTS.md"]
    assert prose.paths == ("AGENTS.md", "CLAUDE.md")


def test_copy_in_another_folder_imports_its_own_neighbour():
    files = {"CLAUDE.md": "@AGENTS.md", "s/CLAUDE.md": "@AGENTS.md"}
    prose = load(files | {"AGENTS.md": "a", "s/AGENTS.md": "b"}, *files)
    assert [statement.text for statement in prose.statements] == ["@AGENTS.md", "a", "b"]


def test_folder_that_links_to_itself_ends():
    prose = load({"loop/" * n + "a.md": "@loop/a.md" for n in range(40)}, "a.md")
    assert (len(prose.files), prose.findings) == (1, ())


def test_import_depth_is_limited():
    def chain(depth):
        return load({f"{n}.md": f"@{n + 1}.md" for n in range(depth + 1)}, "0.md")

    assert not chain(limits.IMPORT_DEPTH).findings
    (finding,) = chain(limits.IMPORT_DEPTH + 1).findings
    assert (finding.check, finding.location.file) == ("over-limit", f"{limits.IMPORT_DEPTH}.md")


def test_every_unreadable_file_is_reported():
    files = {"a.md": "é".encode("utf-16"), "b.md": "\nSee @logo.png", "logo.png": b"\x89PNG"}
    findings = load(files, "a.md", "b.md").findings
    assert [(finding.check, str(finding.location)) for finding in findings] == [
        ("bad-encoding", "a.md:1:1"),
        ("bad-encoding", "b.md:2:5"),
    ]


def test_merge_conflict_is_reported_unless_it_is_an_example():
    conflict = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n"
    assert rules(load(f"- x\n{conflict}").findings) == ["merge-conflict"]
    assert not load(f"```\n{conflict}```\n").findings


@pytest.mark.parametrize(
    ("path", "matter", "scope"),
    [
        ("AGENTS.md", "", ()),
        ("prompts/system.md", "", ()),
        ("macos/AGENTS.md", "", ("macos/**",)),
        (".github/AGENTS.md", "", (".github/**",)),
        (".claude/CLAUDE.md", "", ()),
        ("skills/x/SKILL.md", "name: x", ()),
        (".cursor/rules/a.mdc", "globs: *.py,src/*.{ts,tsx}", ("**/*.py", "src/*.{ts,tsx}")),
        (".cursor/rules/a.mdc", "globs: *.py\nalwaysApply: true", ()),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", ()),
        ("web/.cursor/rules/a.mdc", 'globs: ["a/*", "!a/b"]', ("web/a/*", "!web/a/b")),
        (".claude/rules/a.md", "paths:\n  - '*.md'  # any\n  - b/**", ("**/*.md", "b/**")),
        (".claude/rules/a.md", "paths: [build/, a/b/]", ("**/build/", "a/b/")),
        (".github/instructions/a.instructions.md", "applyTo: 'a/*,b/*'", ("a/*", "b/*")),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', ()),
    ],
)
def test_scope(path, matter, scope):
    (file,) = load({path: f"---\n{matter}\n---\nText."}).files
    assert file.scope == scope
    assert [(s.text, s.location.line) for s in file.statements] == [
        ("Text.", 4 + matter.count("\n"))
    ]


def test_import_takes_the_scope_of_its_importer_and_copies_add_theirs():
    files = {"a/AGENTS.md": "@../x.md", "b/AGENTS.md": "@../x.md"}
    assert load(files).files[0].scope == ("a/**", "b/**")
    assert load(files | {"x.md": "x"}, "a/AGENTS.md").files[1].scope == ("a/**",)
    assert load({"a/AGENTS.md": "x", "AGENTS.md": "x"}).files[0].scope == ()


def test_rule_between_horizontal_rules_is_no_front_matter():
    assert load("---\n\nNever force push.\n\n---\n").statements[0].text == "Never force push."


@pytest.mark.parametrize(
    ("matter", "kept"),
    [
        ("IMPORTANT: Never deploy.\n\nAsk first.", ["IMPORTANT: Never deploy.", "Ask first."]),
        ("note: do not deploy", ["note: do not deploy"]),
        ("Tools: never use curl.\nAuthor: Kim", ["Tools: never use curl."]),
        ("title: Rules\n- Never deploy.\ntags: # some\n- a", ["Never deploy."]),
        ("never:\n  - deploy", ["never:", "deploy"]),
        ("globs: *.py\nAsk before deploying.", ["Ask before deploying."]),
        ("description: Never mind,\n  it is a summary.\n# why\nglobs: *.py", []),
        ("sidebar_position: 2\nkeywords: [a, b, c]\npaths:\n- a/**", []),
    ],
)
def test_prose_between_the_fences_is_read(matter, kept):
    *above, last = load(f"---\n{matter}\n---\n\nText.").statements
    assert [statement.text for statement in above] == kept
    assert (last.id, last.line) == (load("Text.").statements[0].id, 5 + matter.count("\n"))


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("web/AGENTS.md", None),
        (".cursor/rules/templates/a.mdc", None),
        ("src/skills/AGENTS.md", None),
        (".claude/skills/x/SKILL.md", "skill"),
        (".agents/skills/x/AGENTS.md", "skill"),
        ("examples/shop/CLAUDE.md", "sample"),
        ("tests/__fixtures__/a/.cursor/rules/a.mdc", "sample"),
    ],
)
def test_skills_and_samples_are_not_always_on(path, why):
    assert (why_left_out(path), is_always_on(path)) == (why, why is None)


def test_instruction_files():
    yes = (
        "AGENTS.md a/CLAUDE.md GEMINI.md .cursorrules .cursor/rules/a.mdc a/b/SKILL.md "
        ".github/copilot-instructions.md .github/instructions/a/b.instructions.md "
        "a/.claude/rules/b/c.md"
    )
    no = "README.md MY-AGENTS.md AGENTS.md.txt CLAUDE.local.md rules/a.md NOSKILL.md"
    assert list(filter(is_instruction_file, f"{yes} {no}".split())) == yes.split()
