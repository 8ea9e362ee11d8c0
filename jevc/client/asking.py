"""Asking the model: one request for all questions, and more only to fit the token budget."""

import contextlib
from collections import deque
from collections.abc import Iterator
from typing import Any

from jevc.client import kept, official_sdk
from jevc.client.endpoint import endpoint
from jevc.client.transport import AsyncConnection, Connection
from jevc.errors import AnswerError
from jevc.wire.models import same_model
from jevc.wire.request import Questions, batches, check_questions, plain_state, request_body
from jevc.wire.response import Reply, Response, read_reply

# How long one request may take, retries included.
CALL_SECONDS = 45.0  # somebody is waiting, and a hook that its host kills blocks nothing
BATCH_SECONDS = 300.0  # a local model may have a queue


@contextlib.contextmanager
def connect(seconds: float | None = None) -> Iterator[Connection]:
    """A `client` for many calls, from any thread. Raises ApiError if a variable needs setting."""
    connection = Connection(endpoint(), seconds or BATCH_SECONDS)
    with connection.http:
        yield connection


class OtherModel(AnswerError):
    """The server answered with another model than the one that was asked."""


def check_model(pinned: str, reply: Reply, state: object) -> None:
    """A threshold holds for the model that it was measured on, and for no other."""
    if same_model(pinned, reply.model):
        return
    served = "another model" if reply.model in repr(state) else f"`{reply.model}`"
    raise OtherModel(
        f"{served} answered, but the program pins `{pinned}`; check "
        "TYPESAFE_BASE_URL, or change `model` in the spec and run `jevc eval`"
    )


def ask(model: str, state: object, questions: Questions, client: Any = None) -> Reply:
    """A sound answer to every question. The caller passes the reply to `check_model`.

    `client` comes from `connect`, or from the official SDK.
    """
    return _joined(list(replies(model, state, questions, client)))


def replies(model: str, state: object, questions: Questions, client: Any = None) -> Iterator[Reply]:
    """As `ask`, with the reply to each part of a split request as soon as it comes."""
    parts = _Parts(model, state, questions)
    sender = kept.connection(CALL_SECONDS) if client is None else client
    while parts.pending:
        if isinstance(sender, Connection):
            response = sender.post(parts.body())
        else:
            response = official_sdk.post(sender, model, parts.state, parts.pending[0])
        yield from parts.take(response)


async def aask(model: str, state: object, questions: Questions, client: Any = None) -> Reply:
    """As `ask`. `client` comes from the official SDK."""
    parts = _Parts(model, state, questions)
    received: list[Reply] = []
    opened = (
        kept.async_connection(CALL_SECONDS) if client is None else contextlib.nullcontext(client)
    )
    async with opened as sender:
        while parts.pending:
            if isinstance(sender, AsyncConnection):
                response = await sender.post(parts.body())
            else:
                response = await official_sdk.apost(sender, model, parts.state, parts.pending[0])
            received += parts.take(response)
    return _joined(received)


class _Parts:
    """The requests still to send for one state."""

    def __init__(self, model: str, state: object, questions: Questions) -> None:
        check_questions(questions)
        self.model = model
        self.state = plain_state(state)
        self.pending = deque(batches(self.state, questions))

    def body(self) -> bytes:
        return request_body(self.model, self.state, self.pending[0])

    def take(self, response: Response) -> list[Reply]:
        """The reply to the first part, or nothing if that part has to be sent again in halves."""
        part = self.pending.popleft()
        if response.is_over_budget and len(part) > 1:  # our count of tokens is only an estimate
            items = list(part.items())
            half = len(items) // 2
            self.pending.extendleft([dict(items[half:]), dict(items[:half])])
            return []
        return [read_reply(response, self.model, part)]


def _joined(parts: list[Reply]) -> Reply:
    if len({part.model for part in parts}) > 1:
        raise AnswerError("different models answered the parts of one call; pin one model")
    answers: dict[str, dict[str, Any]] = {}
    for part in parts:
        answers |= part.answers
    return Reply(
        answers,
        parts[0].model,
        _total([part.input_tokens for part in parts]),
        _total([part.output_tokens for part in parts]),
        _total([part.seconds for part in parts]),
    )


def _total(amounts: list[Any]) -> Any:
    return None if None in amounts else sum(amounts)
