import type { Env } from "./analysis.ts";

/** Stands for a stretch of a word that only running would tell. No path or host can hold it. */
export const GAP = "\0";

/** No system opens a longer path. */
const LONGEST = 4096;

/** Where the bracket that opens at `at` is closed, or the text ends. */
function closing(text: string, at: number): number {
  for (let depth = 0; at < text.length; at++) {
    if ("({".includes(text[at]!)) depth++;
    else if (")}".includes(text[at]!) && --depth === 0) break;
  }
  return at;
}

/** What is known of a word that is not known in full: its text, with `GAP` for each expansion that `env` lacks. */
export function withGaps(text: string, env: Env): string {
  if (text.length > LONGEST) return GAP;
  let known = "";
  for (let at = 0; at < text.length; at++) {
    const char = text[at]!;
    const start = at;
    if (char === "`") at = (text.indexOf("`", at + 1) + 1 || text.length) - 1;
    else if (char === "{") at = closing(text, at);
    else if (char !== "$") {
      known += char;
      continue;
    } else if (/[({]/.test(text[at + 1] ?? "")) at = closing(text, at + 1);
    else at += /^(?:\w+|.?)/.exec(text.slice(at + 1))![0].length;
    const name = /^\$\{?([A-Z_][A-Z\d_]*)(?::\?[^}]*)?\}?$/.exec(text.slice(start, at + 1))?.[1];
    known += name && env(name) || GAP;
  }
  return known;
}

/** The hook's variables, which the shell inherits too, less those that the command may set for itself. */
export function inheritedEnv(command: string, env: Env): Env {
  let bare: Set<string> | undefined;
  return (name) => {
    bare ??= new Set(command.match(/(?<![\w${])[A-Z_]\w*/g));
    return bare.has(name) || name.endsWith("PWD") ? undefined : env(name);
  };
}
