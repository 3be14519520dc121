// Skills, commands and agents: the model is given a line on each, and the rest when it asks.
import { basename, dirname, join, relative, SEPARATOR } from "@std/path";
import { checkoutAt } from "../../../base/git/checkout.ts";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { isInside } from "../../../base/store/paths.ts";
import { ancestorsOf, type LoadedPiece, markdownUnder } from "../../harness/piece.ts";
import { readHead } from "../../shared/harness/head.ts";
import type { Loader, Start } from "../../shared/harness/loader.ts";
import { listingTokens } from "../../tokens.ts";
import { claudeConfigDir } from "../environment.ts";

type Entry = Start & { title: string };

function entriesIn(folder: string, scope: Entry["scope"]): Entry[] {
  const skills = (entriesOf(join(folder, "skills")) ?? []).map(({ name }) => join(folder, "skills", name, "SKILL.md"));
  const commands = join(folder, "commands");
  return [
    ...skills.map((path): Entry => ({ path, kind: "skill", scope, title: basename(dirname(path)) })),
    ...markdownUnder(commands).map((path): Entry => {
      const title = relative(commands, path).slice(0, -".md".length).replaceAll(SEPARATOR, ":");
      return { path, kind: "command", scope, title };
    }),
    ...markdownUnder(join(folder, "agents")).map((path): Entry => ({ path, kind: "agent", scope, title: "" })),
  ];
}

/** Of two skills with one name the user's is listed, and of two agents the project's. */
export function loadDescriptions(loader: Loader): LoadedPiece[] {
  const { top, mainTop } = checkoutAt(loader.dir) ?? {};
  // A worktree with no skills of its own gets those of its main checkout.
  const borrows = top && mainTop && mainTop !== top && kindOf(join(top, ".claude", "skills")) === "missing";
  const borrowed = borrows ? entriesIn(join(mainTop, ".claude"), "parent") : [];
  const parents = ancestorsOf(loader.dir).filter((folder) => top === undefined || isInside(top, folder));
  const entries = [
    ...entriesIn(claudeConfigDir(), "user"),
    ...entriesIn(join(loader.dir, ".claude"), "project"),
    ...parents.flatMap((folder) => entriesIn(join(folder, ".claude"), "parent")),
    ...borrowed.filter(({ kind }) => kind === "skill"),
  ];
  const listed = new Map<string, LoadedPiece | null>();
  for (const { path, kind, scope, title } of entries) {
    const text = loader.text(path);
    if (text === null) continue;
    const { name, description, whenToUse, always, hidden, body } = readHead(text);
    if (kind === "agent" && (name === "" || description === "")) continue;
    const key = kind === "agent" ? `agent ${name}` : `skill ${title}`;
    if (listed.has(key) && !(kind === "agent" && scope === "project")) continue;
    const summary = description || body.trimStart().split("\n", 1)[0]!.replace(/^#+ /, "");
    const tokens = listingTokens(title || name, whenToUse ? `${summary} - ${whenToUse}` : summary);
    listed.set(key, hidden ? null : { ...loader.piece({ path, kind, scope }, tokens), always });
  }
  return [...listed.values()].filter((piece) => piece !== null);
}
