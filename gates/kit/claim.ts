import { fingerprint, type SessionStore } from "../../core/store/session.ts";

/** Handlers of one event start together, so a claim need not outlast the slowest start. */
const CLAIM_MS = 30_000;

/** By event and gate: when it last came, and how often each handler has had it. */
type Claims = Record<string, { at: number; counts: Record<string, number> }>;

/**
 * The gates that this handler is to run. A gate that is installed in two ways gets the same payload from two handlers,
 * and the first takes it. The same payload can also rightly come twice, as in a Stop retry, so handlers are counted.
 */
export function claimGates(store: SessionStore, handler: string, payload: string, names: readonly string[]): string[] {
  const [event, self, now] = [fingerprint(payload), fingerprint(handler), Date.now()];
  const won: string[] = [];
  store.update<Claims>("claims", (stored = {}) => {
    const claims = Object.fromEntries(Object.entries(stored).filter(([, { at }]) => now - at < CLAIM_MS));
    for (const name of names) {
      const counts = claims[`${event} ${name}`]?.counts ?? {};
      const turn = (counts[self] ?? 0) + 1;
      if (Object.values(counts).every((other) => other < turn)) won.push(name);
      claims[`${event} ${name}`] = { at: now, counts: { ...counts, [self]: turn } };
    }
    return claims;
  });
  return won;
}
