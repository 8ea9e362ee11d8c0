"""Bazel's JSON protocol for a persistent worker: one request a line, and one response."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO

from jevc.errors import COULD_NOT_RUN

Action = Callable[[Sequence[str]], tuple[int, str]]


def claim_stdout() -> BinaryIO:
    """The channel to Bazel. From here on, a stray write goes to the worker's log."""
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return channel


def serve(action: Action, requests: Iterable[bytes], responses: BinaryIO) -> None:
    for line in filter(bytes.strip, requests):
        request = json.loads(line)
        try:
            status, text = action(request["arguments"])
        except Exception:  # it fails this target, and the worker lives on for the others
            status = COULD_NOT_RUN
            text = f"{traceback.format_exc()}jevc: this is a bug in jevc; please report it\n"
        response = {"exitCode": status, "output": text, "requestId": request.get("requestId", 0)}
        responses.write(f"{json.dumps(response)}\n".encode())
        responses.flush()
