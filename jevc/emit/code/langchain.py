"""`langchain`: a classifier and a tool-call middleware on `langchain-typesafe`."""

from collections.abc import Iterator, Mapping

from jevc.emit.code.literals import PYTHON, fill, literal, python_header, quoted
from jevc.emit.code.loading import program_source
from jevc.emit.target import Job, Refusal
from jevc.hosts.claude.payload import named_fields
from jevc.program.model import TOOL_CALL


def refusals(job: Job) -> Iterator[Refusal]:
    for id, decision in job.program.decisions.items():
        if not isinstance(decision.instructions, str | Mapping | list):
            reason = f"`langchain-typesafe` needs `instructions`, and `{id}` has none"
            yield Refusal(None, reason, f"give `{id}` instructions")


def render(job: Job) -> str:
    program, source = job.program, program_source(job)
    is_tool_call = program.state == TOOL_CALL
    request = _REQUEST if "request" in named_fields(program) else ""
    return fill(
        _MODULE,
        header=python_header(job),
        import_json="import json\n" if is_tool_call else "",
        import_os="import os\n" if source.startswith("os.") else "",
        source=source,
        model=quoted(program.model),
        verdicts=literal(program.verdicts if program.rules else [], PYTHON),
        connect=_CONNECT if program.decisions else _NO_QUESTIONS,
        tool_state=fill(_TOOL_STATE, request=request) if is_tool_call else "",
        default_state=" = tool_state" if is_tool_call else "",
    )


_CONNECT = "typesafe = typesafe or TypeSafeClassifier(model=MODEL)"
_NO_QUESTIONS = "# Patterns settle every call, so no classifier or key is needed."

_TOOL_STATE = '''\
def tool_state(request: ToolCallRequest) -> dict[str, Any]:
    """The `tool-call` state, from the usual names of arguments. The others become `content`."""
    state: dict[str, Any] = {"tool": request.tool_call["name"]}
    rest = dict(request.tool_call["args"])
    names = {"command": ["command", "commands", "cmd"], "path": ["file_path", "path"]}
    for field, keys in (names | {"cwd": ["cwd"]}).items():
        if key := next((key for key in keys if rest.get(key) is not None), None):
            value = rest.pop(key)
            is_script = key == "commands" and isinstance(value, list)
            state[field] = "\\n".join(value) if is_script else value
    texts = [rest[key] for key in ("content", "text", "new_string") if key in rest]
    if len(rest) == 1 and texts and isinstance(texts[0], str):
        state["content"] = texts[0]
    elif rest:
        state["content"] = json.dumps(rest, ensure_ascii=False)
%request    return state


'''

_REQUEST = """\
    if said := [m.text for m in request.state["messages"] if m.type == "human"]:
        state["request"] = str(said[-1])
"""

_MODULE = '''\
%header
"""The program as a LangChain runnable, and as middleware that guards an agent's tool calls."""

%{import_json}%{import_os}from collections.abc import Awaitable, Callable, Collection
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain.agents.middleware.types import ToolCallRequest
from langchain_core.messages import ToolMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_typesafe import Choice, Noul, Score, TypeSafeClassifier
from langgraph.types import Command

import jevc

Reply = ToolMessage | Command[Any]

MODEL = %model
VERDICTS: list[str] = %verdicts
PROGRAM = jevc.load(%source)


def classifier(typesafe: TypeSafeClassifier | None = None) -> Runnable[Any, jevc.Result]:
    """From a state to its result. `typesafe` is asked only what the patterns leave open."""
    %connect

    def classify(state: Any) -> jevc.Result:
        return jevc.evaluate(PROGRAM, state, client=_Client(typesafe) if typesafe else None)

    async def aclassify(state: Any) -> jevc.Result:
        client = _AsyncClient(typesafe) if typesafe else None
        return await jevc.aevaluate(PROGRAM, state, client=client)

    return RunnableLambda(classify, afunc=aclassify)


%{tool_state}class Guard(AgentMiddleware):
    """Runs a tool call only on a verdict in `allow`, or on `ask` if `approve` returns True.

    Otherwise the agent is told why not. A failure to decide raises, and the tool does not run.
    """

    def __init__(
        self,
        state: Callable[[ToolCallRequest], Any]%default_state,
        *,
        allow: Collection[str] = ("allow",),
        approve: Callable[[ToolCallRequest, jevc.Result], bool] | None = None,
        typesafe: TypeSafeClassifier | None = None,
    ) -> None:
        if not set(allow) <= set(VERDICTS):
            raise ValueError(f"`allow` must list verdicts of this program, which has {VERDICTS}")
        self._state, self._allow, self._approve = state, set(allow), approve
        self._classifier = classifier(typesafe)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Reply]
    ) -> Reply:
        result = self._classifier.invoke(self._state(request))
        return self._refusal(request, result) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Reply]]
    ) -> Reply:
        result = await self._classifier.ainvoke(self._state(request))
        return self._refusal(request, result) or await handler(request)

    def _refusal(self, request: ToolCallRequest, result: jevc.Result) -> ToolMessage | None:
        if result.verdict in self._allow:
            return None
        if result.verdict == "ask" and self._approve and self._approve(request, result) is True:
            return None
        call, reason = request.tool_call, result.reason or "No rule allows this."
        text = f"The tool was not run ({result.verdict}). {reason}"
        return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


class _Client:
    """The classifier in the shape of the official SDK's client, which jevc takes."""

    def __init__(self, typesafe: TypeSafeClassifier) -> None:
        self._typesafe = typesafe

    def system_one(self, state: Any, questions: dict[str, Any], model: str) -> Any:
        tap = _Tap(self._typesafe.client)
        tapped = self._typesafe.model_copy(update={"client": tap})
        tapped.invoke({"state": state, "questions": _typed(questions)})
        return tap


class _AsyncClient(_Client):
    async def system_one(self, state: Any, questions: dict[str, Any], model: str) -> Any:
        tap = _AsyncTap(self._typesafe.async_client)
        tapped = self._typesafe.model_copy(update={"async_client": tap})
        await tapped.ainvoke({"state": state, "questions": _typed(questions)})
        return tap


class _Tap:
    """Keeps the response as it came, since the classifier reads `false` or "0" as a number."""

    def __init__(self, http: Any) -> None:
        self._http, self.timeout = http, http.timeout

    def post(self, *args: Any, **kwargs: Any) -> Any:
        self._response = self._http.post(*args, **kwargs)
        return self._response

    def model_dump(self, mode: str) -> Any:
        return self._response.json()


class _AsyncTap(_Tap):
    async def post(self, *args: Any, **kwargs: Any) -> Any:
        self._response = await self._http.post(*args, **kwargs)
        return self._response


def _typed(questions: dict[str, Any]) -> dict[str, Noul | Choice | Score]:
    kinds: dict[str, Any] = {"noul": Noul, "choice": Choice, "score": Score}
    return {id: kinds[question["type"]](**question) for id, question in questions.items()}
'''
