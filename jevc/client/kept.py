"""The connections that calls with no `client` share, so that each does not open its own."""

import contextlib
import os
import weakref
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any, NamedTuple

import httpx

from jevc.client import network
from jevc.client.endpoint import endpoint
from jevc.client.transport import AsyncConnection, Connection

_VARIABLES = ("TYPESAFE_BASE_URL", "TYPESAFE_API_KEY", *network.VARIABLES)

Settings = tuple[object, ...]


class _InLoop(NamedTuple):
    connection: AsyncConnection
    closer: AsyncGenerator[None, None]


_connections: dict[Settings, Connection] = {}
_in_loops: dict[tuple[Any, Settings], _InLoop] = {}


def connection(seconds: float) -> Connection:
    """One for all threads. It takes no lock, which a fork could copy while it is held."""
    settings = _settings(seconds)
    kept = _connections.get(settings)
    if kept is None:
        kept = Connection(endpoint(), seconds)
        weakref.finalize(kept, _close, kept.http, os.getpid())
        _connections.clear()  # the settings have changed; a call under way keeps its own
        _connections[settings] = kept
    return kept


def _close(pool: httpx.HTTPTransport, owner: int) -> None:
    if os.getpid() == owner:  # in a child, a thread that is gone may hold the pool's lock
        pool.close()


@contextlib.asynccontextmanager
async def async_connection(seconds: float) -> AsyncIterator[AsyncConnection]:
    """One for each event loop, since a socket belongs to the loop that opened it."""
    loop = _running_loop()
    if loop is None:  # under trio, say
        opened = AsyncConnection(endpoint(), seconds)
        async with opened.http:
            yield opened
        return
    key = (loop, _settings(seconds))
    if key not in _in_loops:
        for old in list(_in_loops):
            if old[0].is_closed():
                _in_loops.pop(old, None)
        opened = AsyncConnection(endpoint(), seconds)
        _in_loops[key] = _InLoop(opened, _closer(opened))
        await anext(_in_loops[key].closer)
    yield _in_loops[key].connection


def _running_loop() -> Any:
    import asyncio  # a hook never needs it

    with contextlib.suppress(RuntimeError):
        return asyncio.get_running_loop()
    return None


async def _closer(opened: AsyncConnection) -> AsyncGenerator[None, None]:
    """asyncio ends a loop's generators before the loop, and has no other hook for that."""
    async with opened.http:
        yield


def _settings(seconds: float) -> Settings:
    """With the process: on a socket shared after a fork, each would read the other's answers."""
    return (os.getpid(), seconds, *map(os.environ.get, _VARIABLES))
