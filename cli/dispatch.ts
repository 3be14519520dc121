import manifest from "../deno.json" with { type: "json" };
import { inSandbox, isFixable, isSystemError, Refusal, SANDBOX_REMEDY, withRemedy } from "../core/base/errors.ts";
import { refreshLauncher } from "../core/base/install/launcher.ts";
import { didYouMean } from "../core/base/nearest.ts";
import { invoke, parseWords } from "./arguments.ts";
import { EXIT, GLOBAL_FLAGS, LEADING_FLAGS } from "./command.ts";
import { note, print } from "./output.ts";
import { COMMANDS } from "./registry.ts";

/** Deals with words that name no command: lists what there is, or refuses with the nearest name. */
async function explainCommands([first, second]: readonly string[], wantsHelp: boolean, all: boolean): Promise<number> {
  const family = COMMANDS.filter(({ name }) => first === undefined || name.startsWith(`${first} `));
  if (family.length > 0 && (second === undefined || second.startsWith("-"))) {
    const { printCommands, printFirstPage } = await import("./help.ts");
    (first === undefined && !all ? printFirstPage : printCommands)(family);
    return wantsHelp ? EXIT.done : EXIT.refused;
  }
  if (/^allow(?:-?once)?$/.test(first ?? "")) {
    throw new Refusal('allow is no command. To let a refused action through, reply "allow once" to the agent.');
  }
  const typed = family.length > 0 ? `${first} ${second}` : `${first}`;
  const known = COMMANDS.filter(({ group }) => group).flatMap(({ name }) => [name, name.split(" ")[0]!]);
  throw new Refusal(`unknown command "${typed}".${didYouMean(typed, known)} trimwrit help --all lists them.`);
}

/** Runs the command that the words name, and returns its exit code. */
export async function dispatch(argv: readonly string[]): Promise<number> {
  const leading = parseWords(argv, LEADING_FLAGS, true);
  if (leading.typed.has("version")) {
    print(`trimwrit ${manifest.version} (Deno ${Deno.version.deno}, ${Deno.build.target})`);
    return EXIT.done;
  }
  const words = leading.args;
  const all = leading.typed.has("all");
  if (words[0] === "help") return dispatch(["--help", ...all ? ["--all"] : [], ...words.slice(1)]);
  const entry = COMMANDS.find(({ name }) => name.split(" ").every((part, index) => part === words[index]));
  if (!entry) return explainCommands(words, leading.typed.has("help") || words.includes("--help"), all);
  if (all && !leading.typed.has("help")) {
    throw new Refusal("--all before a command goes with help: trimwrit help --all.");
  }

  const command = (await entry.load()).default;
  const own = parseWords(words.slice(entry.name.split(" ").length), { ...GLOBAL_FLAGS, ...command.flags });
  const typed = new Map([...leading.typed, ...own.typed]);
  if (typed.has("help")) {
    (await import("./help.ts")).printCommandHelp(entry, command);
    return EXIT.done;
  }
  if (!typed.has("dry-run")) refreshLauncher();
  return invoke(entry.name, command, { args: own.args, typed }, { commands: COMMANDS });
}

/** A refusal quotes what was typed. Thousands of characters of it would push the cause and the remedy off the screen. */
function shortened(message: string): string {
  return message.split("\n").map((line) => line.length > 2000 ? `${line.slice(0, 400)} ... ${line.slice(-400)}` : line)
    .join("\n");
}

/** The one error boundary: tells a user's mistake or a failing disk from a bug. */
export async function runCli(argv: readonly string[]): Promise<number> {
  try {
    const code = await dispatch(argv);
    if (code === EXIT.unmeasured && inSandbox()) note(SANDBOX_REMEDY);
    return code;
  } catch (error) {
    if (isFixable(error)) {
      const needsRemedy = isSystemError(error) && (inSandbox() || !(error instanceof Refusal));
      note(`refused: ${shortened(needsRemedy ? withRemedy(error) : error.message)}`);
      return EXIT.refused;
    }
    note(`trimwrit ${manifest.version} hit a bug. Please report it with these lines:`);
    note(error instanceof Error ? error.stack ?? error.message : String(error));
    return EXIT.bug;
  }
}
