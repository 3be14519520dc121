// Whose exit status a shell line ends with. A pipe, `;`, `||` or `&` after a command puts another's in its place.
import type { ShellCommand } from "../../core/base/shell/analysis.ts";

/** A quoted text or a redirect, which part nothing, or else an operator. */
const PIECE = /'[^']*'|"[^"]*"|\\[^]|[<>]&|&>|(&&|\|\||\|&?|[;&\n])/g;

interface Step {
  text: string;
  /** The operator before it. */
  after: string;
}

function stepsOf(line: string): Step[] {
  const steps: Step[] = [];
  let from = 0, after = "";
  for (const { 1: operator, index } of line.matchAll(PIECE)) {
    if (!operator) continue;
    const text = line.slice(from, index).trim();
    from = index! + operator.length;
    if (text === "") continue;
    steps.push({ text, after });
    after = operator;
  }
  const text = line.slice(from).trim();
  return text || after === "&" ? [...steps, { text, after }] : steps;
}

/** The steps after the command's own, or null when the line's status is the command's. */
export function maskOf(line: string, heredocs: string[], { program, args }: ShellCommand): Step[] | null {
  const steps = stepsOf(heredocs.reduce((text, body) => text.replace(body, ""), line));
  const words = [program, ...args.slice(0, 2).map(({ text }) => text)];
  const scores = steps.map(({ text }) => words.filter((word) => text.includes(word)).length);
  const rest = steps.slice(scores.lastIndexOf(scores.reduce((a, b) => Math.max(a, b), 0)) + 1);
  const pipefail = line.includes("pipefail"), stopsOnError = /\bset -[a-z]{0,4}e/.test(line);
  let piping = true;
  const masks = rest.some(({ after, text }) => {
    // A pipe after `&&` is that of a later command, which runs only if this one succeeds.
    if (after[0] === "|" && after !== "||") return piping && !pipefail;
    piping = false;
    if (after === "||") return !/^(?:exit [1-9]|false)/.test(text);
    return after === "&" || after !== "&&" && !stopsOnError && !/^(?:[)}]|EOF|fi|done)$/.test(text);
  });
  return masks && !/^exit "?\$/.test(rest.at(-1)!.text) ? rest : null;
}

/** What the steps that hide a status print about it: true for success, and null when they do not tell. */
export function printedStatus(mask: Step[], output: string): boolean | null {
  const [first, second] = mask;
  const lines = output.trim().split(/\r?\n/).map((line) => line.trim());
  const echoed = (step?: Step): string => /^echo (.+)/.exec(step?.text ?? "")?.[1]?.replace(/["']/g, "") ?? "";
  const status = mask.find((step, at) => (at === 0 ? /\$\?|PIPESTATUS/ : /PIPESTATUS/i).test(echoed(step))) ??
    (/^\w+=\$\?$/.test(first!.text) ? mask.find((step) => echoed(step).includes("$")) : undefined);
  if (status) {
    const label = echoed(status).split("$")[0]!;
    const codes = lines.filter((line) => line.startsWith(label)).map((line) =>
      /^\d+\b(?! \w)/.exec(line.slice(label.length))
    );
    const code = codes.findLast(Boolean)?.[0];
    return code === undefined ? null : code === "0";
  }
  if (first!.after === "&&" && echoed(first)) return lines.includes(echoed(first));
  if (first!.after === "||" && echoed(first)) return !lines.includes(echoed(first));
  // A search for failures that finds none.
  if (first!.after === "|" && /^(?:e?grep|rg) (?!.*-\w{0,3}v\b).*fail/i.test(first!.text)) {
    if (/^\d*$/.test(output.trim())) return Number(output) === 0;
    if (second?.after === "||" && lines.includes(echoed(second))) return true;
  }
  return null;
}
