// What the project remembers that bears on a prompt. A hook asks: nothing here starts a process or loads a schema library.
import { checkoutAt } from "../../base/git/checkout.ts";
import { projectOf } from "../../base/git/project.ts";
import { search } from "../../base/search/search.ts";
import { unpack } from "../../base/search/table.ts";
import { statOf } from "../../base/store/paths.ts";
import { documentIndexPath } from "../paths.ts";
import { type Recalled, withDecisions } from "./decisions/cache.ts";

const MOST_RECALLED = 3;

interface PromptMemory {
  /** The newest five decisions in about 500 tokens, under a heading. Null when there is none. */
  briefing: string | null;
  /** Those that fit well and are not in the briefing, best first. */
  decisions: Recalled[];
  /** A few ingested passages, each headed by its file and line, as the checkout holds them now. */
  documents: Recalled[];
}

/** There is a briefing only when a conversation is `opening`. */
export async function promptMemory(dir: string, prompt: string, opening: boolean): Promise<PromptMemory> {
  const project = projectOf(dir);
  const { briefing = null, decisions = [] } = await withDecisions(project, (table) => ({
    briefing: opening ? unpack<string | null>(table, "@briefing") : null,
    decisions: search(table, prompt, { limit: MOST_RECALLED })
      .map(({ position }) => unpack<Recalled>(table, `@decision ${position}`)!),
  })) ?? {};
  const documents = statOf(documentIndexPath(project))
    ? await (await import("./documents/find.ts")).findPassages(project, prompt, checkoutAt(dir)?.top ?? project.dir)
    : [];
  return { briefing, decisions: decisions.filter(({ id }) => !briefing?.includes(id)), documents };
}
