import random

import pytest

from jevc.analysis.compare import MOST_EXAMPLES, compare
from jevc.program.model import (
    PATTERN_KEYS,
    PATTERN_LISTS,
    Condition,
    Decision,
    Pattern,
    Program,
    Rule,
)
from tests.analysis.worlds import noul, pattern, pigeonholes, program, rule, small_program

GUARD = program({"r": rule("deny", "p"), "s": rule("deny", "a")})


def told(old, new):
    comparison = compare(old, new)
    moves = [f"{move.after.text}: {move.was} to {move.now}" for move in comparison.differences]
    return comparison.relation, *moves


def with_evidence(base, evidence):
    key = "patterns" if isinstance(evidence, Pattern) else "decisions"
    return base._replace(**{key: getattr(base, key) | {evidence.id: evidence}})


def shuffled(rng, base):
    """The same program with its ids dealt out anew, and everything in another order."""
    ids = [*base.patterns, *base.decisions, *base.rules]
    names = dict(zip(ids, rng.sample(ids, len(ids)), strict=True))

    def mixed(items):
        items = list(items)
        return tuple(rng.sample(items, len(items)))

    def clauses(old):
        return mixed(mixed(c._replace(id=names[c.id]) for c in clause) for clause in old)

    def section(entries):
        return {names[entry.id]: entry._replace(id=names[entry.id]) for entry in mixed(entries)}

    rules = [
        r._replace(when=clauses(r.when), unless=clauses(r.unless)) for r in base.rules.values()
    ]
    return base._replace(
        patterns=section(base.patterns.values()),
        decisions=section(base.decisions.values()),
        rules=section(rules),
    )


def test_renaming_and_reordering_is_equivalent():
    rng = random.Random(4)
    for _ in range(100):
        old = small_program(rng)
        comparison = compare(old, shuffled(rng, old))
        assert (comparison.relation, comparison.notes, comparison.new_rules) == (
            "equivalent",
            (),
            (),
        )


def test_splitting_a_rule_is_equivalent():
    assert told(program({"r": rule("deny", "p", "a")}), GUARD) == ("equivalent",)


def test_a_new_pattern_that_denies_is_stricter():
    new = program({**GUARD.rules, "t": rule("deny", "q")})
    assert told(GUARD, new) == ("stricter", "`q` matches: allow to deny")
    assert told(new, GUARD) == ("looser", "`q` matches: deny to allow")


def test_a_raised_band():
    new = with_evidence(GUARD, noul("a", band=(0.35, 0.8)))
    assert told(GUARD, new) == ("looser", "`a` is 0.7: deny to ask")


def test_a_band_that_moves_no_verdict_is_still_told():
    old = program({"r": rule("ask", "a")})
    comparison = compare(old, with_evidence(old, noul("a", band=(0.35, 0.8))))
    assert comparison.relation == "equivalent"
    assert "The band of `a` was 0.35 to 0.65 and is 0.35 to 0.8" in comparison.notes[0]


def test_a_difference_at_one_exact_value():
    old, new = (program({"r": rule("deny", test)}) for test in ("a>=0.8", "a>0.8"))
    assert told(old, new) == ("looser", "`a` is 0.8: deny to allow")


def test_a_new_confidence_floor():
    team = Decision("c", "choice", "Which?", {"x": None, "y": None})
    old = program({"r": rule("deny", "c=x")}, decisions=[team])
    relation, looser, _ = told(old, with_evidence(old, team._replace(below_confidence=0.6)))
    assert (relation, looser) == ("mixed", "`c` is `x` at confidence 0.3: deny to ask")


def test_a_decision_that_can_now_go_unasked():
    new = with_evidence(GUARD, noul("a", needs=("f",)))
    assert told(GUARD, new)[:2] == ("mixed", "`a` is 0.8 and the state has no `f`: deny to ask")


def test_each_changed_rule_gets_an_example_up_to_a_limit():
    def removing(count):
        old = program({**GUARD.rules, **{f"t{n}": rule("deny", f"q{n}") for n in range(count)}})
        return told(old, GUARD)[1:]

    assert set(removing(3)) == {f"`q{n}` matches: deny to allow" for n in range(3)}
    assert len(removing(30)) == MOST_EXAMPLES


@pytest.mark.parametrize(
    ("evidence", "note"),
    [
        (Pattern("p", command=("rm",)), "The pattern `p` changed."),
        (noul("a")._replace(instructions="Is it?"), "The question `a` changed."),
        (noul("a", criteria={"true": "Yes.", "false": "No."}), "The question `a` changed."),
    ],
)
def test_reworded_evidence_cannot_be_compared(evidence, note):
    comparison = compare(GUARD, with_evidence(GUARD, evidence))
    assert (comparison.relation, comparison.notes) == ("not-comparable", (note,))
    assert not comparison.differences and len(comparison.new_rules) == 1


