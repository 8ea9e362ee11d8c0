import json

import pytest

from jevc.errors import AnswerError, ApiError
from jevc.wire.answers import checked_answer, live_answer
from jevc.wire.models import same_model
from jevc.wire.response import Response, read_reply
from tests.support.machine import shared_data
from tests.support.stub import answer

NOUL = {"type": "noul", "instructions": "So?"}
CHOICE = {"type": "choice", "criteria": {"b": None, "a": None}}
SCORE = {"type": "score", "criteria": ["low", "mid", "high"]}


def replay(name):
    exchange = json.loads(shared_data("recordings", "jevstiller", f"{name}.json").read_bytes())
    request, request_id = exchange["request"]["json"], exchange["headers"]["x-typesafe-request-id"]
    response = Response(exchange["status"], exchange["body"], request_id)
    return exchange, read_reply(response, request["model"], request["questions"])


@pytest.mark.parametrize("suffix", ["", "_jev-1.14.0"])
@pytest.mark.parametrize("kind", ["choice", "mixed"])
def test_real_exchange(kind, suffix):
    exchange, reply = replay(f"systemone_{kind}_200{suffix}")
    assert reply.answers == exchange["body"]["answers"]
    assert reply.input_tokens == exchange["body"]["usage"]["input_tokens"]
    assert same_model(exchange["request"]["json"]["model"], reply.model)


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, r"HTTP 401, authentication_error, req_01a0\w+\): .* check TYPESAFE_API_KEY"),
        (422, "the server found `questions` invalid"),
    ],
)
def test_real_error(status, message):
    with pytest.raises(ApiError, match=message) as caught:
        replay(f"systemone_{status}")
    assert caught.value.status == status


def test_every_real_answer_is_sound_though_some_sums_miss_one():
    recording = shared_data("recordings", "jev-packs", "support-triage", "predictions.jsonl")
    sums = []
    for line in recording.read_text(encoding="utf-8").splitlines():
        answers = json.loads(line)["answers"]
        for id, given in answers.items():
            legend = given.get("legend")
            criteria = [legend[n] for n in sorted(legend)] if legend else given.get("probabilities")
            assert live_answer(id, {"type": given["type"], "criteria": criteria}, answers) == given
            sums.append(sum(given.get("probabilities", {"": 1}).values()))
    assert (len(sums), sum(total < 0.995 for total in sums)) == (600, 4)


@pytest.mark.parametrize(
    ("question", "change"),
    [
        (NOUL, {"noul": 1.7}),
        (NOUL, {"noul": -0.1}),
        (NOUL, {"noul": None}),
        (NOUL, {"noul": True}),
        (NOUL, {"noul": "0.9"}),
        (NOUL, {"noul": float("nan")}),
        (NOUL, {"type": "score"}),
        (CHOICE, {"choice": "c"}),
        (CHOICE, {"choice": ["a"]}),
        (CHOICE, {"confidence": None}),
        (CHOICE, {"probabilities": None}),
        (CHOICE, {"probabilities": {"a": 1}}),
        (CHOICE, {"probabilities": {"a": 1, "b": 0, "c": 0}}),
        (CHOICE, {"probabilities": {"a": 1.5, "b": -0.5}}),
        (CHOICE, {"probabilities": {"a": 0.5, "b": 0.48}}),
        (SCORE, {"score": 2.01}),
        (SCORE, {"probabilities": {"1": 1, "2": 0, "3": 0}}),
    ],
)
def test_unsound_answer(question, change):
    assert live_answer("q", question, {"q": answer(question)})
    with pytest.raises(AnswerError, match="`q`"):
        live_answer("q", question, {"q": answer(question) | change})


def test_open_servers_form_becomes_the_apis_and_extras_go():
    spread = {"0": 0.123456789, "1": 0.5, "2": 0.376543211}
    given = {"score": 1.253086422, "probabilities": spread, "confidence": 0.1119}
    sent = given | {"legend": SCORE["criteria"], "debug": "the state"}
    legend = {"0": "low", "1": "mid", "2": "high"}
    assert live_answer("q", SCORE, {"q": sent}) == given | {"type": "score", "legend": legend}


@pytest.mark.parametrize("usage", [None, {}, {"input_tokens": None}, {"input_tokens": "9"}])
def test_no_token_count(usage):
    body = {"model": "m", "answers": {"q": answer(NOUL), "unasked": None}, "usage": usage}
    reply = read_reply(Response(200, body), "m", {"q": NOUL})
    assert (list(reply.answers), reply.input_tokens) == (["q"], None)


