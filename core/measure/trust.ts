// What a measurement would run on the user's machine.
import { join } from "@std/path";
import { sha256 } from "../base/hash.ts";
import { compareText } from "../base/text.ts";
import type { Case } from "../cases/case.ts";
import { OWN_GATE, type Stage } from "../host/client.ts";
import { realPath, statOf } from "../base/store/paths.ts";
import { type Trustable, untrusted } from "../base/trust.ts";
import { Refusal } from "../base/errors.ts";
import type { Root } from "../base/store/root.ts";
import type { Trial } from "./trial.ts";
import { host } from "../host/registry.ts";

/** The hash of every file under a folder. Results are left out, since a plugin often holds its own evals. */
function folderDigest(path: string, seen: Set<string> = new Set()): string {
  const info = statOf(path);
  if (!info?.isDirectory) return info?.isFile ? sha256(Deno.readFileSync(path)) : "";
  if (seen.has(realPath(path))) return "";
  seen.add(realPath(path));
  const names = Array.from(Deno.readDirSync(path), ({ name }) => name)
    .filter((name) => ![".git", ".trimwrit", ".DS_Store"].includes(name) && !/evals.results$/.test(join(path, name)));
  return sha256(JSON.stringify(names.sort(compareText).map((name) => [name, folderDigest(join(path, name), seen)])));
}

export function caseTrustables(testCase: Case): Trustable[] {
  // A run in a copy of the repository is confined, whatever tools the case lists.
  if (testCase.workspace) return [];
  const tools = testCase.tools.filter((tool) => !host.tools.confined.includes(tool));
  const powers = [
    ...tools.length > 0 ? [`may use ${tools.join(", ")}`] : [],
    ...testCase.plugins.map((plugin) => `loads the plugin ${plugin}`),
  ];
  if (powers.length === 0) return [];
  const digest = sha256(JSON.stringify([testCase.hash, ...testCase.plugins.map((plugin) => folderDigest(plugin))]));
  return [{ name: `case ${testCase.name}`, why: powers.join("; "), digest }];
}

export function stageTrustables(stage: Stage): Trustable[] {
  return stage.programs.map(({ path, text }) => ({
    name: path,
    why: "runs as a hook or a skill",
    digest: sha256(text),
  }));
}

/** The `without` arm is the `with` arm less something, so it has no program of its own. */
function trialTrustables(trial: Trial): Trustable[] {
  return [...caseTrustables(trial.case), ...stageTrustables(trial.stages.with).filter(({ name }) => name !== OWN_GATE)];
}

/** What the user must do before the cases of earlier deletions may be replayed, or null. */
export function whyUntrusted(trials: readonly Trial[]): string | null {
  const [waiting] = trials[0] ? untrusted(trials[0].root.dir, trials.flatMap(trialTrustables)) : [];
  return waiting ? `${waiting.name}, of an earlier deletion, can run programs: read it, then run trimwrit trust` : null;
}

/** Refuses, before anything is spent, trials that would run a program that the user has not allowed. */
export function requireTrust(root: Root, trials: readonly Trial[], targets: readonly string[]): void {
  const waiting = untrusted(root.dir, trials.flatMap(trialTrustables));
  if (waiting.length === 0) return;
  const list = waiting.map(({ name, why }) => `\n  ${name}: ${why}`).join("");
  throw new Refusal(
    `these can run programs on this machine, and are not trusted as they are now:${list}\n` +
      `Read them, then run in your own terminal: trimwrit trust --target ${targets.join(",")}`,
  );
}
