import { join } from "@std/path";
import { count, excerpt } from "../../core/base/text.ts";
import { fitStanding, standingRules, unwritten } from "../../core/context/standing.ts";
import type { Rule } from "../../core/ledger/rule.ts";
import { readText } from "../../core/store/files.ts";
import { stateDir } from "../../core/store/paths.ts";
import { CONTEXT_LIMIT } from "../kit/answer.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./settings.ts";

/** Above every other gate's: the rules are the user's own words. */
const PRIORITY = 100;
const MOST_NAMED = 10;

function announcement(fresh: readonly Rule[]): string {
  return [
    `trimwrit: ${count(fresh.length, "new rule")} from your corrections, for you alone in this project:`,
    ...fresh.map(({ id, text }) => `  ${id}  ${excerpt(text ?? "", 120)}`),
    "trimwrit rule approve ID shares one, and trimwrit rule retire ID drops it.",
  ].join("\n");
}

function overflow(left: readonly Rule[]): string {
  const names = left.slice(0, MOST_NAMED).map(({ id }) => id).join(", ") + (left.length > MOST_NAMED ? ", ..." : "");
  return `trimwrit: ${count(left.length, "rule")} did not fit into this conversation (${names}). ` +
    "Make room with trimwrit rule approve, defer or retire.";
}

/** Gives the project's private rules to the model, and names each to the user the first time. */
export function sessionStart({ projectDir, config, env }: GateContext<Config>): Result {
  const { rules, damage } = standingRules(projectDir);
  const { text, given, left } = fitStanding(rules, Math.min(config.max_chars, CONTEXT_LIMIT));
  const path = join(stateDir(), "announced.txt");
  const announced = new Set(readText(path)?.split("\n"));
  // Nobody sees a notice under `claude -p`, so it waits for a conversation that has a user.
  const fresh = env("CLAUDE_CODE_ENTRYPOINT") === "sdk-cli" ? [] : given.filter(({ uid }) => !announced.has(uid));
  const stale = unwritten(given).map(({ uid }) => uid);

  const effects: Effect[] = [];
  if (stale.length > 0) effects.push({ kind: "task", name: "write-deferred", args: stale, detached: false });
  if (fresh.length > 0) effects.push({ kind: "append", path, text: fresh.map(({ uid }) => `${uid}\n`).join("") });
  const notices = [
    ...fresh.length > 0 ? [announcement(fresh)] : [],
    ...left.length > 0 ? [overflow(left)] : [],
    ...damage.slice(0, 1).map(({ path, line }) =>
      `trimwrit: line ${line} of ${path} is damaged, so a rule may be missing.`
    ),
  ];
  return {
    ...text && { context: [{ text, priority: PRIORITY }] },
    ...notices.length > 0 && { notice: notices.join("\n") },
    ...effects.length > 0 && { effects },
  };
}
