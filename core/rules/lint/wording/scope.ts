// Where a line holds: which sessions load it, and whether its headings tie it to one place or occasion.
import { basename } from "@std/path";
import { isLocalName } from "../../../base/store/private.ts";
import type { Document } from "../markdown/document.ts";
import type { Repository } from "../project/repository.ts";

/** A path, a part of a system, a platform, an occasion, a procedure or a list of examples. */
const NARROW = new RegExp(
  "`|\\w[/_]\\w|\\w/|\\.[a-z]{1,4}\\b|^\\W*(?:\\d|(?:when|if|for|in|on|before|after|during|to|do|don.t|never|ask)\\b)|" +
    "\\b(?:packages?|services?|apps?|modules?|crates?|front-?end|back-?end|server|client|web|api|cli|ui|mobile|ios|" +
    "android|windows|linux|macos|python|typescript|javascript|rust|go|java|swift|ruby|legacy|exceptions?|staging|" +
    "production|steps?|phase|workflows?|process|procedure|checklist|releas\\w+|deploy\\w*|hotfix|how to|adding|" +
    "creating|updating|examples?|templates?|good|bad|option|mode)\\b|\\bagent\\W*$",
  "i",
);
const GENERAL =
  /^\W*(?:(?:general|global|core|key|important|critical|project|code|coding|final|other) )?(?:rules|conventions|guidelines|principles|standards|style|notes|reminders?|instructions|important|general|remember)\W*$/i;
const COMMON_FOLDERS = /^(?:tests?|testing|docs?|documentation|rules|commands|style|notes|config|scripts)$/i;

/** Whether a heading or a label may hold what is under it to one package, platform or occasion. */
export function isNarrow(title: string, repository: Repository | null): boolean {
  if (NARROW.test(title.replace(/\b(?:CLAUDE|AGENTS)\.md/i, ""))) return true;
  const name = title.replace(/[*:]/g, "").trim();
  return repository !== null && !COMMON_FOLDERS.test(name) &&
    [name, name.replaceAll(" ", "-")].flatMap((form) => repository.namedInAnyCase(form))
      .some((path) => repository.folders.has(path));
}

/** How the headings of two lines relate, once those that they share, and a file's title, are set aside. */
export function compareHeadings(
  first: readonly string[],
  later: readonly string[],
  repository: Repository | null,
): { same: boolean; narrow: boolean; firstIsGeneral: boolean; laterIsGeneral: boolean } {
  let shared = 0;
  while (shared < first.length && first[shared] === later[shared]) shared++;
  const [a, b] = [first.slice(shared), later.slice(shared)];
  return {
    same: a.length + b.length === 0,
    narrow: [...a, ...b].some((title) => isNarrow(title, repository)),
    firstIsGeneral: a.every((title) => GENERAL.test(title)),
    laterIsGeneral: b.every((title) => GENERAL.test(title)),
  };
}

/** Whether teammates lack the file. */
export function isPersonal({ piece }: Document, repository: Repository | null): boolean {
  if (piece.scope !== "project" || isLocalName(piece.path)) return true;
  const path = repository?.pathOf(piece.path);
  return repository !== null && (!path || !repository.lists(path));
}

export function isForAllAgents({ piece }: Document): boolean {
  return basename(piece.path) === "AGENTS.md";
}

/** Whether everyone who loads `later`, with any agent, has `first` loaded too. */
export function alwaysLoadsWith(first: Document, later: Document, repository: Repository | null): boolean {
  if (isPersonal(first, repository) || isPersonal(later, repository)) return false;
  if (first === later) return true;
  // An imported page has readers of its own, and may be imported by a personal file alone.
  if (!first.piece.always || isForAllAgents(later) || later.piece.kind === "import") return false;
  return first.piece.kind !== "import" || (isForAllAgents(first) && /^@(?:\.\/)?AGENTS\.md\s*$/m.test(later.text));
}
