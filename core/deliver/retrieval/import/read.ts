// Reads rules from a JSON Lines file, a Markdown file or a folder of those.
import { basename, join, relative } from "@std/path";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import { listFolder } from "../../../base/store/folders.ts";
import { validate } from "../../../base/validate.ts";
import { parseDocument } from "../../../base/front_matter.ts";
import { readText } from "../../../base/store/files.ts";
import { readJsonl } from "../../../base/store/jsonl.ts";
import { statOf } from "../../../base/store/paths.ts";
import { INCOMING, type Incoming } from "./source.ts";

export interface Read {
  rules: Incoming[];
  /** Each place that could not be read, with the reason. */
  skipped: string[];
}

const MARKDOWN = /\.(?:md|markdown)$/i;

/** Hidden entries and a folder's README are no rules, and a link to a folder could lead in a circle. */
function markdownFiles(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    if (name.startsWith(".") || name === "node_modules" || /^readme\./i.test(name)) return [];
    return isDirectory ? markdownFiles(join(folder, name)) : MARKDOWN.test(name) ? [join(folder, name)] : [];
  });
}

/** `name` is the file's path in its folder, which gives the id unless the front matter has one. */
function markdownRule(path: string, name: string): Incoming {
  const { fields, body } = parseDocument(readText(path) ?? "", path);
  const id = name.normalize().replace(MARKDOWN, "").split(/[^\p{L}\p{N}_.]+/u).filter(Boolean).join("-");
  const text = fields?.statement === undefined ? { statement: body } : { body };
  return validate(INCOMING, { id, trigger: fields?.description, ...fields, ...text }, path);
}

/** Every rule that can be read. Refuses a path that gives none. */
export function readRules(path: string): Read {
  const read: Read = { rules: [], skipped: [] };
  const isFolder = statOf(path)?.isDirectory;
  if (isFolder || MARKDOWN.test(path)) {
    for (const file of isFolder ? markdownFiles(path) : [path]) {
      const rule = orRefusal(() => markdownRule(file, isFolder ? relative(path, file) : basename(file)));
      if (rule instanceof Refusal) read.skipped.push(rule.message);
      else read.rules.push(rule);
    }
  } else {
    read.rules = [...readJsonl(path, INCOMING, ({ line, reason }) => read.skipped.push(`${path}:${line}: ${reason}`))];
  }
  if (read.rules.length > 0) return read;
  const cause = read.skipped[0] ? ` (${read.skipped[0]})` : "";
  throw new Refusal(
    isFolder
      ? `${path} holds no Markdown rule${cause}, and is not a claude-adapt-rules folder, which has rules/ledger.json.`
      : `${path} holds no rule${cause}. Give a JSON object with an id and a statement on each line, or Markdown.`,
  );
}
