import { host } from "./registry.ts";
import { estimateTokens, tokensOfSent } from "./tokens.ts";

/** An estimate of what rule text adds to each request of the current host. */
export function ruleTokens(text: string): number {
  return host.sendsComments ? tokensOfSent(text) : estimateTokens(text);
}
