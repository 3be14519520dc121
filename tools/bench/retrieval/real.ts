// Prompts that people typed, from the public conversations that the corpus points at. `MIRRORS` holds their git folders.
import { join } from "@std/path";
import { splitLines } from "../../../core/base/text.ts";
import { statOf } from "../../../core/base/store/paths.ts";
import { TranscriptReader } from "../../../core/host/transcript/read.ts";
import { buildIndex, type Fields } from "../../../core/base/search/build.ts";
import { judge } from "../../../core/base/search/search.ts";
import { compose, fittingSection, nearSection } from "../../../core/deliver/context/compose.ts";
import { WEIGHTS } from "../../../core/deliver/retrieval/entry.ts";
import type { Delivered } from "../../../core/deliver/retrieval/stored.ts";
import { tokensOfSent } from "../../../core/host/tokens.ts";
import { Sandbox, SHARED } from "../../testing/sandbox.ts";

const LABELS = join(SHARED, "corpus", "real", "transcripts.jsonl");

export interface RealPrompt {
  uuid: string;
  session: string;
  text: string;
}

/** Each once, in the order of its conversation. Null when the conversations are absent. */
export function realPrompts(): RealPrompt[] | null {
  const mirrors = Deno.env.get("MIRRORS");
  if (!mirrors || !statOf(LABELS)) return null;
  using box = new Sandbox();
  const prompts = new Map<string, RealPrompt>();
  for (const line of splitLines(Deno.readTextFileSync(LABELS).trim())) {
    const { kind, repo, commit, path } = JSON.parse(line);
    if (kind !== "file") continue;
    const args = ["-C", join(mirrors, repo.replace("/", "+"), "repo"), "show", `${commit}:${path}`];
    const { success, stdout } = new Deno.Command("git", { args }).outputSync();
    if (!success) throw new Error(`${mirrors} lacks ${path} of ${repo}`);
    Deno.writeFileSync(box.path("transcript.jsonl"), stdout);
    for (const entry of new TranscriptReader(box.path("transcript.jsonl"), { outputs: false })) {
      // The other channels do not reach the hook as a prompt.
      if (
        entry.kind !== "prompt" || entry.author !== "human" || ["rejection", "answer", "plan"].includes(entry.channel)
      ) continue;
      prompts.set(entry.uuid, { uuid: entry.uuid, session: entry.session, text: entry.text });
    }
  }
  return [...prompts.values()];
}

export const REAL_COLUMNS = ["Given rules", "Tokens a prompt", "Named a rule", "Tokens a prompt"];

/** What the gate would add to these prompts, giving each item once in a conversation. */
export function realCosts(documents: readonly Fields[], prompts: readonly RealPrompt[]): string[] {
  const index = buildIndex(documents, WEIGHTS);
  const delivered = ({ position }: { position: number }): Delivered => {
    const { id = "", when, text } = documents[position]!;
    return { id, uid: id, when, text: `${when} ${text}`, provisional: false };
  };
  const tokens: [given: number[], named: number[]] = [[], []];
  for (const conversation of Map.groupBy(prompts, ({ session }) => session).values()) {
    const seen = new Set<string>();
    for (const prompt of conversation) {
      const { fitting, near } = judge(index, prompt.text);
      const section = near ? nearSection([delivered(near)], seen) : fittingSection(fitting.map(delivered));
      const { text, given } = compose(null, [section], seen, Infinity);
      for (const { key } of given) seen.add(key);
      if (text) tokens[near ? 1 : 0].push(tokensOfSent(text));
    }
  }
  return tokens.flatMap((each) => [
    `${(each.length / prompts.length).toFixed(3)} (${each.length}/${prompts.length})`,
    (each.reduce((sum, one) => sum + one, 0) / prompts.length).toFixed(1),
  ]);
}
