import { fingerprint, type SessionStore } from "../../core/base/store/session.ts";

/** Handlers of one event start together, so a claim need not outlast the slowest start. */
const CLAIM_MS = 30_000;

/**
 * The gates that this handler is to run. A gate that is installed in two ways gets the same payload from two handlers,
 * and the first takes it. The same payload can also rightly come twice, as in a Stop retry, so handlers are counted.
 * Each appends a line, and the order of the lines decides: no lock is needed.
 */
export function claimGates(store: SessionStore, handler: string, payload: string, names: readonly string[]): string[] {
  const [event, self, now] = [fingerprint(payload), fingerprint(handler), Date.now()];
  const mine = `${event} ${self} ${now} ${Deno.pid} ${names.join(" ")}`;
  const lines = store.appendLine("claims.log", mine);
  const earlier = lines.slice(0, lines.lastIndexOf(mine)).filter((line) => line.startsWith(event));
  if (earlier.every((line) => line.startsWith(`${event} ${self}`))) return [...names];
  const claims = earlier.map((line) => line.split(" ")).filter(([, , at]) => now - Number(at) < CLAIM_MS);
  return names.filter((name) => {
    const byHandler = Map.groupBy(claims.filter((words) => words.includes(name)), ([, handler]) => handler);
    return [...byHandler.values()].every(({ length }) => length <= (byHandler.get(self)?.length ?? 0));
  });
}
