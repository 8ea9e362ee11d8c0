"""HTTP for the client: one pool of connections, retries, and a deadline on each call.

httpx's exceptions hold the request, with its key and state. None leaves this module, not even as
the context of another, so ours are raised outside the `except` block.
"""

import contextlib
import functools
import json
import math
import time
from collections.abc import Callable
from typing import Any

import httpx
from httpx_retries import Retry, RetryTransport

from jevc import __version__
from jevc.client import network
from jevc.client.endpoint import Endpoint
from jevc.errors import ApiError
from jevc.wire.response import Response

RETRIES = 3
BACKOFF_SECONDS = 0.25  # the waits are random, up to 2, 4 and 8 times this
CONNECT_SECONDS = 5.0
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=100, keepalive_expiry=30)
_RETRIED_STATUSES = frozenset([408, 429, *range(500, 600)])


class Connection:
    """Safe to share between threads."""

    def __init__(self, endpoint: Endpoint, seconds: float) -> None:
        self._endpoint, self._seconds = endpoint, seconds
        self.http: httpx.HTTPTransport = _pool(httpx.HTTPTransport, endpoint.url)

    def post(self, body: bytes) -> Response:
        call = _Call(self.http, self._endpoint, self._seconds)
        try:
            call.retried().handle_request(call.request(body))
        except Exception as error:
            call.note(error)
        return call.outcome()


class AsyncConnection:
    def __init__(self, endpoint: Endpoint, seconds: float) -> None:
        self._endpoint, self._seconds = endpoint, seconds
        self.http: httpx.AsyncHTTPTransport = _pool(httpx.AsyncHTTPTransport, endpoint.url)

    async def post(self, body: bytes) -> Response:
        call = _Call(self.http, self._endpoint, self._seconds)
        try:
            await call.retried().handle_async_request(call.request(body))
        except Exception as error:
            call.note(error)
        return call.outcome()


def _pool(kind: type[httpx.HTTPTransport | httpx.AsyncHTTPTransport], url: str) -> Any:
    """A bare transport: it follows no redirect, keeps no cookie and reads no variable."""
    try:
        return kind(verify=network.certificates(url), proxy=network.proxy_for(url), limits=_LIMITS)
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        cause = type(error).__name__  # its text may show a proxy's password
    raise ApiError(
        f"cannot set up HTTP ({cause}); check SSL_CERT_FILE, SSL_CERT_DIR and the proxy variables"
    )


class _Finished(Exception):
    """Ends the retries. The last attempt's outcome stands."""


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        return float(retry_after)  # as `_Call` rewrote it


@functools.lru_cache(maxsize=8)
def _address(endpoint: Endpoint) -> tuple[httpx.URL, list[tuple[bytes, bytes]]]:
    """Made once, since httpx would take a tenth of a call's time to derive them."""
    url = httpx.URL(endpoint.url)
    headers = {
        "Host": url.netloc.decode(),
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": f"jevc/{__version__}",
    }
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    return url, httpx.Headers(headers).raw


@functools.cache
def _retry(backoff: float) -> Retry:
    return _Retry(
        total=RETRIES,
        allowed_methods=["POST"],
        status_forcelist=_RETRIED_STATUSES,
        backoff_factor=backoff,
    )


class _Call(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """The attempts at one request.

    Each reads its whole response, so that one that breaks off half way is retried too.
    """

    def __init__(self, http: Any, endpoint: Endpoint, seconds: float) -> None:
        self._http, self._endpoint, self._seconds = http, endpoint, seconds
        self._sent_at = time.monotonic()
        self._deadline = self._sent_at + seconds
        self._last: Response | type[Exception] = httpx.TimeoutException

    def retried(self) -> RetryTransport:
        return RetryTransport(self, _retry(BACKOFF_SECONDS))

    def request(self, body: bytes) -> httpx.Request:
        url, headers = _address(self._endpoint)
        headers = [*headers, (b"Content-Length", b"%d" % len(body))]
        return httpx.Request("POST", url, headers=headers, stream=httpx.ByteStream(body))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            sent = self._http.handle_request(self._timed(request))
            with contextlib.closing(sent) as response:
                chunks = [self._in_time(chunk) for chunk in response.iter_bytes()]
        except httpx.HTTPError as error:
            raise self._failed(error) from None
        return self._received(response, b"".join(chunks))

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            sent = await self._http.handle_async_request(self._timed(request))
            async with contextlib.aclosing(sent) as response:
                chunks = [self._in_time(chunk) async for chunk in response.aiter_bytes()]
        except httpx.HTTPError as error:
            raise self._failed(error) from None
        return self._received(response, b"".join(chunks))

    def note(self, error: Exception) -> None:
        if not isinstance(error, _Finished):
            self._last = type(error)

    def outcome(self) -> Response:
        if isinstance(self._last, Response):
            return self._last
        host = self._endpoint.host
        if issubclass(self._last, httpx.TimeoutException):
            raise ApiError(f"the call to the model at {host} timed out; try again later")
        raise ApiError(
            f"the call to the model at {host} failed ({self._last.__name__}); "
            "check the network, its certificates and TYPESAFE_BASE_URL"
        )

    def _timed(self, request: httpx.Request) -> httpx.Request:
        # Half the time at most, so that a connection that hangs leaves room for another.
        self._sent_at = time.monotonic()
        seconds = min(self._deadline - self._sent_at, self._seconds / 2)
        if seconds <= 0:
            raise _Finished
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        request.extensions["timeout"] = timeout.as_dict()
        return request

    def _in_time(self, chunk: bytes) -> bytes:
        """A gateway that sends spaces while it waits would never trip the timeout on a read."""
        if time.monotonic() > self._deadline:
            raise httpx.ReadTimeout("past the deadline")
        return chunk

    def _failed(self, error: httpx.HTTPError) -> httpx.HTTPError:
        """The same error less its text, which can quote the server and which retries log."""
        self.note(error)
        return type(error)("the attempt failed")

    def _received(self, response: httpx.Response, content: bytes) -> httpx.Response:
        """Keeps the response, and gives the retries only its status and how long to wait."""
        status = response.status_code
        request_id = response.headers.get("x-typesafe-request-id")
        self._last = Response(
            status, _parsed(content), request_id, time.monotonic() - self._sent_at
        )
        if status not in _RETRIED_STATUSES:
            raise _Finished
        wait = _wait(response.headers)
        if time.monotonic() + wait >= self._deadline:  # asking earlier than told would not help
            raise _Finished
        return httpx.Response(status, headers={"Retry-After": str(wait)})


def _wait(headers: httpx.Headers) -> float:
    """The seconds that the server asks for; 0 leaves it to the backoff."""
    readers: list[tuple[str, Callable[[str], float]]] = [
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", Retry().parse_retry_after),  # a date
    ]
    for name, read in readers:
        try:
            seconds = read(headers[name])
        except (KeyError, ValueError, OverflowError):
            continue
        if 0 <= seconds < math.inf:
            return seconds
    return 0


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None
