// `.trimwrit/rules.jsonl`: one row for every section that a repository's harness files have ever had.
import { join } from "@std/path";
import * as v from "valibot";
import { Refusal, unlessFixable } from "../../base/errors.ts";
import { idDigits } from "../../base/numbers.ts";
import { redact } from "../../base/redact.ts";
import { readJsonl } from "../../base/store/jsonl.ts";
import { openRoot, type Root, withRootLock } from "../../base/store/root.ts";
import { findSections, type Section } from "./sections.ts";
import { harnessOf, type Repo } from "./walk.ts";
import { displayPath, fromHome, userPath } from "../../base/store/paths.ts";
import { kindOf } from "../../base/store/folders.ts";
import { localDate } from "../../base/time.ts";
import { privacyIn } from "../../base/store/private.ts";
import { readExact, writeAtomic, writeIfAbsent } from "../../base/store/files.ts";
import { sha256 } from "../../base/hash.ts";
import { withoutSecrets } from "../../base/store/committed.ts";

/** Loose, since the file is rewritten whole and a key from a later version must come through. */
const ENTRY = v.looseObject({
  id: v.pipe(v.string(), v.regex(/^A\d{1,9}$/)),
  file: v.string(),
  heading: v.string(),
  sha256: v.string(),
  status: v.picklist(["adopted", "promoted", "gone"]),
  rules: v.optional(v.array(v.string())),
});

type Entry = v.InferOutput<typeof ENTRY>;

/** A section, and its file's path from the repository. */
type Found = Section & { file: string };

export function registryPath(root: Root): string {
  return join(root.data, "rules.jsonl");
}

/** The registry's rows. Refuses a damaged line, which a rewrite would lose. */
export function readRegistry(root: Root): Entry[] {
  return [...readJsonl(registryPath(root), ENTRY, ({ path, line, reason }) => {
    throw new Refusal(`${path}: line ${line} is damaged (${reason}). Mend or delete that line.`);
  })];
}

function numberOf({ id }: Entry): number {
  return Number(id.slice(1));
}

/** Equal headings in one file are told apart by their text first, and then by their order. */
function match(entries: readonly Entry[], found: readonly Found[]): Map<Found, Entry> {
  const byHeading = ({ file, heading }: Entry | Found): string => `${file}\n${redact(heading)}`;
  const byText = (one: Entry | Found): string => `${byHeading(one)}\n${one.sha256}`;
  const matches = new Map<Found, Entry>();
  const free = new Set([...entries.filter(({ status }) => status !== "gone"), ...entries]);
  for (const key of [byText, byHeading]) {
    const waiting = Map.groupBy([...free].reverse(), key);
    for (const section of found) {
      const entry = matches.has(section) ? undefined : waiting.get(key(section))?.pop();
      if (!entry) continue;
      matches.set(section, entry);
      free.delete(entry);
    }
  }
  return matches;
}

/**
 * The registry as of today, sorted by id, and how many surviving sections have new text. A row whose section is not
 * among `found` is gone, unless its file is one that `wasNotRead`.
 */
function updateRegistry(
  entries: readonly Entry[],
  found: readonly Found[],
  wasNotRead: (file: string) => boolean,
): { entries: Entry[]; changed: number } {
  const today = localDate();
  let highest = entries.reduce((most, entry) => Math.max(most, numberOf(entry)), 0);
  const used = new Set<string>();
  // A merge can give two sections one id. The first keeps it.
  const claim = (wanted: string | undefined): string => {
    const id = wanted === undefined || used.has(wanted) ? `A${idDigits(++highest)}` : wanted;
    used.add(id);
    return id;
  };
  const matches = match(entries, found);
  const present = found.map((section): Entry => {
    const { file, heading, start, end, sha256, rules } = section;
    const old = matches.get(section);
    const row: Entry = {
      id: claim(old?.id),
      file,
      heading: redact(heading),
      start,
      end,
      lines: end - start + 1,
      sha256,
      status: rules.length > 0 ? "promoted" : "adopted",
      rules: rules.length > 0 ? rules : undefined,
      case: old?.case ?? null,
      adopted: old?.adopted ?? today,
      seen: today,
    };
    return { ...row, ...Object.fromEntries(Object.entries(old ?? {}).filter(([key]) => !Object.hasOwn(row, key))) };
  });
  const matched = new Set(matches.values());
  const absent = entries.filter((entry) => !matched.has(entry)).map((entry): Entry => ({
    ...entry,
    id: claim(entry.id),
    ...wasNotRead(entry.file) ? {} : { status: "gone", rules: undefined, seen: today },
  }));
  return {
    entries: [...present, ...absent].sort((a, b) => numberOf(a) - numberOf(b)),
    changed: [...matches].filter(([section, entry]) => section.sha256 !== entry.sha256).length,
  };
}

