import { join } from "@std/path";
import * as v from "valibot";
import { plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import { kindOf } from "../../base/store/folders.ts";
import { readHead } from "../../host/harness/harness.ts";
import { markdownUnder } from "../../host/harness/piece.ts";
import { readText } from "../../base/store/files.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { memoryIndex, memoryTokens } from "../../host/claude/harness/load.ts";
import { host } from "../../host/registry.ts";

const LIMIT = "a limit is a whole number of tokens, 0 or more";
const Limits = v.pipe(
  v.custom((value) => !Array.isArray(value), "expected an object of paths and limits"),
  v.record(v.string(), v.pipe(v.number(LIMIT), v.integer(LIMIT), v.minValue(0, LIMIT))),
);

/** One limit of `.trimwrit/budget.json`, and what stands against it. */
export interface Budget {
  /** The key. */
  name: string;
  path: string;
  /** An estimate. */
  tokens: number;
  budget: number;
  over: boolean;
}

/** A file as it would be after a write. */
interface Planned {
  path: string;
  text: string;
}

function pathOf(root: Root, key: string): string {
  if (key === "MEMORY.md") return memoryIndex(root.dir);
  return key.startsWith("~/.claude/") ? join(host.userDir(), key.slice("~/.claude/".length)) : userPath(root.dir, key);
}

/** A folder counts its Markdown files, but for those that `paths:` holds back. */
function tokensAt(name: string, path: string, planned: Planned | undefined): number {
  const place = realPath(path);
  const folder = kindOf(path) === "folder";
  const files = new Set(folder ? markdownUnder(path).map(realPath) : [place]);
  if (planned && planned.path.endsWith(".md") && isInside(place, planned.path)) files.add(planned.path);
  let tokens = 0;
  for (const file of files) {
    const text = file === planned?.path ? plainText(planned.text) : readText(file) ?? "";
    const { body, always } = readHead(text);
    if (always || file === place) tokens += name === "MEMORY.md" ? memoryTokens(text) : ruleTokens(body);
  }
  return tokens;
}

/** The root's budgets, in the order of the file. With `planned`, as they would stand once that is written. */
export function readBudgets(root: Root, planned?: Planned): Budget[] {
  const file = join(root.data, "budget.json");
  const limits = validateJson(Limits, readText(file)?.trim() || "{}", displayPath(root.dir, file));
  return Object.entries(limits).map(([name, budget]) => {
    const path = pathOf(root, name);
    const tokens = tokensAt(name, path, planned && { ...planned, path: realPath(planned.path) });
    return { name, path, tokens, budget, over: tokens > budget };
  });
}
