const BYTES_PER_TOKEN = 2.35;

/** An estimate of what rule text adds to each request. The client drops HTML comments that start a line. */
export function estimateTokens(text: string): number {
  const sent = text.replace(/^<!--[^]*?(?:-->\n?|(?![^]))/gm, "");
  return Math.round(new TextEncoder().encode(sent).length / BYTES_PER_TOKEN);
}
