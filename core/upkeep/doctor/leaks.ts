// Secrets and private words that earlier versions wrote into files that git commits. It names places, never values.
import { join } from "@std/path";
import * as v from "valibot";
import { findSecrets } from "../../base/secrets.ts";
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
import { type Finding, orOk, warning } from "./check.ts";
import { host } from "../../host/registry.ts";

/** Texts that we wrote. `place` may be shown, so it has no word of theirs. */
interface Written {
  path: string;
  place: string;
  texts: string[];
  isPrivate?: boolean;
}

const MOST_PLACES = 10;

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
    let value: unknown = text;
    try {
      value = JSON.parse(text);
    } catch { /* A damaged line is committed all the same. */ }
    yield { path, place, texts: textsIn(value), value: Object(value) };
  }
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
  const cases = listCases(root).map(({ name, dir }) => ({
    path: join(dir, PROMPT_FILE),
    // The rest of its name may be made of the secret.
    place: `${displayPath(root.dir, root.evals)}/${name.split("-")[0]}*`,
    texts: [...readCaseFiles(dir).values()],
    isPrivate: givesAway(name),
  }));
  const tasks = listTasks(root).flatMap(({ dir }) => [TASK_FILE, SIDECAR_FILE].map((file) => join(dir, file)))
    .map((path) => ({
      path,
      place: `${displayPath(root.dir, root.evals)}/${TASKS_FOLDER}/*`,
      texts: [readText(path) ?? ""],
    }));
  const blocks = readRuleFiles(root, allRuleFiles(root.dir)).flatMap(({ path, name, text, blocks }) =>
    blocks.map((block) => ({ path, place: `${name}:${block.line}`, texts: [blockSource(text, block)] }))
  );
  const skills = join(root.dir, host.skillsFolder);
  const learned = (statOf(skills)?.isDirectory ? [...Deno.readDirSync(skills)] : []).flatMap(({ name }) => {
    const folder = join(skills, name, "references");
    if (!statOf(join(skills, name, ".sidecar.json"))) return [];
    const notes = statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile) : [];
    return [join(skills, name, "SKILL.md"), ...notes.map((note) => join(folder, note.name))]
      .map((path) => ({ path, place: displayPath(root.dir, path), texts: [readText(path) ?? ""] }));
  });
  return [...ledger, ...history, ...registry, ...cases, ...tasks, ...blocks, ...learned]
    .map((one: Written) => ({ ...one, texts: one.texts.filter((text) => findSecrets(text).length > 0) }))
    .filter((one) => (one.isPrivate || one.texts.length > 0) && !isPrivate(one.path));
}

function places(found: readonly Written[]): string {
  const all = [...new Set(found.map(({ place }) => place))];
  return all.slice(0, MOST_PLACES).join(", ") +
    (all.length > MOST_PLACES ? ` and ${all.length - MOST_PLACES} more` : "");
}

export function checkLeaks(here: Root): Finding[] {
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
  const words = suspects.filter(({ isPrivate }) => isPrivate);
  const findings = [];
  if (secrets.length > 0) {
    findings.push(warning(
      `what looks like a secret is in ${places(secrets)}`,
      "Put [redacted] in its place. If it was ever pushed, it must be rotated: git's history keeps it.",
    ));
  }
  if (words.length > 0) {
    findings.push(warning(
      `words of a private file are in ${places(words)}`,
      "Blank them in the ledger, and delete such cases and other lines. A password among them must be rotated if it was pushed.",
    ));
  }
  return orOk(findings, "no secret or private word in what trimwrit wrote for git");
}
