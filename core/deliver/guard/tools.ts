// Whether a guard names tools and a field that the client would ever send.
import type { Guard } from "../../rules/ledger/details.ts";
import { toolsOf } from "./match.ts";
import { functionsOf } from "../../host/registry.ts";

const { whyNoCallHas } = await functionsOf("names");

/** Why the guard could never fire on a tool that it names, as whole sentences, or null. */
export function whyNeverFires(guard: Guard): string | null {
  const names = guard.path ? [] : toolsOf(guard);
  return names.map((name) => whyNoCallHas(name, guard.field)).find(Boolean) ?? null;
}
