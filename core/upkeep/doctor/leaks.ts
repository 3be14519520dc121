// Secrets and private words that earlier versions wrote into files that git commits. It names places, never values.
import { join } from "@std/path";
import * as v from "valibot";
import { attempt } from "../../base/errors.ts";
import { findSecrets } from "../../base/secrets.ts";
import { listFolder } from "../../base/store/folders.ts";
import { listCases, PROMPT_FILE } from "../../cases/discover.ts";
import { SIDECAR_FILE } from "../../cases/sidecar.ts";
import { listTasks, TASK_FILE, TASKS_FOLDER } from "../../cases/task/task.ts";
import { readCaseFiles } from "../../cases/case.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { allRuleFiles } from "../../host/harness/harness.ts";
import { registryPath } from "../../inspect/inventory/registry.ts";
import { publicPart, sourcesOf } from "../../rules/ledger/append.ts";
import { projectRoot, readLedger } from "../../rules/ledger/ledger.ts";
import { type NewRow, ROW } from "../../rules/ledger/rows.ts";
import { historyPaths } from "../../measure/results_folder.ts";
import { blockSource, cites } from "../../rules/files/blocks.ts";
import { readRuleFiles } from "../../rules/files/rule_files.ts";
import { mapTexts, withoutSecrets } from "../../base/store/committed.ts";
import { readText } from "../../base/store/files.ts";
import { readSavedLines } from "../../base/store/lines.ts";
import { displayPath, realPath, statOf, userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { type Diagnosis, orOk, warning } from "./check.ts";
import { host } from "../../host/registry.ts";

/** Texts that we wrote. `place` may be shown, so it has no word of theirs. */
interface Written {
  path: string;
  place: string;
  texts: string[];
  isPrivate?: boolean;
}

const MOST_PLACES = 10;
const FOR_A_SECRET = "Put [redacted] in its place. If it was ever pushed, it must be rotated: git's history keeps it.";
const FOR_PRIVATE_WORDS = "Blank them in the ledger, and delete such cases and other lines. " +
  "A password among them must be rotated if it was pushed.";

function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => (texts.push(text), text));
  return texts;
}

function* linesOf(root: Root, path: string): Generator<Written & { value: Record<string, unknown> }> {
  if (!statOf(path)?.isFile) return;
  const decoder = new TextDecoder();
  let line = 0;
  for (const { bytes } of readSavedLines(path)) {
    const [text, place] = [decoder.decode(bytes ?? undefined), `${displayPath(root.dir, path)}:${++line}`];
    // A damaged line is committed all the same.
    const value = attempt(() => JSON.parse(text)) ?? text;
    yield { path, place, texts: textsIn(value), value: Object(value) };
  }
}

/** The page and the evidence of each learned skill. */
function learnedFiles(skills: string): string[] {
  return listFolder(skills).flatMap(({ name }) => {
    if (!statOf(join(skills, name, ".sidecar.json"))) return [];
    const notes = listFolder(join(skills, name, "references")).filter(({ isFile }) => isFile);
    return ["SKILL.md", ...notes.map((note) => join("references", note.name))].map((file) => join(skills, name, file));
  });
}

function written(root: Root): Written[] {
  const isPrivate = privacyIn(root);
  const named = (name: unknown): boolean => typeof name === "string" && isPrivate(userPath(root.dir, name));
  const { rules } = readLedger(root);
  const privateCases = rules.filter(({ origin, target }) => origin === "adopted" && named(target)).map(({ id }) => id);
  const givesAway = (name: unknown): boolean => privateCases.some((id) => cites(id, String(name)));

  const rows = [...linesOf(root, root.ledger)].map((line) => ({
    ...line,
    row: v.parse(v.fallback(ROW, null), line.value),
  }));
  const known = rows.flatMap(({ row }) => row && row.kind !== "correction" ? row as NewRow : []);
  const sources = new Map(sourcesOf(root, known).map((source, at) => [known[at]!, source]));
  const words = (row: NewRow): string => textsIn(row).join("");
  const ledger = rows.map(({ row, ...line }) => ({
    ...line,
    isPrivate: named(sources.get(row as NewRow)) && words(publicPart(row as NewRow)) !== words(row as NewRow),
  }));
  const history = Array.from(linesOf(root, historyPaths(root)[0]), (line) => (
    { ...line, texts: [], isPrivate: givesAway(line.value.case) }
  ));
  const registry = Array.from(linesOf(root, registryPath(root)), (line) => (
    { ...line, isPrivate: named(line.value.file) && !String(line.value.heading).startsWith("[private ") }
  ));
  const evals = displayPath(root.dir, root.evals);
  const cases = listCases(root).map(({ name, dir }) => ({
    path: join(dir, PROMPT_FILE),
    // The rest of its name may be made of the secret.
    place: `${evals}/${name.split("-")[0]}*`,
    texts: [...readCaseFiles(dir).values()],
    isPrivate: givesAway(name),
  }));
  const whole = (path: string, place: string): Written => ({ path, place, texts: [readText(path) ?? ""] });
  const tasks = listTasks(root).flatMap(({ dir }) => [TASK_FILE, SIDECAR_FILE].map((file) => join(dir, file)))
    .map((path) => whole(path, `${evals}/${TASKS_FOLDER}/*`));
  const blocks = readRuleFiles(root, allRuleFiles(root.dir)).flatMap(({ path, name, text, blocks }) =>
    blocks.map((block) => ({ path, place: `${name}:${block.line}`, texts: [blockSource(text, block)] }))
  );
  const learned = learnedFiles(join(root.dir, host.skillsFolder)).map((path) =>
    whole(path, displayPath(root.dir, path))
  );
  return [...ledger, ...history, ...registry, ...cases, ...tasks, ...blocks, ...learned]
    .map((one: Written) => ({ ...one, texts: one.texts.filter((text) => findSecrets(text).length > 0) }))
    .filter((one) => (one.isPrivate || one.texts.length > 0) && !isPrivate(one.path));
}

/** A warning that names the first places, or none when nothing was found. */
function warnOf(found: readonly Written[], what: string, fix: string): Diagnosis[] {
  const places = [...new Set(found.map(({ place }) => place))];
  const more = places.length > MOST_PLACES ? ` and ${places.length - MOST_PLACES} more` : "";
  return places.length === 0 ? [] : [warning(`${what} in ${places.slice(0, MOST_PLACES).join(", ")}${more}`, fix)];
}

export function checkLeaks(here: Root): Diagnosis[] {
  const root = projectRoot(here);
  const suspects = written(root);
  // A value that the project's own files hold is no leak of ours.
  const top = checkoutAt(root.dir)?.top ?? root.dir;
  const ours = [root.evals, ...suspects.map(({ path }) => path)].map((path) => displayPath(top, realPath(path)))
    .filter((name) => !/^(?:~|\/|\w:)/.test(name));
  const except = [...new Set(ours)];
  const secrets = suspects.filter(({ path, texts }) =>
    texts.some((text) => withoutSecrets(path, text, except) !== text)
  );
  const findings = [
    ...warnOf(secrets, "what looks like a secret is", FOR_A_SECRET),
    ...warnOf(suspects.filter(({ isPrivate }) => isPrivate), "words of a private file are", FOR_PRIVATE_WORDS),
  ];
  return orOk(findings, "no secret or private word in what trimwrit wrote for git");
}
