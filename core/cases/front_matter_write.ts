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
