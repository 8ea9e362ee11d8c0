import asyncio
import json
import subprocess
import sys

import pytest
import typesafe_sdk

import jevc
from jevc.program.model import TOOL_CALL, Condition, Decision, Pattern, Program, Rule
from jevc.program.stored import to_json
from jevc.runtime.plan import check_askable, check_state
from tests.support.stub import Fault, Stub

SECRET = "tr0ub4dor"


def denies(id):
    return Rule(id, ((Condition(id, "is", True),),), "deny", reason=f"No {id}.")


GUARD = Program(
    "guard",
    state=TOOL_CALL,
    patterns={"push": Pattern("push", command=("git push",), flags=("-f",))},
    decisions={
        "leak": Decision(
            "leak", "noul", "Is a key in `content` or `command`?", needs=("content", "command")
        )
    },
    rules={id: denies(id) for id in ("push", "leak")},
)
PUSH = {"tool": "Bash", "command": "cd app && git push -f"}
WRITE = {"tool": "Write", "path": "a.py", "content": SECRET, "branch": "main"}


@pytest.fixture
def stub(monkeypatch):
    with Stub() as stub:
        yield stub.use(monkeypatch)


@pytest.fixture(params=["sync", "async"])
def evaluate(request):
    if request.param == "sync":
        return jevc.evaluate
    return lambda *args, **options: asyncio.run(jevc.aevaluate(*args, **options))


def test_pattern_settles_the_call(stub, evaluate):
    result = evaluate(GUARD, PUSH)
    assert (result.verdict, result.rules, result.reason) == ("deny", ("push",), "No push.")
    assert (result.decisions["leak"].answer, stub.requests) == (None, [])


def test_settled_call_needs_no_key_and_no_heavy_import(monkeypatch):
    script = """if True:
        import json, sys, jevc
        from jevc.program.stored import from_json
        program, state = json.load(sys.stdin)
        verdict = jevc.evaluate(from_json(program, ""), state).verdict
        print(verdict, *{"httpx", "jsonschema", "pydantic", "yaml", "asyncio"} & set(sys.modules))
    """
    given = json.dumps([to_json(GUARD, ""), PUSH])
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=given, text=True) == "deny\n"
    )


@pytest.mark.parametrize(
    ("noul", "verdict", "escalate"),
    [(0.9, "deny", False), (0.5, "ask", True), (0.1, "allow", False)],
)
def test_model_answers_what_is_open(stub, evaluate, noul, verdict, escalate):
    stub.answers = {"leak": noul}
    result = evaluate(GUARD, WRITE)
    assert (result.verdict, result.escalate) == (verdict, escalate)
    questions = {"leak": GUARD.decisions["leak"].question}
    assert [request.body for request in stub.requests] == [
        {"model": "jev-1.14.0", "state": WRITE, "questions": questions}
    ]


def test_state_with_none_of_the_named_fields_is_unknown_and_not_asked(stub, evaluate):
    assert evaluate(GUARD, {"tool": "Read", "path": "a.py"}).verdict == "ask"
    assert stub.requests == []


def test_replay_calls_nothing(stub, evaluate):
    assert evaluate(GUARD, WRITE, answers={"leak": {"noul": 0.9}}).verdict == "deny"
    for answers in ({}, {"leak": {"noul": 1.7}}, [0.9]):
        with pytest.raises(jevc.AnswerError):
            evaluate(GUARD, WRITE, answers=answers)
    assert stub.requests == []


def test_injected_client_is_used_with_the_programs_model(stub, evaluate):
    with Stub({"leak": 0.9}) as other:
        options = {"base_url": other.url, "model": "jev-latest", "compression": False}
        with typesafe_sdk.TypeSafeClient(**options) as client:
            assert evaluate(GUARD, WRITE, client=client).verdict == "deny"
    assert (other.requests[0].body["model"], stub.requests) == ("jev-1.14.0", [])


def test_failed_call_gives_no_verdict(stub, evaluate):
    stub.script(Fault(401))
    with pytest.raises(jevc.ApiError):
        evaluate(GUARD, WRITE)


def test_another_model_answers(stub, evaluate):
    stub.model = "typesafe/jev-1.14-20261014"
    assert evaluate(GUARD, WRITE).verdict == "allow"
    stub.model = "jev-1.13.0"
    with pytest.raises(jevc.AnswerError, match=r"`jev-1.13.0` answered, .* pins `jev-1.14.0`"):
        evaluate(GUARD, WRITE)
    assert evaluate(GUARD._replace(model="jev-latest"), WRITE).verdict == "allow"
    stub.model = SECRET
    with pytest.raises(jevc.AnswerError, match=r"^another model answered"):
        evaluate(GUARD, WRITE)


