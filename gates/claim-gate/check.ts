import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { type Words, wordsOf } from "../../core/base/prose/words.ts";
import type { Check } from "../kit/gate.ts";
import { actsClaimed } from "./act_claims.ts";
import type { Attempt } from "./receipts.ts";
import { type Config, type Kind, KINDS } from "./settings.ts";
import { statementsOf } from "./statements.ts";
import { admitsFailure, claimsTestsPass } from "./test_claims.ts";

const RECEIPTS: Record<Kind, string> = {
  pushed: "a `git push`, or a read of the remote that shows it",
  merged: "a merge, or a read of the remote that shows it",
  sent: "a command or tool that sends it",
  deployed: "a deploy or publish command",
  tests: "a passing run of the test runner",
  verified: "a command, read or search that checks it",
};

/** For each kind that is claimed, the first sentence that claims it. */
async function claimsIn(sentences: string[], config: Config): Promise<Map<Kind, string>> {
  const isVoid = await compilePatterns(config.void_extra, { ignoreCase: true });
  const extra = await Promise.all(
    KINDS.map((kind) => compilePatterns(config.claims_extra[kind] ?? [], { ignoreCase: true })),
  );
  const claims = new Map<Kind, string>();
  let before: Words = [];
  for (const sentence of sentences.filter((sentence) => isVoid(sentence) === null)) {
    const words = wordsOf(sentence);
    const kinds = [...actsClaimed(words), ...KINDS.filter((_, at) => extra[at]!(sentence) !== null)];
    if (claimsTestsPass(words, before)) kinds.push("tests");
    before = words;
    for (const kind of kinds) if (!claims.has(kind)) claims.set(kind, sentence);
  }
  return claims;
}

/** The last test run decides. A run that failed still backs a message that says so, such as "2 fail, 60 pass". */
function isProven(kind: Kind, attempts: Attempt[], admitted: boolean): boolean {
  const own = attempts.filter((attempt) => attempt.kind === kind);
  if (admitted && (kind === "tests" || kind === "verified")) return own.length > 0;
  return (kind === "tests" ? own.slice(-1) : own).some((attempt) => attempt.succeeded);
}

const check: Check<Config> = async (event, context) => {
  const { config } = context;
  const sentences = statementsOf(await context.message());
  const claims = await claimsIn(sentences, config);
  if (claims.size === 0) return {};

  const [{ tools }, { attemptsIn }] = await Promise.all([context.turn(), import("./receipts.ts")]);
  const attempts = await attemptsIn(tools, event.cwd, config.receipts_extra);
  const admitted = sentences.some((sentence) => admitsFailure(wordsOf(sentence)));
  const unproven = [...claims].filter(([kind]) => !isProven(kind, attempts, admitted));
  if (unproven.length === 0) return {};

  const lines = unproven.map(([kind, sentence]) => {
    const failed = attempts.some((attempt) => attempt.kind === kind) ? " The last try failed." : "";
    return `- "${excerpt(sentence, 160)}" needs ${RECEIPTS[kind]}.${failed}`;
  });
  const reason = [
    "No tool result of this turn proves:",
    ...lines,
    "Do it now if it is part of the task, or say plainly that it was not done, or when it was. " +
    "Then give the whole answer again.",
    config.reason_suffix,
  ].join("\n").trimEnd();
  return { refuse: { reason, class: "claim_without_receipt", door: "stop_claim_gate" } };
};

export default check;
