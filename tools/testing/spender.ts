import type { Client } from "../../core/host/client.ts";
import { Cap, Spender } from "../../core/host/spender.ts";

/** A silent spender for a scripted client. */
export function spenderOf(client: Client, maxUsd: number = Infinity): Spender {
  const { signal } = new AbortController();
  return new Spender({ client, model: "m", cap: new Cap(maxUsd), signal, onStatement() {} });
}
