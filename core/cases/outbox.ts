import type { Edges } from "./python_regex.ts";

/** The two ways to mark what goes out, as patterns. */
const BLOCKS = [
  { open: String.raw`-{3}\s*OUTBOX\s*-{3}`, close: String.raw`-{3}\s*END\s*OUTBOX\s*-{3}` },
  { open: "`{3} *outbox[^\\n`]*\\n", close: "`{3}" },
];

/** What an answer sends out: its marked blocks, then its `outbox` fences, joined by blank lines. */
export function outboxOf(answer: string): string {
  const contents: string[] = [];
  for (const block of BLOCKS) {
    const open = new RegExp(block.open, "gi");
    const close = new RegExp(block.close, "gi");
    while (open.test(answer)) {
      close.lastIndex = open.lastIndex;
      const end = close.exec(answer);
      if (end === null) break;
      contents.push(answer.slice(open.lastIndex, end.index).trim());
      open.lastIndex = close.lastIndex;
    }
  }
  return contents.filter(Boolean).join("\n\n");
}

// `claude plugin eval` has no outbox target. It is given the whole answer, and a pattern that starts inside a block.
const INTO_BLOCK = BLOCKS.map(({ open, close }) => `${open}(?=[^]*?${close})(?:(?!${close})[^])*?(?!${close})`);
const BEFORE = `(?:${INTO_BLOCK.join("|")})(?:`;

/** Anchors that hold at the ends of a block's contents, whether or not the rest of the answer is around them. */
export const OUTBOX_EDGES: Edges = {
  start: `(?:^|(?<=(?:${BLOCKS.map(({ open }) => open).join("|")})\\s*)(?!\\s))`,
  end: `(?:$|(?<!\\s)(?=\\s*(?:${BLOCKS.map(({ close }) => close).join("|")})))`,
};

/** A pattern for a whole answer that matches where `source` matches in its outbox. */
export function confineToOutbox(source: string): string {
  return `${BEFORE}${source})`;
}

/** Undoes `confineToOutbox`. Null when the pattern is not of that form. */
export function confinedPattern(source: string): string | null {
  return source.startsWith(BEFORE) && source.endsWith(")") ? source.slice(BEFORE.length, -1) : null;
}
