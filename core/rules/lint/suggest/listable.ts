// What the agent can list for itself: the folders, the scripts and the dependencies.
import { join } from "@std/path";
import { FENCE_MARK } from "../../../base/markdown.ts";
import { wordSet } from "../../../base/prose/words.ts";
import { entriesOf } from "../../../base/store/folders.ts";
import { count } from "../../../base/text.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { withoutLabels } from "../../remove/readable.ts";
import type { Node } from "../../units/nodes.ts";
import { isLeadIn } from "../../units/wording.ts";
import { cut, type Lines, overlap } from "../finding.ts";
import { textOf } from "../markdown/document.ts";
import { treesOf } from "../markdown/trees.ts";
import { parseManifest } from "../project/manifests.ts";
import { PACKAGE, RUNNERS } from "../project/tasks.ts";
import type { Movable } from "./move.ts";
import { pathsIn, type Reason } from "./needs.ts";
import { insists, orders } from "./orders.ts";
import type { Section } from "./outline.ts";
import { type Proposal, type Source, withIntroduction } from "./source.ts";

/** Words that a note can hold and still say no more than the name beside it. */
const FILLER = wordSet(`a an the all and or for of in to with run runs start execute project app application code source
  file files folder directory dir main entry point script scripts suite mode server local production check checks
  generate report issues automatically auto function functions helper helpers module modules definitions configuration
  documentation`);
const FEWEST = 3;
/** Here a list of scripts is an order to run them. */
const DUTY =
  /\b(?:before|after|must|always|required|every|order|steps?|verif\w+|checklist|only|when|first|then|releas\w+|deploy\w*|publish\w*)\b/i;
const CALL = /^(npm|pnpm|yarn|bun|deno|make|just) (?:run |task )?([\w:.-]+)$/;
const LOCKS: Record<string, string[]> = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
};

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether each word of the note is filler, or shares its start with a word of what is known anyway. */
function repeats(note: string, known: string): boolean {
  const words = wordsOf(known).filter(({ length }) => length > 1);
  const said = (word: string): boolean =>
    words.some((other) => word.slice(0, 4) === other.slice(0, 4) || (other.length > 2 && word.startsWith(other)));
  return !/[!\u26A0]/.test(note) && wordsOf(withoutLabels(note)).every((word) => FILLER.has(word) || said(word));
}

/** Each fenced block, and each unbroken list with bullets. */
function listsIn({ body }: Section): Node[][] {
  const lists: Node[][] = [];
  for (const [at, node] of body.entries()) {
    if (node.kind === "item" && body[at - 1]?.kind === "item") lists.at(-1)!.push(node);
    else if (node.kind === "item" || node.kind === "exhibit") lists.push([node]);
  }
  return lists.filter((list) => !list.some(({ numbered }) => numbered));
}

