// `deno task docs`: writes the reference's page of commands, its lists of gates and findings, and the gates' schema.
import { join } from "@std/path";
import { type Command, type Entry, EXIT, GLOBAL_FLAGS } from "../cli/command.ts";
import { flagHelp, flagUsage } from "../cli/help.ts";
import { COMMANDS } from "../cli/registry.ts";
import { runProcess } from "../core/base/process/spawn.ts";
import { writeAtomic } from "../core/base/store/files.ts";
import { FINDING_KINDS } from "../core/rules/lint/checks.ts";
import { GATES } from "../gates/registry.ts";
import { GATES_SCHEMA, gatesSchema } from "./gates_schema.ts";
import { REPOSITORY, say } from "./task.ts";

const COMMANDS_PAGE = "docs/reference/commands.md";
const GATES_PAGE = "docs/reference/gates.md";
const LINT_PAGE = "docs/reference/lint.md";

const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: "Done",
  finding: "A finding or a failed check",
  refused: "Refused. The cause and the remedy are on stderr",
  overBudget: "Over a token budget",
  unmeasured: "Nothing could be measured",
  bug: "A bug in trimwrit. Please report the lines on stderr",
};

const CONVENTIONS =
  `\`trimwrit --help\` shows the twelve commands to learn first, and \`trimwrit help --all\` every one.
\`trimwrit COMMAND --help\` explains each flag, with its default, and gives an example. Results go to stdout, and progress and
warnings to stderr. \`NO_COLOR\` turns colour off. A flag may be shortened to a prefix that only it has. Write
\`--flag=VALUE\` for a value that looks like a flag. Every word after \`--\` is an argument.`;

/** Help is plain text, where `<id>` and `*` mean themselves. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (match) => match.length > 1 ? match : `\\${match}`);
}

function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function synopsis({ name, summary }: Entry, { args = [], flags }: Command): string {
  const usages = Object.entries(flags).map(([name, flag]) =>
    flag.required ? flagUsage(name, flag) : `[${flagUsage(name, flag)}]`
  );
  const rest = [...args, ...usages].join(" ");
  return `- **${name}**: ${prose(summary)}.${rest && ` \`${rest}\``}`;
}

async function commandsPage(): Promise<string> {
  // One at a time: Deno has panicked while it loaded them together.
  const commands = await Array.fromAsync(
    COMMANDS.filter(({ group }) => group !== undefined),
    async (entry) => ({ entry, command: (await entry.load()).default }),
  );
  const exits = Object.entries(EXIT_MEANINGS).map(([key, meaning]) => [`${EXIT[key as keyof typeof EXIT]}`, meaning]);
  return [
    "# Commands",
    "<!-- Written by `deno task docs` from cli/registry.ts and cli/commands/. Edit those. -->",
    CONVENTIONS,
    table(["Exit code", "Meaning"], exits),
    "Every command takes these:",
    Object.entries(GLOBAL_FLAGS).map(([name, flag]) => `- \`${flagUsage(name, flag)}\`: ${flagHelp(flag)}`).join("\n"),
    ...[...Map.groupBy(commands, ({ entry }) => entry.group)].flatMap(([group, members]) => [
      `## ${group}`,
      members.map(({ entry, command }) => synopsis(entry, command)).join("\n"),
    ]),
  ].join("\n\n");
}

/** A hand-written page, with a new table between its markers of that name. */
function withTable(page: string, marker: string, heading: string[], rows: string[][]): string {
  const text = Deno.readTextFileSync(join(REPOSITORY, page));
  const place = new RegExp(`(?<=<!-- ${marker}: .*-->\\n)[^]*(?=<!-- /${marker} -->)`);
  if (!place.test(text)) throw new Error(`${page} has lost the markers around its ${marker}`);
  return text.replace(place, () => `\n${table(heading, rows)}\n\n`);
}

async function formatted(text: string, extension = "md"): Promise<string> {
  const result = await runProcess([Deno.execPath(), "fmt", `--ext=${extension}`, "-"], {
    cwd: REPOSITORY,
    stdin: text,
  });
  if (result.code !== 0) throw new Error(`deno fmt failed: ${result.stderr}`);
  return result.stdout;
}

/** Each generated page as it should be, by its path in the repository. */
export async function renderPages(): Promise<Record<string, string>> {
  const gates = GATES.map(({ name, summary }) => [`[${name}](../../gates/${name}/README.md)`, prose(summary)]);
  const kinds = Object.entries(FINDING_KINDS).map(([kind, { summary }]) => [`\`${kind}\``, prose(summary)]);
  return {
    [COMMANDS_PAGE]: await formatted(await commandsPage()),
    [GATES_PAGE]: await formatted(withTable(GATES_PAGE, "gates", ["Gate", "What it does"], gates)),
    [GATES_SCHEMA]: await formatted(JSON.stringify(gatesSchema()), "json"),
    [LINT_PAGE]: await formatted(withTable(LINT_PAGE, "findings", ["Kind", "Reported"], kinds)),
  };
}

if (import.meta.main) {
  for (const [page, text] of Object.entries(await renderPages())) {
    writeAtomic(join(REPOSITORY, page), text);
    say(`Wrote ${page}`);
  }
}
