// Programs that run the rest of their arguments as a command.
import { readOptions } from "./options.ts";
import { parseWords } from "./syntax.ts";
import { assignmentIn, joined, literal, throughShell, unknown, type Value } from "./value.ts";

interface Wrapper {
  /** Its options that take a value. */
  valued?: string;
  /** How many operands of its own come before the command. */
  skip?: number;
  /** Options with which it runs nothing. */
  inert?: string;
  /** Options that name the directory to run in. */
  chdir?: string;
  /** Options whose value is a text for a shell. */
  text?: string;
  /** Options that name a file which it writes. */
  writes?: string;
}

const WRAPPERS = new Map<string, Wrapper>(Object.entries({
  arch: { valued: "-e -d" },
  builtin: {},
  busybox: {},
  caffeinate: { valued: "-t -w" },
  chronic: {},
  chrt: { valued: "-T -P -D", skip: 1, inert: "-p --pid" },
  command: { inert: "-v -V" },
  doas: { valued: "-u -a", inert: "-C" },
  env: { valued: "-u --unset -P -a --argv0 -S --split-string", chdir: "-C --chdir" },
  exec: { valued: "-a" },
  flock: { valued: "-w --wait --timeout -E --conflict-exit-code", skip: 1, text: "-c --command" },
  gtimeout: { valued: "-s --signal -k --kill-after", skip: 1 },
  ionice: { valued: "-c --class -n --classdata", inert: "-p --pid -P -u" },
  ltrace: { valued: "-e -p -s -u -a -n -l", writes: "-o --output" },
  nice: { valued: "-n --adjustment" },
  nocorrect: {},
  noglob: {},
  nohup: {},
  script: { valued: "-E -B -I -O -T -m", skip: 1, text: "-c --command" },
  setsid: {},
  stdbuf: { valued: "-i -o -e --input --output --error" },
  strace: { valued: "-e -p -s -u -a -b -E -I -O -P -S -X", writes: "-o --output" },
  sudo: {
    valued: "-u --user -g --group -h --host -p --prompt -C --close-from -r --role -t --type " +
      "-T --command-timeout -U -R --other-user --chroot",
    inert: "-l --list -v --validate -V -K -e --edit",
    chdir: "-D --chdir",
  },
  taskset: { skip: 1, inert: "-p --pid" },
  time: { valued: "-f --format", writes: "-o --output" },
  timeout: { valued: "-s --signal -k --kill-after", skip: 1 },
  unbuffer: {},
  watch: { valued: "-n --interval -q --equexit" },
}));

interface Unwrapped {
  words: Value[];
  env: Map<string, Value>;
  chdir?: Value;
  writes?: Value;
}

export function isWrapper(program: string): boolean {
  return WRAPPERS.has(program);
}

/** The command inside a wrapper. Null when the program is none, or runs nothing. */
export function unwrap(program: string, args: Value[], outer: Map<string, Value>): Unwrapped | null {
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return null;
  const names = (key: "inert" | "chdir" | "text" | "writes"): string[] => wrapper[key]?.split(" ") ?? [];
  const valued = [wrapper.valued, wrapper.chdir, wrapper.text, wrapper.writes].join(" ");
  const { has, value, values, operands } = readOptions(args, valued, { stopAtOperand: true });
  if (has("--help", "--version", ...names("inert"))) return null;
  let words = operands.slice(wrapper.skip);
  let env = outer;
  if (program === "env" || program === "sudo") {
    const bare = words[0]?.text === "-";
    env = new Map(program === "env" && (bare || has("-i", "--ignore-environment")) ? [] : outer);
    if (program === "env") { for (const { text } of values("-u", "--unset")) env.delete(text); }
    const split = parseWords(value("-S", "--split-string")?.text ?? "")
      .map((word) => /[$`]/.test(word.text) ? unknown(word.value) : literal(word.value));
    words = [...split, ...words.slice(bare ? 1 : 0)];
    const first = words.findIndex((word) => !assignmentIn(word));
    for (const word of words.splice(0, first < 0 ? words.length : first)) env.set(...assignmentIn(word)!);
    if (program === "sudo" && words.length === 0 && has("-s", "--shell", "-i", "--login")) words = [literal("sh")];
  }
  const text = value(...names("text")) ?? (names("text").includes(words[0]?.text ?? "") ? words[1] : undefined);
  if (text) words = throughShell(text);
  else if (program === "watch" && !has("-x", "--exec")) words = throughShell(joined(words, " "));
  return words.length > 0 ? { words, env, chdir: value(...names("chdir")), writes: value(...names("writes")) } : null;
}
