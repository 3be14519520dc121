import { join } from "@std/path";
import { isFixable } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { localDate } from "../../base/time.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { readExact, writeAtomic, writeIfAbsent } from "../../base/store/files.ts";
import { displayPath, userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import { openRoot, type Root, withRootLock } from "../../base/store/root.ts";
import { kindOf } from "../../base/store/folders.ts";
import { type Entry, type Found, readRegistry, registryPath, updateRegistry } from "./registry.ts";
import { findSections } from "./sections.ts";
import { harnessOf, type Repo } from "./walk.ts";

const EVALS_README = `# Cases

Each folder here is a case: a prompt, and graders that say whether Claude did the right thing.
\`trimwrit trim\` drafts cases for the rules that you already have, and \`trimwrit case\` makes one from a correction.
`;

export interface Adoption {
  registry: string;
  /** Every row, the gone ones too. */
  entries: Entry[];
  /** Surviving sections whose text has changed. */
  changed: number;
  /** What was missing, and so was created or would be. */
  skeleton: { ledger: boolean; evalsReadme: boolean };
  /** Why each file that was passed over could not be read. */
  skipped: string[];
}

function plan(root: Root, repo: Repo): Adoption {
  const skipped: string[] = [];
  const read = new Set<string>();
  const found = harnessOf(repo).paths.flatMap((path): Found[] => {
    const file = displayPath(root.dir, path);
    try {
      const sections = findSections(path, readExact(path) ?? "");
      read.add(file);
      return sections.map((section) => ({ ...section, file }));
    } catch (error) {
      if (!isFixable(error)) throw error;
      skipped.push(error.message);
      return [];
    }
  });
  const isPrivate = privacyIn(root);
  const committed = <T extends Found | Entry>(row: T): T => {
    const { file, heading } = row;
    if (!isPrivate(userPath(root.dir, file))) return { ...row, heading: withoutSecrets(registryPath(root), heading) };
    return heading.startsWith("[private ") ? row : { ...row, heading: `[private ${sha256(heading).slice(0, 8)}]` };
  };
  const wasNotRead = (file: string): boolean => !read.has(file) && kindOf(userPath(root.dir, file)) !== "missing";
  return {
    registry: registryPath(root),
    ...updateRegistry(readRegistry(root).map(committed), found.map(committed), wasNotRead, localDate()),
    skeleton: { ledger: kindOf(root.ledger) === "missing", evalsReadme: kindOf(root.evals) === "missing" },
    skipped,
  };
}

/** Brings a repository's registry up to date with its harness files, which it only reads. */
export function adoptRepo(repo: Repo, { dryRun }: { dryRun: boolean }): Adoption {
  const root = openRoot(repo.dir);
  if (dryRun) return plan(root, repo);
  return withRootLock(root, () => {
    const adoption = plan(root, repo);
    writeAtomic(adoption.registry, adoption.entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    writeIfAbsent(root.ledger, "");
    if (adoption.skeleton.evalsReadme) writeAtomic(join(root.evals, "README.md"), EVALS_README);
    return adoption;
  });
}
