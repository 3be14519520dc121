// The fields of front matter, in the files that trimwrit itself reads or writes. What a host makes of a file's head is
// the host's to say. Two dialects meet here: YAML, which `claude plugin eval` reads, and a looser one, in which an
// unquoted value is the rest of its line. Each key is read by itself, so that one value that is not YAML spoils no other.
import { parse } from "@std/yaml";
import { messageOf, Refusal } from "./errors.ts";
import { splitFrontMatter } from "./markdown.ts";
import { excerpt, oneLine } from "./text.ts";

/** A Markdown file taken apart. Scalars stay text: only the key's schema knows whether `1` is a number. */
interface Document {
  /** Null when the file has no front matter. A key with no value is left out. */
  fields: Record<string, unknown> | null;
  body: string;
}

const MAX_FRONT_MATTER = 1024 * 1024;
const PATTERN_KEYS = new Set(["pattern", "input_match"]);
const SAMPLE_KEYS = new Set(["must_match", "must_not_match"]);
/** Their value is one text, even when it starts with a bracket. */
const TEXT_KEYS = new Set([...PATTERN_KEYS, "criteria", "description", "name", "path"]);

const BLOCK_HEADER = /^([|>])([-+1-9]{0,2})(?:\s+#.*)?$/;
/** The escapes of YAML that a person could mean. In a pattern, `\b` is a word boundary and never a backspace. */
const MEANT_ESCAPE = /\\[\\"/nrtfuUx \n]/g;

function yaml(text: string): unknown {
  return parse(text, { schema: "failsafe" });
}

/** The value of `key: head` and its following lines, as YAML reads it. */
function yamlValue(head: string, rest: readonly string[]): unknown {
  const { key, ...stray } = yaml(`key: ${[head, ...rest].join("\n ")}\n`) as Record<string, unknown>;
  // The parser takes `b: c` after a closing quote or bracket for a second key.
  if (Object.keys(stray).length > 0) throw new Error("there is more text after the end of the value");
  return key;
}

function isContent(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** Cuts lines into groups, each starting at a line that `opens` one. */
function groups(lines: readonly string[], opens: (line: string) => boolean): string[][] {
  const all: string[][] = [];
  for (const line of lines) opens(line) ? all.push([line]) : all.at(-1)?.push(line);
  return all;
}

/** A block scalar. Only a list item keeps its final line end. */
function block(style: string, marks: string, rest: readonly string[], itemIndent: number | null): string {
  const margin = itemIndent ?? 0;
  const lines = rest.filter((line) => isContent(line) || line.trim() === "" || indentOf(line) > margin);
  const stated = /\d/.exec(marks);
  const least = lines.reduce((low, line) => line.trim() ? Math.min(low, indentOf(line)) : low, Infinity);
  const text = lines.map((line) => line.slice(stated ? margin + Number(stated[0]) : least)).join("\n").trimEnd();
  return (style === ">" ? oneLine(text) : text) + (itemIndent === null || marks.includes("-") ? "" : "\n");
}

function quoted(key: string, head: string, rest: readonly string[]): unknown {
  const whole = [head, ...rest].join("\n");
  const isSample = SAMPLE_KEYS.has(key);
  if (head.startsWith('"') && !isSample && whole.replace(MEANT_ESCAPE, "").includes("\\")) {
    const literal = /^"(.*?)"(?:\s+#.*)?$/.exec(head);
    if (literal) return literal[1];
  }
  try {
    return yamlValue(head, rest);
  } catch (error) {
    const closed = head.length > 1 && head.endsWith(head[0]!);
    if (rest.some(isContent) || (closed && isSample && head.includes("\\"))) throw error;
    return closed ? head.slice(1, -1) : head;
  }
}

function scalar(key: string, head: string, rest: readonly string[], itemIndent: number | null): unknown {
  const header = BLOCK_HEADER.exec(head);
  if (header) return block(header[1]!, header[2]!, rest, itemIndent);
  if (/^["']/.test(head)) return quoted(key, head, rest);
  if (rest.some(isContent)) return yamlValue(head, rest);
  if (PATTERN_KEYS.has(key) && /\s#\s/.test(head)) {
    throw new Error('" # " may be a comment or part of the pattern. Put the pattern in single quotes');
  }
  return TEXT_KEYS.has(key) || SAMPLE_KEYS.has(key) ? head : head.split(/\s#/)[0]!.trim();
}

function inlineList(key: string, head: string, rest: readonly string[]): unknown {
  const oneLiner = head.endsWith("]") && !rest.some(isContent);
  try {
    const items = yamlValue(head, rest) as unknown[];
    if (!oneLiner || items.every((item) => typeof item === "string")) return items;
  } catch (error) {
    if (!oneLiner) throw error;
  }
  const items = head.slice(1, -1).match(/(?=[^\s,])(?:"(?:[^"\\]|\\.)*"|(?:'[^']*')+)?[^,]*/g) ?? [];
  return items.map((item) => scalar(key, item.trim(), [], 0));
}

function value(key: string, head: string, rest: readonly string[]): unknown {
  if (!TEXT_KEYS.has(key) && head.startsWith("[")) return inlineList(key, head, rest);
  if (!TEXT_KEYS.has(key) && head.startsWith("{")) return yamlValue(head, rest);
  if (head !== "" && !/^#(\s|$)/.test(head)) return scalar(key, head, rest, null);
  const first = rest.find(isContent);
  if (first === undefined) return PATTERN_KEYS.has(key) && head ? head : null;
  if (!/^\s*-(\s|$)/.test(first)) return yamlValue("", rest);
  const indent = indentOf(first);
  return groups(rest, (line) => indentOf(line) === indent && line[indent] === "-")
    .map(([line, ...more]) => scalar(key, line!.slice(indent + 1).trim(), more, indent));
}

function readFields(lines: readonly string[], source: string): [string, unknown][] {
  const explain = <T>(place: string, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      const reason = messageOf(error).split(/ at line \d|\n/)[0];
      throw new Refusal(`${source}: cannot read the front matter at "${excerpt(place, 60)}": ${reason}.`);
    }
  };
  const first = lines.find(isContent) ?? "";
  if (/^[\s{]/.test(first)) {
    const whole = explain(first, () => yaml(lines.join("\n")));
    if (typeof whole === "object" && whole !== null && !Array.isArray(whole)) return Object.entries(whole);
  }
  const opens = (line: string): boolean => line === first || /^[^\s#\]}-]/.test(line);
  return groups(lines, (line) => line !== "" && opens(line)).map(([line, ...rest]) =>
    explain(line!, () => {
      const colon = line!.indexOf(":");
      if (colon < 1) throw new Error("expected key: value");
      const key = line!.slice(0, colon).trim().replace(/^(["'])(.*)\1$/, "$2");
      return [key, value(key, line!.slice(colon + 1).trim(), rest)];
    })
  );
}

/** Splits LF text into front matter and trimmed body. Keys are lower-cased. `source` names the file in a refusal. */
export function parseDocument(text: string, source: string): Document {
  const { head, body, headLines } = splitFrontMatter(text, "loose");
  if (headLines === 0) {
    if (!text.trimStart().startsWith("---")) return { fields: null, body: text.trim() };
    throw new Refusal(`${source}: the front matter is not closed. End it with a line of ---.`);
  }
  if (head.length > MAX_FRONT_MATTER) throw new Refusal(`${source}: the front matter is over 1 MiB.`);
  const entries = readFields(head.split("\n").slice(0, -1), source).filter(([, value]) => value !== null);
  return { fields: Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), value])), body: body.trim() };
}

export type FieldValue = string | number | readonly string[];

/** What YAML cannot hold raw on one line, and `---`, at which the client ends the front matter even inside quotes. */
const NEEDS_ESCAPE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/gu;
const PLAIN = /^[A-Za-z][\w ./()|-]*(?<! )$|^\d+(?:-[a-z0-9]+)+(?<=[a-z].*)$/;
const NOT_TEXT = /^(?:true|false|yes|no|on|off|y|n|null)$/i;

/** `\uXXXX`, which YAML, JSON and patterns all read. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function formatText(text: string): string {
  if (text.search(NEEDS_ESCAPE) !== -1) {
    return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replace(NEEDS_ESCAPE, unicodeEscape)}"`;
  }
  return PLAIN.test(text) && !NOT_TEXT.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}

function formatValue(value: FieldValue): string {
  if (typeof value === "object") return `[${value.map(formatText).join(", ")}]`;
  return typeof value === "number" ? String(value) : formatText(value);
}

/** A Markdown file whose front matter reads the same here and in any YAML parser. Empty fields are left out. */
export function formatDocument(fields: Record<string, FieldValue | undefined>, body: string): string {
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined || (typeof value !== "number" && value.length === 0) ? [] : `${key}: ${formatValue(value)}\n`
  );
  return `---\n${lines.join("")}---\n${body === "" ? "" : `\n${body}\n`}`;
}
