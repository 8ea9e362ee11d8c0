"""Asking the model: one request for all questions, and more only to fit the token budget."""

import contextlib
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import Any

from jevc.client import official_sdk
from jevc.client.endpoint import endpoint
from jevc.client.transport import AsyncConnection, Connection
from jevc.errors import AnswerError
from jevc.wire.request import Questions, batches, check_questions, plain_state, request_body
from jevc.wire.response import Reply, Response, read_reply

__all__ = ["Reply", "aask", "aconnect", "ask", "connect"]

# How long one request may take, retries included.
CALL_SECONDS = 45.0  # somebody is waiting, and a hook that its host kills blocks nothing
BATCH_SECONDS = 300.0  # a local model may have a queue


@contextlib.contextmanager
def connect(seconds: float | None = None) -> Iterator[Connection]:
    """A `client` for many calls, from any thread. Raises ApiError if a variable needs setting."""
    connection = Connection(endpoint(), seconds or BATCH_SECONDS)
    with connection.http:
        yield connection


@contextlib.asynccontextmanager
async def aconnect(seconds: float | None = None) -> AsyncIterator[AsyncConnection]:
    connection = AsyncConnection(endpoint(), seconds or BATCH_SECONDS)
    async with connection.http:
        yield connection


def ask(model: str, state: object, questions: Questions, client: Any = None) -> Reply:
    """A sound answer to every question. The caller compares `Reply.model` with its own.

    `client` comes from `connect`, or from the official SDK.
    """
    call = _Exchange(model, state, questions)
    with connect(CALL_SECONDS) if client is None else contextlib.nullcontext(client) as sender:
        while call.pending:
            if isinstance(sender, Connection):
                call.take(sender.post(call.body()))
            else:
                call.take(official_sdk.post(sender, model, call.state, call.pending[0]))
    return call.reply()


async def aask(model: str, state: object, questions: Questions, client: Any = None) -> Reply:
    """As `ask`. `client` comes from `aconnect`, or from the official SDK."""
    call = _Exchange(model, state, questions)
    opened = aconnect(CALL_SECONDS) if client is None else contextlib.nullcontext(client)
    async with opened as sender:
        while call.pending:
            if isinstance(sender, AsyncConnection):
                call.take(await sender.post(call.body()))
            else:
                call.take(await official_sdk.apost(sender, model, call.state, call.pending[0]))
    return call.reply()


class _Exchange:
    """The requests still to send for one state, and the replies so far."""

    def __init__(self, model: str, state: object, questions: Questions) -> None:
        check_questions(questions)
        self.model = model
        self.state = plain_state(state)
        self.pending = deque(batches(self.state, questions))
        self._replies: list[Reply] = []

    def body(self) -> bytes:
        return request_body(self.model, self.state, self.pending[0])

    def take(self, response: Response) -> None:
        batch = self.pending.popleft()
        if response.is_over_budget and len(batch) > 1:  # our count of tokens is only an estimate
            items, half = list(batch.items()), len(batch) // 2
            self.pending.extendleft([dict(items[half:]), dict(items[:half])])
        else:
            self._replies.append(read_reply(response, self.model, batch))

    def reply(self) -> Reply:
        served, *others = {reply.model for reply in self._replies}
        if others:
            raise AnswerError("different models answered the parts of one call; pin one model")
        answers = {id: answer for reply in self._replies for id, answer in reply.answers.items()}
        counts = [reply.input_tokens for reply in self._replies]
        return Reply(answers, served, None if None in counts else sum(filter(None, counts)))
