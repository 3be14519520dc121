import { join } from "@std/path";
import { count, excerpt } from "../../core/base/text.ts";
import type { Composed } from "../../core/deliver/context/compose.ts";
import { fitStartupRules, itemOf, startupRules, unwritten, writeDeferred } from "../../core/deliver/context/startup.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Rule } from "../../core/rules/ledger/rule.ts";
import { readText } from "../../core/base/store/files.ts";
import { stateDir } from "../../core/base/store/paths.ts";
import type { Effect } from "../kit/gate.ts";
import type { Context } from "./deliver.ts";

function announcement(fresh: readonly Rule[]): string {
  return [
    `trimwrit: ${count(fresh.length, "new rule")} from your corrections, for you alone in this project:`,
    ...fresh.map(({ id, text }) => `  ${id}  ${excerpt(text ?? "", 120)}`),
    "trimwrit rule approve ID shares one, and trimwrit rule retire ID drops it.",
  ].join("\n");
}

/** The project's private rules within `limit` characters. Each is named to the user the first time. */
export function privateRules(
  { host }: HookEvent,
  { projectDir }: Context,
  limit: number,
): Composed & { notices: string[]; effects: Effect[] } {
  const { rules, damage } = startupRules(projectDir);
  const { text, given, left } = fitStartupRules(rules, limit);
  const path = join(stateDir(), "announced.txt");
  const announced = new Set(readText(path)?.split("\n"));
  // Nobody sees a notice in a headless run, so it waits for a conversation that has a user.
  const fresh = host.headless ? [] : given.filter(({ uid }) => !announced.has(uid));
  const stale = unwritten(given).map(({ uid }) => uid);

  const effects: Effect[] = [];
  if (stale.length > 0) effects.push({ kind: "task", name: "write-deferred", args: stale, detached: false });
  if (fresh.length > 0) effects.push({ kind: "append", path, text: fresh.map(({ uid }) => `${uid}\n`).join("") });
  const notices = [
    ...fresh.length > 0 ? [announcement(fresh)] : [],
    ...damage.slice(0, 1).map(({ path, line }) =>
      `trimwrit: line ${line} of ${path} is damaged, so a rule may be missing.`
    ),
  ];
  return { text, given: given.map(itemOf), left: left.map(itemOf), notices, effects };
}

/** The task `write-deferred`, which `privateRules` asks for. */
export default function writeOut({ args }: { args: string[] }): void {
  writeDeferred(args);
}
