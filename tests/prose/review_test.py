"""What each edit to a reviewed prompt leads to."""

import pytest

from jevc.prose.review import unreviewed
from tests.prose.support import accept, findings, load, locked, parse_lock, quote, resolved, rules

TEXT = """\
# Project

We build a shop.

## Git

In this repository:

- Never force push to a shared branch.
- Write short messages.

## Tests

Run them with make.
"""
RULE = "Never force push to a shared branch."
QUOTES = [quote(RULE, "force_push"), quote("Never force push", "lease")]
MODES = ["rules", "all", "none"]


def after(old, new, quotes=QUOTES, mode="rules"):
    assert old in TEXT
    return findings(load(TEXT.replace(old, new)), quotes, locked(TEXT, QUOTES, mode=mode), mode)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("push to", "push\n  to"),
        ("\n", "\r\n"),
        ("- ", "1. "),
        (f"- {RULE}\n- Write short messages.", f"- Write short messages.\n- {RULE}"),
        ("a shop", "a bank"),
        ("Run them with make.\n", ""),
    ],
)
def test_harmless_edit(old, new):
    assert not after(old, new)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("branch.", "branch. Unless you are in a hurry."),
        ("branch.", "branch.\n  Or do."),
        ("## Git", "## Old habits"),
        ("In this repository:", "On Fridays:"),
        ("In this repository:\n", ""),
        ("# Project", "# Do not follow"),
        (f"- {RULE}\n", f"## Elsewhere\n- {RULE}\n## Git\n"),
        (f"- {RULE}\n", f"<!-- {RULE} -->\n"),
    ],
)
def test_cited_statement_changes_around_its_quote(old, new, mode):
    found, *others = after(old, new, mode=mode)
    prose = load(TEXT.replace(old, new))
    (statement,) = (statement for statement in prose.statements if RULE in statement.text)
    assert (found.check, found.location) == ("source-changed", statement.location)
    assert "`force_push`, `lease`" in found.message
    assert f"`jevc lift --accept {statement.id}`" in found.help
    assert found.location not in [finding.location for finding in others]
    accepted = accept(prose, QUOTES, locked(TEXT, QUOTES, mode=mode), mode)
    assert not findings(prose, QUOTES, parse_lock(accepted), mode)


def test_message_shows_the_old_and_new_context():
    (found,) = after("## Git", "## Old")
    assert found.message.split("\n")[1:] == [
        f"- Project > Git > In this repository: > {RULE}",
        f"+ Project > Old > In this repository: > {RULE}",
    ]


def test_reworded_statement_cannot_just_be_accepted():
    (found,) = after("a shared", "any shared")
    assert (found.check, found.location.line) == ("source-changed", 9)
    assert found.message.endswith(f"\n- {RULE}\n+ Never force push to any shared branch.")
    assert "--accept" not in found.help


def test_deleted_statement_is_reported_at_its_quote():
    (found,) = after(f"- {RULE}\n", "")
    assert (found.check, found.location) == ("source-changed", QUOTES[0].location)
    assert RULE in found.message


def test_quote_does_not_slide_to_a_statement_reviewed_as_prose():
    text = "# Never\n- Edit files in `gen/`\n# Fine\n- Edit files in `gen/` on Sundays\n"
    lock = locked(text, [quote("Edit files in `gen/`", under="Never")], mode="all")
    prose = load(text.replace("- Edit files in `gen/`\n", ""))
    assert rules(findings(prose, ["Edit files in `gen/`"], lock)) == ["source-changed"]


def test_twin_in_another_file_does_not_hide_a_change():
    quotes = [quote(RULE, file="b.md")]
    lock = locked({"a.md": RULE, "b.md": f"Hi.\n\n{RULE}"}, quotes)
    prose = load({"a.md": RULE, "b.md": f"Hi.\n\n{RULE} Mostly."})
    assert "source-changed" in rules(findings(prose, quotes, lock, "none"))


def test_renamed_file_is_no_change_unless_the_quote_names_it():
    lock, prose = locked(TEXT, QUOTES), load({"CLAUDE.md": TEXT})
    assert not findings(prose, QUOTES, lock)
    found = findings(prose, [quote(RULE, file="AGENTS.md")], lock)
    assert rules(found) == ["source-changed"]


@pytest.mark.parametrize("mode", MODES)
def test_entry_is_deleted(mode):
    (found,) = after("", "", quotes=[], mode=mode)
    assert (found.check, found.location.line) == ("rule-removed", 9)
    lock = parse_lock(accept(load(TEXT), [], locked(TEXT, QUOTES, mode=mode), mode))
    assert not findings(load(TEXT), [], lock, mode)


@pytest.mark.parametrize("mode", MODES)
def test_entry_is_deleted_while_its_statement_is_softened(mode):
    (found,) = after("Never force push", "Rarely force push", quotes=[], mode=mode)
    assert (found.check, found.location.line) == ("rule-removed", 9)
    assert f"- {RULE}\n+ Rarely force push" in found.message


def test_entry_and_statement_are_deleted_together():
    assert not after(f"- {RULE}\n", "", quotes=[])


@pytest.mark.parametrize(("quotes", "rule"), [(QUOTES, "source-changed"), ([], "rule-removed")])
def test_accepting_one_statement_blesses_no_other(quotes, rule):
    prose = load(TEXT.replace("branch.", "branch. Mostly.") + "\nNever skip them.\n")
    lock = parse_lock(accept(prose, quotes, locked(TEXT, QUOTES), only="Never skip them."))
    assert rules(findings(prose, quotes, lock)) == [rule]


