"""`sdk`: TypeScript for `@typesafe-ai/sdk`."""

from jevc.emit.code import typescript
from jevc.emit.target import Job, Refusal


def refusals(job: Job) -> list[Refusal]:
    return []


def render(job: Job) -> str:
    return typescript.render(job, _CLIENT)


_CLIENT = typescript.Client(
    noul="noul",
    imports="""\
import { TypeSafeClient, type Questions, type RequestOptions } from "@typesafe-ai/sdk";""",
    code="""\
export interface Options {
  /** By default, one that reads TYPESAFE_API_KEY and TYPESAFE_BASE_URL. */
  client?: TypeSafeClient;
  request?: RequestOptions;
}

async function ask(state: State, questions: Questions, options: Options): Promise<Reply> {
  const client = options.client ?? new TypeSafeClient();
  const reply = await client.systemOne(
    { model: MODEL, state: state as string, questions },
    options.request,
  );
  return { model: at(reply, "model"), answers: at(reply, "answers") };
}""",
)