def test_path_in_place_of_a_program(evaluate):
    with pytest.raises(jevc.ProgramError, match=r"jevc\.load"):
        evaluate("guard/decisions.json", PUSH)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({}, "empty"),
        ("git push -f", "must be an object"),
        ({"tool_name": "Bash"}, "`tool` in the state is required"),
        ({"tool": 1}, "`tool` in the state is required"),
        ({"tool": "Bash", "command": ["git", 7]}, "`command` in the state must be text"),
        (WRITE | {"content": "x" * 200_000}, "tokens"),
    ],
)
def test_state_that_is_refused(stub, evaluate, state, message):
    with pytest.raises(jevc.StateError, match=message):
        evaluate(GUARD, state)
    assert stub.requests == []


def test_large_state_is_fine_when_nothing_is_asked():
    assert jevc.evaluate(GUARD, PUSH | {"request": "x" * 200_000, "cwd": None}).verdict == "deny"


SCHEMA = {
    "type": "object",
    "required": ["ticket"],
    "properties": {
        "ticket": {"$ref": "#/$defs/ticket"},
        "by_user": {"additionalProperties": {"type": ["integer", "null"]}},
        "never": False,
    },
    "additionalProperties": False,
    "$defs": {"ticket": {"properties": {"tags": {"items": {"enum": ["a", "b"]}}}}},
}


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"by_user": {}}, "the state fails its schema's `required`: it lacks `ticket`"),
        (
            {"ticket": {"tags": ["a", SECRET]}},
            "`ticket.tags[1]` in the state fails its schema's `enum`",
        ),
        (
            {"ticket": {}, "by_user": {SECRET: SECRET}},
            "`by_user.*` in the state fails its schema's `type`: it must be integer or null",
        ),
        ({"ticket": {}, SECRET: 1}, "the state fails its schema's `additionalProperties`"),
        ({"ticket": {}, "never": SECRET}, "fails its schema's `false`"),
    ],
)
def test_state_fails_its_schema(state, message):
    with pytest.raises(jevc.StateError) as caught:
        jevc.evaluate(Program("p", state=SCHEMA), state)
    assert str(caught.value).endswith(message)
    assert SECRET not in str(caught.value)
    assert caught.value.__context__ is None


def test_tuple_passes_for_an_array():
    program = Program("p", state={"properties": {"tags": {"type": "array"}}})
    assert check_state(program, {"tags": ("a",)}) == {"tags": ["a"]}


def test_schemas_own_dialect_is_used():
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "items": [{"type": "integer"}]}
    with pytest.raises(jevc.StateError, match=r"`\[0\]` in the state"):
        check_state(Program("p", state=schema), ["x"])


def test_reference_is_never_fetched(tmp_path):
    permissive = tmp_path / "any.json"
    permissive.write_text("{}")
    with pytest.raises(jevc.ProgramError, match="fetches nothing"):
        check_state(Program("p", state={"$ref": permissive.as_uri()}), "x")


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "text"},
        {"pattern": "("},
        {"$schema": []},
        {"$ref": "#"},
        {"$ref": "#/nowhere"},
        {"$ref": "#/x", "x": {"type": "text"}},
    ],
)
def test_broken_schema(schema):
    with pytest.raises(jevc.ProgramError, match="the state's schema") as caught:
        check_state(Program("p", state=schema), SECRET)
    assert SECRET not in str(caught.value)
    assert caught.value.__context__ is None


TICKET = {"ticket": {"messages": [{"text": "Hi"}], "note": None}}


def asking(instructions, mapped):
    return Program("p", decisions={"q": Decision("q", "noul", instructions, mapped=mapped)})


@pytest.mark.parametrize(
    ("instructions", "mapped", "state"),
    [
        ("Is `ticket.messages[0].text` rude?", False, TICKET),
        ("Does `ticket` mention `setup.py`?", False, TICKET),
        ("Is `ticket.title` or `ticket.messages` rude?", False, TICKET),
        ("Is `ticket.note` blank?", False, TICKET),
        ("Does it run `rm -r`?", False, TICKET),
        ("Is the status `open`?", True, TICKET),
        ("Is `ticket` rude?", False, "plain text"),
    ],
)
def test_question_that_the_state_can_answer(stub, instructions, mapped, state):
    jevc.evaluate(asking(instructions, mapped), state)
    assert stub.asked == [["q"]]


@pytest.mark.parametrize(
    ("path", "mapped"),
    [
        ("tikcet", False),
        ("ticket.title", False),
        ("ticket.title", True),
        ("ticket.messages[1].text", True),
        ("ticket.note.text", False),
    ],
)
def test_question_about_a_path_that_the_state_lacks(stub, path, mapped):
    program = asking(f"Is `{path}` rude?", mapped)
    for refuse in (jevc.evaluate, lambda *given: check_askable(*given, ["q"])):
        with pytest.raises(jevc.StateError) as caught:
            refuse(program, TICKET)
        assert f"`q` names `{path}`, which the state lacks" in str(caught.value)
    assert stub.requests == []
