"""The decision on a host's payload."""

from dataclasses import replace

from jevc.errors import ProgramError, StateError
from jevc.hosts.protocol import Host
from jevc.hosts.state import named_fields, placed, text_at
from jevc.program.evaluation import Result
from jevc.program.model import Program
from jevc.runtime.evaluate import evaluate

VERDICTS = ("deny", "ask", "allow")


def decide(program: Program, host: Host, payload: object) -> tuple[str, str]:
    """`deny`, `ask` or `allow`, and the reason to show. Any failure raises."""
    if not program.rules:
        return "allow", ""
    if not isinstance(payload, dict):
        raise StateError(f"the hook's input is not a {host.ENTRY} payload")
    results = []
    for call in host.calls(payload):
        state, root = placed(program, call, text_at(payload, "cwd"))
        if "request" in named_fields(program) and (request := host.request(payload)):
            state["request"] = request
        result = evaluate(replace(program, root=root), state)
        if result.verdict not in VERDICTS:
            raise ProgramError("the verdict is none that a hook can give; run `jevc compile`")
        results.append((result.verdict, _explanation(program, result)))
    return min(results, key=lambda result: VERDICTS.index(result[0]))


def _explanation(program: Program, result: Result) -> str:
    lines = [result.reason or f"No rule of `{program.name}` allows this."]
    for id in result.rules:
        sources = program.rules[id].sources
        if not sources:
            lines.append(f"Rule `{id}`.")
        for source in sources:
            # The path starts from the spec. For an agent in the root, `../` would mislead.
            file = source.file.rpartition("../")[2]
            lines.append(f"Rule `{id}`, from {file}: {source.quote}")
    return "\n".join(lines)
