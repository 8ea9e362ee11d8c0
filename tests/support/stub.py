"""A System One server on loopback. Its answers are made up, and belong in tests only.

with Stub({"adds_secret": 0.9}) as stub:  # or a function (id, question, state) -> value
    stub.use(monkeypatch)  # or pass `stub.environment` to a subprocess
    stub.script(Fault(429), Fault(hang=True))  # the next two requests; then answers again
    ...
    assert stub.requests[0].body["state"] == ...
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

KEY = "dummy-key-for-the-stub"


@dataclass
class Request:
    path: str
    headers: Message  # names are case-insensitive
    body: Any
    raw: bytes
    port: int  # the client's: equal ports mean a reused connection


@dataclass
class Fault:
    """A scripted response. `body` is JSON, text, bytes, or a function of the Request to those."""

    status: int = 200
    body: Any = None
    headers: dict = field(default_factory=dict)
    hang: bool = False  # say nothing until the stub stops
    drop: bool = False  # close the connection without a response
    drip: bool = False  # send spaces until the stub stops


def answer(question, value=None):
    """A self-consistent wire answer from a noul, an option or a score. A dict is kept as it is.

    With no value: a clear no, the first option or the lowest level.
    """
    kind, criteria = question["type"], question.get("criteria")
    if isinstance(value, dict):
        return value
    if kind == "noul":
        return {"type": kind, "noul": 0.02 if value is None else float(value)}
    if kind == "choice":
        choice = next(iter(criteria)) if value is None else value
        spread = {option: float(option == choice) for option in criteria}
        return {"type": kind, "choice": choice, "probabilities": spread, "confidence": 1.0}
    score, levels = float(value or 0), range(len(criteria))
    spread = [round(max(0.0, 1 - abs(score - level)), 6) for level in levels]
    likeliest = spread.index(max(spread))
    distance = sum(p * abs(level - likeliest) for level, p in enumerate(spread))
    by_chance = sum(abs(level - levels[-1] / 2) for level in levels) / len(levels)
    return {
        "type": kind,
        "score": score,
        "probabilities": {str(level): p for level, p in enumerate(spread)},
        "confidence": round(max(0.0, 1 - distance / by_chance), 2),
        "legend": {str(level): text for level, text in enumerate(criteria)},
    }


class Stub:
    """`answers` maps an id to a value for `answer`, or is a function (id, question, state).

    `model` is the name to answer under; by default the one asked for. `intercept` is a function
    of the Request that may return a Fault. All three can be changed while the stub runs.
    """

    def __init__(self, answers=None, *, model=None, intercept=None, tls=None):
        self.answers = answers or {}
        self.model = model
        self.intercept = intercept
        self._tls = tls  # a server's SSLContext
        self.requests = []
        self._script = deque()
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
            self.url = self.url.replace("http", "https")
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        """The variables that point every known client here."""
        return {
            "TYPESAFE_BASE_URL": self.url,
            "TYPESAFE_API_KEY": KEY,
            "TYPESAFE_AI_BASE_URL": f"{self.url}/v1",
            "TYPESAFE_AI_API_KEY": KEY,
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def use(self, monkeypatch):
        """Points this process and its children here. In this process, retries do not back off."""
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("jevc.client.transport.BACKOFF_SECONDS", 0)
        return self

    def script(self, *faults, times=1):
        """Queues responses for the next requests. None answers as usual."""
        self._script.extend(faults * times)

    @property
    def asked(self):
        """The question ids of each request."""
        return [list(request.body["questions"]) for request in self.requests]

    def reply(self, request):
        """The body of a sound response."""
        state, answers = request.body["state"], {}
        for id, question in request.body["questions"].items():
            table = self.answers
            value = table(id, question, state) if callable(table) else table.get(id)
            answers[id] = answer(question, value)
        usage = {"input_tokens": len(request.raw) // 4, "output_tokens": len(answers)}
        return {"model": self.model or request.body["model"], "answers": answers, "usage": usage}

    def _respond(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self._script.popleft() if self._script else None
        if request.path != "/v1/systemone" and not fault:
            return Fault(404, {"detail": "Not Found"})
        if request.body is None:
            return Fault(415, {"detail": "The stub takes plain JSON: turn compression off."})
        return fault or (self.intercept and self.intercept(request)) or Fault(200, self.reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        body = None if self.headers["Content-Encoding"] else json.loads(raw)
        if self.server.stub._stopped.is_set():  # a client has kept its connection
            self.close_connection = True
            return
        request = Request(self.path, self.headers, body, raw, self.client_address[1])
        fault = self.server.stub._respond(request)
        if fault.hang:
            self.server.stub._stopped.wait()
        if fault.drip:
            self.send_response(fault.status)
            self.end_headers()
            while not self.server.stub._stopped.wait(0.01):
                self.wfile.write(b" ")
        if fault.hang or fault.drop or fault.drip:
            self.close_connection = True
            return
        content = fault.body(request) if callable(fault.body) else fault.body
        kind = "text/html" if isinstance(content, str) else "application/json"
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(fault.status)
        headers = {"Content-Type": kind, "Content-Length": len(content)} | fault.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        if int(headers["Content-Length"]) > len(content):  # a response that breaks off
            self.close_connection = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # the client gave up, as some tests make it
            self.close_connection = True

    def log_message(self, *_):
        pass
