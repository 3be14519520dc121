import { basename, dirname, join } from "@std/path";
import { lookAt } from "../store/paths.ts";
import { pathsOf } from "./disk.ts";
import { readEditor } from "./editors.ts";
import { readInline } from "./inline.ts";
import { readOptions } from "./options.ts";
import { directoryValue } from "./parameters.ts";
import { echoed, printed } from "./printf.ts";
import type { Call, Frame } from "./reading.ts";
import type { Scope } from "./scope.ts";
import { dateStamp, temporaryPath } from "./unique_names.ts";
import { EMPTY, joined, literal, unknown, type Value } from "./value.ts";

/** Programs whose output is their input, or some of it, rearranged. */
const FILTERS = new Set(
  "sort uniq head tail tac rev cut fold fmt nl column paste expand unexpand envsubst iconv grep egrep rg".split(" "),
);

function topLevel(dir: string | null): string | null {
  if (dir === null || !lookAt(dir)) return null;
  return lookAt(join(dir, ".git")) ? dir : dirname(dir) === dir ? null : topLevel(dirname(dir));
}

/** What the program prints, as far as the text shows. */
export function outputOf(call: Call, { dirs }: Scope, { reading, stdin }: Frame): Value {
  const { program, args } = call;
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
      const read = (file: Value): Value =>
        file.text === "-" ? input : reading.disk.read(pathsOf(file, dirs)[0] ?? null);
      const all = operands.length > 0 ? joined(operands.map(read)) : input;
      reading.spend(all.text.length + all.seen.length);
      return options.length > 0 ? unknown("", all.seen) : all;
    }
    case "pwd":
      return directoryValue(dirs, "");
    case "mktemp":
      return temporaryPath(call, dirs, reading);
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
      return unknown("", readInline(call, stdin)?.printed);
    }
  }
}
