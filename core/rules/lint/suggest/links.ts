import { dirname, relative, resolve } from "@std/path";
import { lineKinds } from "../../../base/markdown.ts";
import { realPath } from "../../../base/store/paths.ts";
import { textOrNote } from "../../../host/harness/piece.ts";

/** A code span, which is left alone, or what stands before a link's target, and that target. */
const TARGET = /`[^`\n]*`|(\]\(<?|\b(?:src|href)=")([^\s()<>"]+)/g;
const DIAGRAM_TARGET = /^(\s*click \w+ ")([^"]+)/;
const NOT_RELATIVE = /^(?:[a-z][a-z0-9+.-]*:|[/#~${])/i;

/** The way from one folder to a path, as a link writes it. */
export function route(folder: string, path: string): string {
  return relative(folder, path).replaceAll("\\", "/");
}

/** The text of a file in the folder `from`, with links that reach the same files from the folder `to`. */
export function relink(text: string, from: string, to: string): string {
  const back = route(to, from);
  if (back === "") return text;
  const rebase = (whole: string, before?: string, target?: string): string =>
    !target || NOT_RELATIVE.test(target) ? whole : `${before}${back}/${target.replace(/^\.\//, "")}`;
  const lines = text.split("\n");
  const kinds = lineKinds(lines);
  return lines.map((line, at) => line.replace(kinds[at] === "prose" ? TARGET : DIAGRAM_TARGET, rebase)).join("\n");
}

function anchorOf(title: string): string {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Whether `text` points at one of these headings: by a link, or by its title after "see" or in quotes. */
export function pointsAt(text: string, titles: readonly string[]): boolean {
  const anchors = new Set(titles.map(anchorOf));
  const pointers =
    /\]\([^\s()#]{0,200}#([^\s()]{1,200})\)|(?:\b[Ss]ee|under|[Ff]ollow)(?: the)? ["*\u201C]{1,2}([^"*\u201D\n]{3,80})/g;
  return [...text.matchAll(pointers)].some(([, link, quoted]) => anchors.has(anchorOf(link ?? quoted!)));
}

/** The links of these files to a heading of another, each with that one's real path. */
export function linksToHeadings(paths: readonly string[]): { target: string; link: string }[] {
  return paths.flatMap((path) =>
    [...(textOrNote(path, []) ?? "").matchAll(/(?:\]\(|\]: |`)([\w./-]{1,200}\.md)#([^\s()`]{1,200})/g)]
      .map(([, file, anchor]) => ({ target: realPath(resolve(dirname(path), file!)), link: `](#${anchor})` }))
  );
}

/** Whether it leans on the rest of its file: a link to a heading, a link by reference, a footnote, "see above". */
export function leansOnFile(text: string): boolean {
  return /\]\(#|^ {0,3}\[[^\]\n]{1,200}\]: |\[\^\w{1,20}\]|\b(?:see|described|listed|shown) (?:\w{1,20} ){0,3}above\b/im
    .test(text);
}
