// The parts of a rule file that a program wrote: another tool's blocks, and git's conflicts. They hold no units.
import { lineKinds } from "../../base/markdown.ts";
import { plainText } from "../../base/text.ts";
import type { Lines } from "../lint/finding.ts";

/** With its markers. */
interface GeneratedBlock extends Lines {
  /** As its end marker gives it. */
  name: string;
}

const OPENS = /^(?:begin|start)$/i;
const CLOSES = /^(?:end|stop)$/i;
/** Pairs of markers that are trimwrit's own, or that stand around what a person wrote. */
const NOT_GENERATED = /^(?:trimwrit|prettier|markdownlint|deno|dprint|cspell|vale)\b|\b(?:manual|custom|user)\b/i;
const SAYS_GENERATED = /^<!--.{0,200}(?:generated|auto-managed|do not edit)/i;
const NAME_WORDS = 6;

/** A comment alone on its line, or a tag whose next line is a comment that says it is generated. */
function markerOf(line: string, next = ""): { role: "opens" | "closes" | "plain"; words: string[] } | null {
  const tag = /^<(\/?)([a-z][\w-]*)>$/i.exec(line);
  if (tag) return tag[1] || SAYS_GENERATED.test(next) ? { role: tag[1] ? "closes" : "opens", words: [tag[2]!] } : null;
  if (!line.startsWith("<!--") || line.indexOf("-->") !== line.length - 3) return null;
  const inner = line.slice(4, -3).split(/\(| - /, 1)[0]!.trim();
  const words = inner.match(/[\p{L}\p{N}]+/gu)?.slice(0, NAME_WORDS + 1) ?? [];
  const at = words.findIndex((word) => OPENS.test(word) || CLOSES.test(word));
  if (at === -1) return { role: inner.startsWith("/") ? "closes" : "plain", words };
  return { role: OPENS.test(words[at]!) ? "opens" : "closes", words: words.toSpliced(at, 1) };
}

/** What lies between another tool's begin and end markers, in order and outermost only. It is never cut inside. */
export function generatedBlocks(exactText: string): GeneratedBlock[] {
  const lines = plainText(exactText).split("\n").map((line) => line.trimEnd());
  const kinds = lineKinds(lines);
  // A begin marker may say more than its end marker does, so it is found by each start of its words.
  const open = new Map<string, number>();
  const blocks: GeneratedBlock[] = [];
  for (const [index, text] of lines.entries()) {
    const marker = kinds[index] === "prose" && markerOf(text.trimStart(), lines[index + 1]);
    if (!marker) continue;
    const names = marker.words.map((_, at) => marker.words.slice(0, at + 1).join(" "));
    if (marker.role !== "closes") {
      for (const name of names) open.set(`${marker.role} ${name.toLowerCase()}`, index + 1);
      continue;
    }
    const name = names.at(-1) ?? "";
    const roles = /^\s*<!--\s*\//.test(text) ? ["opens", "plain"] : ["opens"];
    const key = roles.map((role) => `${role} ${name.toLowerCase()}`).find((key) => open.has(key));
    if (key === undefined || NOT_GENERATED.test(name)) continue;
    let line = open.get(key)!;
    open.delete(key);
    while (blocks.length > 0 && blocks.at(-1)!.end >= line) line = Math.min(line, blocks.pop()!.line);
    blocks.push({ line, end: index + 1, name });
  }
  return blocks;
}

/** Each unresolved merge conflict, or what is left of one. One that starts in a code fence may be an example. */
export function conflicts(exactText: string): Lines[] {
  const lines = plainText(exactText).split("\n");
  const kinds = lineKinds(lines);
  const found: Lines[] = [];
  let open: Lines | null = null;
  for (const [index, text] of lines.entries()) {
    const [here, prose] = [{ line: index + 1, end: index + 1 }, kinds[index] === "prose"];
    if (prose && /^<{7}(?: |$)/.test(text)) found.push(open = here);
    else if (/^>{7}(?: |$)/.test(text)) {
      if (open) open.end = here.end;
      else if (prose) found.push(here);
      open = null;
    } else if (open && text.trimEnd() === "=======") open.end = here.end;
  }
  return found;
}
