"""What `jevc.evaluate` adds to one call, against posting the same body with httpx."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from unittest import mock

import httpx

import jevc
from benchmarks.timing import REPOSITORY, Figure

CALLS = 10  # short turns, so that both sides meet the same noise
TURNS = 101
STATE = {"message": "I was charged twice, and now I cannot sign in. " * 5, "plan": "team"}
# In a process of its own, so that its time counts for neither side.
SERVER = """
from tests.support.stub import Stub
with Stub() as stub:
    print(stub.url, flush=True)
    input()
"""


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    for _ in range(CALLS):
        call()
    return time.process_time() - start


def against_httpx(program: jevc.Program, url: str) -> float:
    questions = {id: decision.question for id, decision in program.decisions.items()}
    body = {"state": STATE, "model": program.model, "questions": questions}
    with httpx.Client(trust_env=False) as client:

        def raw() -> object:
            return client.post(f"{url}/v1/systemone", json=body).raise_for_status().json()

        def ours() -> object:
            return jevc.evaluate(program, STATE)

        if jevc.evaluate(program, STATE).model != program.model:
            raise RuntimeError("the model was not asked")
        return median(seconds(ours) / seconds(raw) for _ in range(TURNS))


def measure() -> list[Figure]:
    tickets = jevc.load(REPOSITORY / "examples/tickets/triage")
    command = [sys.executable, "-c", SERVER]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=REPOSITORY, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdout
        url = server.stdout.readline().strip()
        variables = {"TYPESAFE_BASE_URL": url, "TYPESAFE_API_KEY": "", "no_proxy": "127.0.0.1"}
        with mock.patch.dict(os.environ, variables):
            plain = against_httpx(tickets._replace(state=None), url)
            checked = against_httpx(tickets, url)
        server.communicate("\n")
    return [
        Figure("call: five questions, three rules and a value, against httpx", plain, 1.5),
        Figure("call: the same with a schema for the state, against httpx", checked, 1.5),
    ]
