"""`ai-sdk`: TypeScript for `@ai-sdk/typesafe-ai`."""

from collections.abc import Iterator

from jevc.emit.code import typescript
from jevc.emit.target import Job, Refusal
from jevc.program.checkpoints import call_program


def refusals(job: Job) -> Iterator[Refusal]:
    for id, decision in call_program(job.program).decisions.items():
        options = decision.criteria if decision.kind == "choice" else ()
        if id == "__proto__" or "__proto__" in options:
            reason = f"`{id}` uses the name `__proto__`, and the AI SDK refuses such a response"
            yield Refusal(None, reason, "rename it, or use the `sdk` target")


def caveats(job: Job) -> list[str]:
    return []


def render(job: Job) -> str:
    return typescript.render(job, _CLIENT)


_CLIENT = typescript.Client(
    noul="boolean",
    imports="""\
import { typeSafeAi } from "@ai-sdk/typesafe-ai";

import { experimental_decide, type Experimental_DecisionQuestion } from "ai";

type Questions = Record<string, Experimental_DecisionQuestion>;""",
    template="ai_sdk.ts",
)
