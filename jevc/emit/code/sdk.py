"""`sdk`: TypeScript for `@typesafe-ai/sdk`."""

import re
from collections.abc import Collection, Iterator

from jevc.emit.code import typescript
from jevc.emit.target import Job, Refusal
from jevc.program.checkpoints import call_program


def refusals(job: Job) -> list[Refusal]:
    return []


def caveats(job: Job) -> Iterator[str]:
    for id, decision in call_program(job.program).decisions.items():
        if decision.kind == "choice" and sent_order(decision.criteria) != list(decision.criteria):
            yield (
                f"The SDK sends the options of `{id}` that are whole numbers first, and order "
                "sways the model. List them first and rising, or use `ai-sdk`."
            )


def sent_order(options: Collection[str]) -> list[str]:
    """As a JavaScript object has its keys. The SDK copies each request into plain objects."""
    numbers = [option for option in options if re.fullmatch(r"0|[1-9][0-9]{0,8}", option)]
    others = [option for option in options if option not in numbers]
    return sorted(numbers, key=int) + others


def render(job: Job) -> str:
    return typescript.render(job, _CLIENT)


_CLIENT = typescript.Client(
    noul="noul",
    imports="""\
import { TypeSafeClient, type Questions, type RequestOptions } from "@typesafe-ai/sdk";""",
    template="sdk.ts",
)
