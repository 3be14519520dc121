// Code that an interpreter is given as an argument or on its input, and the files that it visibly writes.
import { type Change, deleted, written } from "./changes.ts";
import { codeText, readCode } from "./code.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./reading.ts";
import { joined, literal, unknown, type Value } from "./value.ts";

/** For each interpreter, its options that hold code, and its others that take a value. */
const INTERPRETERS = new Map([
  ["python", ["-c", "-W -X -m"]],
  ["node", ["-e --eval -p --print", "-r --require --import --input-type"]],
  ["bun", ["-e --eval -p --print", "-r"]],
  ["tsx", ["-e --eval", "-r"]],
  ["deno", ["--eval", "--ext"]],
  ["ruby", ["-e", "-r -I -C -X"]],
  ["perl", ["-e -E", "-I -M -m"]],
  ["php", ["-r", "-d"]],
]);

/** The code that a call gives an interpreter, and the file that it has it run. */
export function codeOf({ program, args, frame: { stdin } }: Call): { code?: Value; file?: Value } {
  const name = program.replace(/(?:js)?[\d.]{0,9}$/, "");
  const [holders, others] = INTERPRETERS.get(name) ?? [];
  if (!holders) return {};
  const words = args.map((word) => word.text === "-pe" && name === "node" ? literal("-p") : word);
  const [valued, names] = [`${holders} ${others}`, holders.split(" ")];
  // A script may take code too, as in `python manage.py shell -c CODE`.
  const { values, operands: [first, second] } = readOptions(words, valued);
  const code = values(...names).length > 0 ? joined(values(...names), "\n") : undefined;
  const own = readOptions(words, valued, { stopAtOperand: true });
  if (own.has(...names) || name === "python" && own.has("-m")) return { code };
  if (first?.text === "eval") return { code: second };
  const file = first?.text === "run" && second || first;
  return file && file.text !== "-" ? { code, file } : { code: stdin ?? undefined };
}

const { raw } = String;

/** One argument, which may hold one level of brackets. */
const ARGUMENT = raw`((?:[^(),\n]|\([^()\n]{0,99}\)){1,99})`;
/** What a method is called on: a name, or a call such as `Path("0")`. */
const RECEIVER = raw`(?<![\w.])([\w.]{1,40}(?:\([^()\n]{0,99}\))?|\([^()\n]{0,99}\))`;

/** In each of these calls the first group is the path, and a second one is the string with the mode. */
const WRITES = [
  raw`\b(?:f?open|openSync|File\.new)\(${ARGUMENT},(?:\w{1,9}=[^,()]{1,20},){0,3}(?:mode=)?"(\d+)"`,
  raw`${RECEIVER}\.open\((?:mode=)?"(\d+)"`,
  raw`${RECEIVER}\.(?:write_text|write_bytes|touch)\(`,
  raw`\b(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|(?:File|IO|Bun)\.write|file_put_contents|to_csv)\(${ARGUMENT}`,
  raw`\b(?:shutil\.(?:copy\w{0,4}|move)|os\.(?:rename|replace)|(?:copyFile|rename|cp)Sync|FileUtils\.(?:cp|mv))\([^,\n]{1,99},${ARGUMENT}`,
];
const DELETES = [
  raw`\b(?:os\.(?:remove|rmdir)|rmtree|unlink(?:Sync)?|rm(?:dir)?Sync|(?:Deno\.remove|File\.delete|FileUtils\.rm|fs\.rm)\w{0,4})[( ]${ARGUMENT}`,
  raw`${RECEIVER}\.unlink\((?=\)|missing_ok)`,
];

function changesIn(code: Value, content: Value): Change[] {
  const { outline, strings } = readCode(code.text);
  const named = new Map<string, string | null>();
  for (const [, name, value] of outline.matchAll(/(?<![\w$])([\w$]{1,40})=(?!=)([^;\n]{1,99})/g)) {
    named.set(name!, named.has(name!) ? null : value!.trim());
  }
  const pathIn = (expression: string): Value => {
    const at = /^(?:(?:pathlib\.)?Path\()?r?"(\d+)"\)?$/.exec(
      named.get(expression.replace(/^(?:pathlib\.)?Path\((\w+)\)$/, "$1")) ?? expression,
    )?.[1];
    const text = strings[Number(at)];
    if (text !== undefined) return /[$`{]/.test(text) ? unknown(text) : literal(text);
    return unknown(expression.replace(/"(\d+)"/g, (_, index) => `"${strings[Number(index)]}"`));
  };
  const changes: Change[] = [];
  for (const pattern of [...WRITES, ...DELETES]) {
    for (const [call, path, mode] of outline.matchAll(new RegExp(pattern, "g"))) {
      if (mode && !/^(?:[bt]?[wax][bt+]{0,2}|r[bt]?\+[bt]?)(?::.*)?$/.test(strings[Number(mode)] ?? "")) continue;
      const target = pathIn(path!.trim());
      changes.push(WRITES.includes(pattern) ? written(target, content) : deleted(target, /rmtree|rm_r/.test(call)));
    }
  }
  // Perl names the handle first, and may put the mode in the same string as the path.
  for (const [, mode, path] of outline.matchAll(/\bopen[( ](?:my )?[$\w]{1,40},"(\d+)"(?:,("\d+"|\$\w{1,40}))?/g)) {
    const rest = /^\+?>>?\s*([^]*)/.exec(strings[Number(mode)] ?? "")?.[1];
    if (rest !== undefined) {
      changes.push(written(path ? pathIn(path) : rest.includes("$") ? unknown(rest) : literal(rest), content));
    }
  }
  return changes;
}

/** Null when the call gives no interpreter any code. */
export function readInline(call: Call): { changes(): Change[]; printed: string } | null {
  const { code } = codeOf(call);
  if (!code) return null;
  const text = codeText(code.seen);
  return { changes: () => changesIn(code, unknown("", text)), printed: text };
}
