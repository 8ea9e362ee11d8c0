"""`python`: the decisions through jevc, and the residual through the caller's LLM."""

from jevc.emit.code.literals import PYTHON, fill, lines_literal, python_header, quoted
from jevc.emit.code.loading import beside, program_source
from jevc.emit.registry import RESIDUAL
from jevc.emit.target import Job, Refusal


def refusals(job: Job) -> list[Refusal]:
    return []


def render(job: Job) -> str:
    program = job.program
    source, residual = program_source(job), _residual(job)
    return fill(
        _MODULE,
        header=python_header(job),
        import_os="import os\n" if beside(RESIDUAL) in residual or source.startswith("os.") else "",
        verdict_names=", ".join(map(quoted, program.verdicts)) if program.rules else "None",
        source=source,
        residual=residual,
    )


def _residual(job: Job) -> str:
    if job.standalone_residual is None and job.has_residual:
        return fill(_READ_RESIDUAL, path=beside(RESIDUAL))
    text = job.standalone_residual if job.has_residual else None
    return f"return {lines_literal(text or '', PYTHON)}"


_READ_RESIDUAL = """\
path = %path
    with open(path, encoding="utf-8-sig") as file:
        return file.read()"""

_MODULE = '''\
%header
"""Evaluates the decisions, and leaves the rest of the prompt to an LLM."""

%{import_os}from collections.abc import Awaitable, Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

import jevc

Verdict = Literal[%verdict_names]
State = TypeVar("State")
Output = TypeVar("Output")

PROGRAM = jevc.load(%source)


class Outcome(NamedTuple, Generic[Output]):
    verdict: Verdict
    result: jevc.Result
    output: Output | None  # what `llm` returned; None if it was not called


def residual() -> str:
    """What is left of the prompt for the LLM."""
    %residual


def run(
    state: State, llm: Callable[[str, State, jevc.Result], Output], *, client: Any = None
) -> Outcome[Output]:
    """Calls `llm(residual, state, result)` only if there is a residual, whatever the verdict."""
    prompt = residual()
    result = jevc.evaluate(PROGRAM, state, client=client)
    output = llm(prompt, state, result) if prompt.strip() else None
    return Outcome(cast(Verdict, result.verdict), result, output)


async def arun(
    state: State, llm: Callable[[str, State, jevc.Result], Awaitable[Output]], *, client: Any = None
) -> Outcome[Output]:
    """As `run`, with an asynchronous `llm`."""
    prompt = residual()
    result = await jevc.aevaluate(PROGRAM, state, client=client)
    output = await llm(prompt, state, result) if prompt.strip() else None
    return Outcome(cast(Verdict, result.verdict), result, output)
'''
