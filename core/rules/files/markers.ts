import { oneLine } from "../../base/text.ts";

/** What the line above a rule says. The short form has no date and no incident. */
export interface Marker {
  rule: string;
  cases: string[];
  date: string | null;
  incident: string | null;
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|markdown)$/i.test(path);
}

/** The items of `0007+0009`. */
export function caseList(text: string): string[] {
  return text.split("+").map((item) => item.trim()).filter(Boolean);
}

/** Reads a marker from anywhere in a line but a code span. `words` is what else the line says. */
export function parseMarker(line: string): { marker: Marker; words: string } | null {
  const head = /trimwrit:\s+(\S+)\s+case\s+/.exec(line);
  if (!head) return null;
  const before = line.slice(0, head.index);
  if ((before.match(/`+/g)?.length ?? 0) % 2 === 1) return null;
  const rest = line.slice(head.index + head[0].length);
  const listEnd = rest.search(/,|-->|$/);
  const cases = caseList(rest.slice(0, listEnd));
  const dated = /^,\s*([\d-]+)\s*:/.exec(rest.slice(listEnd));
  if (cases.length === 0 || (!dated && rest[listEnd] === ",")) return null;
  // An incident may hold an arrow, so it is the last one that closes the comment.
  const closer = !dated ? listEnd : before.includes("<!--") ? rest.lastIndexOf("-->") : -1;
  const end = closer === -1 ? rest.length : closer;
  const incident = dated && rest.slice(listEnd + dated[0].length, end).trim();
  const words = `${before.trimEnd().replace(/(?:<!--|#|\/\/)$/, "").trim()} ${rest.slice(end + 3).trim()}`.trim();
  return { marker: { rule: head[1]!, cases, date: dated?.[1] ?? null, incident }, words };
}

export function isEndMarker(line: string): boolean {
  return /^(?:<!--\s*\/trimwrit\s*-->|#\s*\/trimwrit)$/.test(line.trim());
}

/** An incident as a marker can hold it: on one line, with nothing that opens or closes a comment. */
export function markerSafe(incident: string): string {
  return oneLine(incident).replace(/(--!?)>/g, "$1 >").replaceAll("<!--", "< !--");
}

/** A whole block with LF line ends and none after the end marker, in the comment syntax of the file. */
export function formatBlock(path: string, { rule, cases, date, incident }: Marker, text: string): string {
  const comment = (words: string): string => isMarkdown(path) ? `<!-- ${words} -->` : `# ${words}`;
  const story = date === null ? "" : `, ${date}: ${incident}`;
  return [comment(`trimwrit: ${rule} case ${cases.join("+")}${story}`), text, comment("/trimwrit")].join("\n");
}
