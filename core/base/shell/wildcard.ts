/** No file has a longer name, and a pattern for one is seldom longer. */
const LONGEST = 255;

function accepts(token: string, char: string): boolean {
  if (token.length === 1) return token === "?" || token === char;
  const negated = "!^".includes(token[1]!);
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/g)];
  return negated !== ranges.some(([, from, to = from]) => from! <= char && char <= to!);
}

/** Whether one part of a shell glob matches a name. No regex is made of it, which could be invalid or backtrack. */
export function matchesName(pattern: string, name: string): boolean {
  if (pattern.length > LONGEST || (name.startsWith(".") && !pattern.startsWith("."))) return false;
  // The lengths of the name's starts that the pattern so far can match, in rising order.
  let ends = [0];
  for (const token of pattern.match(/\[[^\]]+\]|[^]/g) ?? []) {
    const [first] = ends;
    if (first === undefined) return false;
    ends = token === "*"
      ? Array.from({ length: name.length - first + 1 }, (_, more) => first + more)
      : ends.filter((at) => at < name.length && accepts(token, name[at]!)).map((at) => at + 1);
  }
  return ends.includes(name.length);
}
