import { knownWord, type ShellAnalysis, type ShellCommand, type Word } from "../shell/analysis.ts";
import { shellQuote } from "../shell/quote.ts";
import { type GitCall, readGitCall } from "./call.ts";
import { checkoutAt } from "./checkout.ts";
import type { GitQueries } from "./query.ts";
import { BUILT_IN } from "./verbs.ts";

/** Stops an alias that calls itself. */
export const MAX_EXPANSIONS = 200;

/** A word as shell text that reads back as the same word. One that is not known stays so. */
function asShellText({ text, known }: Word): string {
  return known ? shellQuote(text) : `${shellQuote(text.split(/[$`]/, 1)[0]!)}"$argument"`;
}

/** What the shell text of a `!` alias does with these arguments. `dir` is null when it cannot be worked out. */
export async function analyseAlias(text: string, args: readonly Word[], dir: string | null): Promise<ShellAnalysis> {
  const { analyseShell } = await import("../shell/analyse.ts");
  const script = `sh -c ${shellQuote(text)} sh ${args.map(asShellText).join(" ")}`;
  return analyseShell(dir === null ? `cd "$directory" && ${script}` : script, dir ?? "/");
}

/**
 * The analysis with each git alias replaced by what it runs: those of `-c`, of a `git config` earlier in the command
 * and of the config files, `!` aliases included. The files are read only for a subcommand that is not git's own, and
 * only when `matters` says so.
 */
export async function withGitAliases(
  analysis: ShellAnalysis,
  queries: GitQueries,
  matters: (call: GitCall) => boolean = () => true,
): Promise<ShellAnalysis> {
  const result: ShellAnalysis = { ...analysis, commands: [], writes: [...analysis.writes] };
  const defined = new Map<string, Word>();
  let expansions = 0;

  async function aliasOf(call: GitCall): Promise<string | undefined> {
    if (call.verb === "" || BUILT_IN.has(call.verb)) return undefined;
    const key = `alias.${call.verb.toLowerCase()}`;
    const given = call.config.get(key) ?? defined.get(key);
    if (given !== undefined || !matters(call)) return given?.text;
    for (const place of call.places) {
      const found = (await queries.config(place?.gitDir ?? place?.dir ?? "/")).get(key);
      if (found) return found.at(-1);
    }
  }

  async function add(command: ShellCommand): Promise<void> {
    const call = readGitCall(command);
    if (call?.verb === "config") {
      const [key, value] = call.operands.slice(-2);
      if (key && value) defined.set(key.text.toLowerCase(), value);
    }
    const alias = call && await aliasOf(call);
    if (!call || !alias) return void result.commands.push(command);
    if (++expansions > MAX_EXPANSIONS) return void (result.unreadable ??= "its git aliases nest too deeply");
    if (!alias.startsWith("!")) return add({ ...command, args: [...call.globals, ...aliasWords(alias), ...call.args] });

    for (const place of call.places) {
      // Git runs it at the top of the working tree, and hands its own repository and `-c` options on.
      const top = place && (place.workTree ?? checkoutAt(place.dir)?.top ?? place.dir);
      const inner = await analyseAlias(`${alias.slice(1)} "$@"`, call.args, top);
      const env = new Map(command.env);
      if (place?.gitDir) env.set("GIT_DIR", knownWord(place.gitDir));
      for (const [key, value] of call.config) defined.set(key, value);
      result.writes = result.writes.concat(inner.writes);
      result.unreadable ??= inner.unreadable;
      for (const one of inner.commands) await add({ ...one, env: new Map([...env, ...one.env]), source: call.source });
    }
  }

  for (const command of analysis.commands) await add(command);
  return result;
}

/** The words of an alias, which has quotes and no expansions. */
export function aliasWords(alias: string): Word[] {
  const words = alias.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? [];
  return words.map((word) => knownWord(word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")));
}
