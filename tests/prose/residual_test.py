import random

import pytest

from jevc.prose.residual import residual
from tests.prose.random_prompts import check_any_text, check_document, document, soup
from tests.prose.support import load, quote, resolved, rest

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
def test_random_prompts(generate, check):
    for seed in range(160):
        rng = random.Random(seed)
        check(generate(rng), rng)
