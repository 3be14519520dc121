import { type Command, type Entry, type Flag, type Flags, GLOBAL_FLAGS } from "./command.ts";
import { print } from "./output.ts";
import { printTable } from "./table.ts";

/** `--target FILE`, as help and the reference page show a flag. */
export function flagUsage(name: string, flag: Flag): string {
  const value = flag.value ?? flag.choices?.join("|") ?? (flag.type === "text" || flag.type === "texts" ? "TEXT" : "N");
  if (flag.type === "switch") return `--${name}`;
  if (flag.type === "optional") return `--${name} [${value}]`;
  return `--${name} ${value}${flag.type === "words" ? "..." : ""}`;
}

/** A flag's help with its default. */
export function flagHelp(flag: Flag): string {
  if (flag.required) return `${flag.help} (required)`;
  if (flag.type === "texts") return `${flag.help} (repeatable)`;
  return flag.default === undefined || flag.default === "" ? flag.help : `${flag.help} (default: ${flag.default})`;
}

export function printCommandHelp(entry: Entry, command: Command): void {
  const flags: Flags = { ...command.flags, ...GLOBAL_FLAGS };
  const usage = ["trimwrit", entry.name, ...command.args ?? [], "[flags]"].join(" ");
  print(`${entry.summary}.\n\nUsage: ${usage}\n`);
  if (command.details) print(`${command.details}\n`);
  printTable(
    [{ gap: 2 }, { gap: 2 }],
    Object.entries(flags).map(([name, flag]) => [flagUsage(name, flag), flagHelp(flag)]),
  );
  print(`\nExample:\n  ${command.example}`);
}

/** The commands to learn first, under their headings. */
const FIRST_PAGE = {
  "Start": ["init", "demo", "doctor"],
  "Shorten what you have": ["lint", "trim", "viz"],
  "Stop repeating a correction": ["log", "mine", "rule"],
  "Guard a repository": ["install", "uninstall", "why"],
};

const FAMILIES: Record<string, string> = {
  mine: "Find rules in your past conversations. Alone, it lists its commands",
  rule: "List, approve, retire or guard rules. Alone, it lists its commands",
};

function printGroups(entries: readonly Omit<Entry, "load">[], footer: string): void {
  print("trimwrit: a rule enters with a test, and leaves when the test passes without it.");
  const width = Math.max(...entries.map(({ name }) => name.length));
  for (const [group, members] of Map.groupBy(entries, ({ group }) => group)) {
    print(`\n${group}`, "bold");
    printTable([{ gap: 2, width }, { gap: 2 }], members.map(({ name, summary }) => [name, summary]));
  }
  print(`\n${footer}Every command has --help.`);
}

export function printFirstPage(entries: readonly Entry[]): void {
  const summaryOf = (name: string): string => FAMILIES[name] ?? entries.find((entry) => entry.name === name)!.summary;
  printGroups(
    Object.entries(FIRST_PAGE).flatMap(([group, names]) =>
      names.map((name) => ({ group, name, summary: summaryOf(name) }))
    ),
    "New here? Watch `trimwrit demo`, then run `trimwrit init` in a project.\n`trimwrit help --all` lists the rest. ",
  );
}

export function printCommands(entries: readonly Entry[]): void {
  printGroups(entries.filter(({ group }) => group !== undefined), "");
}
