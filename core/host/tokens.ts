const BYTES_PER_TOKEN = 2.35;

/** An estimate for text that is sent as it is. */
export function tokensOfSent(text: string): number {
  return Math.round(new TextEncoder().encode(text).length / BYTES_PER_TOKEN);
}

/** An estimate of what rule text adds to each request. Claude Code drops HTML comments that start a line. */
export function estimateTokens(text: string): number {
  return tokensOfSent(text.replace(/^<!--[^]*?(?:-->\n?|(?![^]))/gm, ""));
}

/** An estimate of the line that lists a skill or an agent in each request. */
export function listingTokens(name: string, description: string): number {
  return estimateTokens(`- ${name}: ${description}\n`);
}
