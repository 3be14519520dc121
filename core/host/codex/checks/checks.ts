// What is written in a rule file for Codex, and does not reach the model as it was meant to.
import { lineKinds } from "../../../base/markdown.ts";
import { displayPath, realPath } from "../../../base/store/paths.ts";
import { count } from "../../../base/text.ts";
import type { HostFinding, InstructionFile } from "../../harness/faults.ts";
import { isProse } from "../../harness/piece.ts";
import { Loader, resolveImport } from "../../shared/harness/loader.ts";
import { tokensOfSent } from "../../tokens.ts";
import { loadConfig } from "../settings.ts";

const LONG_MARKER = /^(<!--\s*trimwrit:\s+\S+\s+case\s+[^\s,]+),\s*[\d-]+\s*:/;

/** Each line outside a fence, with its number. */
function proseOf(text: string): [number, string][] {
  const lines = text.split("\n");
  return lineKinds(lines).flatMap((kind, at): [number, string][] => kind === "prose" ? [[at + 1, lines[at]!]] : []);
}

function cutOff(dir: string, { piece: { name, cutAt }, text }: InstructionFile): HostFinding[] {
  if (cutAt === undefined) return [];
  const { limit } = loadConfig(new Loader(dir));
  const lost = count(text.trimEnd().split("\n").length - cutAt + 1, "line");
  return [{
    file: name,
    line: cutAt,
    kind: "cut-off",
    message: `Codex stops reading here, and the model is not told: it misses the last ${lost}. ` +
      `The files from the top of the repository down may have ${limit} bytes together.`,
    remedy: "Shorten them, move sections to pages, or raise project_doc_max_bytes in config.toml.",
  }];
}

/** A line that tells the model to read the file, or that speaks of another client, works as it is. */
function unfollowedImports(dir: string, { piece, text }: InstructionFile, loaded: Set<string>): HostFinding[] {
  return proseOf(text).flatMap(([line, words]): HostFinding[] => {
    const prose = words.replace(/`[^`]*`/g, "`");
    if (/^(?: {4}(?!\s*[-*+] )|\s*<!--)/.test(words) || /\b(?:read|open|consult|claude|gemini)\s/i.test(prose)) {
      return [];
    }
    const idle = [...prose.matchAll(/(?<!\S)@(\S{1,500})/g)].map((match) => resolveImport(piece.path, match[1]!))
      .find(({ why, target }) => why === null && isProse(target) && !loaded.has(realPath(target)));
    return !idle ? [] : [{
      file: piece.name,
      line,
      kind: "sent-as-text",
      message: `Codex has no imports: it sends @${idle.written} as text, and not the file.`,
      remedy: `Put the file's words here, or say when to read ${displayPath(dir, idle.target)}.`,
    }];
  });
}

/** One finding for a file. The short form of a marker is the least that a rule can have, so it is none. */
function sentMarkers({ piece, text }: InstructionFile): HostFinding[] {
  const markers = proseOf(text).filter(([, words]) => LONG_MARKER.test(words));
  if (markers.length === 0) return [];
  const [line, first] = markers[0]!;
  const tokens = count(tokensOfSent(markers.map(([, words]) => words).join("\n")), "token");
  return [{
    file: piece.name,
    line,
    kind: "sent-as-text",
    message: `Codex sends comments, so the model reads the incident in ${count(markers.length, "marker")}: ` +
      `about ${tokens} on every request.`,
    remedy: `End each after its cases, as in ${LONG_MARKER.exec(first)![1]} -->. The ledger keeps the incident.`,
  }];
}

export function loadingFaults(dir: string, files: readonly InstructionFile[]): HostFinding[] {
  const sent = files.filter(({ piece }) => !piece.hidden && piece.kind === "instructions");
  const loaded = new Set(sent.map(({ piece }) => realPath(piece.path)));
  return sent.flatMap((file) => [
    ...cutOff(dir, file),
    ...[...unfollowedImports(dir, file, loaded), ...sentMarkers(file)]
      .filter(({ line }) => line < (file.piece.cutAt ?? Infinity)),
  ]);
}

export { unreviewed as reviewSettings } from "../../harness/faults.ts";
