"""The fixed text of the TypeScript targets. It mirrors jevc.program.evaluation."""

# ruff: noqa: E501 (these lines are TypeScript)

NODE_TYPES = '/// <reference types="node" />'

READ_RESIDUAL = """\
const { readFile } = await import("node:fs/promises");
  const text = await readFile(new URL("./%name", import.meta.url), "utf8");
  return text.replace(/^\\ufeff/, "").replace(/\\r\\n?/g, "\\n");"""

MODULE = """\
%header

%imports

export const MODEL = %model;

export const QUESTIONS = %questions as const satisfies Record<string, Questions[string]>;

export const PATTERNS = %patterns as const;

/** An earlier verdict outranks a later one. */
export const VERDICTS = %verdicts as const;

const OTHERWISE: Verdict = %otherwise;

const ON_UNKNOWN: Verdict = %on_unknown;

/** A noul is no at or below its band, yes at or above it, and unknown inside it. */
const BANDS = %bands;

/** A choice or a score is unknown below this confidence. */
const FLOORS = %floors;

/** A question cannot be answered from a state that has none of these paths. */
const NEEDS: Record<string, (string | number)[][]> = %needs;

/** The paths in backticks in each question. In a schema's wording they may be mere names. */
const NAMED: [id: string, paths: (string | number)[][], isFromSchema: boolean][] = %named;

const ALWAYS_ASKED: QuestionId[] = %always;

/** Order sways the model, and JavaScript moves options that look like numbers to the front. */
const OPTION_ORDER = %option_order;

const REASONS = %reasons;

/** The names of MODEL at the API and its gateways. A threshold holds for no other model. */
const SERVED = new RegExp(%served, "i");

function rules(%seen: Evidence): Rule[] {
  return %rules;
}

export type Verdict = (typeof VERDICTS)[number];

export type QuestionId = keyof typeof QUESTIONS;

/** null is unknown. */
export type Truth = boolean | null;

export type Matches = Readonly<Record<(typeof PATTERNS)[number], Truth>>;

/** In the API's own form. A question that was not asked has no answer. */
export type Answers = { readonly [Id in QuestionId]?: AnswerTo<(typeof QUESTIONS)[Id]> };

/** Text, or any object or array of JSON data. */
export type State = string | object;

export interface Result {
  verdict: %verdict_type;
  /** Those that gave the verdict: true ones, or else the ones that are still unknown. */
  rules: string[];
  reason: string | null;
  /** Whether any answer is uncertain. */
  escalate: boolean;
  answers: Answers;
  /** A schema's instance, less its free text. */
  value: unknown;
}

/** Calls `llm` only if there is a residual, whatever the verdict. */
export async function run<S extends State, Output>(
  state: S,
  llm: (residual: string, state: S, result: Result) => Output | Promise<Output>,
  matches: Matches,
  options: Options & { residual?: string } = {},
): Promise<Result & { output: Output | null }> {
  const prompt = options.residual ?? (await residual());
  const result = await evaluate(state, matches, options);
  return { ...result, output: prompt.trim() ? await llm(prompt, state, result) : null };
}

/** What is left of the prompt for the LLM. */
export async function residual(): Promise<string> {
  %residual
}

/** Asks the model only what the patterns leave open. Any failure throws. */
export async function evaluate(state: State, matches: Matches, options: Options = {}): Promise<Result> {
  const sent: State = JSON.parse(JSON.stringify(state ?? ""));
  if (!Object.keys(typeof sent === "string" ? sent.trim() : sent).length) {
    throw new Error("the state is empty");
  }
  const skipped = unanswerable(sent);
  const questions = toAsk(matches, skipped);
  if (!Object.keys(questions).length) return conclude({}, matches, skipped);
  if (typeof sent === "object" && !Array.isArray(sent)) checkPaths(sent, questions);
  const { model, answers } = await ask(sent, questions, options);
  if (typeof model !== "string" || !SERVED.test(model)) {
    throw new Error(`the response is not from the pinned model, ${MODEL}`);
  }
  for (const id of Object.keys(questions)) if (!at(BANDS, id)) checkSpread(id, at(answers, id, "probabilities"));
  return conclude(answers, matches, skipped);
}

/** The verdict. Throws unless each question of `toAsk` has a sound answer. */
export function reduce(answers: Answers, matches: Matches, skipped: readonly QuestionId[] = []): %verdict_type {
  return conclude(answers, matches, skipped).verdict;
}

/** The questions that the patterns leave open, less the `skipped` ones, which stay unknown. */
export function toAsk(matches: Matches, skipped: readonly QuestionId[] = []): Questions {
  for (const id of PATTERNS) {
    if (![true, false, null].includes(at(matches, id) as Truth)) {
      throw new Error(`matches needs true, false or null for the pattern "${id}"`);
    }
  }
  const named = open(rules(evidence(matches, {}))).flatMap((rule) => rule.asks);
  const wanted = new Set<string>([...named, ...ALWAYS_ASKED]);
  for (const id of skipped) wanted.delete(id);
  const questions = Object.entries<object>(QUESTIONS).filter(([id]) => wanted.has(id));
  return Object.fromEntries(questions.map(([id, question]) => [id, inOrder(id, question)])) as Questions;
}

/** The questions that name no field which `state` has. Pass them on as `skipped`. */
export function unanswerable(state: State): QuestionId[] {
  const lacking = Object.entries(NEEDS).filter(([, paths]) => paths.every((p) => at(state, ...p) == null));
  return lacking.map(([id]) => id as QuestionId);
}

%client

type AnswerTo<Question> = Question extends { type: "choice"; criteria: infer Options }
  ? { type: "choice"; choice: keyof Options & string } & Spread<keyof Options>
  : Question extends { type: "score"; criteria: infer Levels }
    ? { type: "score"; score: number } & Spread<keyof Levels & `${number}`>
    : { type: "noul"; noul: number };

type Spread<Key extends PropertyKey> = { confidence: number; probabilities: Record<Key, number> };

type OptionOf<Id extends QuestionId> = (typeof QUESTIONS)[Id] extends { criteria: infer Options }
  ? keyof Options
  : never;

type Sign = ">=" | ">" | "<=" | "<";

type Evidence = ReturnType<typeof evidence>;

type Reply = { model: unknown; answers: unknown };

type Rule = { id: string; verdict: Verdict; asks: QuestionId[]; holds: Truth };

function conclude(answers: unknown, matches: Matches, skipped: readonly QuestionId[]): Result {
  const ids = Object.keys(toAsk(matches, skipped));
  const asked = Object.fromEntries(ids.map((id) => [id, checked(id, at(answers, id))]));
  const all = rules(evidence(matches, asked));
  const holding = all.filter((rule) => rule.holds);
  const settled = ranked(holding.map((rule) => rule.verdict))[0] ?? OTHERWISE;
  const possible = ranked([settled, ...open(all).map((rule) => rule.verdict)]);
  // What is still unknown gives ON_UNKNOWN, or the possible extreme that is nearest to it.
  const verdict = ranked([possible[0]!, ON_UNKNOWN, possible[possible.length - 1]!])[1]!;
  const firing = holding.filter((rule) => rule.verdict === verdict);
  const isInDoubt = !firing.length && (holding.length > 0 || verdict !== OTHERWISE);
  const deciding = (isInDoubt ? open(all) : firing).map((rule) => rule.id);
  const reason = [...new Set(deciding.map((id) => at(REASONS, id)))].join(" ");
  return {
    verdict: %verdict,
    rules: deciding,
    reason: isInDoubt ? `Cannot tell whether this applies: ${reason}` : reason || null,
    escalate: anyOf(...ids.map((id) => isUncertain(id, at(asked, id)))) === true,
    answers: asked as object as Answers,
    value: %value,
  };
}

function evidence(matches: Matches, answers: object) {
  const compare = (id: string, field: string, sign: Sign, bound: number): Truth => {
    const value = at(answers, id, field);
    if (typeof value !== "number") return null;
    return { ">=": value >= bound, ">": value > bound, "<=": value <= bound, "<": value < bound }[sign];
  };
  const isSure = (id: string) => compare(id, "confidence", ">=", Number(at(FLOORS, id) ?? 0));
  return {
    matched: (id: keyof Matches) => at(matches, id) as Truth,
    yes: (id: QuestionId) => banded(id, at(answers, id)),
    noul: (id: QuestionId, sign: Sign, bound: number) => compare(id, "noul", sign, bound),
    confidence: (id: QuestionId, sign: Sign, bound: number) => compare(id, "confidence", sign, bound),
    score: (id: QuestionId, sign: Sign, level: number) => (isSure(id) ? compare(id, "score", sign, level) : null),
    chose: <Id extends QuestionId>(id: Id, ...options: OptionOf<Id>[]): Truth =>
      isSure(id) ? options.some((option) => option === at(answers, id, "choice")) : null,
  };
}

function banded(id: string, answer: unknown): Truth {
  const [low, high] = at(BANDS, id) as [number, number];
  const noul = at(answer, "noul");
  if (typeof noul !== "number") return null;
  return noul >= high ? true : noul <= low ? false : null;
}

function isUncertain(id: string, answer: unknown): boolean {
  if (at(BANDS, id)) return banded(id, answer) === null;
  return Number(at(answer, "confidence")) < Number(at(FLOORS, id) ?? %default_floor);
}

function allOf(...truths: Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(null) ? null : true;
}

function anyOf(...truths: Truth[]): Truth {
  return not(allOf(...truths.map(not)));
}

function not(truth: Truth): Truth {
  return truth === null ? null : !truth;
}

function ranked(verdicts: Verdict[]): Verdict[] {
  return [...verdicts].sort((a, b) => VERDICTS.indexOf(a) - VERDICTS.indexOf(b));
}

/** The unknown rules that outrank every true one. */
function open(all: Rule[]): Rule[] {
  const rank = (rule: Rule) => VERDICTS.indexOf(rule.verdict);
  const best = Math.min(...all.filter((rule) => rule.holds).map(rank));
  return all.filter((rule) => rule.holds === null && rank(rule) < best);
}

/** `undefined >= 0.7` is false, so an answer that is not checked would allow. */
function checked(id: string, answer: unknown): object {
  const kind = at(BANDS, id) ? "noul" : at(QUESTIONS, id, "type");
  const criteria = Object.keys(at(QUESTIONS, id, "criteria") ?? {});
  if (typeof answer !== "object" || !answer || ("type" in answer && answer.type !== kind)) {
    throw new Error(`the answer to "${id}" is missing, or is not a ${kind}`);
  }
  if (kind === "choice" && !criteria.includes(at(answer, "choice") as string)) {
    throw new Error(`the answer to "${id}" has a choice that is none of its options`);
  }
  const limits: [string, number][] = [[kind === "noul" ? "noul" : "confidence", 1]];
  if (kind === "score") limits.push(["score", criteria.length - 1]);
  for (const [field, most] of limits) {
    const value = at(answer, field);
    if (typeof value !== "number" || !(value >= 0 && value <= most)) {
      throw new Error(`the answer to "${id}" needs a ${field} from 0 to ${most}`);
    }
  }
  return answer;
}

function checkSpread(id: string, spread: unknown): void {
  const names = Object.keys(at(QUESTIONS, id, "criteria") as object);
  const chances = names.map((name) => at(spread, name)) as number[];
  const isSound = Object.keys(spread ?? {}).length === names.length && chances.every((p) => typeof p === "number" && p >= 0 && p <= 1);
  if (!isSound || Math.abs(chances.reduce((sum, p) => sum + p) - 1) > %rounding * names.length + 1e-6) {
    throw new Error(`the answer to "${id}" needs probabilities for its criteria that add up to 1`);
  }
}

/** The model would answer anyway about a field that is not there. */
function checkPaths(state: object, questions: Questions): void {
  for (const [id, paths, isFromSchema] of NAMED) {
    if (!at(questions, id) || paths.some((path) => at(state, ...path) !== undefined)) continue;
    if (!isFromSchema || paths.some((path) => at(state, path[0]!) !== undefined)) {
      throw new Error(`the question "${id}" names a field that the state lacks`);
    }
  }
}

function inOrder(id: string, question: object): object {
  const order = at(OPTION_ORDER, id) as string[] | undefined;
  if (!order) return question;
  return { ...question, criteria: new Proxy(at(question, "criteria") as object, { ownKeys: () => order }) };
}

/** The value at a path. Only own properties count, so an id may be `constructor`. */
function at(value: unknown, ...path: PropertyKey[]): unknown {
  for (const step of path) {
    const isThere = typeof value === "string" ? step === "length" : value != null && Object.hasOwn(value, step);
    if (!isThere) return undefined;
    value = Object(value)[step];
  }
  return value;
}
%decoder"""