@pytest.mark.parametrize("model", [None, "", 3, "two words"])
def test_reply_from_no_named_model(model):
    body = {"model": model, "answers": {"q": answer(NOUL)}}
    with pytest.raises(AnswerError, match="does not name the model"):
        read_reply(Response(200, body), "m", {"q": NOUL})


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (400, {"detail": "Too many options"}, "limits on questions"),
        (400, {"detail": {"error_type": "max_tokens_exceeded"}}, "token budget"),
        (400, {"detail": {"message": "Unknown model"}}, "has the model `m`"),
        (404, {"error": {"code": "model_not_found"}}, "model_not_found.*has the model `m`"),
        (404, {"detail": "Not Found"}, "check TYPESAFE_BASE_URL"),
        (402, {"error_type": "insufficient_quota"}, "insufficient_quota.*out of credit"),
        (422, {"detail": [{"loc": ["body", "questions", "q", "x", 0]}]}, "`questions.q` invalid"),
        (422, {"detail": [{"loc": ["body", "state", "q"]}, None]}, "`state` invalid"),
        (422, {"detail": [{"loc": None}]}, "refused"),
        (502, {"error": {"code": ["odd"]}}, "the server failed"),
        (500, {"model": "m", "answers": {"q": answer(NOUL)}}, "the server failed"),
        (200, {"error": {"message": "upstream"}}, "holds no answers"),
        (200, [], "holds no answers"),
    ],
)
def test_error_envelope(status, body, message):
    with pytest.raises(ApiError, match=message):
        read_reply(Response(status, body), "m", {"q": NOUL})


def test_request_id_of_another_shape_is_not_shown():
    with pytest.raises(ApiError, match=r"\(HTTP 500\)"):
        read_reply(Response(500, None, "any text"), "m", {"q": NOUL})


def choice_among(count, choice, **given):
    question = {"type": "choice", "criteria": dict.fromkeys(f"o{n}" for n in range(count))}
    spread = dict.fromkeys(question["criteria"], 0) | given
    return question, {"choice": choice, "confidence": 0.9, "probabilities": spread}


def score_of(score, *chances):
    spread = {str(level): p for level, p in enumerate(chances)}
    return SCORE, {"score": score, "confidence": 0.9, "probabilities": spread}


@pytest.mark.parametrize("check", [live_answer, checked_answer])
@pytest.mark.parametrize(
    ("asked", "told"),
    [
        (choice_among(3, "o0", o0=0.04, o1=0.92, o2=0.04), "contradict"),
        (choice_among(2, "o0", o0=0.49, o1=0.51), "contradict"),
        (choice_among(255, "o0", o1=1), "contradict"),
        (choice_among(255, "o0"), "add up"),
        (choice_among(255, "o0", o0=0.5), "add up"),
        (choice_among(255, "o0", o0=1, o1=0.1), "add up"),
        (score_of(0, 0, 0, 1), "contradict"),
        (score_of(0.5, 0.1, 0.8, 0.1), "contradict"),
    ],
)
def test_answer_that_disagrees_with_itself(check, asked, told):
    question, given = asked
    with pytest.raises(AnswerError, match=told):
        check("q", question, {"q": given})


@pytest.mark.parametrize(
    "asked",
    [
        choice_among(3, "o0", o0=0.33, o1=0.34, o2=0.33),
        choice_among(255, "o0", o0=0.85),  # the rest is spread too thin to show
        score_of(1.01, 0.33, 0.33, 0.33),
        score_of(2, 0.2, 0.2, 0.6),
    ],
)
def test_rounding_and_a_score_that_is_the_likeliest_level_are_no_contradiction(asked):
    question, given = asked
    assert live_answer("q", question, {"q": given}).items() >= given.items()


def test_every_real_recording_agrees_with_itself():
    count = 0
    for recording in shared_data("recordings").rglob("predictions*.jsonl"):
        for line in recording.read_text(encoding="utf-8").splitlines():
            answers = json.loads(line)["answers"]
            for id, given in answers.items():
                question = {"type": given["type"], "criteria": given.get("probabilities")}
                assert checked_answer(id, question, answers) == given
                count += 1
    assert count > 600