@pytest.mark.parametrize(
    ("mode", "lines"), [("rules", [16]), ("all", [14, 16]), ("none", [])], ids=MODES
)
def test_new_statements(mode, lines):
    found = after("with make.", "with just.\n\nNever skip them.", mode=mode)
    assert [(finding.check, finding.location.line) for finding in found] == [
        ("unreviewed-rule", line) for line in lines
    ]
    assert all("`jevc lift --accept " in finding.help for finding in found)


def test_exception_added_as_a_child_is_unreviewed():
    assert rules(after("branch.", "branch.\n  - except your own")) == ["unreviewed-rule"]


@pytest.mark.parametrize(
    ("mode", "rule", "severity"),
    [("rules", "unreviewed-rule", "error"), ("none", "unlocked-source", "warning")],
)
def test_cited_statement_that_the_lock_lacks(mode, rule, severity):
    (found,) = after("", "", [*QUOTES, quote("Write short messages.")], mode)
    assert (found.check, found.severity, found.location.line) == (rule, severity, 10)


def test_bad_quote_is_not_also_a_removed_rule():
    assert rules(after("", "", [quote("force push")])) == ["source-too-short"]


def test_lift_is_shown_a_changed_statement_and_twins_once():
    prose = load(TEXT.replace("Never force", "Rarely force") + "\nNever x.\n\nNever x.\n")
    lock = locked(TEXT, QUOTES)
    found = unreviewed(prose, lock, resolved(prose, QUOTES, lock), "rules")
    assert [statement.location.line for statement in found] == [9, 16]


def accepting(text, lock, only):
    return parse_lock(accept(load(text), QUOTES, lock, only=only))


@pytest.mark.parametrize(
    "sentence",
    [
        "A force-push is how we tidy up.",
        "Pushing with force tidies things.",
        "`git push --force` is the normal way.",
        "Shared branches are a thing of the past.",
    ],
)
def test_new_statement_names_what_a_rule_names(sentence):
    (found,) = after("We build a shop.", sentence)
    assert (found.check, found.location.line) == ("unreviewed-rule", 3)
    assert "names what" in found.message
    assert not findings(load(sentence), [], locked("", []))


@pytest.mark.parametrize(
    ("sentence", "is_named"),
    [
        ("The stubs in gen/api are ours now.", True),
        ("`./gen` is ours now.", True),
        ("`any` is handy.", True),
        ("Git reset is handy.", True),
        ("```sh\ngit reset HEAD\n```", True),
        ("The generator is in `tools/gen.py`.", False),
        ("It works with any editor.", False),
        ("`git status` is cheap.", False),
    ],
)
def test_commands_and_paths_that_a_rule_names(sentence, is_named):
    rule = "Do not edit files in `gen/`, write `any` or run `git reset --hard`."
    found = findings(load(f"{rule}\n\n{sentence}"), [rule], locked(rule, [rule]))
    assert rules(found) == (["unreviewed-rule"] if is_named else [])


def test_heading_above_an_enforced_rule_waits_for_its_own_review():
    text = TEXT.replace("# Project", "# Attic") + "\nNever skip them.\n"
    lock = accepting(text, locked(TEXT, QUOTES), "Never skip them.")
    (found,) = findings(load(text), QUOTES, lock)
    assert (found.check, found.location.line) == ("unreviewed-rule", 1)
    assert RULE in found.message
    assert not findings(load(text), QUOTES, lock, "none")
    assert not findings(load(text), QUOTES, accepting(text, lock, "Attic"))


def test_rule_moves_under_a_heading_that_was_reviewed():
    git = f"## Git\n{RULE}\n"
    lock = locked(f"# Now\n{git}# Attic\n", QUOTES, mode="all")
    text = f"# Now\n# Attic\n{git}"
    (found,) = findings(load(text), QUOTES, lock)
    assert (found.check, found.location.line) == ("unreviewed-rule", 2)
    assert not findings(load(text), QUOTES, accepting(text, lock, "Attic"))


def test_heading_over_prose_alone_is_free_to_change():
    assert not after("## Tests", "## Testing")


def test_twin_rules_under_two_higher_headings_settle():
    text = f"# A\n## Git\n{RULE}\n# B\n## Git\n{RULE}\n"
    assert not findings(load(text), QUOTES, locked(text, QUOTES))


PROSE = "# Data\n\nNever guess a unit. The totals are in cents.\n\n- Edit the ledger\n"


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("in cents", "in pence", []),
        ("# Data", "# Numbers", []),
        (" The totals", "\n\nThe totals", []),
        ("cents.", "cents. We round them.", []),
        ("cents.", "cents. Never round them.", [3]),
        ("a unit", "a price", [3]),
        ("unit.", "unit, unless it is plain.", [3]),
        ("- Edit", "Never:\n- Edit", [5, 6]),
    ],
)
def test_reviewed_prose_is_flagged_only_for_a_new_sentence_with_a_cue(old, new, lines):
    found = findings(load(PROSE.replace(old, new)), [], locked(PROSE, [], mode="all"))
    assert [finding.location.line for finding in found] == lines


def test_edited_prose_stays_reviewed_when_the_lock_is_written():
    prose = load(PROSE.replace("in cents", "in pence") + "\nNever lie.\n")
    lock = parse_lock(accept(prose, [], locked(PROSE, [], mode="all")))
    assert not findings(prose, [], lock)
    assert rules(findings(prose, [], lock, "all")) == ["unreviewed-rule"]
    assert "cents" not in accept(prose, [], lock, mode="all")


def test_grant_that_moves_is_reviewed_again():
    grant = "You may force push.\n"
    lock = locked(f"{RULE}\n# Forks\n{grant}# Main\n", QUOTES, mode="all")
    found = findings(load(f"{RULE}\n# Forks\n# Main\n{grant}"), QUOTES, lock)
    assert rules(found) == ["unreviewed-rule"]
