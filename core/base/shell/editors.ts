// Stream editors: which files they change, and what text their programs add, as against what they search for.
import { closing, codeText } from "./code.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./reading.ts";
import { EMPTY, joined, literal, type Value } from "./value.ts";

interface Program {
  added: string[];
  /** The patterns that it replaces. */
  replaced: string[];
  /** Files that the program itself names and writes. */
  outputs: string[];
}

interface Editor {
  inPlace: boolean;
  /** The files that it writes. */
  targets: Value[];
  added: string;
  /** What is left of an input after the replacement of plain patterns. */
  kept(input: string): string;
}

function sedProgram(script: string): Program {
  const program: Program = { added: [], replaced: [], outputs: [] };
  let at = 0;
  const upTo = (delimiter: string): string => {
    const from = at;
    at = closing(script, at, delimiter) + 1;
    return script.slice(from, at - 1);
  };
  while (at < script.length) {
    const letter = script[at++]!;
    if (letter === "/") upTo("/");
    else if (letter === "\\") upTo(script[at++] ?? "");
    else if ("aic".includes(letter)) program.added.push(upTo("\n"));
    else if ("wW".includes(letter)) program.outputs.push(upTo("\n").trim());
    else if ("rR#".includes(letter)) upTo("\n");
    else if (":btT".includes(letter)) { while (at < script.length && !";\n".includes(script[at]!)) at++; }
    else if ("sy".includes(letter)) {
      const delimiter = script[at++] ?? "";
      program.replaced.push(upTo(delimiter));
      program.added.push(upTo(delimiter));
      while (/[gpiImMe\d]/.test(script[at] ?? "")) at++;
    }
  }
  return program;
}

function perlProgram(code: string): Program {
  const program: Program = { added: [], replaced: [], outputs: [] };
  const operator = /(?<![\w$@%\\'"])(?:s|tr|y)([/|#!,:~@{])/g;
  let rest = "";
  let at = 0;
  for (let found; (found = operator.exec(code));) {
    const delimiter = found[1] === "{" ? "}" : found[1]!;
    const middle = closing(code, operator.lastIndex, delimiter);
    const end = closing(code, middle + 1, delimiter);
    program.replaced.push(code.slice(operator.lastIndex, middle));
    program.added.push(code.slice(middle + 1, end));
    rest += code.slice(at, found.index);
    operator.lastIndex = at = end + 1;
  }
  program.added.push(codeText(rest + code.slice(at)));
  return program;
}

function awkProgram(code: string): Program {
  const groups = (pattern: RegExp): string[] => [...code.matchAll(pattern)].map((found) => found[1]!);
  const outputs = groups(/\bprintf?\b[^;{}>\n]{0,200}>>?\s{0,9}"([^"\n]{1,999})"/g);
  return { added: [codeText(code)], replaced: groups(/sub\(\/([^/\n]{1,99})\//g), outputs };
}

function editor(
  inPlace: boolean,
  files: Value[],
  { added = [], replaced = [], outputs = [] }: Partial<Program>,
): Editor {
  return {
    inPlace,
    targets: [...inPlace ? files : [], ...outputs.map((path) => literal(path))],
    added: added.filter(Boolean).join("\n"),
    kept: (input) => replaced.slice(0, 32).reduce((text, pattern) => text.replaceAll(pattern, ""), input),
  };
}

/** Null when the program is no stream editor. */
export function readEditor({ program, args }: Call): Editor | null {
  if (program === "sed" || program === "gsed") {
    // On macOS the suffix of -i is a word of its own.
    const own = args.filter(({ text }, at) =>
      !(/^-[a-zA-Z]*i$/.test(args[at - 1]?.text ?? "") && /^(?:\.\w+)?$/.test(text))
    );
    const { has, values, operands } = readOptions(own, "-e --expression -f --file -l", {
      attached: "-i -I --in-place",
    });
    const scripts = has("-e", "--expression", "-f", "--file") ? values("-e", "--expression") : operands.splice(0, 1);
    // The seen text of an attached value still starts with its option.
    const script = scripts.map(({ seen }) => seen.replace(/^-\w*?e|^--ex\w*=/, ""));
    return editor(has("-i", "-I", "--in-place"), operands, sedProgram(script.join("\n")));
  }
  if (program === "perl" || program === "ruby") {
    const spec = { attached: "-i -M -m -F -C -x", stopAtOperand: true };
    const { has, values, operands } = readOptions(args, "-e -E -I -r", spec);
    if (!has("-i", "-p", "-n")) return null;
    const files = operands.slice(has("-e", "-E") ? 0 : 1);
    return editor(has("-i"), files, perlProgram(joined(values("-e", "-E"), "\n").seen));
  }
  if (/^[gmn]?awk$/.test(program)) {
    const { has, values, operands } = readOptions(args, "-F -v -f -i --include --assign --file");
    const code = has("-f", "--file") ? EMPTY : operands.shift() ?? EMPTY;
    const inPlace = values("-i", "--include").some(({ text }) => text.startsWith("inplace"));
    return editor(inPlace, operands.filter(({ text }) => !/^\w+=/.test(text)), awkProgram(code.seen));
  }
  if (program === "jq" || program === "yq") {
    const { has, operands } = readOptions(args, "--arg --argjson --indent");
    const words = operands.filter(({ text }, at) => at > 0 || !["e", "eval"].includes(text));
    // Each --arg leaves its value among the operands, ahead of the filter.
    const data = words.splice(0, args.filter(({ text }) => text === "--arg" || text === "--argjson").length);
    const added = [...data.map(({ seen }) => seen), codeText(words.shift()?.seen ?? "")];
    return editor(has("-i", "--inplace"), words, { added });
  }
  if (program !== "sd") return null;
  const { has, operands: [from = EMPTY, to = EMPTY, ...files] } = readOptions(args, "-f --flags -n");
  return editor(files.length > 0 && !has("-p", "--preview"), files, { added: [to.seen], replaced: [from.text] });
}
