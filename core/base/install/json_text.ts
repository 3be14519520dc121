// Edits of valid JSON text that keep every comment, and every byte outside the member in question. `remove` exactly
// undoes `append`.

/** Keys and indexes, from the top. */
export type JsonPath = readonly (string | number)[];

interface Span {
  start: number;
  end: number;
}

/** `from` is where the key starts, or in an array the value. `start` and `end` are the value's. */
interface Member extends Span {
  key: string | number;
  from: number;
}

/** The text with spaces in place of its comments, so that all else stands where it did. */
export function withoutComments(text: string): string {
  return text.replace(
    /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g,
    (token) => token[0] === '"' ? token : token.replace(/[^\r\n]/g, " "),
  );
}

function hasComment(text: string): boolean {
  return withoutComments(text) !== text;
}

function membersOf(written: string, container: Span): Member[] {
  const text = withoutComments(written);
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;
  const keyed = text[container.start] === "{";
  const members: Member[] = [];
  let [depth, start] = [0, 0];
  let key: RegExpExecArray | null = null;
  tokens.lastIndex = container.start + 1;
  for (let token; (token = tokens.exec(text)) && token.index < container.end - 1;) {
    if (keyed && key === null) {
      key = token;
      continue;
    }
    if (depth === 0) start = token.index;
    if (token[0] === "{" || token[0] === "[") depth++;
    else if (token[0] === "}" || token[0] === "]") depth--;
    if (depth > 0) continue;
    members.push({
      key: key ? JSON.parse(key[0]) : members.length,
      from: key?.index ?? start,
      start,
      end: tokens.lastIndex,
    });
    key = null;
  }
  return members;
}

/** Of two members with one key, the later counts, as in `JSON.parse`. */
function find(written: string, path: JsonPath): Member {
  const text = withoutComments(written);
  const start = text.length - text.trimStart().length;
  const top: Member = { key: "", from: start, start, end: text.trimEnd().length };
  return path.reduce((parent, step) => membersOf(text, parent).findLast(({ key }) => key === step)!, top);
}

function splice(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function gapBefore(text: string, at: number): string {
  return text.slice(text.slice(0, at).trimEnd().length, at);
}

function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function indentUnit(text: string): string {
  return /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
}

/** A value laid out to follow `gap`: on several lines when the gap starts a line, else on one. */
function render(text: string, gap: string, value: unknown): string {
  if (!gap.includes("\n")) return JSON.stringify(value);
  const margin = lineEnd(text) + gap.slice(gap.lastIndexOf("\n") + 1);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", margin);
}

/** The text of the value at the path, which must exist. */
export function textAt(text: string, path: JsonPath): string {
  const { start, end } = find(text, path);
  return text.slice(start, end);
}

export function replaceText(text: string, path: JsonPath, replacement: string): string {
  return splice(text, find(text, path), replacement);
}

export function replace(text: string, path: JsonPath, value: unknown): string {
  const member = find(text, path);
  return splice(text, member, render(text, gapBefore(text, member.from), value));
}

/** Adds a last member to the array at the path or, with a key, to the object. */
export function append(text: string, path: JsonPath, value: unknown, key?: string): string {
  const container = find(text, path);
  const member = (gap: string): string => gap + (key ? `${JSON.stringify(key)}: ` : "") + render(text, gap, value);
  const last = membersOf(text, container).at(-1);
  if (last) return splice(text, { start: last.end, end: last.end }, `,${member(gapBefore(text, last.from))}`);

  const inside = { start: container.start + 1, end: container.end - 1 };
  if (hasComment(text.slice(inside.start, inside.end))) {
    return splice(text, { ...inside, end: inside.start }, member(lineEnd(text) + indentUnit(text)));
  }
  const outer = path.length === 0 ? "\n" : gapBefore(text, container.from);
  if (!outer.includes("\n")) return splice(text, inside, member(""));
  const margin = lineEnd(text) + outer.slice(outer.lastIndexOf("\n") + 1);
  return splice(text, inside, member(margin + indentUnit(text)) + margin);
}

/** Removes the member at the path, with its comma. */
export function remove(text: string, path: JsonPath): string {
  const container = find(text, path.slice(0, -1));
  const members = membersOf(text, container);
  const at = members.findLastIndex(({ key }) => key === path.at(-1));
  const [previous, member, next] = [members[at - 1], members[at]!, members[at + 1]];
  const inside = { start: container.start + 1, end: container.end - 1 };
  const span = previous
    ? { start: previous.end, end: member.end }
    : next
    ? { start: member.from, end: next.from }
    : inside;
  const [before, after] = [text.slice(span.start, member.from), text.slice(member.end, span.end)];
  if (!hasComment(before) && !hasComment(after)) return splice(text, span, "");
  const around = (hasComment(before) ? before : "") + after;
  const comma = withoutComments(around).indexOf(",");
  return splice(text, span, comma === -1 ? around : around.slice(0, comma) + around.slice(comma + 1));
}
