// Programs that run a command for each item that they read or find.
import { splitFind } from "./find.ts";
import { readOptions } from "./options.ts";
import { shellQuote } from "./quote.ts";
import type { Call, Frame } from "./reading.ts";
import { joined, literal, throughShell, unknown, type Value, withText } from "./value.ts";

interface FedCommand {
  words: Value[];
  /** Set when it runs in each item's directory. */
  elsewhere?: boolean;
}

/** An item that only running would tell. */
const ITEM = unknown("{}");

function filled(words: Value[], mark: string, item: Value, { reading }: Frame): Value[] {
  return words.map((word) => {
    const pieces = word.text.split(mark);
    reading.spend(20 + word.text.length + pieces.length * item.text.length);
    if (pieces.length === 1) return word;
    const text = pieces.join(item.text);
    return item.known ? withText(word, text) : unknown(text, word.seen + item.seen);
  });
}

function itemsOf(stdin: Value | null, separator: string | null): Value[] {
  if (!stdin?.known) return [{ ...ITEM, seen: stdin?.seen ?? "" }];
  const items = separator === null
    ? stdin.text.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g)?.map((item) => item.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"))
    : stdin.text.split(separator);
  return (items ?? []).filter(Boolean).map((item) => literal(item));
}

const XARGS =
  "-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var";

function xargs({ args, frame }: Call): FedCommand[] {
  const { has, value, operands } = readOptions(args, XARGS, { attached: "-i --replace -e -l", stopAtOperand: true });
  const words = operands.length > 0 ? operands : [literal("echo")];
  const mark = value("-I", "-J", "-i", "--replace")?.text || (has("-i", "--replace") ? "{}" : null);
  const delimiter = has("-0", "--null") ? "\0" : value("-d", "--delimiter")?.text.replace("\\n", "\n");
  const items = itemsOf(has("-a", "--arg-file") ? null : frame.stdin, delimiter ?? (mark ? "\n" : null));
  if (mark) return items.map((item) => ({ words: filled(words, mark, item, frame) }));
  const size = Math.max(1, Math.floor(Number(value("-n", "--max-args")?.text)) || items.length);
  return Array.from({ length: Math.ceil(items.length / size) || 1 }, (_, at) => {
    frame.reading.spend(20 * words.length);
    return { words: [...words, ...items.slice(at * size, (at + 1) * size)] };
  });
}

function executed({ args, frame }: Call, starts?: string[]): FedCommand[] {
  return splitFind(args, starts).commands
    .map(({ start, words }) => ({ words: filled(words, "{}", ITEM, frame), elsewhere: start.endsWith("dir") }));
}

const PARALLEL =
  "-a -C -d -E -I -j -J -L -n -N -P -s -S --arg-file --arg-file-sep --arg-sep --basefile --bf --block --block-size " +
  "--colsep --delay --delimiter --env --filter --halt --halt-on-error --header --id --jobs --joblog --limit --load " +
  "--max-args --max-chars --max-procs --max-replace-args --memfree --memsuspend --nice --profile --recend " +
  "--recstart --res --results --retries --return --rpl --ssh --sshdelay --sshlogin --sshloginfile --slf " +
  "--tagstring --tag-string --termseq --timeout --tmpdir --transferfile --trc --trim --wd --workdir";

function parallel({ args, frame }: Call): FedCommand[] {
  const { operands } = readOptions(args, PARALLEL, { flags: "--tag --transfer", stopAtOperand: true });
  const at = operands.findIndex(({ text }) => text.startsWith(":::"));
  const items = at < 0 ? itemsOf(frame.stdin, "\n") : operands[at]!.text === ":::" ? operands.slice(at + 1) : [ITEM];
  const command = joined(at < 0 ? operands : operands.slice(0, at), " ");
  const template = command.text.includes("{}") ? command : joined([command, literal("{}")], " ");
  return items.map((item) => {
    const quoted = item.known ? literal(shellQuote(item.text)) : ITEM;
    return { words: throughShell(command.text ? filled([template], "{}", quoted, frame)[0]! : item) };
  });
}

/** The commands that the program would start. */
export function fedCommands(call: Call): FedCommand[] {
  if (call.program === "xargs") return xargs(call);
  if (call.program === "parallel") return parallel(call);
  if (call.program === "find") return executed(call);
  if (call.program !== "fd" && call.program !== "fdfind") return [];
  return executed(call, ["-x", "--exec", "-X", "--exec-batch"])
    .map(({ words }) => ({ words: words.some(({ text }) => text.includes("{}")) ? words : [...words, ITEM] }));
}