DECODER = """
const DECODER = %plan;

/** The lowest integer of each score that does not start at 0. */
const OFFSETS = %offsets;

/** undefined for a field whose question has no answer. */
function decode(plan: object, answers: object): unknown {
  const entries = (key: string) => Object.entries(at(plan, key) as object);
  const isYes = (id: string) => banded(id, at(answers, id)) ?? Number(at(answers, id, "noul")) >= 0.5;
  const copy = (value: unknown) => JSON.parse(JSON.stringify(value));
  if ("const" in plan) return copy(plan.const);
  if ("object" in plan) {
    const option = "by" in plan ? at(answers, String(plan.by), "choice") : undefined;
    const arm = option === undefined ? {} : decode(at(plan, "arms", String(option)) as object, answers);
    const fields = entries("object").map(([name, each]) => [name, decode(each, answers)]);
    return arm && { ...arm, ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)) };
  }
  if ("members" in plan) {
    if (!entries("members").every(([id]) => at(answers, id))) return undefined;
    return entries("members").filter(([id]) => isYes(id)).map(([, value]) => copy(value));
  }
  const id = String(at(plan, "noul") ?? at(plan, "choice") ?? at(plan, "score"));
  if (!at(answers, id)) return undefined;
  if ("score" in plan) return likeliestLevel(id, at(answers, id)) + Number(at(OFFSETS, id) ?? 0);
  const picked = "noul" in plan ? isYes(id) : at(answers, id, "choice");
  const value = at(plan, "values", String(picked));
  return value === undefined ? picked : copy(value);
}

/** A score is a mean, and may name a level that is unlikely. */
function likeliestLevel(id: string, answer: unknown): number {
  const levels = Object.keys(at(QUESTIONS, id, "criteria") as object);
  const chances = levels.map((level) => at(answer, "probabilities", level) ?? 0) as number[];
  const isSound = chances.every((p) => typeof p === "number" && p >= 0 && p <= 1) && chances.some(Boolean);
  return isSound ? chances.indexOf(Math.max(...chances)) : Math.floor(Number(at(answer, "score")) + 0.5);
}
"""