/** Each line as the thing that it names and the words about it. A comment alone names nothing. */
function rowsOf(text: string): { name: string; note: string }[] {
  const isFence = FENCE_MARK.test(text);
  const rows = text.split("\n").slice(isFence ? 1 : text.startsWith("|") ? 2 : 0, isFence ? -1 : undefined);
  return rows.filter((row) => row.trim()).map((row) => {
    if (isFence) return { name: row.split("#")[0]!.trim().replace(/^\$ /, ""), note: /#(.*)/.exec(row)?.[1] ?? "" };
    const [whole = "", name = "?"] = /`([^`]+)`/.exec(row) ?? /^\s*[-*+] \**([@\w][\w./-]*)/.exec(row) ?? [];
    return { name, note: row.replace(whole, " ") };
  });
}

function scriptEvidence({ folder, repository }: Source, text: string): string | null {
  const rows = rowsOf(text);
  const calls = rows.filter(({ name }) => name !== "");
  const tool = CALL.exec(calls[0]?.name ?? "")?.[1];
  if (!tool || calls.length < FEWEST) return null;
  // Without its lock file, only this list says which package manager to use.
  if (LOCKS[tool]?.every((name) => repository!.named(name).length === 0)) return null;
  const runner = RUNNERS.get(tool)!;
  const present = new Set(entriesOf(folder)?.map(({ name }) => name));
  const file = runner.files.find((name) => present.has(name));
  const written = file && textOrNote(join(folder, file), []);
  if (!written) return null;
  const [tasks, bodies] = [runner.tasksIn(written), runner === PACKAGE ? parseManifest(written)?.scripts : undefined];
  const names = calls.map(({ name }) => name).join(" ");
  const isPlain = rows.every(({ name, note }) => {
    if (name === "") return repeats(note, names);
    const [, own, script = ""] = CALL.exec(name) ?? [];
    return own === tool && tasks?.includes(script) && repeats(note, `${script} ${bodies?.[script] ?? ""}`);
  });
  if (!isPlain) return null;
  return `These ${calls.length} commands are all in ${file}, and nothing is said of them but their names`;
}

function dependencyEvidence({ folder }: Source, text: string, title: string): string | null {
  const rows = rowsOf(text);
  if (rows.length < FEWEST || !/dependenc|stack|librar|packages/i.test(title)) return null;
  const file = ["package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod"].find((file) => {
    const manifest = textOrNote(join(folder, file), [])?.toLowerCase() ?? "";
    const names = new Set(manifest.match(/[@\w][\w./-]*/g));
    return rows.every(({ name, note }) =>
      names.has(name.toLowerCase().split(/[<>=~ ]/)[0]!) && !/\p{L}/u.test(note.replace(/\bv(?=\d)/, ""))
    );
  });
  return file ? `These ${rows.length} dependencies are all in ${file}` : null;
}

function pathEvidence(source: Source, text: string, range: Lines): string | null {
  const rows = rowsOf(text);
  const isPlain = rows.length >= FEWEST && rows.every(({ name, note }) => note.match(/\w/) && repeats(note, name));
  if (!isPlain || pathsIn(source, range).length !== rows.length) return null;
  return `These ${rows.length} paths exist, and their notes only repeat their names`;
}

/** The lists to cut, and the trees whose notes know more than a listing does, to move. */
export function listable(source: Source): { cuts: Proposal[]; trees: Movable[] } {
  const { repository, lines, sections } = source;
  const [cuts, trees]: [Proposal[], Movable[]] = [[], []];
  if (!repository) return { cuts, trees };
  const drawn = treesOf(source, repository);
  for (const section of sections) {
    for (const list of listsIn(section)) {
      const own = { line: list[0]!.line, end: list.at(-1)!.end };
      const range = withIntroduction(section, list[0]!, list.at(-1)!);
      const before = section.body[section.body.indexOf(list[0]!) - 1];
      const after = section.body[section.body.indexOf(list.at(-1)!) + 1];
      const lead = before && overlap(before, range) ? before.words : "";
      const text = textOf(lines, own);
      const isReferredTo = /\b(?:above|below|these|following)\b/i.test(`${lead ? "" : before?.words} ${after?.words}`);
      if (isReferredTo || insists(textOf(lines, range)) || /[.!] |`/.test(lead) || (lead && !isLeadIn(lead))) continue;
      if (DUTY.test(`${section.title} ${lead}`)) continue;
      const rows = text.split("\n").filter((row) => !FENCE_MARK.test(row) && /[\w.]/.test(row)).length;
      const entries = drawn.find(({ fence, entries }) =>
        fence.language === "list"
          ? fence.line + 1 === own.line && entries.length === rows &&
            !entries.some(({ note }) => orders(note.replace(/^\W+/, "")))
          : fence.line === own.line
      )?.entries;
      const propose = (evidence: string): void => {
        const remedy = "Delete it: the agent can list this.";
        cuts.push({ kind: "listable", message: `${evidence}.`, remedy, change: cut(range) });
      };
      if (!entries) {
        const evidence = scriptEvidence(source, text) ?? dependencyEvidence(source, text, `${section.title} ${lead}`) ??
          pathEvidence(source, text, own);
        if (evidence) propose(evidence);
        continue;
      }
      const warns = (note: string): boolean =>
        insists(note.replace(/^\W+/, "")) || /generated|do not|\u26A0/i.test(note);
      if (orders(lead) || entries.some(({ note }) => warns(note))) continue;
      const named = entries.filter(({ name }) => !/^(?:\.\.\.|\u2026)$/.test(name));
      const found = named.filter(({ exists }) => exists).length;
      const paths = count(found, "path");
      if (found === named.length && entries.length === rows && entries.every(({ name, note }) => repeats(note, name))) {
        propose(`All ${paths} of this tree exist, and it says no more than their names`);
      } else if (found * 2 > named.length) {
        const reason: Reason = {
          kind: "reference",
          names: ["project layout", `${section.title} layout`],
          when: "to learn what the project's folders and files are for",
          evidence: `draws ${paths} that the agent can list, with notes that it needs only now and then`,
        };
        const whole = range.line <= section.heading ? [section] : [];
        trees.push({ ...range, subject: "This tree", reason, kept: [], sections: whole });
      }
    }
  }
  return { cuts, trees };
}
