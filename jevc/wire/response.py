"""Responses: sound answers, or an error in our own words.

Whatever a server writes may echo the state or the key, whole, cut short or escaped. So its text
is used to pick a message and is never quoted.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from jevc.errors import AnswerError, ApiError
from jevc.wire.answers import live_answer
from jevc.wire.questions import texts
from jevc.wire.request import Questions

_MODEL_NAME = re.compile(r"[\w.:/@+-]{1,200}")
_REQUEST_ID = re.compile(r"req_[0-9a-f]{32}")
_OVER_BUDGET = ("max_tokens_exceeded", "context_length_exceeded")
_ERROR_CODES = (
    *_OVER_BUDGET,
    "api_usage_error",
    "authentication_error",
    "insufficient_quota",
    "invalid_request_error",
    "model_not_found",
    "overloaded_error",
    "permission_error",
    "rate_limit_error",
)
_BODY_KEYS = ("state", "model", "questions", "type", "instructions", "criteria")
_CAUSES = {
    401: "the key was refused; check TYPESAFE_API_KEY",
    402: "the account is out of credit",
    403: "access was refused; check that TYPESAFE_API_KEY is set and may use this model",
    404: "there is no System One API at this address; check TYPESAFE_BASE_URL",
    405: "there is no System One API at this address; check TYPESAFE_BASE_URL",
    408: "the server timed out; try again later",
    413: "the request is too large; send a smaller state",
    429: "the rate limit was reached; try again later",
    503: "the server is unavailable; try again later",
    529: "the server is overloaded; try again later",
}


@dataclass(frozen=True)
class Response:
    status: int
    body: Any = field(repr=False)  # parsed JSON, or None
    request_id: str | None = field(default=None, repr=False)
    seconds: float | None = None

    @property
    def is_over_budget(self) -> bool:
        return self.status >= 400 and _error_code(self.body) in _OVER_BUDGET


@dataclass(frozen=True)
class Reply:
    answers: dict[str, dict[str, Any]]  # in wire form, each checked against its question
    model: str  # as the server names it
    input_tokens: int | None
    output_tokens: int | None = None
    seconds: float | None = None  # of the attempt that answered

    @property
    def usage(self) -> dict[str, int | None]:
        return {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}


def read_reply(response: Response, model: str, questions: Questions) -> Reply:
    """Raises ApiError for a failed call, and AnswerError for an answer that is not sound."""
    body = response.body
    is_reply = isinstance(body, Mapping) and isinstance(body.get("answers"), Mapping)
    if response.status != 200 or not is_reply:
        raise ApiError(_failure(response, model, questions), response.status)
    answers = {id: live_answer(id, question, body["answers"]) for id, question in questions.items()}
    served = body.get("model")
    if not isinstance(served, str) or not _MODEL_NAME.fullmatch(served):
        raise AnswerError("the response does not name the model that answered")
    usage = body.get("usage")
    tokens = _count(usage, "input_tokens"), _count(usage, "output_tokens")
    return Reply(answers, served, *tokens, response.seconds)


def _count(usage: object, key: str) -> int | None:
    tokens = usage.get(key) if isinstance(usage, Mapping) else None
    return tokens if type(tokens) is int and tokens >= 0 else None


def _failure(response: Response, model: str, questions: Questions) -> str:
    request_id = response.request_id if _REQUEST_ID.fullmatch(response.request_id or "") else None
    facts = filter(None, [f"HTTP {response.status}", _error_code(response.body), request_id])
    return (
        f"the call to the model failed ({', '.join(facts)}): {_cause(response, model, questions)}"
    )


def _cause(response: Response, model: str, questions: Questions) -> str:
    status, envelope = response.status, _envelope(response.body)
    if response.is_over_budget:
        return "the state is over the model's token budget; send less"
    if status < 300:
        return "the response holds no answers; check that TYPESAFE_BASE_URL is a System One API"
    if status < 400:
        return "the server redirects, which jevc never follows; correct TYPESAFE_BASE_URL"
    if isinstance(envelope, list) and (places := _invalid_places(envelope, questions)):
        return f"the server found {places} invalid"
    if status in (400, 404, 422) and any("model" in text.lower() for text in texts(envelope)):
        return f"the request was refused; check that this server has the model `{model}`"
    if status >= 500:
        return _CAUSES.get(status, "the server failed; try again later")
    return _CAUSES.get(status, "the request was refused; check this server's limits on questions")


def _envelope(body: Any) -> Any:
    """The error itself: the API wraps it in `detail`, gateways in `error` or in nothing."""
    return body.get("detail", body.get("error", body)) if isinstance(body, Mapping) else None


def _error_code(body: Any) -> str | None:
    envelope = _envelope(body)
    if not isinstance(envelope, Mapping):
        return None
    codes = (envelope.get(key) for key in ("error_type", "code", "type"))
    return next((code for code in codes if code in _ERROR_CODES), None)


def _invalid_places(entries: list[Any], questions: Questions) -> str:
    """The places that a 422 names, as far as they are our own words."""
    ours = {*_BODY_KEYS, *questions}
    places = []
    for entry in entries:
        steps = entry.get("loc") if isinstance(entry, Mapping) else None
        if isinstance(steps, list):
            known = [step for step in steps if isinstance(step, str) and step in ours]
            places.append("state" if known[:1] == ["state"] else ".".join(known))
    return ", ".join(f"`{place}`" for place in list(dict.fromkeys(filter(None, places)))[:5])
