// A counter is a file that grows by one byte: appends need no lock and are never lost, and a stat reads the total.
// Counters stay out of the skill's folder, which a team commits: one person's requests must not age another's skills.
// Hooks load this file, so it imports nothing heavy.
import { dirname, join, relative, SEPARATOR } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { resolvedPath } from "../../base/git/checkout.ts";
import { isMissing, statOf } from "../../base/store/paths.ts";
import { isSkillName, type Layer, type Layers, SIDECAR_FILE } from "./layers.ts";

/** Adds to the counter in this file. */
export function raise(path: string, amount: number = 1): void {
  const append = (): void => Deno.writeFileSync(path, new Uint8Array(amount), { append: true });
  try {
    append();
  } catch (error) {
    if (!isMissing(error)) throw error;
    Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    append();
  }
}

/** The counter in this file. */
export function total(path: string): number {
  return statOf(path)?.size ?? 0;
}

export function requestsPath(layer: Layer): string {
  return join(layer.state, "requests");
}

export function countsPath(layer: Layer, name: string, file: "uses" | "views" | "probation" | "" = ""): string {
  return join(layer.state, "counts", name, file);
}

/** A quick look, which the review repeats with care before it acts on a count. */
function looksOurs(layer: Layer, name: string): boolean {
  const path = join(layer.skills, name, SIDECAR_FILE);
  return isSkillName(name) &&
    ifReachable(() => statOf(path)?.isFile && Deno.readTextFileSync(path).includes('"trimwrit"')) === true;
}

/** Counts one turn in every layer. */
export function countRequest(layers: Layers): void {
  for (const layer of layers) raise(requestsPath(layer));
}

/** Counts an invocation, by the model or typed as `/name`, if the skill is a learned one. */
export function countUse(layers: Layers, name: string): void {
  const bare = name.trim().replace(/^\//, "");
  for (const layer of layers) if (looksOurs(layer, bare)) raise(countsPath(layer, bare, "uses"));
}

/** Counts a look at an absolute path, if it is in a learned skill's folder. */
export function countView(layers: Layers, path: string): void {
  const real = resolvedPath(path);
  for (const layer of layers) {
    const name = [layer.skills, layer.worktreeSkills]
      .map((folder) => folder === null ? "" : relative(resolvedPath(folder), real).split(SEPARATOR)[0]!)
      .find((name) => looksOurs(layer, name));
    if (name) raise(countsPath(layer, name, "views"));
  }
}
