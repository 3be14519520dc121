// The globs that users store with trimwrit, and permission rules. Hooks use it, so it loads no library.

const GLOB_PART = /\*\*\/|\*+|\[!?[^[][^[\]]*\]|./gsu;

function characterTest(part: string): (character: string) => boolean {
  if (part === "?") return () => true;
  if (!/^\[.+\]$/s.test(part)) return (character) => character === part;
  try {
    const source = part.replaceAll("\\", "\\\\").replace(/^\[!/, "[^").replace(/^(\[\^?)\]/, "$1\\]");
    const members = new RegExp(source, "u");
    return (character) => members.test(character);
  } catch {
    // As in a shell, a malformed class such as [z-a] matches nothing.
    return () => false;
  }
}

/** Whether a relative path fits a glob. A star crosses folders, and `**` with its slash may stand for no folder. */
export function matchesGlob(glob: string, path: string): boolean {
  const characters = [...path];
  // Whether the parts so far can end at each position. Nothing backtracks, however many stars there are.
  let reached = [true, ...characters.map(() => false)];
  for (const part of glob.replace(/^\.\//, "").match(GLOB_PART) ?? []) {
    const before = reached;
    const first = before.indexOf(true);
    if (first === -1) return false;
    if (part === "**/") reached = before.map((here, at) => here || (at > first && characters[at - 1] === "/"));
    else if (part.startsWith("*")) reached = before.map((_, at) => at >= first);
    else {
      const fits = characterTest(part);
      reached = [false, ...characters.map((character, at) => before[at]! && fits(character))];
    }
  }
  return reached.at(-1)!;
}

/**
 * As in .gitignore, whether the glob's names lead to the path or to a folder above it. With `inside`, a glob that goes
 * on below the path counts too.
 */
export function reaches(glob: readonly string[], names: readonly string[], inside = false): boolean {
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
