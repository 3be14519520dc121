import { headingOf, lineKinds } from "../base/markdown.ts";

/**
 * The lines under the first heading that starts with `name` (lower case), or null when there is none. Deeper headings
 * belong to it. Fenced code holds no heading, and is kept only on request.
 */
export function section(text: string, name: string, { code = false }: { code?: boolean } = {}): string[] | null {
  const lines = text.split("\n");
  const kinds = lineKinds(lines);
  const headings = lines.map((line, at) => kinds[at] === "prose" ? headingOf(line) : null);
  const titles = headings.map((heading) => heading?.text.toLowerCase().match(/\p{L}+/gu)?.join(" "));
  const exact = titles.indexOf(name);
  // A title such as "Files page redesign" is no Files section.
  const start = exact !== -1
    ? exact
    : titles.findIndex((title, at) => title?.startsWith(`${name} `) && headings[at]!.level > 1);
  if (start === -1) return null;
  const next = headings.findIndex((heading, at) => at > start && heading && heading.level <= headings[start]!.level);
  return lines.filter((_, at) => at > start && (next === -1 || at < next) && (code || kinds[at] === "prose"));
}

const PLACEHOLDER = /^(?:tbd|todo|unknown|none|n a|pending|not yet known|to be determined)?$/;

/** Whether the section says something: more than a comment, a `<hint>` or TBD. */
export function isFilledIn(text: string, name: string): boolean {
  return (section(text, name, { code: true }) ?? []).some((line) =>
    !headingOf(line) && !/^<.*>$/.test(line.trim()) &&
    !PLACEHOLDER.test(line.toLowerCase().match(/[\p{L}\d]+/gu)?.join(" ") ?? "")
  );
}
