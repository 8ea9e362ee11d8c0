"""`langchain`: a classifier and a tool-call middleware on `langchain-typesafe`."""

from collections.abc import Iterator, Mapping

from jevc.emit.code.literals import PYTHON, fill, literal, python_header, quoted, template
from jevc.emit.code.loading import program_source
from jevc.emit.target import Job, Refusal
from jevc.hosts.state import named_fields
from jevc.program.checkpoints import at_checkpoint
from jevc.program.model import TOOL_CALL, Program


def refusals(job: Job) -> Iterator[Refusal]:
    for id, decision in at_checkpoint(job.program, "call").decisions.items():
        if not isinstance(decision.instructions, str | Mapping | list):
            reason = f"`langchain-typesafe` needs `instructions`, and `{id}` has none"
            yield Refusal(None, reason, f"give `{id}` instructions")


def caveats(job: Job) -> list[str]:
    return []


def render(job: Job) -> str:
    program, source = at_checkpoint(job.program, "call"), program_source(job)
    is_tool_call = program.state == TOOL_CALL
    return fill(
        template("langchain.py"),
        header=python_header(job),
        import_tools="from jevc.hosts.tools import argument_state\n" if is_tool_call else "",
        import_os="import os\n" if source.startswith("os.") else "",
        source=source,
        model=quoted(program.model),
        verdicts=literal(program.verdicts if program.rules else [], PYTHON),
        connect=_CONNECT if program.decisions else _NO_QUESTIONS,
        tool_state=_tool_state(program) if is_tool_call else "",
        default_state=" = tool_state" if is_tool_call else "",
    )


def _tool_state(program: Program) -> str:
    request = _REQUEST if "request" in named_fields(program) else ""
    return fill(template("tool_state.py"), request=request) + "\n\n"


_CONNECT = "typesafe = typesafe or TypeSafeClassifier(model=MODEL)"
_NO_QUESTIONS = "# Patterns settle every call, so no classifier or key is needed."

_REQUEST = """\
    if said := [m.text for m in request.state["messages"] if m.type == "human"]:
        state["request"] = str(said[-1])
"""
