// Reads PowerShell by writing it as the Bash that does the same, so that one analysis serves both.
import { type Argument, asProgram } from "./cmdlets.ts";
import { shellQuote } from "./quote.ts";
import { DEEPEST, type Reading, TooMuchWork } from "./reading.ts";

const BLANK = /(?:[ \t\u00a0\ufeff]|`\r?\n|<#[^]*?(?:#>|$)|#[^\r\n]*)+/y;
const OPERATOR = /&&|\|\||[|;&\r\n]/y;
const REDIRECT = /[1-6*]?>>?(?:&[12])?/y;
const ASSIGNMENT = /(?:\[[\w.]+\])?\$([\w:]+)[ \t]*=(?!=)/y;
const VARIABLE = /\$(?:\{([^}]{1,200})\}|(\w+(?::\w+)?))/y;
const HERE_STRING = /@(['"])[ \t]*\r?\n/y;
const WORD_END = /[\s;|&,)}>]/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const SHELL_NAMES = new Map([["USERPROFILE", "HOME"], ["TEMP", "TMPDIR"], ["TMP", "TMPDIR"]]);

/** Literal text, or an expansion as Bash writes it. */
type Piece = string | { bash: string };

/** PowerShell's names have no letter case. */
function variableName(name: string): string {
  const bare = name.slice(name.indexOf(":") + 1).replace(/\W/g, "_").toUpperCase();
  if (/^(?:env:|home$|pwd$)/i.test(name)) return SHELL_NAMES.get(bare) ?? bare;
  return bare === "_" ? "item" : bare.toLowerCase();
}

function argumentOf(pieces: Piece[], quoted: boolean): Argument {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    merged.push(typeof piece === "string" && typeof merged.at(-1) === "string" ? merged.pop() + piece : piece);
  }
  const spell = (literal: (text: string, at: number) => string): string =>
    merged.map((piece, at) => typeof piece === "string" ? literal(piece, at) : `"${piece.bash}"`).join("") || "''";
  // Cmdlets expand wildcards and `~` themselves, so quotes do not keep them from it.
  const path = spell((text, at) =>
    text.replaceAll("\\", "/").split(at === 0 ? /(^~(?:\/|$)|[*?])/ : /([*?])/)
      .map((part, n) => n % 2 === 1 || part === "" ? part : shellQuote(part)).join("")
  );
  const text = merged.map((piece) => typeof piece === "string" ? piece : piece.bash).join("");
  return { text, quoted, word: spell((literal) => shellQuote(literal)), path, listed: false };
}

class Translation {
  #at = 0;
  #depth = 0;

  constructor(private readonly text: string, private readonly reading: Reading) {}

  /** The statements up to `closer`, or to the end of the text. */
  statements(closer?: string): string {
    if (++this.#depth > DEEPEST) throw new TooMuchWork();
    let bash = "";
    for (;;) {
      const pipeline = this.#pipeline();
      const operator = this.#take(OPERATOR)?.[0];
      if (pipeline) bash += pipeline + (operator === "&&" || operator === "||" ? ` ${operator} ` : "\n");
      if (operator) continue;
      const next = this.text[this.#at++];
      if (next !== closer) this.#fault(next ? `a stray ${next}` : `no closing ${closer}`);
      if (next === closer || next === undefined) break;
    }
    this.#depth--;
    this.reading.spend(bash.length);
    return bash || ":\n";
  }

  #fault(what: string): void {
    this.reading.cannotRead(`it has a syntax error (${what})`);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #pipeline(): string {
    this.#take(BLANK);
    const variable = this.#take(ASSIGNMENT)?.[1];
    const commands = [this.#command()];
    while (this.#take(/\|(?!\|)\s*/y)) commands.push(this.#command());
    const pipeline = commands.filter(Boolean).join(" | ");
    if (!variable) return pipeline;
    return `${/^env:/i.test(variable) ? "export " : ""}${variableName(variable)}="$( ${pipeline || ":"}\n)"`;
  }

  #command(): string {
    this.#take(BLANK);
    const start = this.#at;
    const called = this.#take(/&(?!&)|\.(?=\s)/y) !== null;
    const args: Argument[] = [];
    const redirects: string[] = [];
    const blocks: string[] = [];
    for (let listed = false;;) {
      this.#take(BLANK);
      const redirect = this.#take(REDIRECT)?.[0];
      if (redirect) {
        this.#take(BLANK);
        const target = redirect.includes("&") ? null : this.#argument();
        const operator = redirect.replace(/^[1*]/, "");
        if (target && !/^(?:\$\{null\}|nul)$/i.test(target.text)) redirects.push(`${operator} ${target.path}`);
      } else if (this.#take(/,\s*/y)) listed = true;
      else if (this.#take(/@?\{/y)) blocks.push(this.statements("}"));
      else {
        const arg = this.#argument();
        if (!arg) break;
        args.push({ ...arg, listed });
        listed = false;
      }
    }
    const [first] = args;
    // A statement that starts with a value prints it.
    const isValue = first && !called && (first.quoted || /^[$[@!\d-]/.test(first.text));
    const words = isValue ? ["echo", ...args.map(({ word }) => word)] : first ? asProgram(first, args.slice(1)) : [];
    const bash = [...words, ...redirects].join(" ");
    const source = this.text.slice(start, this.#at).trim();
    this.reading.spend(source.length);
    this.reading.sources.set(bash, source);
    // A block may run or not, whether it belongs to `if`, a loop, a function or a cmdlet.
    const maybe = blocks.map((block) => `if test; then ${block}fi\n`).join("");
    return maybe ? `{ ${bash}\n${maybe}}` : bash;
  }

  #argument(): Argument | null {
    const start = this.#at;
    const pieces: Piece[] = [];
    for (let char; (char = this.text[this.#at]) && !WORD_END.test(char);) {
      const here = this.#take(HERE_STRING)?.[1];
      if (here) this.#quoted(pieces, here === '"', here === '"' ? /\r?\n"@/y : /\r?\n'@/y);
      else if (this.#take(/['\u2018\u2019]/y)) this.#quoted(pieces, false, /['\u2018\u2019]/y, "'");
      else if (this.#take(/["\u201c\u201d]/y)) this.#quoted(pieces, true, /["\u201c\u201d]/y, '"');
      else if (this.#take(/@?\(/y)) pieces.push(this.#substitution());
      else if (this.#take(/(?<=@)\{[^{}\s]*\}/y)) {
        pieces.push(this.text.slice(this.text.lastIndexOf("{", this.#at - 1), this.#at));
      } else if (char === "{" || /^`\r?\n/.test(this.text.slice(this.#at, this.#at + 3))) break;
      else pieces.push(this.#expansion(true) ?? this.text[this.#at++]!);
    }
    return this.#at === start ? null : argumentOf(pieces, /['"(\u2018\u201c]/.test(this.text[start]!));
  }

  /** Adds a string's pieces. Its end mark, doubled, stands for `quote`. */
  #quoted(pieces: Piece[], expands: boolean, end: RegExp, quote?: string): void {
    while (this.#at < this.text.length) {
      if (!this.#take(end)) pieces.push((expands ? this.#expansion(false) : null) ?? this.text[this.#at++]!);
      else if (quote && this.#take(end)) pieces.push(quote);
      else return;
    }
    this.#fault("a string with no end");
  }

  #substitution(): Piece {
    return { bash: `$( ${this.statements(")")})` };
  }

  /** An escape, a subexpression or a variable, which outside quotes may have properties. */
  #expansion(bare: boolean): Piece | null {
    const escaped = this.#take(/`([^])/y)?.[1];
    if (escaped) return ESCAPES[escaped] ?? escaped;
    if (this.#take(/\$\(/y)) return this.#substitution();
    const variable = this.#take(VARIABLE);
    if (!variable) return null;
    const property = bare && this.#take(/\.\w+/y)?.[0].replace(/^\.(?:path|fullname)$/i, "") || "";
    return { bash: `\${${variableName((variable[1] ?? variable[2]) + property)}}` };
  }
}

/** The Bash for a PowerShell text. `reading` learns how each command was written, and of any syntax error. */
export function asBash(text: string, reading: Reading): string {
  reading.spend(16 * text.length);
  return new Translation(text, reading).statements();
}

/** A line of `cmd.exe`, whose switches for deleting start with a slash, as PowerShell. */
export function fromCmd(line: string): string {
  return line.replace(/ \/s\b/gi, " -Recurse").replace(/ \/[qfyd](?!\S)/gi, "").replace(/%(\w+)%/g, "$${env:$1}");
}
