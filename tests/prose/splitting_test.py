import pytest

from jevc import limits
from tests.prose.support import load, rules


def only(text, wanted="Edit `gen/`"):
    (found,) = (statement for statement in load(text).statements if wanted in statement.text)
    return found


def test_each_kind_of_block_is_a_statement():
    text = (
        "# Title\n\nOne\ntwo.\n\n- item\n\n  more\n\n> quoted\n\n"
        "|a|b|\n|-|-|\n| c\\|d |e|extra|\n\n"
        "```sh\nls  -l\n```\n\n<!-- note -->\n\n[link]: https://example.com\n"
    )
    found = [(s.kind, s.text, s.location.line, s.location.column) for s in load(text).statements]
    assert found == [
        ("heading", "Title", 1, 1),
        ("paragraph", "One two.", 3, 1),
        ("item", "item", 6, 3),
        ("paragraph", "more", 8, 3),
        ("paragraph", "quoted", 10, 3),
        ("row", "a | b", 12, 1),
        ("row", "c\\|d | e | extra", 14, 1),
        ("code", "ls -l", 16, 1),
        ("html", "<!-- note -->", 20, 1),
        ("paragraph", "[link]: https://example.com", 22, 1),
    ]


def test_statement_knows_its_context():
    found = only("# A\n## Old\n## B\nNever:\n- in git\n  *  Edit `gen/`\n")
    assert (found.headings, found.leads) == (("A", "B"), ("Never:", "in git"))
    assert found.raw == "  *  Edit `gen/`"


def test_ids_are_part_of_the_lock_format():
    assert only("# Never\n## Files\nIn git:\n- Edit `gen/`\n").id == "ff5050dc7669"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- Edit `gen/` now", "7) Edit `gen/`\n   now"),
        ("- Edit `gen/` now", "\ufeff*\tEdit `gen/`  now\r\n"),
        ("> Edit `gen/` a b c", "> Edit `gen/` a\nb\n> c"),
        ("Edit `gen/` caf\u00e9", "Edit `gen/` cafe\u0301"),
        ("Edit `gen/` 不要提交", "Edit `gen/` 不要\n提交"),
        ("# Old\n## Git\nEdit `gen/`", "# New\n\nGit\n---\nEdit `gen/`"),
        ("We use git.\n\n- Edit `gen/`", "We love git.\n\n- Edit `gen/`"),
        ("Never:\n- a\n- Edit `gen/`", "Never:\n<!-- sorted -->\n- a\n* Edit `gen/`"),
        ("|a|b|\n|-|-|\n|Edit `gen/`|x|", "a  | b\n---|---\nEdit `gen/`  | x"),
    ],
)
def test_same_identity(before, after):
    assert only(before).id == only(after).id


@pytest.mark.parametrize(
    "template",
    [
        "# {}\n- Edit `gen/`",
        "# {}\n## Files\n- Edit `gen/`",
        "{}:\n- Edit `gen/`",
        "**{}**\n\n- Edit `gen/`",
        "{} do the following.\n\n- Edit `gen/`",
        "- {}\n  - in git\n    - Edit `gen/`",
        "{}:\n```\nEdit `gen/`\n```",
        "| {} |\n|-|\n| Edit `gen/` |",
    ],
)
def test_context_that_carries_the_force_is_part_of_the_identity(template):
    assert only(template.format("Never")).id != only(template.format("Always")).id


def test_plain_text_is_split_at_blank_lines():
    prose = load({"system.txt": "You are a clerk.\nBe kind.\n\n    Never refund twice."})
    assert [s.text for s in prose.statements] == [
        "You are a clerk. Be kind.",
        "Never refund twice.",
    ]


@pytest.mark.parametrize("marker", ["- ", "> "])
def test_deep_nesting_is_read_or_refused_but_never_skipped(marker):
    assert only(marker * limits.NESTING + "Edit `gen/`")
    assert rules(load(marker * 5000 + "Edit `gen/`").findings) == ["over-limit"]


def test_many_block_quotes_with_no_blank_line_keep_every_statement():
    assert len(load("> # a\nb\n" * 200).statements) == 400


def test_long_block_quote_is_one_statement():
    assert len(load("> line\n" * 200).statements) == 1
