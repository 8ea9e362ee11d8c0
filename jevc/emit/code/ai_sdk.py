"""`ai-sdk`: TypeScript for `@ai-sdk/typesafe-ai`."""

from collections.abc import Iterator

from jevc.emit.code import typescript
from jevc.emit.target import Job, Refusal


def refusals(job: Job) -> Iterator[Refusal]:
    for id, decision in job.program.decisions.items():
        if "__proto__" in (id, *(decision.criteria if decision.kind == "choice" else ())):
            reason = f"`{id}` uses the name `__proto__`, and the AI SDK refuses such a response"
            yield Refusal(None, reason, "rename it, or use the `sdk` target")


def render(job: Job) -> str:
    return typescript.render(job, _CLIENT)


_CLIENT = typescript.Client(
    noul="boolean",
    imports="""\
import { typeSafeAi } from "@ai-sdk/typesafe-ai";

import { experimental_decide, type Experimental_DecisionQuestion } from "ai";

type Questions = Record<string, Experimental_DecisionQuestion>;""",
    code="""\
export interface Options {
  /** By default, one that reads TYPESAFE_AI_API_KEY and TYPESAFE_AI_BASE_URL. */
  provider?: typeof typeSafeAi;
  request?: { abortSignal?: AbortSignal; maxRetries?: number; headers?: Record<string, string> };
}

/** The answers of `experimental_decide` in the API's own form, which `reduce` takes. */
export function wireAnswers(decided: { answers: object; providerMetadata?: unknown }): Answers {
  const answers = Object.entries(decided.answers).map(([id, answer]) => [
    id,
    at(answer, "type") === "boolean"
      ? { type: "noul", noul: at(answer, "probability") }
      : { ...answer, confidence: at(decided.providerMetadata, "typesafe", "confidence", id) },
  ]);
  return Object.fromEntries(answers);
}

async function ask(state: State, questions: Questions, options: Options): Promise<Reply> {
  const decided = await experimental_decide({
    ...options.request,
    model: (options.provider ?? typeSafeAi).decisionModel(MODEL),
    // A bare array would be taken for a list of parts, and sent as empty text.
    state: [{ type: "json", value: state as string }],
    questions,
  });
  return { model: at(decided.response.body, "model"), answers: wireAnswers(decided) };
}""",
)
