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
  return flag.default === undefined ? flag.help : `${flag.help} (default: ${flag.default})`;
}

export function commandUsage(name: string, command: Command): string {
  return ["trimwrit", name, ...command.args ?? [], "[flags]"].join(" ");
}

export function printCommandHelp(entry: Entry, command: Command): void {
  const flags: Flags = { ...command.flags, ...GLOBAL_FLAGS };
  print(`${entry.summary}.\n\nUsage: ${commandUsage(entry.name, command)}\n`);
  if (command.details) print(`${command.details}\n`);
  printTable(
    [{ gap: 2 }, { gap: 2 }],
    Object.entries(flags).map(([name, flag]) => [flagUsage(name, flag), flagHelp(flag)]),
  );
  print(`\nExample:\n  ${command.example}`);
}

export function printOverview(entries: readonly Entry[]): void {
  print("trimwrit: a rule enters with a test, and leaves when the test passes without it.");
  const listed = entries.filter((entry) => entry.group !== undefined);
  const width = Math.max(...listed.map((entry) => entry.name.length));
  for (const group of new Set(listed.map((entry) => entry.group))) {
    print(`\n${group}`, "bold");
    const rows = listed.filter((entry) => entry.group === group).map((entry) => [entry.name, entry.summary]);
    printTable([{ gap: 2, width }, { gap: 2 }], rows);
  }
  print("\nNew here? Watch `trimwrit demo`, then run `trimwrit init` in a project. Every command has --help.");
}
