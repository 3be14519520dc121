// What programs print, as far as the text shows.
import { basename, dirname, join } from "@std/path";
import { lookAt } from "../store/paths.ts";
import { pathsOf } from "./disk.ts";
import { readEditor } from "./editors.ts";
import { readInline } from "./inline.ts";
import { readOptions } from "./options.ts";
import { directoryValue } from "./parameters.ts";
import type { Call, Reading } from "./reading.ts";
import { concat, EMPTY, joined, literal, SOME_NUMBER, unknown, type Value, withText } from "./value.ts";
import { wordSet } from "../text.ts";

/** Programs whose output is their input, or some of it, rearranged. */
const FILTERS = wordSet(
  "sort uniq head tail tac rev cut fold fmt nl column paste expand unexpand envsubst iconv grep egrep rg",
);

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0", "\\": "\\" };

function unescaped(value: Value): Value {
  return withText(value, value.text.replace(/\\([ntr\\]|0(?![0-7]))/g, (_, letter: string) => ESCAPES[letter]!));
}

/** What `echo` prints. Escapes always count, as they do in zsh and dash. */
function echoed(args: Value[]): Value {
  const first = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = first < 0 ? args : args.slice(0, first);
  const text = unescaped(joined(args.slice(flags.length), " "));
  return flags.some((flag) => flag.text.includes("n")) ? text : concat(text, literal("\n"));
}

/** What `printf` prints, leaving out padding. */
export function printed(args: Value[], reading: Reading): Value {
  const [format = EMPTY, ...rest] = args[0]?.text === "--" ? args.slice(1) : args;
  const pieces = unescaped(format).text.split(/(%[-+ #\d.]{0,12}[a-zA-Z%])/);
  let output = EMPTY;
  let used = 0;
  do {
    reading.spend(format.text.length + 20 * pieces.length);
    pieces.forEach((piece, at) => {
      if (at % 2 === 0 || piece === "%%") output = concat(output, literal(at % 2 === 0 ? piece : "%"));
      else output = concat(output, piece === "%b" ? unescaped(rest[used++] ?? EMPTY) : rest[used++] ?? EMPTY);
    });
  } while (used > 0 && used < rest.length);
  const seen = format.seen === format.text ? output.seen : format.seen + joined(rest, " ").seen;
  return { ...output, known: output.known && format.known, possible: output.possible && format.possible, seen };
}

/** What `mktemp` prints, with a stand-in for the letters that only running tells. Its directory is put on the disk. */
function temporaryPath({ args, env, scope: { dirs }, frame: { reading } }: Call): Value {
  const { has, value, operands: [template] } = readOptions(args, "-p --suffix");
  const temporary = env.get("TMPDIR") ?? literal(Deno.env.get("TMPDIR") || "/tmp");
  const given = value("-p", "--tmpdir");
  const folder = given?.text ? [given] : !template || has("-t", "--tmpdir") ? [temporary] : [];
  const name = joined([...folder, template ?? literal("tmp.XXXXXXXXXX")], "/");
  const [path, ...others] = pathsOf(name, dirs);
  if (!path || others.length > 0) return unknown();
  const unique = `${path}${reading.serial()}${value("--suffix")?.text ?? ""}`;
  reading.spend(unique.length * unique.split("/").length);
  if (has("-d", "--directory") && !has("-u", "--dry-run")) reading.disk.makeDir(unique);
  return literal(`${unique}\n`, "");
}

/** What `date` prints, when its format gives only digits and the punctuation of a file name. */
function dateStamp({ args }: Call): Value {
  const format = args.find(({ text }) => text.startsWith("+"));
  const stamp = format?.known ? format.text.slice(1).replace(/%[sNYymdHMSFTj]/g, SOME_NUMBER) : "";
  return /^\w[\w.:-]*$/.test(stamp) ? literal(`${stamp}\n`, "") : unknown();
}

function topLevel(dir: string | null): string | null {
  if (dir === null || !lookAt(dir)) return null;
  return lookAt(join(dir, ".git")) ? dir : dirname(dir) === dir ? null : topLevel(dirname(dir));
}

export function outputOf(call: Call): Value {
  const { program, args, scope: { dirs }, frame: { reading, stdin } } = call;
  const input = stdin ?? unknown();
  switch (program) {
    case "echo":
      return echoed(args);
    case "printf":
      return printed(args, reading);
    case "tee":
      return input;
    case "cat": {
      const { operands, options } = readOptions(args);
      const read = (file: Value): Value => file.text === "-" ? input : reading.disk.readNamed(file, dirs);
      const all = operands.length > 0 ? joined(operands.map(read)) : input;
      reading.spend(all.text.length + all.seen.length);
      return options.length > 0 ? unknown("", all.seen) : all;
    }
    case "pwd":
      return directoryValue(dirs, "");
    case "mktemp":
      return temporaryPath(call);
    case "date":
      return dateStamp(call);
    case "git": {
      const asksTop = joined(args, " ").text === "rev-parse --show-toplevel" && call.env.size === 0;
      return asksTop ? directoryValue([...new Set(dirs.map(topLevel))], "") : unknown();
    }
    case "dirname":
    case "basename": {
      const [path = EMPTY, suffix] = readOptions(args).operands;
      if (!path.known || !path.text) return unknown();
      return literal(`${program === "dirname" ? dirname(path.text) : basename(path.text, suffix?.text)}\n`, "");
    }
    case "tr": {
      const [from, to] = readOptions(args).operands;
      reading.spend(4 * input.seen.length);
      const removed = new Set(from?.text);
      return unknown("", [...input.seen].filter((character) => !removed.has(character)).join("") + (to?.seen ?? ""));
    }
    default: {
      if (FILTERS.has(program)) {
        return unknown("", /grep|rg/.test(program) && readOptions(args).has("-c", "-q") ? "" : input.seen);
      }
      const editor = readEditor(call);
      if (editor) return editor.inPlace ? EMPTY : unknown("", editor.added + editor.kept(input.seen));
      return unknown("", readInline(call)?.printed);
    }
  }
}
