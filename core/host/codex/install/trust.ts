// Which hooks the user has trusted. It only reads: trust is theirs to give, in the client.
import { sha256 } from "../../../base/hash.ts";
import type { Row } from "../../shared/install/hook_table.ts";
import { type Table, tableAt } from "../settings.ts";

export const HOW_TO_TRUST = 'Start codex in a terminal, and trust them at "Hooks need review" or in /hooks.';
export const DEFAULT_TIMEOUT_SECONDS = 600;

/** The key that switches all hooks off, if this config sets one. */
export function offSwitch(config: Table): string | undefined {
  const key = ["hooks", "codex_hooks"].find((key) => tableAt(config, "features")[key] === false);
  return key && `features.${key} = false`;
}

/** The client knows a hook by its file and position, and trusts a hash of what it runs, with the keys sorted. */
export function identityOf(file: string, { event, group, handler, path }: Row): { key: string; hash: string } {
  const name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const { command, statusMessage, timeout = DEFAULT_TIMEOUT_SECONDS } = handler;
  const hooks = [{ async: handler.async === true, command, statusMessage, timeout, type: "command" }];
  const hashed = JSON.stringify({ event_name: name, hooks, matcher: group.matcher });
  return { key: `${file}:${name}:${path[2]}:${path[4]}`, hash: `sha256:${sha256(hashed)}` };
}

export function isTrusted(config: Table, file: string, row: Row): boolean {
  const { key, hash } = identityOf(file, row);
  const state = tableAt(config, "hooks", "state", key);
  return state.trusted_hash === hash && state.enabled !== false;
}
