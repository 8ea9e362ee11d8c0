import asyncio
import email.utils
import json
import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import typesafe_sdk

from jevc.client.asking import aask, ask, connect
from jevc.client.endpoint import endpoint
from jevc.errors import AnswerError, ApiError, JevcError, ProgramError, StateError
from tests.support.stub import KEY, Fault, Stub, answer

MODEL = "jev-1.14.0"
SECRET = "tr0ub4dor"
STATE = {"command": f"login {SECRET}", SECRET: ["é", "日本", 1.5, None]}
QUESTIONS = {
    "n": {"type": "noul", "instructions": "N?", "criteria": {"true": "Yes", "false": "No"}},
    "a.b": {"type": "choice", "instructions": "C?", "criteria": {"z": None, "a": {"is": ["A"]}}},
    "s": {"type": "score", "instructions": {"ask": "S?"}, "criteria": ["low", "high"]},
}
ANSWERS = {id: answer(question) for id, question in QUESTIONS.items()}
ECHO = f"{json.dumps(STATE)} {KEY}"


@pytest.fixture
def stub(monkeypatch):
    with Stub() as stub:
        yield stub.use(monkeypatch)


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, recorded and not taken."""
    taken = []

    async def pause(seconds):
        taken.append(seconds)

    monkeypatch.setattr("httpx_retries.retry.time", SimpleNamespace(sleep=taken.append))
    monkeypatch.setattr("httpx_retries.retry.asyncio", SimpleNamespace(sleep=pause))
    return taken


def sdk_options():
    return {"compression": False, "retry": typesafe_sdk.RetryPolicy(max_retries=0), "timeout": 2}


def own(questions=QUESTIONS):
    return ask(MODEL, STATE, questions)


def own_async(questions=QUESTIONS):
    return asyncio.run(aask(MODEL, STATE, questions))


def sdk(questions=QUESTIONS):
    with typesafe_sdk.TypeSafeClient(**sdk_options()) as client:
        return ask(MODEL, STATE, questions, client)


def sdk_async(questions=QUESTIONS):
    async def run():
        async with typesafe_sdk.AsyncTypeSafeClient(**sdk_options()) as client:
            return await aask(MODEL, STATE, questions, client)

    return asyncio.run(run())


own_clients = pytest.mark.parametrize("call", [own, own_async])
all_clients = pytest.mark.parametrize("call", [own, own_async, sdk, sdk_async])


def assert_discreet(error):
    assert error.__cause__ is None
    assert error.__context__ is None
    shown = "".join(traceback.format_exception(error)) + repr((error.args, vars(error)))
    assert SECRET not in shown
    assert KEY not in shown


def reply_with(**answers):
    return Fault(200, {"model": MODEL, "usage": {}, "answers": ANSWERS | answers})


@all_clients
def test_all_questions_go_in_one_request(stub, call):
    reply = call()
    (request,) = stub.requests
    assert (reply.answers, reply.model) == (ANSWERS, MODEL)
    assert reply.usage == {"input_tokens": len(request.raw) // 4, "output_tokens": 3}
    assert reply.seconds > 0
    assert request.headers["authorization"] == f"Bearer {KEY}"


def test_body_is_the_official_sdks_byte_for_byte(stub):
    own()
    with typesafe_sdk.TypeSafeClient(**sdk_options()) as client:
        kinds = {"noul": "Noul", "choice": "Choice", "score": "Score"}
        typed = {id: getattr(typesafe_sdk, kinds[q["type"]])(**q) for id, q in QUESTIONS.items()}
        client.system_one(STATE, typed, model=MODEL)
    ours, theirs = stub.requests
    assert (ours.path, ours.raw) == (theirs.path, theirs.raw)
    assert ours.headers["content-type"] == theirs.headers["content-type"]


FAILURES = {
    "400": (Fault(400, {"detail": ECHO}), ApiError, "HTTP 400"),
    "400-code": (Fault(400, {"error_type": SECRET, "message": ECHO}), ApiError, "HTTP 400"),
    "401": (Fault(401, {"detail": {"message": ECHO}}), ApiError, "TYPESAFE_API_KEY"),
    "403": (Fault(403, {"error": {"message": ECHO}}), ApiError, "TYPESAFE_API_KEY"),
    "413": (Fault(413, ECHO), ApiError, "too large"),
    "422": (
        Fault(422, {"detail": [{"loc": ["body", "state", SECRET], "msg": ECHO, "input": STATE}]}),
        ApiError,
        "`state` invalid",
    ),
    "429": (Fault(429, {"message": ECHO}), ApiError, "rate limit"),
    "529": (Fault(529, ECHO), ApiError, "overloaded"),
    "html": (Fault(200, f"<html>{ECHO}</html>"), ApiError, "holds no answers"),
    "binary": (Fault(200, b"\xff\xfe\xfd"), ApiError, "holds no answers"),
    "dropped": (Fault(drop=True), ApiError, "failed"),
    "no-answer": (Fault(200, {"model": MODEL, "answers": {}}), AnswerError, "`n` is missing"),
    "null": (reply_with(n=None), AnswerError, "`n` is missing"),
    "noul-1.7": (reply_with(n={"type": "noul", "noul": 1.7}), AnswerError, "from 0 to 1"),
    "echoed": (reply_with(**{"a.b": ANSWERS["a.b"] | {"choice": ECHO}}), AnswerError, "options"),
}


@all_clients
@pytest.mark.parametrize("name", FAILURES)
def test_failure_is_clear_and_shows_neither_key_nor_state(stub, caplog, capsys, call, name):
    fault, kind, message = FAILURES[name]
    stub.intercept = lambda _: fault
    is_own = call in (own, own_async)
    caplog.set_level(logging.DEBUG if is_own else logging.INFO)  # the SDK's debug log has bodies
    with pytest.raises(kind, match=message) as caught:
        call()
    assert_discreet(caught.value)
    output = caplog.text + "".join(capsys.readouterr())
    assert KEY not in output
    assert SECRET not in output
    assert len(stub.requests) == (4 if is_own and name in ("429", "529", "dropped") else 1)


@own_clients
@pytest.mark.parametrize(
    "fault",
    [
        *(Fault(status) for status in (408, 429, 500, 503, 529)),
        Fault(drop=True),
        Fault(200, b'{"model', {"Content-Length": 99}),
    ],
)
def test_passing_fault_is_retried(stub, call, fault):
    stub.script(fault, times=3)
    assert call().answers == ANSWERS
    assert len({request.raw for request in stub.requests}) == 1


@own_clients
@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "2"}, 2),
        ({"Retry-After": "0.5"}, 0.5),
        ({"retry-after-ms": "1500", "Retry-After": "2"}, 1.5),
        ({"retry-after-ms": "nan", "Retry-After": "2"}, 2),
        ({"Retry-After": "soon"}, 0),
        ({"Retry-After": "-1"}, 0),
    ],
)
def test_waits_as_long_as_told(stub, waits, call, headers, seconds):
    stub.script(Fault(429, headers=headers))
    call()
    assert waits == [seconds]


def test_waits_until_a_date(stub, waits):
    stub.script(
        Fault(503, headers={"Retry-After": email.utils.formatdate(time.time() + 30, usegmt=True)})
    )
    own()
    assert 10 < waits[0] <= 30


def test_backs_off_when_told_nothing(stub, waits, monkeypatch):
    monkeypatch.setattr("jevc.client.transport.BACKOFF_SECONDS", 0.25)
    stub.script(Fault(529), times=3)
    own()
    assert all(0 < wait <= most for wait, most in zip(waits, [0.5, 1, 2], strict=True))


@own_clients
def test_gives_up_at_once_when_told_to_wait_past_the_deadline(stub, waits, call):
    stub.script(Fault(429, headers={"Retry-After": "3600"}))
    with pytest.raises(ApiError, match="rate limit") as caught:
        call()
    assert (caught.value.status, len(stub.requests), waits) == (429, 1, [])


@own_clients
@pytest.mark.parametrize("fault", [Fault(hang=True), Fault(drip=True)], ids=["hang", "drip"])
def test_server_that_never_finishes(stub, monkeypatch, call, fault):
    monkeypatch.setattr("jevc.client.asking.CALL_SECONDS", 0.2)
    stub.intercept = lambda _: fault
    with pytest.raises(ApiError, match="timed out") as caught:
        call()
    assert_discreet(caught.value)
    assert caught.value.status is None
    assert len(stub.requests) < 4


def test_sdk_time_out(stub):
    stub.script(Fault(hang=True))
    client = typesafe_sdk.TypeSafeClient(**sdk_options() | {"timeout": 0.05})
    with client, pytest.raises(ApiError, match="timed out") as caught:
        ask(MODEL, STATE, QUESTIONS, client)
    assert_discreet(caught.value)


@own_clients
def test_nothing_listens(waits, call):
    with pytest.raises(ApiError, match=r"127.0.0.1:0 failed \(ConnectError\)") as caught:
        call()
    assert_discreet(caught.value)
    assert len(waits) == 3


@own_clients
def test_redirect_is_not_followed(stub, call):
    with Stub() as elsewhere:
        stub.script(Fault(307, headers={"Location": f"{elsewhere.url}/v1/systemone"}))
        with pytest.raises(ApiError, match="redirects"):
            call()
    assert elsewhere.requests == []


def test_proxy_variable_is_honoured(stub, monkeypatch):
    with Stub() as proxy:
        monkeypatch.delenv("NO_PROXY")
        monkeypatch.delenv("no_proxy")
        monkeypatch.setenv("http_proxy", proxy.url)
        proxy.script(Fault(200, proxy.reply))
        assert own().answers == ANSWERS
    assert (proxy.requests[0].path, stub.requests) == (f"{stub.url}/v1/systemone", [])


def test_broken_proxy_variable(stub, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("http_proxy", f"odd://user:{SECRET}@127.0.0.1:0")
    with pytest.raises(ApiError, match="proxy variables") as caught:
        own()
    assert_discreet(caught.value)


@pytest.mark.parametrize("tail", ["/", "/v1", "/v1/", "/v1/systemone", "\n"])
def test_custom_base_with_a_tail_and_no_key(stub, monkeypatch, tail):
    monkeypatch.setenv("TYPESAFE_BASE_URL", stub.url + tail)
    monkeypatch.setenv("TYPESAFE_API_KEY", "")
    assert own().answers == ANSWERS
    assert "authorization" not in stub.requests[0].headers


# These call `endpoint`, which opens no connection.
@pytest.mark.parametrize("base", ["", "https://API.typesafe.ai/v1"])
def test_hosted_api_with_no_key(monkeypatch, base):
    monkeypatch.setenv("TYPESAFE_BASE_URL", base)
    with pytest.raises(ApiError, match="set TYPESAFE_API_KEY"):
        endpoint()


def test_default_host_and_a_gateways_path(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    monkeypatch.delenv("TYPESAFE_BASE_URL")
    assert endpoint().url == "https://api.typesafe.ai/v1/systemone"
    assert KEY not in repr(endpoint())
    monkeypatch.setenv("TYPESAFE_BASE_URL", "https://gateway.invalid/api/v1")
    assert endpoint().url == "https://gateway.invalid/api/v1/systemone"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("TYPESAFE_API_KEY", KEY + tail) for tail in ("\n", "\r", " x", "é", "\u200b")),
        ("TYPESAFE_BASE_URL", "127.0.0.1:0"),
        ("TYPESAFE_BASE_URL", "http://"),
        ("TYPESAFE_BASE_URL", "http://[::1"),
        ("TYPESAFE_BASE_URL", f"http://127.0.0.1:{KEY}"),
        ("TYPESAFE_BASE_URL", f"http://user:{KEY}@127.0.0.1:0"),
        ("TYPESAFE_BASE_URL", f"http://127.0.0.1:0/?key={KEY}"),
    ],
)
def test_malformed_variable_is_named_and_not_shown(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ApiError, match=name) as caught:
        endpoint()
    assert_discreet(caught.value)


def test_bad_input_is_never_sent(stub):
    with pytest.raises(ProgramError):
        own({"q": {"type": "choice", "criteria": {"only": None}}})
    for state in ({}, "x" * 200_000):
        with pytest.raises(StateError):
            ask(MODEL, state, QUESTIONS)
    assert stub.requests == []


@all_clients
def test_split_to_fit_the_budget(stub, call):
    reply = call({id: {"type": "noul", "instructions": "x" * 150_000} for id in "abc"})
    assert stub.asked == [["a", "b"], ["c"]]
    assert list(reply.answers) == ["a", "b", "c"]
    assert reply.input_tokens == sum(len(request.raw) // 4 for request in stub.requests)


OVER_BUDGET = Fault(400, {"detail": {"error_type": "max_tokens_exceeded"}})


@all_clients
def test_split_again_when_the_server_counts_more_tokens(stub, call):
    stub.script(OVER_BUDGET)
    assert call().answers == ANSWERS
    assert stub.asked == [["n", "a.b", "s"], ["n"], ["a.b", "s"]]


def test_state_too_large_for_any_split(stub):
    stub.intercept = lambda _: OVER_BUDGET
    with pytest.raises(ApiError, match="token budget"):
        own()
    assert len(stub.requests) == 2


def test_parts_answered_by_different_models(stub):
    stub.script(OVER_BUDGET, Fault(200, {"model": "jev-1.13.0", "answers": ANSWERS}))
    with pytest.raises(AnswerError, match="different models"):
        own()


@all_clients
def test_open_server_with_no_usage_and_a_list_for_a_legend(stub, call):
    answers = ANSWERS | {"s": ANSWERS["s"] | {"legend": ["low", "high"]}}
    stub.script(Fault(200, {"model": "org/open-model", "answers": answers}))
    reply = call()
    assert (reply.answers, reply.model, reply.input_tokens) == (ANSWERS, "org/open-model", None)


def test_threads_share_a_pool(stub):
    stub.answers = lambda id, question, state: state["n"] / 100

    with connect() as client, ThreadPoolExecutor(4) as threads:
        noul = {"n": QUESTIONS["n"]}
        replies = list(threads.map(lambda n: ask(MODEL, {"n": n}, noul, client), range(40)))
    assert [reply.answers["n"]["noul"] for reply in replies] == [n / 100 for n in range(40)]
    assert len({request.port for request in stub.requests}) < 20


def test_tasks_share_a_pool_that_outlives_a_failure(stub):
    async def run():
        with pytest.raises(ApiError):
            await aask(MODEL, STATE, QUESTIONS)
        return await aask(MODEL, STATE, QUESTIONS)

    stub.script(Fault(400))
    assert asyncio.run(run()).answers == ANSWERS
    assert len({request.port for request in stub.requests}) == 1


def test_blocking_sdk_client_in_async_code(stub):
    with typesafe_sdk.TypeSafeClient(**sdk_options()) as client:
        assert asyncio.run(aask(MODEL, STATE, QUESTIONS, client)).answers == ANSWERS


def test_wrong_kind_of_client(stub):
    with pytest.raises(JevcError, match="aevaluate"):
        ask(MODEL, STATE, QUESTIONS, typesafe_sdk.AsyncTypeSafeClient())
    with pytest.raises(JevcError, match="not `str`") as caught:
        ask(MODEL, STATE, QUESTIONS, KEY)
    assert_discreet(caught.value)
