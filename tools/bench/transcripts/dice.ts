const NOUNS = ("order basket lexer index mailer gateway journal import ticket digest worker account filter voucher " +
  "layout runner backup payout member review").split(" ");
const VERBS = "read split format check drain combine locate pack request store".split(" ");

/** Seeded choices, and a clock that moves by them. */
export class Dice {
  #state: number;

  constructor(seed: number, public clock: number) {
    this.#state = Math.imul(seed, 0x9e3779b1) || 1;
  }

  /** From 0 up to 1, by xorshift. */
  roll(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.roll() < probability;
  }

  int(least: number, most: number): number {
    return least + Math.floor(this.roll() * (most - least + 1));
  }

  /** Even on a log scale, as sizes are: many small and a few large. */
  spread(least: number, most: number): number {
    return Math.round(least * (most / least) ** this.roll());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)]!;
  }

  hex(length: number): string {
    return Array.from({ length }, () => this.int(0, 15).toString(16)).join("");
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join("-");
  }

  /** A time a few seconds after the last one. */
  time(): string {
    return new Date(this.clock += this.int(300, 20_000)).toISOString();
  }

  /** Replaces `{n}` with a noun, `{v}` with a verb, `{f}` with a file and `{d}` with a number. */
  fill(template: string): string {
    return template.replace(/\{([nvfd])\}/g, (_, slot) => {
      if (slot === "f") return this.fill("src/{n}/{v}.ts");
      return slot === "d" ? String(this.int(1, 999)) : this.pick(slot === "n" ? NOUNS : VERBS);
    });
  }
}