const EVALS_README = `# Cases

Each folder here is a case: a prompt, and graders that say whether Claude did the right thing.
\`trimwrit trim\` drafts cases for the rules that you already have, and \`trimwrit case\` makes one from a correction.
`;

export const COUNTS = ["harness_files", "units", "adopted", "promoted", "gone", "changed"] as const;

/** `units` are all rows, the gone ones too. `changed` are the surviving sections whose text has changed. */
export type AdoptedCounts = Record<typeof COUNTS[number], number>;

/** Paths start from the home folder. */
export interface Adoption extends AdoptedCounts {
  repo: string;
  registry: string;
  /** What was missing, and so was created or would be. */
  skeleton: { ledger: boolean; evals_readme: boolean };
}

/** `skipped` says why each file that was passed over could not be read. */
type Plan = { adoption: Adoption; entries: Entry[]; skipped: string[] };

function plan(root: Root, repo: Repo): Plan {
  const skipped: string[] = [];
  const read = new Set<string>();
  const found = harnessOf(repo).paths.flatMap((path): Found[] => {
    const file = displayPath(root.dir, path);
    const text = unlessFixable(() => readExact(path) ?? "", (reason) => void skipped.push(reason));
    if (text === undefined) return [];
    read.add(file);
    return findSections(path, text).map((section) => ({ ...section, file }));
  });
  const isPrivate = privacyIn(root);
  const committed = <T extends Found | Entry>(row: T): T => {
    const { file, heading } = row;
    if (!isPrivate(userPath(root.dir, file))) return { ...row, heading: withoutSecrets(registryPath(root), heading) };
    return heading.startsWith("[private ") ? row : { ...row, heading: `[private ${sha256(heading).slice(0, 8)}]` };
  };
  const wasNotRead = (file: string): boolean => !read.has(file) && kindOf(userPath(root.dir, file)) !== "missing";
  const { entries, changed } = updateRegistry(readRegistry(root).map(committed), found.map(committed), wasNotRead);
  const having = (wanted: Entry["status"]): number => entries.filter(({ status }) => status === wanted).length;
  const adoption = {
    repo: fromHome(repo.dir),
    harness_files: repo.files.length,
    units: entries.length,
    adopted: having("adopted"),
    promoted: having("promoted"),
    gone: having("gone"),
    changed,
    registry: fromHome(registryPath(root)),
    skeleton: { ledger: kindOf(root.ledger) === "missing", evals_readme: kindOf(root.evals) === "missing" },
  };
  return { adoption, entries, skipped };
}

/** Brings a repository's registry up to date with its harness files, which it only reads. */
export function adoptRepo(repo: Repo, dryRun: boolean): Plan {
  const root = openRoot(repo.dir);
  if (dryRun) return plan(root, repo);
  return withRootLock(root, () => {
    const planned = plan(root, repo);
    writeAtomic(registryPath(root), planned.entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    writeIfAbsent(root.ledger, "");
    if (planned.adoption.skeleton.evals_readme) writeAtomic(join(root.evals, "README.md"), EVALS_README);
    return planned;
  });
}
