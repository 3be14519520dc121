// `deno task docs`: writes docs/reference/commands.md from the command table and each command's flags.
import { join } from "@std/path";
import { type Command, type Entry, EXIT, type Flags, GLOBAL_FLAGS } from "../cli/command.ts";
import { commandUsage, flagHelp, flagUsage } from "../cli/help.ts";
import { COMMANDS } from "../cli/registry.ts";
import { runProcess } from "../core/base/process/spawn.ts";
import { writeAtomic } from "../core/base/store/files.ts";
import { REPOSITORY, say } from "./task.ts";

export const CLI_PAGE: string = join(REPOSITORY, "docs", "reference", "commands.md");

const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: "Done",
  finding: "A finding or a failed check",
  refused: "Refused. The cause and the remedy are on stderr",
  overBudget: "Over a token budget",
  unmeasured: "Nothing could be measured",
  bug: "A bug in trimwrit. Please report the lines on stderr",
};

const CONVENTIONS = `
- Results go to stdout; progress and warnings go to stderr. A closed pipe ends quietly.
- Colour and progress bars appear only on a terminal. \`NO_COLOR\` turns colour off.
- A flag may be shortened to any prefix that only it has. An unknown flag or command is refused with the nearest match.
- A value follows its flag as \`--flag VALUE\` or \`--flag=VALUE\`. Use the second form for a value that looks like a
  flag. Every word after \`--\` is an argument.
- \`trimwrit --help\` shows the twelve commands to learn first, and \`trimwrit help --all\` every one.
- \`trimwrit --version\` names the version and the Deno runtime inside the binary.

Every command takes these flags, before or after its name:`;

/** Help is plain text, where `<id>` and `*` mean themselves. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (match) => match.length > 1 ? match : `\\${match}`);
}

function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "-"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function flagTable(flags: Flags): string {
  const rows = Object.entries(flags).map(([name, flag]) => [`\`${flagUsage(name, flag)}\``, prose(flagHelp(flag))]);
  return rows.length === 0 ? "" : table(["Flag", "Meaning"], rows);
}

function section({ name, summary }: Entry, command: Command): string[] {
  return [
    `### ${name}`,
    `${prose(summary)}.`,
    `\`\`\`text\n${commandUsage(name, command)}\n\`\`\``,
    prose(command.details ?? ""),
    flagTable(command.flags),
    "Example:",
    `\`\`\`sh\n${command.example}\n\`\`\``,
  ];
}

async function formatted(markdown: string): Promise<string> {
  const result = await runProcess([Deno.execPath(), "fmt", "--ext=md", "-"], { cwd: REPOSITORY, stdin: markdown });
  if (result.code !== 0) throw new Error(`deno fmt failed: ${result.stderr}`);
  return result.stdout;
}

/** The page as it should be, formatted. */
export async function renderCliPage(): Promise<string> {
  const listed = COMMANDS.filter(({ group }) => group !== undefined);
  const link = (name: string): string => `[\`${name}\`](#${name.replaceAll(" ", "-")})`;
  const exits = Object.entries(EXIT_MEANINGS).map(([key, meaning]) => [`${EXIT[key as keyof typeof EXIT]}`, meaning]);
  const blocks = [
    "# Commands",
    "<!-- Written by `deno task docs` from cli/registry.ts and cli/commands/. Edit those. -->",
    table(["Command", "What it does"], listed.map(({ name, summary }) => [link(name), prose(summary)])),
    "## Conventions",
    CONVENTIONS,
    flagTable(GLOBAL_FLAGS),
    "## Exit codes",
    table(["Code", "Meaning"], exits),
  ];
  for (const [group, entries] of Map.groupBy(listed, ({ group }) => group)) {
    blocks.push(`## ${group}`);
    for (const entry of entries) blocks.push(...section(entry, (await entry.load()).default));
  }
  return formatted(blocks.join("\n\n"));
}

if (import.meta.main) {
  writeAtomic(CLI_PAGE, await renderCliPage());
  say("Wrote docs/reference/commands.md");
}
