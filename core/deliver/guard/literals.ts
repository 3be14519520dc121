// Loading the pattern engine takes 20 ms, and most texts can be ruled out without it.

/** An escape, a class, the start of a group, a repeat, or any one character. */
const TOKEN = /\\[^]|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\((?:\?(?:[a-z-]*:|P?<\w+>|<?[=!])?)?|(?:[*+?]|\{[\d,]+\})\??|[^]/gu;

/** Spellings in which a letter need not stand for itself: codes, quoting, comments, POSIX classes, verbose mode. */
const OPAQUE = /\\[xuUpPNQ\d]|\(\?#|\[:|\(\?[a-z]*x/;

function shortest(words: readonly string[]): number {
  return words.length === 0 ? 0 : Math.min(...words.map(({ length }) => length));
}

/** Quotes and white space are left out, since a shell may spell them in other ways. */
function characterOf(token: string): string | null {
  const plain = /^[\w!#%&,/:;<=>@~-]$/.test(token) || /^\\[!#-&(-/:-@[\]^{-~]$/.test(token);
  return plain ? token.at(-1)!.toLowerCase() : null;
}

/** Takes tokens up to the next `|` or `)`. */
function ofSequence(tokens: string[]): string[] {
  let best: string[] = [];
  let run = "";
  const offer = (words: string[]): void => {
    if (shortest(words) > shortest(best)) best = words;
  };
  while (tokens.length > 0 && tokens[0] !== "|" && tokens[0] !== ")") {
    const token = tokens.shift()!;
    const inner = token.startsWith("(") ? ofAlternatives(tokens) : [];
    const repeat = /^(?:[*+?]|\{[\d,])/.test(tokens[0] ?? "") ? tokens.shift()! : "";
    const required = repeat === "" || repeat.startsWith("+");
    if (required && !/^\(\?(?:<?[=!])?$/.test(token)) offer(inner);
    const character = required ? characterOf(token) : null;
    if (character !== null) offer([run += character]);
    if (character === null || repeat !== "") run = "";
  }
  return best;
}

/** Takes tokens up to and including the `)` that ends the group. */
function ofAlternatives(tokens: string[]): string[] {
  const branches = [ofSequence(tokens)];
  while (tokens.shift() === "|") branches.push(ofSequence(tokens));
  return branches.some((words) => words.length === 0) ? [] : branches.flat();
}

/** Lower-case words of which every match of the pattern holds at least one. Empty when none is known. */
export function requiredLiterals(pattern: string): string[] {
  // Flags in mid-pattern read as a group here, and a repeat after them belongs to what came before.
  const body = pattern.replace(/^\(\?[aimsu]+\)/, "");
  return OPAQUE.test(body) || /\(\?[a-z-]+\)/.test(body) ? [] : ofAlternatives([...body.match(TOKEN) ?? []]);
}
