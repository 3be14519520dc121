// The globs that users store with trimwrit, permission rules and the shell's own. Hooks use it, so it loads no library.
// No regex is made of a glob, which could be invalid or backtrack.

const GLOB_PART = /\*\*\/|\*+|\[!?[^[][^[\]]*\]|./gsu;
const SHELL_PART = /\[[^\]]+\]|./gsu;

/** No file has a longer name, and a pattern for one is seldom longer. */
const LONGEST_NAME = 255;

const isClass = (part: string): boolean => /^\[.+\]$/s.test(part);

function rangesOf(part: string): [from: string, to: string][] {
  const members = part.slice(1, -1).replace(/^[!^]/, "");
  return [...members.matchAll(/(.)(?:-(.))?/gsu)].map(([, from = "", to = from]) => [from, to]);
}

function characterTest(part: string): (character: string) => boolean {
  if (!isClass(part)) return (character) => part === "?" || character === part;
  const [negated, ranges] = [/^.[!^]/.test(part), rangesOf(part)];
  return (character) => negated !== ranges.some(([from, to]) => from <= character && character <= to);
}

function fits(parts: readonly string[], text: string): boolean {
  const characters = [...text];
  // Whether the parts so far can end at each position.
  let reached = [true, ...characters.map(() => false)];
  for (const part of parts) {
    const before = reached;
    const first = before.indexOf(true);
    if (first === -1) return false;
    if (part === "**/") reached = before.map((here, at) => here || (at > first && characters[at - 1] === "/"));
    else if (part.startsWith("*")) reached = before.map((_, at) => at >= first);
    else {
      const accepts = characterTest(part);
      reached = [false, ...characters.map((character, at) => before[at]! && accepts(character))];
    }
  }
  return reached.at(-1)!;
}

/** Whether a relative path fits a glob. A star crosses folders, and `**` with its slash may stand for no folder. */
export function matchesGlob(glob: string, path: string): boolean {
  const parts = glob.replace(/^\.\//, "").match(GLOB_PART) ?? [];
  // A malformed class such as [z-a] or [!] matches nothing.
  const isSound = (ranges: [string, string][]): boolean =>
    ranges.length > 0 && ranges.every(([from, to]) => from <= to);
  return fits(parts, path) && parts.filter(isClass).map(rangesOf).every(isSound);
}

/** Whether one part of a shell's glob matches a name. Only a dot matches a leading dot. */
export function matchesName(pattern: string, name: string): boolean {
  if (pattern.length > LONGEST_NAME || (name.startsWith(".") && !pattern.startsWith("."))) return false;
  return fits(pattern.match(SHELL_PART) ?? [], name);
}

/**
 * As in .gitignore, whether the glob's names lead to the path or to a folder above it. With `inside`, a glob that goes
 * on below the path counts too.
 */
export function globReaches(glob: readonly string[], names: readonly string[], inside = false): boolean {
  let reached = [true, ...names.map(() => false)];
  for (const part of glob) {
    const [before, first] = [reached, reached.indexOf(true)];
    if (first === -1) return false;
    if (inside && first === names.length) return true;
    reached = before.map((_, at) =>
      part === "**" ? at >= first : at > 0 && before[at - 1]! && matchesGlob(part, names[at - 1]!)
    );
  }
  return reached.includes(true);
}
