import { aliasWords, analyseAlias, MAX_EXPANSIONS } from "../../core/base/git/aliases.ts";
import { isRecord } from "../../core/host/event.ts";
import { type Env, knownWord, type ShellAnalysis, type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { ghFile, namedText, yamlMap } from "./files.ts";

/** gh's own commands, which no alias can replace. One that is missing here only costs a look at gh's config. */
const BUILT_IN = new RegExp(
  "^(?:alias|api|auth|browse|config|gist|help|label|release|run|search|secret|status|variable|workflow|" +
    "(?:pr|issue|repo) (?:checkout|checks|clone|close|comment|create|diff|edit|fork|list|merge|new|ready|review|view)" +
    "|-\\S*)(?: |$)",
);

/** The analysis with each gh alias, configured or set earlier in the command, replaced by what it runs. */
export async function withGhAliases(analysis: ShellAnalysis, env: Env): Promise<ShellAnalysis> {
  const result: ShellAnalysis = { ...analysis, commands: [] };
  const defined = new Map<string, unknown>();
  let configured: Record<string, unknown> | undefined;
  let expansions = 0;

  async function define(command: ShellCommand): Promise<void> {
    const read = readOptions(command.args);
    const [, verb, name, body] = read.operands;
    if (verb?.text === "set" && name && body) {
      const text = body.text === "-" ? command.stdin?.text.trim() ?? "" : body.text;
      defined.set(name.text, read.has("-s", "--shell") ? text.replace(/^!?/, "!") : text);
    } else if (verb?.text === "import") {
      const text = namedText(name ?? knownWord("-"), command, analysis.writes);
      for (const [key, value] of Object.entries(await yamlMap(text, "the alias file"))) defined.set(key, value);
    }
  }

  async function add(command: ShellCommand): Promise<void> {
    const words = command.program === "gh" ? textsOf(command.args.slice(0, 2)) : [];
    if (words[0] === "alias") await define(command);
    if (words.length === 0 || BUILT_IN.test(words.join(" "))) return void result.commands.push(command);
    configured ??= await ghFile("config.yml", env).then(({ aliases }) => isRecord(aliases) ? aliases : {});
    const bodyOf = (name: string): unknown => defined.get(name) ?? configured![name];
    const name = [words.join(" "), words[0]!].find((one) => typeof bodyOf(one) === "string");
    if (name === undefined) return void result.commands.push(command);
    if (++expansions > MAX_EXPANSIONS) return void (result.unreadable ??= "its gh aliases nest too deeply");

    const body = bodyOf(name) as string;
    const given = command.args.slice(name.split(" ").length);
    if (!body.startsWith("!")) {
      const fill = (text: string): string => text.replace(/\$(\d)/g, (whole, at) => given[at - 1]?.text ?? whole);
      const filled = aliasWords(body).map((word) => ({ ...word, text: fill(word.text) }));
      return add({ ...command, args: [...filled, ...given.filter((_, at) => !body.includes(`$${at + 1}`))] });
    }
    for (const dir of command.dirs) {
      const inner = await analyseAlias(body.slice(1), given, dir);
      result.unreadable ??= inner.unreadable;
      for (const one of inner.commands) {
        await add({ ...one, env: new Map([...command.env, ...one.env]), source: command.source });
      }
    }
  }

  for (const command of analysis.commands) await add(command);
  return result;
}
