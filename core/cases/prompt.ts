import { excerpt } from "../base/text.ts";

/** The client reads a mention at the start, or after white space or CJK punctuation, in code fences too. */
const MENTION = /(?<=^|[\s\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f])@(?=(?:"([^"]+)"|([^\s]{1,4096})))/g;

function leavesFolder(mention: string): boolean {
  // The rest of so long a mention was not read, and could climb out.
  if (mention.length >= 4096) return true;
  const path = mention.split("#")[0]!.trim();
  if (/^(?:[/\\]|~(?:$|[/\\])|[A-Za-z]:[/\\])/.test(path)) return true;
  let depth = 0;
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && --depth < 0) return true;
    if (!/^\.{0,2}$/.test(part)) depth++;
  }
  return false;
}

/** What follows each `@` that the client would try as a path. */
export function* mentions(text: string): Generator<string> {
  for (const [, quoted, bare] of text.matchAll(MENTION)) yield quoted ?? bare!;
}

/** Why the client would do something else with this prompt than hand it to the model. */
export function promptFaults(prompt: string): string[] {
  if (prompt === "") return ["the prompt is empty"];
  const faults: string[] = [];
  const command = /^\/[\w:-]+(?=\s|$)/.exec(prompt);
  if (command) faults.push(`the client would take ${excerpt(command[0], 60)} for a command. Start with another word`);
  for (const path of mentions(prompt)) {
    if (!leavesFolder(path)) continue;
    const cause = `@${excerpt(path, 80)} points outside the scratch folder, and the client would send that file`;
    return [...faults, `${cause}. Drop the @, or put the mention in backticks`];
  }
  return faults;
}
