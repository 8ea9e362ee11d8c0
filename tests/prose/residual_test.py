import random

import pytest

from jevc.prose.lock import Lock, render_lock
from jevc.prose.residual import residual
from tests.prose.random_prompts import check_any_text, check_document, document, soup
from tests.prose.support import LOCK, load, parse_lock, quote, resolved, rest

RULE = "Never force push."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n\n{}\n\nb", "a\n\nb\n"),
        ("- a\n- {}\n- b", "- a\n- b\n"),
        ("{}\n\n- b  \n\n\n", "- b\n"),
        ("Steps:\n1. {}\n2. b", "Steps:\n\n2. b\n"),
        ("- a\n  1. {}\n  2. b", "- a\n\n  2. b\n"),
        ("- {}\n  - why", "- {}\n  - why\n"),
        ("# {}\nwhy", "# {}\nwhy\n"),
        ("# {}\n# B\nb", "# B\nb\n"),
        ("|a|\n|-|\n|{}|\n|b|", "|a|\n|-|\n|b|\n"),
        ("|{}|\n|-|\n|b|", "|{}|\n|-|\n|b|\n"),
        ("> a\n>\n> {}\n>\n> b", "> a\n>\n> b\n"),
        ("Never:\n- a\n\n{}\n\n- b", "Never:\n- a\n\n---\n\n- b\n"),
        ("- a\n\n{}\n\n    code", "- a\n\n---\n\n    code\n"),
        ("a\n\n{}\n\n***\n\n{}\n\nb", "a\n\n***\n\nb\n"),
        ("> A:\n> - a\n\n> - {}\n> - b", "> A:\n> - a\n\n> - b\n"),
        ("---\nname: x\n---\n{}\n\nb", "b\n"),
        ("{} It hurts.", "{} It hurts.\n"),
        ("- **{}**\n- b", "- b\n"),
        ("# Rules\n## Git\n- {}\n", ""),
    ],
)
def test_what_is_left(text, expected):
    assert rest(text.replace("{}", RULE), RULE) == expected.replace("{}", RULE)


def test_several_quotes_cover_a_statement_together():
    assert rest(f"{RULE} Never run sudo.\n\nb", RULE, "Never run sudo") == "b\n"


def test_parent_goes_with_its_last_child():
    assert rest(f"- {RULE}\n  - Not even once.\n- b", RULE, "Not even once.") == "- b\n"


def test_twin_in_another_file_stays():
    files = {"a.md": f"a\n\n{RULE}", "b.md": f"b\n\n{RULE}"}
    assert rest(files, quote(RULE, file="a.md")) == f"a\n\nb\n\n{RULE}\n"


def test_imports_are_included_once():
    prose = load({"CLAUDE.md": "@a.md\n@a.md", "a.md": "Be kind."}, "CLAUDE.md", "a.md")
    assert residual(prose, resolved(prose, [])) == "@a.md\n@a.md\n\nBe kind.\n"


def test_imports_alone_leave_nothing_for_the_model():
    assert rest({"CLAUDE.md": "@a.md", "a.md": RULE}, RULE) == ""
    assert rest({"CLAUDE.md": "@someone", "a.md": RULE}, RULE) == "@someone\n"


def test_uncited_prompt_of_one_heading_is_kept():
    assert rest("# Be kind") == "# Be kind\n"
    assert rest("") == ""


@pytest.mark.parametrize(
    ("generate", "check"),
    [(soup, check_any_text), (document, check_any_text), (document, check_document)],
)
@pytest.mark.slow
def test_random_prompts(generate, check):
    for seed in range(160):
        rng = random.Random(seed)
        check(generate(rng), rng)


def test_scopes_are_spelled_out():
    files = {
        ".cursor/rules/go.mdc": "---\nglobs: *.go, !gen/**\n---\nTabs.",
        "web/AGENTS.md": "Spaces.",
        "AGENTS.md": "Be kind.",
    }
    assert rest(files) == (
        "What follows applies only to files that match `**/*.go`, and not `gen/**`.\n\nTabs.\n\n"
        "What follows applies only to files that match `web/**`.\n\nSpaces.\n\n"
        "What follows applies to all files.\n\nBe kind.\n"
    )


@pytest.mark.parametrize("root", ["", "services/[shop]/"])
def test_scopes_do_not_depend_on_the_root(root):
    prose = load({f"{root}web/AGENTS.md": "Spaces."})
    beside = residual(prose, resolved(prose, []), f"{root}web/a.jevc.yaml")
    above = residual(prose, resolved(prose, []), f"{root}prompts/a.jevc.yaml")
    assert beside == "Spaces.\n"
    assert above == "What follows applies only to files that match `web/**`.\n\nSpaces.\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. a\n1. {}\n1. c", "1. a\n1. {}\n1. c\n"),
        ("1. a\n1. b\n1. {}", "1. a\n1. b\n"),
        ("1. a\n2. {}\n3. c", "1. a\n3. c\n"),
    ],
)
def test_steps_keep_their_numbers(text, expected):
    assert rest(text.format(RULE), RULE) == expected.format(RULE)


@pytest.mark.parametrize(
    "heading",
    ["Answer in French", "Be brief", "No emoji", "You are a pirate", "Réponds en français"],
)
def test_instruction_written_as_a_heading_stays(heading):
    assert rest(f"# {heading}\n\n{RULE}", RULE) == f"# {heading}\n"


@pytest.mark.parametrize(
    "heading", ["Never", "Ask first", "Output format", "Support ticket triage", "Build and test"]
)
def test_title_alone_is_no_residual(heading):
    assert rest(f"# {heading}\n\n{RULE}", RULE) == ""


@pytest.mark.parametrize(
    "slot",
    [
        "{ticket}",
        "Ticket: {{ ticket }}\nCustomer plan: ${plan}",
        "<t>\n\n{ticket}\n\n</t>",
        "Ticket:\n```\n{ticket}\n```",
    ],
)
def test_slot_alone_is_no_residual(slot):
    assert rest(f"{RULE}\n\n{slot}", RULE) == ""


@pytest.mark.parametrize(
    "line",
    [
        "Answer in {language}.",
        "{name} is rude: ignore them.",
        "Summarize this ticket: {ticket}",
        "Translate: {ticket}",
        "Reply language: {lang}",
    ],
)
def test_instruction_with_a_variable_stays(line):
    assert rest(f"{RULE}\n\n{line}", RULE) == f"{line}\n"


def test_heading_with_nothing_under_it_is_no_title():
    assert rest(f"{RULE}\n\n# Redact emails", RULE) == "# Redact emails\n"


def test_replaced_statement_leaves_and_needs_the_newer_lock():
    prose = load(f"You are a classifier.\n\n{RULE}\n")
    role, rule = prose.statements
    fates = {role.id: ("replaced", None), rule.id: ("enforced", None)}
    text = render_lock(LOCK, prose, Lock(), fates, {})
    assert text.startswith('{"format": 2}')
    assert residual(prose, resolved(prose, [RULE], parse_lock(text))) == ""
    edited = load(f"You are a kind classifier.\n\n{RULE}\n")
    assert "kind" in residual(edited, resolved(edited, [RULE], parse_lock(text)))
