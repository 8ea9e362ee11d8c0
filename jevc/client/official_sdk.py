"""Calls through a client of the official `typesafe-sdk`, which jevc never imports.

Its exceptions hold the server's body, which can echo the state. None leaves this module, not even
as the context of another, so ours are raised outside the `except` block.
"""

import inspect
import time
from typing import Any

from jevc.errors import ApiError, JevcError
from jevc.wire.request import Questions
from jevc.wire.response import Response


def post(client: Any, model: str, state: Any, questions: Questions) -> Response:
    if _is_async(client):
        raise JevcError("`client` is asynchronous; pass it to `aevaluate`")
    started = time.monotonic()
    try:
        return _response(client.system_one(state, questions, model=model), started)
    except Exception as error:
        failure = error
    return _failed(failure)


async def apost(client: Any, model: str, state: Any, questions: Questions) -> Response:
    if not _is_async(client):
        import asyncio

        return await asyncio.to_thread(post, client, model, state, questions)
    started = time.monotonic()
    try:
        return _response(await client.system_one(state, questions, model=model), started)
    except Exception as error:
        failure = error
    return _failed(failure)


def _is_async(client: Any) -> bool:
    if not callable(getattr(client, "system_one", None)):
        raise JevcError(
            "`client` must be a TypeSafeClient or an AsyncTypeSafeClient of typesafe-sdk, "
            f"not `{type(client).__name__}`"
        )
    return inspect.iscoroutinefunction(client.system_one)


def _response(result: Any, started: float) -> Response:
    return Response(200, result.model_dump(mode="json"), seconds=time.monotonic() - started)


def _failed(error: Exception) -> Response:
    """The response behind an error. The SDK also refuses sound ones, such as any with no usage."""
    status = getattr(error, "status", None)
    if isinstance(status, int):
        return Response(status, getattr(error, "body", None), getattr(error, "request_id", None))
    what = "timed out" if isinstance(error, TimeoutError) else "failed"
    raise ApiError(f"the call to the model through `client` {what} ({type(error).__name__})")
