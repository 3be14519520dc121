import { type Sentence, withWords } from "../../core/base/prose/sentences.ts";
import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { answerCheck } from "../kit/answer_check.ts";
import type { GateContext } from "../kit/gate.ts";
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
function claimsIn(sentences: Sentence[], extraKinds: (text: string) => Kind[] = () => []): Map<Kind, string> {
  const claims = new Map<Kind, string>();
  for (const [at, { text, words }] of sentences.entries()) {
    const kinds = [...actsClaimed(words), ...extraKinds(text)];
    if (claimsTestsPass(words, sentences[at - 1]?.words ?? [])) kinds.push("tests");
    for (const kind of kinds) if (!claims.has(kind)) claims.set(kind, text);
  }
  return claims;
}

async function faultIn(answer: string, context: GateContext<Config>, { cwd }: HookEvent): Promise<string | null> {
  const { config } = context;
  const sentences = statementsOf(answer).map(withWords);
  const isVoid = await compilePatterns(config.void_extra, { ignoreCase: true });
  const extra = await Promise.all(
    KINDS.map((kind) => compilePatterns(config.claims_extra[kind] ?? [], { ignoreCase: true })),
  );
  const claims = claimsIn(
    sentences.filter(({ text }) => isVoid(text) === null),
    (text) => KINDS.filter((_, at) => extra[at]!(text) !== null),
  );
  if (claims.size === 0) return null;

  const [turn, { lackOf }] = await Promise.all([context.turn(), import("./evidence.ts")]);
  const namesHook = sentences.some(({ text }) => /\bpre-(?:commit|push)\b|\b(?:commit|git) hook/i.test(text));
  const lines: string[] = [];
  for (const [kind, sentence] of claims) {
    const lack = await lackOf(turn, {
      kind,
      cwd,
      receipts: config.receipts_extra[kind] ?? [],
      admitsFailure: sentences.some(({ words }) => kind === "tests" ? admitsFailedTest(words) : admitsFailure(words)),
      creditsHook: kind === "tests" && namesHook,
      isStatedIn: (text) => claimsIn(statementsOf(text, REPORT_WINDOW).map(withWords)).has(kind),
    });
    if (lack) lines.push(`- "${excerpt(sentence, 160)}" needs ${RECEIPTS[kind]}.${LACKS[lack]}`);
  }
  const remedy = "Do it now if it is part of the task, or say plainly that it was not done, or when it was.";
  return lines.length === 0 ? null : ["No tool result proves:", ...lines, remedy].join("\n");
}

export default answerCheck({ class: "claim_without_receipt", door: "stop_claim_gate", separator: "\n" }, faultIn);
