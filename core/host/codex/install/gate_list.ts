// Codex runs a hook only while its command is the one that the user trusted. So the command names no gate: they are
// listed beside it, under a key that the client ignores, and the hook reads them from there.
import { dirname, join } from "@std/path";
import { attempt, Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { type HookEvent, isRecord } from "../../event.ts";
import type { Scope } from "../../settings.ts";
import { codexConfigDir } from "../environment.ts";

export function hooksFile(scope: Scope, projectDir: string): string {
  return scope === "user" ? join(codexConfigDir(), "hooks.json") : join(projectDir, ".codex", "hooks.json");
}

/** The gates that are listed in a handler of ours. Empty for anyone else's. */
export function gatesOf(handler: unknown): string[] {
  if (!isRecord(handler) || !String(handler.command).includes(" gate --host codex --installed ")) return [];
  const { gates } = handler;
  return Array.isArray(gates) && gates.every((name) => typeof name === "string" && /^\w[\w-]*$/.test(name))
    ? gates
    : [];
}

function gatesIn(path: string): string[] {
  const listed = (): string[] =>
    Object.values<{ hooks?: unknown[] }[]>(JSON.parse(readText(path)!).hooks).flat()
      .flatMap(({ hooks = [] }) => hooks.flatMap(gatesOf));
  return attempt(listed) ?? [];
}

/** A project's hooks may come from any folder above the session's. */
export function listedGates(scope: Scope, { host, cwd }: HookEvent): string[] {
  const files = new Set([hooksFile(scope, host.projectDir || cwd)]);
  for (let dir = host.projectDir || cwd; dir !== dirname(dir);) files.add(hooksFile(scope, dir = dirname(dir)));
  if (scope !== "user") files.delete(hooksFile("user", ""));
  const gates = [...files].flatMap(gatesIn);
  if (gates.length > 0) return gates;
  throw new Refusal(`no gate is listed in the ${scope}'s hooks.json, so start a new session or run trimwrit doctor`);
}
