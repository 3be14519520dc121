import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { type Words, wordsOf } from "../../core/base/prose/words.ts";
import type { Check } from "../kit/gate.ts";
import { actsClaimed } from "./act_claims.ts";
import type { Lack } from "./evidence.ts";
import { type Config, type Kind, KINDS } from "./settings.ts";
import { statementsOf } from "./statements.ts";
import { admitsFailedTest, admitsFailure, claimsTestsPass } from "./test_claims.ts";

const RECEIPTS: Record<Kind, string> = {
  pushed: "a `git push`, or a read of the remote that shows it",
  merged: "a merge, or a read of the remote that shows it",
  sent: "a command or tool that sends it",
  deployed: "a deploy or publish command",
  tests: "a passing run of the test runner",
  verified: "a command, read or search that checks it",
};

const LACKS: Record<Lack, string> = {
  failed: " The last try failed.",
  unseen: " The last try did not show how it ended: its status was hidden, or it is still running.",
  stale: " The work has changed since the last one.",
  none: "",
};

/** How much is read of a report that may back a claim. */
const REPORT_WINDOW = 20_000;

/** For each kind that is claimed, the first sentence that claims it. */
function claimsIn(sentences: string[], extraKinds: (sentence: string) => Kind[] = () => []): Map<Kind, string> {
  const claims = new Map<Kind, string>();
  let before: Words = [];
  for (const sentence of sentences) {
    const words = wordsOf(sentence);
    const kinds = [...actsClaimed(words), ...extraKinds(sentence)];
    if (claimsTestsPass(words, before)) kinds.push("tests");
    before = words;
    for (const kind of kinds) if (!claims.has(kind)) claims.set(kind, sentence);
  }
  return claims;
}

const check: Check<Config> = async (event, context) => {
  const { config } = context;
  const sentences = statementsOf(await context.message());
  const isVoid = await compilePatterns(config.void_extra, { ignoreCase: true });
  const extra = await Promise.all(
    KINDS.map((kind) => compilePatterns(config.claims_extra[kind] ?? [], { ignoreCase: true })),
  );
  const claims = claimsIn(
    sentences.filter((sentence) => isVoid(sentence) === null),
    (sentence) => KINDS.filter((_, at) => extra[at]!(sentence) !== null),
  );
  if (claims.size === 0) return {};

  const [turn, { lackOf }] = await Promise.all([context.turn(), import("./evidence.ts")]);
  const namesHook = sentences.some((sentence) => /\bpre-(?:commit|push)\b|\b(?:commit|git) hook/i.test(sentence));
  const lines: string[] = [];
  for (const [kind, sentence] of claims) {
    const isStatedIn = (text: string): boolean => claimsIn(statementsOf(text, REPORT_WINDOW)).has(kind);
    const admitted = sentences.map((one) => wordsOf(one)).some(kind === "tests" ? admitsFailedTest : admitsFailure);
    const claim = { kind, admitsFailure: admitted, creditsHook: kind === "tests" && namesHook, isStatedIn };
    const lack = await lackOf(claim, turn, event.cwd, config);
    if (lack) lines.push(`- "${excerpt(sentence, 160)}" needs ${RECEIPTS[kind]}.${LACKS[lack]}`);
  }
  if (lines.length === 0) return {};

  const reason = [
    "No tool result proves:",
    ...lines,
    "Do it now if it is part of the task, or say plainly that it was not done, or when it was. " +
    "Then give the whole answer again.",
    config.reason_suffix,
  ].join("\n").trimEnd();
  return { refuse: { reason, class: "claim_without_receipt", door: "stop_claim_gate" } };
};

export default check;
