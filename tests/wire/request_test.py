import datetime
from types import MappingProxyType

import pytest

from jevc.errors import ProgramError, StateError
from jevc.wire.questions import backtick_paths, path_steps
from jevc.wire.request import batches, check_questions, plain_state, request_tokens

NOUL = {"type": "noul", "instructions": "Is it so?"}


def text_of(tokens):
    return "x" * int(tokens * 5.1)


@pytest.mark.parametrize("state", [None, "", " \n", {}, [], ()])
def test_empty_state(state):
    with pytest.raises(StateError, match="empty"):
        plain_state(state)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (7, "must be text, a dict or a list, not `int`"),
        (b"text", "not `bytes`"),
        ({"a": [{"when": datetime.date.min}]}, r"`a\[0\].when` in the state .* `date`"),
        ({"a": float("nan")}, "`a` in the state is not JSON: it is not a finite"),
        ({"a": {1: "x"}}, "`a` in the state is not JSON: it has a key"),
        ({"ann@example.invalid": {1, 2}}, r"^`\*` in the state"),
    ],
)
def test_state_that_is_not_json(state, message):
    with pytest.raises(StateError, match=message):
        plain_state(state)


def test_state_that_holds_itself():
    state = {}
    state["a"] = state["b"] = state
    with pytest.raises(StateError, match="holds itself"):
        plain_state(state)


def test_deepest_state_leaves_a_level_for_the_body():
    state = "x"
    for _ in range(63):
        state = [state]
    assert plain_state(state) == state
    with pytest.raises(StateError, match="nested"):
        plain_state([state])


def test_any_mapping_or_tuple_becomes_plain():
    assert plain_state(MappingProxyType({"a": (0, False, None)})) == {"a": [0, False, None]}


@pytest.mark.parametrize("state", ["\ud800", {"a": "\udc80"}, {"a": 10**5000}], ids="abc")
def test_state_that_cannot_be_encoded(state):
    with pytest.raises(StateError, match="not JSON") as caught:
        batches(state, {"q": NOUL})
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"type": "choice", "criteria": {"a": None}}, "2 to 255 options"),
        ({"type": "choice", "criteria": dict.fromkeys(map(str, range(256)))}, "2 to 255 options"),
        ({"type": "choice", "criteria": ["a", "b"]}, "a map of"),
        ({"type": "choice", "criteria": {404: None, 500: None}}, "name is not text"),
        ({"type": "score", "criteria": ["low"]}, "2 to 10 levels"),
        ({"type": "score", "criteria": list("abcdefghijk")}, "2 to 10 levels"),
        ({"type": "score", "criteria": ["low", None]}, "no description"),
        (NOUL | {"critera": {}}, "the key `critera`"),
        (NOUL | {"criteria": {"yes": "It is."}}, "`true` and `false`"),
        ({"type": "noul"}, "needs instructions or criteria"),
        ({"type": "box"}, "needs the type"),
        (NOUL | {"instructions": {1, 2}}, "not a JSON object"),
    ],
)
def test_question_that_the_api_would_answer_wrongly(question, message):
    with pytest.raises(ProgramError, match=f"`q` .*{message}"):
        check_questions({"q": question})


@pytest.mark.parametrize("questions", [{}, {"": NOUL}])
def test_no_question_or_no_id(questions):
    with pytest.raises(ProgramError):
        check_questions(questions)


def test_largest_questions_go_in_one_request():
    questions = {
        "c": {"type": "choice", "criteria": dict.fromkeys(map(str, range(255)))},
        "s": {"type": "score", "criteria": list("abcdefghij")},
    } | {f"n{n}": NOUL for n in range(1000)}
    check_questions(questions)
    assert batches("x", questions) == [questions]


def test_split_keeps_order_and_pays_for_the_state_again():
    state = text_of(20_000)
    questions = {id: NOUL | {"instructions": text_of(10_000)} for id in "abcdef"}
    assert [list(batch) for batch in batches(state, questions)] == [list("abcd"), list("ef")]
    assert request_tokens(state, questions) == pytest.approx(100_000, rel=0.01)


def test_state_and_one_question_over_budget():
    assert batches(text_of(31_500), {"q": NOUL})
    with pytest.raises(StateError, match=r"`q` come to about 32,\d+ tokens"):
        batches(text_of(32_000), {"q": NOUL})


def test_backtick_paths_in_structured_wording():
    question = {"instructions": {"ask": ["Is `a.b[0]` like `rm -r`?"]}, "criteria": {"true": "`c`"}}
    assert backtick_paths(question) == ["a.b[0]", "c"]
    assert path_steps("a.b[0]") == ["a", "b", 0]
