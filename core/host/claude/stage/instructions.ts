import { dirname, relative } from "@std/path";
import { attempt } from "../../../base/errors.ts";
import { splitFrontMatter } from "../../../base/markdown.ts";
import { withSlashes } from "../../../base/platform.ts";
import { isInside, realPath, userPath } from "../../../base/store/paths.ts";
import { plainText } from "../../../base/text.ts";
import type { Personal, Target } from "../../client.ts";
import { isProse } from "../../harness/piece.ts";
import { withoutPunctuation } from "../../shared/harness/loader.ts";
import { MAX_HOPS, readInstructions } from "../harness/instructions.ts";
import type { Layout } from "./layout.ts";

/** The places that the client loads when a session starts. */
const LOADED_AT_START = /^(CLAUDE\.md|CLAUDE\.local\.md|\.claude\/CLAUDE\.md|\.claude\/rules\/.+\.md)$/;

/** Imports the targets that the client would load later or never, since a scratch folder has no code to lead it there. */
const LOADER = ".claude/rules/_imports.md";

/**
 * Seeds rule files, and what they import, so that all of them load when the session starts. Returns the number of
 * imports that it left out for being personal.
 */
export function stageInstructions(layout: Layout, targets: readonly Target[], personal?: Personal): number {
  const withheld = new Set<string>();
  const late = targets.map(({ path }) => placeOf(layout, path)).filter((place) => !LOADED_AT_START.test(place));
  if (late.length > 0) layout.seed({ path: LOADER, text: late.map((place) => `@${route(LOADER, place)}\n`).join("") });

  // Breadth first, so that a file is met by its shortest chain of imports.
  const queue = targets.map(({ path, text }) => ({ path, text, hops: 0, tested: false }));
  for (const { path, text, hops, tested } of queue) {
    const place = placeOf(layout, path);
    if (text === null || layout.files.has(place)) continue;
    if (!isProse(path)) {
      layout.seed({ path: place, text });
      continue;
    }
    // The client sends no front matter, and `paths:` there would hold the file back until a matching one is read.
    let { body } = splitFrontMatter(plainText(text));
    const { visible, imports } = readInstructions(body);
    for (const written of hops < MAX_HOPS ? imports : []) {
      const found = findImport(layout, path, written);
      const isTested = tested || (personal?.tested.includes(written) ?? false);
      // Also one that this machine lacks, so that the whole team gets the same count.
      const meant = found?.path ?? (isProse(written) ? userPath(dirname(realPath(path)), written) : null);
      // The path may be any word of a user's text, which need not be a valid name.
      if (meant !== null && !isTested && !layout.isTarget(meant) && attempt(() => personal?.isPersonal(meant))) {
        withheld.add(meant);
        continue;
      }
      if (found === null) continue;
      queue.push({ path: found.path, text: found.text, hops: hops + 1, tested: isTested });
      const moved = route(place, placeOf(layout, found.path));
      if (found.spelling.replace(/^\.\//, "") !== moved) {
        body = body.replaceAll(`@${found.spelling}`, () => `@${moved}`);
      }
    }
    // A text that opens with a horizontal rule must not pass for front matter.
    layout.seed({ path: place, text: body.startsWith("---") ? `\n${body}` : body });
    layout.visible.set(place, visible);
    if (visible !== "") layout.arrivals.push({ kind: "instructions", source: layout.nameOf(path), path: place });
  }
  return withheld.size;
}

/** Text that is only to be read stays out of the places where it would be obeyed, such as `.claude/settings.json`. */
function placeOf(layout: Layout, path: string): string {
  const place = layout.placeOf(path);
  if (LOADED_AT_START.test(place) || !/(^|\/)\./.test(place)) return place;
  return `.claude/imported/${place.replace(/^\.claude\/(?=global\/|outside\/)/, "").replace(/(^|\/)\./g, "$1_")}`;
}

function route(from: string, to: string): string {
  const path = withSlashes(relative(`/${dirname(from)}`, `/${to}`)).replaceAll(" ", "\\ ");
  return /^[\w.]/.test(path) ? path : `./${path}`;
}

function findImport(
  layout: Layout,
  importer: string,
  written: string,
): { path: string; text: string; spelling: string } | null {
  for (const spelling of new Set([written, withoutPunctuation(written)])) {
    const path = userPath(dirname(realPath(importer)), spelling.replaceAll("\\ ", " "));
    const text = layout.textOf(path);
    if (text === null) continue;
    // A cloned repository must not get a key file from elsewhere on the machine sent to the model.
    const real = realPath(path);
    if (/\.md$/i.test(real) || layout.isTarget(path) || isInside(realPath(layout.rootDir), real)) {
      return { path, text, spelling };
    }
  }
  return null;
}
