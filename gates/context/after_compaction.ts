import { compose, type Composed } from "../../core/deliver/context/compose.ts";
import { projectOf } from "../../core/base/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { takeHandoff } from "../../core/work/memory/handoff.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { type Context, floorSection, guidanceSection } from "./deliver.ts";

const CUT = "\n(The rest did not fit.)";

/** The handoff, within two thirds of the room, since the rules have to come back too. Null when there is none. */
export function handoffFor({ sessionId }: HookEvent, { projectDir, config, live }: Context): string | null {
  const text = live ? takeHandoff(projectOf(projectDir), sessionId) : null;
  const room = Math.floor(config.max_chars * 2 / 3);
  return text === null || text.length <= room ? text : text.slice(0, room - CUT.length).toWellFormed() + CUT;
}

/** The floor and the guidance. A compaction in the middle of a turn is followed by no prompt that would bring them. */
export async function restored(context: Context, seen: ReadonlySet<string>, limit: number): Promise<Composed> {
  const rules = await openRules(context.projectDir);
  return compose(await floorSection(rules), [await guidanceSection(rules, context)], seen, limit);
}
