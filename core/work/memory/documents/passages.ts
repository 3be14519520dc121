// Cuts a document into passages. It runs in hooks too, where a Markdown parser is too slow to load.
import { headingOf, lineKinds, splitFrontMatter } from "../../../base/markdown.ts";
import { redact } from "../../../base/redact.ts";
import { excerpt } from "../../../base/text.ts";
import { join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { isInside, realPath, statOf } from "../../../base/store/paths.ts";

/** A section, or a part of a long one. Secrets are redacted. */
export interface Passage {
  /** Where the text starts, from 1. */
  line: number;
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
}

/** In characters. A passage is given whole, so this bounds what a prompt pays for one. */
export const LONGEST_PASSAGE = 700;
const LONGEST_HEADING = 80;

/** The marks that underline a heading, from the outermost level in. */
const UNDERLINES = "=-~^*";

const KEY_HEADER = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/;

/** What follows the header: base64, a field such as `Proc-Type: 4`, a blank line or the footer. */
const KEY_LINE = /^(?:\S*$|[A-Z][\w-]*: |-----END )/;

interface Heading {
  level: number;
  title: string;
  lines: number;
}

function isRule(line: string): boolean {
  const marks = line.trim();
  return marks.length >= 3 && UNDERLINES.includes(marks[0]!) && marks === marks[0]!.repeat(marks.length);
}

function headingAt(lines: readonly string[], at: number): Heading | null {
  const [before = "", line = "", next = ""] = [lines[at - 1], lines[at], lines[at + 1]];
  // AsciiDoc writes equals signs where Markdown has number signs.
  const marked = headingOf(line.replace(/^ {0,3}=+/, (signs) => signs.replaceAll("=", "#")));
  if (marked?.text) return { level: marked.level, title: marked.text, lines: 1 };
  if (!line.trim() || isRule(line) || !isRule(next) || (before.trim() && !isRule(before))) return null;
  return { level: UNDERLINES.indexOf(next.trim()[0]!) + 1, title: line, lines: 2 };
}

/** Blanks front matter and comments that start a line, which a reader of the page does not see. */
function visibleLines(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trimEnd());
  const { head, body } = splitFrontMatter(text.trimStart());
  if (/^[\w-]+:/.test(head)) lines.fill("", 0, text.slice(0, text.length - body.length).trimEnd().split("\n").length);
  const kinds = lineKinds(lines);
  let hidden = false;
  return lines.map((line, at) => {
    hidden ||= kinds[at] === "prose" && line.trimStart().startsWith("<!--");
    if (!hidden) return line;
    hidden = !line.includes("-->");
    return hidden ? "" : line.slice(line.indexOf("-->") + 3);
  });
}

/** Runs of lines, each at most a passage long. They end at a blank line where there is one, and else at any line. */
function* piecesOf(lines: readonly string[], from: number, to: number): Generator<{ line: number; text: string }> {
  for (let start = from; start < to;) {
    if (!lines[start] || isRule(lines[start]!)) {
      start++;
      continue;
    }
    let [end, size, gap] = [start + 1, lines[start]!.length, 0];
    for (; end < to && (size += lines[end]!.length + 1) <= LONGEST_PASSAGE; end++) if (!lines[end]) gap = end;
    if (end < to && lines[end] && gap) end = gap;
    for (const text of wrapped(lines.slice(start, end).join("\n").trim())) yield { line: start + 1, text };
    start = end;
  }
}

/** A paragraph that is one long line is cut after a sentence, or failing that a word. */
function* wrapped(text: string): Generator<string> {
  let start = 0;
  while (text.length - start > LONGEST_PASSAGE) {
    const window = text.slice(start, start + LONGEST_PASSAGE);
    const sentence = window.lastIndexOf(". ") + 2;
    const length = sentence > LONGEST_PASSAGE / 2 ? sentence : window.lastIndexOf(" ") + 1 || LONGEST_PASSAGE;
    yield window.slice(0, length).trim().toWellFormed();
    start += length;
  }
  yield text.slice(start).trim().toWellFormed();
}

/** Redacts line by line, which keeps their numbers. The body of a private key becomes blank lines. */
function redacted(text: string): string {
  let inKey = false;
  return text.split("\n").map((line) => {
    const hidden = inKey && KEY_LINE.test(line.replace(/^[\s>]+/, "").trimEnd());
    inKey = (hidden || KEY_HEADER.test(line)) && !line.includes("-----END ");
    return hidden ? "" : redact(line);
  }).join("\n");
}

/** The passages of a Markdown, reStructuredText, AsciiDoc or plain text with LF line ends. */
export function passagesOf(text: string): Passage[] {
  const lines = visibleLines(redacted(text));
  // In reStructuredText a row of tildes underlines a title, and must not open a fence.
  const kinds = lineKinds(lines.map((line, at) => line.startsWith("~") && headingAt(lines, at - 1) ? "" : line));
  const passages: Passage[] = [];
  let trail: Heading[] = [];
  let start = 0;
  for (let at = 0; at <= lines.length; at++) {
    const heading = kinds[at] === "prose" ? headingAt(lines, at) : null;
    if (heading === null && at < lines.length) continue;
    const headings = trail.map(({ title }) => excerpt(title, LONGEST_HEADING).replace(/ #+$/, ""));
    for (const piece of piecesOf(lines, start, at)) if (piece.text) passages.push({ ...piece, headings });
    if (heading === null) break;
    trail = [...trail.filter(({ level }) => level < heading.level), heading];
    start = at + heading.lines;
    at = start - 1;
  }
  return passages;
}

const LARGEST_DOCUMENT = 1024 * 1024;

/** The passages that a file of the checkout `top` holds now. Throws `Refusal` for one that cannot be a document. */
export function readPassages(top: string, file: string): Passage[] {
  const path = join(top, file);
  const info = statOf(path);
  if (!info?.isFile) return [];
  // A cloned repository must not be able to send the user's other files to the model.
  if (!isInside(realPath(top), realPath(path))) throw new Refusal(`${file} is a link to a file outside the project.`);
  if (info.size > LARGEST_DOCUMENT) throw new Refusal(`${file} is over the limit of 1 MiB for a document. Split it.`);
  return passagesOf(readText(path) ?? "");
}

/** What the index keeps of a passage, under `@` and its position: enough to find it again in its file. */
export interface Pointer {
  file: string;
  print: string;
}
