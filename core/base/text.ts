/** Turns each run of whitespace into one space and trims the ends. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The first `words` lower-case ASCII words, joined by hyphens. May be empty. */
export function slug(text: string, words: number): string {
  return text.toLowerCase().split(/[^a-z0-9]+/).filter(Boolean).slice(0, words).join("-");
}

/** The text with no byte order mark and with LF line ends: the form that is parsed and hashed, never written back. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Splits into lines that keep their line ends, so that joining them gives back every byte. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
}

/** The items of a comma list, trimmed, with no empty one. */
export function commaList(text: string): string[] {
  return text.split(",").map((item) => item.trim()).filter(Boolean);
}

/** The words of a list that has white space between them. */
export function wordSet(list: string): Set<string> {
  return new Set(list.match(/\S+/g));
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  // A character is at most two code units, so this is enough to tell whether the line fits.
  const characters = [...oneLine(text).slice(0, (length + 1) * 2)];
  return characters.length <= length ? characters.join("") : `${characters.slice(0, length - 3).join("")}...`;
}

/** `1 run`, `2 runs`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Orders by code unit, which is the same on every machine, unlike `localeCompare`. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
