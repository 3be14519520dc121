import { count } from "../../core/base/text.ts";
import type { Change } from "../../core/measure/trim/changes.ts";
import type { FreeStep } from "../../core/measure/trim/free_step.ts";
import { askLine } from "../ask.ts";
import { printDiff } from "../diff.ts";
import { note, print } from "../output.ts";
import { placeOf } from "./proposal.ts";

const ANSWERS = ["yes", "no", "all", "quit"] as const;
const HELP = "y: take this one. n: leave it. a: take it and all the rest. q: leave it and all the rest.";

async function answer(question: string, signal: AbortSignal): Promise<typeof ANSWERS[number]> {
  while (true) {
    const typed = await askLine(`${question} [y,n,a,q,?] `, signal);
    if (typed === null) return "quit";
    const found = typed && ANSWERS.find((word) => word.startsWith(typed.toLowerCase()));
    if (found) return found;
    note(HELP);
  }
}

/** Shows each suggestion and asks about it. Returns the ids of those that were taken. */
export async function choose(free: FreeStep, offered: readonly Change[], signal: AbortSignal): Promise<Set<string>> {
  const taken = new Set<string>();
  for (const [index, change] of offered.entries()) {
    const { edits } = free.planOf([change]);
    if (edits.length === 0) continue;
    print();
    printDiff(edits.at(-1)!);
    print(`${placeOf(change)}: ${change.kind}: ${change.evidence}`, "bold");
    const act = change.edit.action === "move" ? `Move it to ${change.edit.to}` : "Delete it";
    const saved = free.saving(edits);
    const saving = saved > 0 ? `, saving about ${count(saved, "token")}` : "";
    const word = await answer(`(${index + 1}/${offered.length}) ${act}${saving}?`, signal);
    if (word === "yes") taken.add(change.id);
    if (word === "all") { for (const { id } of offered.slice(index)) taken.add(id); }
    if (word === "all" || word === "quit") break;
  }
  return taken;
}