def test_a_reworded_question_does_not_hide_a_removed_rule():
    new = program({"s": rule("deny", "a")}, decisions=[noul("a")._replace(instructions="Is it?")])
    assert told(GUARD, new) == ("not-comparable", "`p` matches: deny to allow")


def test_a_question_that_changes_its_kind_or_its_options():
    def choosing(*options):
        choice = Decision("a", "choice", "Which?", dict.fromkeys(options))
        return program({"r": rule("deny", f"a={options[0]}")}, decisions=[choice])

    assert told(GUARD, choosing("x", "y")) == ("not-comparable",)
    assert told(choosing("v", "w"), choosing("x", "y")) == ("not-comparable",)
    assert told(choosing("x", "y", "z"), choosing("x", "z", "y")) == ("not-comparable",)


def test_a_pattern_both_renamed_and_changed_is_never_safe():
    assert told(program({"r": rule("deny", "p")}), program({"r": rule("deny", "q")}))[0] == "mixed"


def test_rewording_what_no_rule_names_is_equivalent():
    old, new = (with_evidence(GUARD, Pattern("q", command=(name,))) for name in ("rm", "mv"))
    assert told(old, new) == ("equivalent",)


@pytest.mark.parametrize(
    ("key", "words", "relation"),
    [("flags", ("-f", "--force"), "equivalent"), ("writes", ("**", "!a"), "not-comparable")],
)
def test_the_order_of_a_patterns_list_counts_only_with_a_negation(key, words, relation):
    old, new = (
        with_evidence(GUARD, Pattern("p", **{key: order})) for order in (words, words[::-1])
    )
    assert told(old, new) == (relation,)


def test_true_and_one_are_different_values_in_a_pattern():
    new = with_evidence(GUARD, pattern("p")._replace(comparisons=(("is", 1),)))
    assert told(GUARD, new) == ("not-comparable",)


def test_another_model_counts_only_where_a_question_is_asked():
    assert told(GUARD, GUARD._replace(model="jev-2.0.0")) == ("not-comparable",)
    plain = program({"r": rule("deny", "p")})
    assert told(plain, plain._replace(model="jev-2.0.0")) == ("equivalent",)


def test_a_new_verdict_is_ranked_by_the_list_that_has_it():
    verdicts = ("deny", "ask", "warn", "allow")
    new = program({"r": rule("warn", "p"), "s": rule("deny", "a")}, verdicts=verdicts)
    assert told(GUARD, new)[:2] == ("looser", "`p` matches: deny to warn")
    assert told(new, GUARD)[0] == "stricter"


def test_a_renamed_verdict_has_no_rank_against_the_old_one():
    new = program({"r": rule("block", "p", "a")}, verdicts=("block", "ask", "allow"))
    assert told(GUARD, new)[:2] == ("not-comparable", "`p` matches and `a` is 0: deny to block")


def test_the_first_rule_is_stricter_and_losing_the_last_is_looser():
    empty, first = program({}), program({"r": rule("deny", "p")})
    assert told(empty, first) == ("stricter", "`p` matches: None to deny")
    assert told(first, empty) == ("looser", "`p` matches: deny to None")
    assert told(empty, program({"r": rule("allow", "p")})) == ("not-comparable",)


@pytest.mark.parametrize(
    ("settings", "relation"),
    [
        ({"decisions": [noul("a")._replace(id="b")]}, "equivalent"),
        ({"decisions": [noul("b")]}, "not-comparable"),
        ({"decisions": [noul("a"), noul("b")]}, "not-comparable"),
        ({"decisions": [noul("a", band=(0.1, 0.9))]}, "not-comparable"),
        ({"decisions": [noul("a", needs=("f",))]}, "not-comparable"),
        ({"decisions": [noul("a", offset=1)]}, "not-comparable"),
        ({"decisions": [noul("a")], "decoder": {"noul": "a"}}, "not-comparable"),
    ],
)
def test_without_rules_the_answers_are_the_meaning(settings, relation):
    assert told(program({}, decisions=[noul("a")]), program({}, **settings)) == (relation,)


def test_past_the_budget_it_is_never_equivalent():
    old = pigeonholes(5)
    new = old._replace(otherwise="deny")
    assert compare(old, new).relation == "equivalent"
    assert compare(old, new, steps=100_000).relation == "undecided"


@pytest.mark.parametrize("key", PATTERN_KEYS)
def test_no_key_of_a_pattern_is_ignored(key):
    rules = {"p": Rule("p", ((Condition("p", "is", True),),), "deny")}
    base = Pattern("p", comparisons=(("is", 1),))
    value = ("x",) if key in PATTERN_LISTS else "x"
    changed = base._replace(**{key: value})
    old = Program("guard", patterns={"p": base}, rules=rules)
    new = Program("guard", patterns={"p": changed}, rules=rules)
    assert compare(old, new).relation == "not-comparable"
