import pytest

from jevc.analysis.analyse import analyse
from jevc.program.model import TOOL_CALL, Decision
from tests.analysis.worlds import noul, pattern, pigeonholes, program, rule

TEAM = Decision("c", "choice", "Which team?", {"x": None, "y": None})


def found(rules, **settings):
    return [(proof.check.name, proof.entry) for proof in analyse(program(rules, **settings))]


def message(rules, **settings):
    (finding,) = analyse(program(rules, **settings))
    return finding.message


@pytest.mark.parametrize(
    ("rules", "settings"),
    [
        ({"r": rule("deny", "p")}, {}),
        ({"r": rule("ask", "a")}, {}),
        ({"r": rule("deny", "a>=0.5")}, {}),
        ({"r": rule("deny", "p"), "s": rule("allow", "q")}, {}),
        ({"r": rule("deny", "p")}, {"otherwise": "ask"}),
        ({"r": rule("allow", "p")}, {"otherwise": "deny"}),
        ({"r": rule("deny", "a>=0.9"), "s": rule("ask", "a>=0.6")}, {}),
        ({"r": rule("ask", "a>0.3 a<0.7")}, {}),
        ({"r": rule("deny", "p a"), "s": rule("deny", "q !a")}, {}),
        ({"r": rule("deny", "p")}, {"decisions": [noul("a", mapped=True)]}),
        ({}, {"decisions": [noul("a")]}),
        ({}, {}),
        (
            {"r": rule("x", "c=x"), "s": rule("y", "c=y")},
            {"decisions": [TEAM], "verdicts": ("x", "y"), "otherwise": "y", "on_unknown": None},
        ),
        (
            {"r": rule("block", "a>=0.5")},
            {"verdicts": ("block", "review", "pass"), "otherwise": "pass", "on_unknown": "review"},
        ),
    ],
)
def test_an_ordinary_program_is_clean(rules, settings):
    assert found(rules, **settings) == []


def test_contradictory_tests():
    assert message({"r": rule("deny", "a>0.8 a<0.2")}) == (
        "`r` can never hold: no input passes all of its tests\n"
        "For example, it does not hold when `a` is 0.9."
    )


def test_an_unless_that_excuses_everything():
    assert "its `unless` leaves nothing" in message({"r": rule("deny", "p q", unless=["p"])})


def test_an_exception_written_as_an_allow_rule():
    rules = {"ban": rule("deny", "p"), "exception": rule("allow", "p q")}
    assert found(rules) == [("unreachable-rule", "exception")]
    assert message(rules).endswith("when `p` matches and `q` matches, `ban` gives `deny`.")


def test_a_rule_outranked_only_by_two_others_together():
    rules = {"r": rule("deny", "p a>=0.5"), "s": rule("deny", "p a<0.5"), "t": rule("ask", "p")}
    assert found(rules) == [("unreachable-rule", "t")]


def test_a_single_value_between_two_thresholds_is_reachable():
    rules = {"r": rule("deny", "p a>0.5"), "s": rule("deny", "p a<0.5"), "t": rule("ask", "p")}
    assert found(rules) == [("non-monotonic-verdict", "a")]


@pytest.mark.parametrize("verdict", ["deny", "allow"])
def test_of_identical_rules_the_first_stays(verdict):
    rules = dict.fromkeys("rst", rule(verdict, "p"))
    assert sorted(found(rules)) == [("redundant-rule", "s"), ("redundant-rule", "t")]


def test_one_pattern_under_two_ids():
    rules = {"r": rule("deny", "p"), "s": rule("deny", "q")}
    assert found(rules, patterns=[pattern("p")._replace(id="q")]) == [("redundant-rule", "s")]


def test_a_covered_rule_that_still_asks_when_unknown_is_needed():
    assert found({"r": rule("deny", "a>=0.6"), "s": rule("deny", "a")}) == []


def test_rules_that_leave_nothing_to_otherwise():
    assert message({"r": rule("deny", "p"), "s": rule("ask", "!p")}) == (
        "no input gives the verdict `allow`\nFor example, when `p` matches, the verdict is `deny`."
    )


def test_a_declared_verdict_that_no_rule_gives():
    verdicts = ("deny", "ask", "warn", "allow")
    assert "the verdict `warn`" in message({"r": rule("deny", "p")}, verdicts=verdicts)


def test_a_pattern_whose_then_was_forgotten():
    assert found({}, patterns=[pattern("p")]) == [("unused-evidence", "p")]


def test_evidence_that_a_rule_names_to_no_effect():
    assert found({"r": rule("deny", "p", "p a")}) == [("unused-evidence", "a")]


def test_a_gap_between_two_thresholds():
    assert message({"r": rule("deny", "a>=0.9"), "s": rule("ask", "a>=0.5 a<0.7")}) == (
        "the verdict loosens and tightens again as `a` rises\n"
        "For example, it is `ask` at 0.6, `allow` at 0.8, `deny` at 0.9."
    )


def test_decisions_that_need_one_field_go_unasked_together():
    rules = {"r": rule("deny", "b>=0.5"), "s": rule("deny", "b<0.5"), "t": rule("ask", "a")}

    def is_outranked(a, b, **settings):
        decisions = [noul("a", needs=(a,)), noul("b", needs=(b,))]
        return ("unreachable-rule", "t") in found(rules, decisions=decisions, **settings)

    assert is_outranked("f", "f") and is_outranked("f.g", "f")
    assert is_outranked("path", "tool", state=TOOL_CALL)
    assert not is_outranked("f", "g") and not is_outranked("f", "f.g")


def test_a_mapped_score_is_shown_in_the_schemas_numbers():
    stars = Decision("a", "score", "How many?", ["one", "two", "three"], mapped=True, offset=1)
    rules = {"r": rule("deny", "a>=1"), "s": rule("ask", "a>=2")}
    assert "when `a` is 3," in message(rules, decisions=[stars])


def test_past_the_budget_it_says_so_and_claims_nothing():
    hard = pigeonholes(5)
    assert [proof.check.name for proof in analyse(hard)] == ["unreachable-verdict"]
    (finding,) = analyse(hard, steps=100_000)
    assert finding.check.name == "analysis-undecided" and "100,000 steps" in finding.message
