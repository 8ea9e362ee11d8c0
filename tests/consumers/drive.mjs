// Evaluates the trials on standard input with one compiled TypeScript target.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const target = process.argv[2];
const load = (path) => import(pathToFileURL(path));
// Node 22 would send zstd, which the stub does not read.
const { TypeSafeClient } = await import("@typesafe-ai/sdk");
const options = target === "sdk" ? { client: new TypeSafeClient({ compression: false }) } : {};

const outcomes = [];
for (const [program, state, matches] of JSON.parse(readFileSync(0, "utf8"))) {
  const { evaluate } = await load(`${program}/${target}.js`);
  try {
    const { answers, ...outcome } = await evaluate(state, matches, options);
    outcomes.push(outcome);
  } catch (error) {
    outcomes.push({ raised: String(error) });
  }
}
console.log(JSON.stringify(outcomes));
