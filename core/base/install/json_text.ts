// Edits of valid JSON text that keep every comment, and every byte outside the member in question. `remove` exactly
// undoes `append`.

/** Keys and indexes, from the top. */
export type JsonPath = readonly (string | number)[];

interface Span {
  start: number;
  end: number;
}

/** A value. `from` is where its key starts, if it has one, and `line` counts from 1. */
interface Member extends Span {
  from: number;
  line: number;
  members: Member[];
  /** Of an object. Of two members with one key, the later counts, as in `JSON.parse`. */
  byKey?: Map<string, Member>;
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

/** The top value, with all that it holds. */
function treeOf(text: string): Member {
  const whole: Member = { from: 0, start: 0, end: text.length, line: 1, members: [] };
  const open = [whole];
  let line = 1;
  let key: RegExpExecArray | undefined;
  for (const match of withoutComments(text).matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]\n]|[^\s"{}[\],:]+/g)) {
    const [token, start, parent] = [match[0], match.index, open.at(-1)!];
    if (token === "\n") line++;
    else if (token === "}" || token === "]") open.pop()!.end = start + 1;
    else if (parent.byKey && !key) key = match;
    else {
      const member: Member = { from: key?.index ?? start, start, end: start + token.length, line, members: [] };
      parent.members.push(member);
      if (key) parent.byKey!.set(JSON.parse(key[0]), member);
      key = undefined;
      if (token === "{") member.byKey = new Map();
      if (token === "{" || token === "[") open.push(member);
    }
  }
  return whole.members[0]!;
}

function memberOf(parent: Member, step: string | number): Member | undefined {
  return typeof step === "number" ? parent.members[step] : parent.byKey?.get(step);
}

function find(text: string, path: JsonPath): Member {
  return path.reduce((parent, step) => memberOf(parent, step)!, treeOf(text));
}

/** Tells the line on which a value starts. A key that is missing has the line of the object that lacks it. */
export function lineFinder(text: string): (path: JsonPath) => number {
  const top = treeOf(text);
  const lineAt = (parent: Member, [step, ...rest]: JsonPath): number => {
    const member = step === undefined ? undefined : memberOf(parent, step);
    return member ? lineAt(member, rest) : parent.line;
  };
  return (path) => lineAt(top, path);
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
  const last = container.members.at(-1);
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
  const { members } = container;
  const at = members.indexOf(memberOf(container, path.at(-1)!)!);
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
