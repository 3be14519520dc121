import { asRefusal, Refusal } from "../../core/base/errors.ts";
import { GATES } from "../../gates/registry.ts";
import { parseWords } from "../arguments.ts";
import { type Command, type Entry, type Flag, type Flags, GLOBAL_FLAGS, LEADING_FLAGS } from "../command.ts";
import { SCRIPTS } from "./scripts.ts";

type Choice = [word: string, description: string];

/** Words to choose from, or the kind of path that the shell should list. */
type Suggestions = Choice[] | "files" | "folders";

/** What can stand for a placeholder of help, such as `[FILE...]`. `args` are the command's arguments so far. */
function valuesOf(placeholder: string, args: readonly string[]): Suggestions {
  switch (placeholder.replace(/[[\].]/g, "")) {
    case "DIR":
      return "folders";
    case "FILE":
    case "FILES":
    case "PATH":
      return "files";
    case "GATE":
      return GATES.filter(({ name }) => !args.includes(name)).map(({ name, summary }) => [name, summary]);
    case "TASK":
      return Object.entries(GATES.find(({ name }) => name === args[0])?.tasks ?? {})
        .flatMap(([name, { summary }]): Choice[] => summary ? [[name, summary]] : []);
    case "SHELL":
      return Object.keys(SCRIPTS).map((shell) => [shell, ""]);
    default:
      return [];
  }
}

function flagChoices(flag: Flag): Suggestions {
  return flag.choices?.map((choice) => [choice, ""]) ?? valuesOf(flag.value ?? "", []);
}

/** The next word of each command that starts with `typed`. A family is described by its members. */
function nextNames(entries: readonly Entry[], typed: readonly string[]): Choice[] {
  const prefix = typed.map((word) => `${word} `).join("");
  const next = new Map<string, string[]>();
  for (const { name, group, summary } of entries) {
    if (group === undefined || !name.startsWith(prefix)) continue;
    const [word = "", member] = name.slice(prefix.length).split(" ");
    next.set(word, [...next.get(word) ?? [], member ?? summary]);
  }
  return [...next].map(([word, descriptions]) => [word, descriptions.join(", ")]);
}

function nextArgument(name: string, { args: expected = [] }: Command, args: readonly string[]): Suggestions {
  const placeholder = expected[args.length] ?? expected.find((word) => word.includes("...")) ?? "";
  // The NAME of any other command is not a gate's.
  return valuesOf(name === "gate" ? "GATE" : placeholder, args);
}

/** The flag whose value comes after `words`, if one does. */
function openFlag(words: readonly string[], flags: Flags): Flag | undefined {
  const index = words.findLastIndex((word) => word.startsWith("--"));
  const name = words[index]?.slice(2) ?? "";
  if (!Object.hasOwn(flags, name) || words.includes("--")) return undefined;
  const flag = flags[name]!;
  return flag.type === "words" || (flag.type !== "switch" && index === words.length - 1) ? flag : undefined;
}

async function choicesAfter(entries: readonly Entry[], before: string[], current: string): Promise<Suggestions> {
  // The empty word stands for the value that a last flag still lacks.
  const typed = parseWords([...before, ""], LEADING_FLAGS, true).args.slice(0, -1);
  const words = typed[0] === "help" ? typed.slice(1) : typed;
  const entry = entries.find(({ name }) => name.split(" ").every((part, index) => part === words[index]));
  const command = (await entry?.load())?.default;
  const flags: Flags = command ? { ...command.flags, ...GLOBAL_FLAGS } : LEADING_FLAGS;
  if (current.startsWith("-") && !before.includes("--")) {
    return Object.entries(flags).map(([name, { help }]) => [`--${name}`, help]);
  }
  const open = openFlag(before, flags);
  if (open) return flagChoices(open);
  if (!entry || !command) return nextNames(entries, words);
  return nextArgument(entry.name, command, parseWords(words.slice(entry.name.split(" ").length), flags).args);
}

/** What can complete the last of `line`, the words after `trimwrit`. For `--flag=VALUE` it completes the value. */
export async function suggest(entries: readonly Entry[], line: readonly string[]): Promise<Suggestions> {
  // bash makes a word of the equals sign, where zsh and fish leave `--flag=VALUE` whole.
  const words = line.filter((word) => word !== "=").flatMap((word) =>
    /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word
  );
  const current = words.pop() ?? "";
  const choices = await choicesAfter(entries, words, current).catch(asRefusal);
  // A line with a mistake in it has no completion.
  if (choices instanceof Refusal) return [];
  return typeof choices === "string" ? choices : choices.filter(([word]) => word.startsWith(current));
}
