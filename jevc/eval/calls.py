"""Many calls to the model at once. Each reply is handed over as soon as it is paid for."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from jevc.cases.replay import Replayed, Subject
from jevc.errors import ApiError, JevcError
from jevc.findings.wording import counted
from jevc.program.model import Program
from jevc.wire.models import DOLLARS_PER_INPUT_TOKEN, is_jev
from jevc.wire.request import Questions, request_tokens
from jevc.wire.response import Reply

if TYPE_CHECKING:
    from jevc.client.transport import Connection

JOBS = 4
_FAILURES_IN_A_ROW = 8  # then the cause is not in one case
_FATAL_STATUSES = (401, 402, 403, 404, 405)


class Progress(NamedTuple):
    say: Callable[[str], None]
    bar: Callable[[int], AbstractContextManager[Callable[[], None]]]  # given the number of calls


@dataclass(frozen=True, eq=False)
class Call:
    case: str
    model: str
    state: Any
    questions: Questions


Keep = Callable[[Call, Reply], None]


def subjects_of(cases: Iterable[Replayed]) -> Iterator[tuple[str, Subject]]:
    """Each with the id of its case."""
    for replayed in cases:
        for subject in replayed.subjects:
            yield replayed.case.id, subject


def calls_for(
    program: Program, cases: Iterable[Replayed], model: str, known: Container[str] = ()
) -> dict[Call, dict[str, str]]:
    """Each call for an answer whose key is not `known`, with its keys. None is asked twice."""
    calls: dict[Call, dict[str, str]] = {}
    planned: set[str] = set()
    for case, subject in subjects_of(cases):
        keys = {}
        for id, key in subject.keys.items():
            if key not in planned and key not in known:
                keys[id] = key
        planned.update(keys.values())
        if keys:
            questions = {id: program.decisions[id].question for id in keys}
            calls[Call(case, model, subject.state, questions)] = keys
    return calls


def estimate(calls: Sequence[Call]) -> str:
    """What is about to be asked, and its cost at Jev's list price."""
    tokens = sum(request_tokens(call.state, call.questions) for call in calls)
    answers = counted(sum(len(call.questions) for call in calls), "answer")
    models = ", ".join(dict.fromkeys(call.model for call in calls))
    text = f"asking {models} for {answers} in {counted(len(calls), 'call')}"
    text += f", about {tokens:,} input tokens"
    if not all(is_jev(call.model) for call in calls):
        return f"{text}, cost unknown for this model"
    dollars = tokens * DOLLARS_PER_INPUT_TOKEN
    cost = f"${dollars:.4f}" if dollars >= 0.0001 else "under $0.0001"
    return f"{text}, estimated cost {cost}"


def ask_all(calls: Sequence[Call], keep: Keep, progress: Progress, jobs: int = JOBS) -> None:
    """Raises JevcError if a call failed, after the others have been tried.

    `keep` runs in the worker threads, one at a time, and once for each part of a split request.
    An interrupt starts no new call and waits for those under way; a second one does not wait.
    """
    from jevc.client.asking import connect

    batch = _Batch(calls, keep)
    workers: list[threading.Thread] = []
    with progress.bar(len(calls)) as advance, connect() as connection:
        try:
            for _ in range(min(jobs, len(calls))):
                workers.append(threading.Thread(target=batch.work, args=(connection,), daemon=True))
                workers[-1].start()
            for _ in workers:
                while batch.finished.get():
                    advance()
        finally:
            batch.stop.set()
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join()
    if batch.failures:
        raise _summed_up(batch.failures, untried=len(batch.pending))


class _Batch:
    """What the workers share."""

    def __init__(self, calls: Sequence[Call], keep: Keep) -> None:
        self.pending = deque(calls)
        self.failures: list[tuple[Call, Exception]] = []
        self.stop = threading.Event()
        self.finished: queue.SimpleQueue[bool] = queue.SimpleQueue()  # a call, or else a worker
        self._keep = keep
        self._lock = threading.Lock()
        self._failed_in_a_row = 0

    def work(self, connection: "Connection") -> None:
        while True:
            with self._lock:
                if self.stop.is_set() or not self.pending:
                    break
                call = self.pending.popleft()
            self._ask(call, connection)
            self.finished.put(True)
        self.finished.put(False)

    def _ask(self, call: Call, connection: "Connection") -> None:
        from jevc.client.asking import OtherModel, check_model, replies

        try:
            for reply in replies(call.model, call.state, call.questions, connection):
                check_model(call.model, reply, call.state)
                with self._lock:
                    self._keep(call, reply)
                    self._failed_in_a_row = 0
        except Exception as error:  # the caller's thread raises it
            with self._lock:
                self.failures.append((call, error))
                self._failed_in_a_row += 1
                is_fatal = isinstance(error, OtherModel) or _is_fatal(error)
                if is_fatal or self._failed_in_a_row >= _FAILURES_IN_A_ROW:
                    self.stop.set()


def _is_fatal(error: Exception) -> bool:
    if isinstance(error, ApiError):
        return error.status in _FATAL_STATUSES
    return not isinstance(error, JevcError)


def _summed_up(failures: Sequence[tuple[Call, Exception]], untried: int) -> Exception:
    cases: dict[str, list[str]] = {}
    for call, error in failures:
        if not isinstance(error, JevcError):
            return error
        cases.setdefault(str(error), []).append(call.case)
    lines = [f"{counted(len(failures), 'call')} failed"]
    if untried:
        lines[0] += f", and {untried} more went untried"
    for message, ids in list(cases.items())[:_FAILURES_IN_A_ROW]:
        more = f" and {len(ids) - 1} more" if len(ids) > 1 else ""
        lines.append(f"  `{min(ids)}`{more}: {message}")
    return JevcError("\n".join(lines))
