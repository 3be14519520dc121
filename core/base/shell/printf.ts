import type { Reading } from "./reading.ts";
import { concat, EMPTY, joined, literal, type Value, withText } from "./value.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0", "\\": "\\" };

function unescaped(value: Value): Value {
  return withText(value, value.text.replace(/\\([ntr\\]|0(?![0-7]))/g, (_, letter: string) => ESCAPES[letter]!));
}

/** What `echo` prints. Escapes always count, as they do in zsh and dash. */
export function echoed(args: Value[]): Value {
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
