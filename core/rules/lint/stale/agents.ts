import { join, resolve } from "@std/path";
import { unlessFixable } from "../../../base/errors.ts";
import { didYouMean } from "../../../base/nearest.ts";
import { wordSet } from "../../../base/prose/words.ts";
import { entriesOf } from "../../../base/store/folders.ts";
import { installedPlugins } from "../../../host/claude/harness/plugins.ts";
import { readHead } from "../../../host/harness/harness.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import { cutOfEntry } from "../markdown/cuts.ts";
import { isHypothetical, isOfOtherTime, type Statement, statementsOf } from "../markdown/statements.ts";
import { type History, type Removal, shortCommit } from "../project/history.ts";
import type { Repository } from "../project/repository.ts";

const BUILT_IN = wordSet(`general-purpose explore plan statusline-setup claude-code-guide add-dir agents batch bug clear
  code-review compact config context cost debug doctor export help hooks init login loop mcp memory model permissions
  plugin pr-comments release-notes resume review rewind security-review simplify skills status tasks usage verify`);
const PLACE =
  /(?:^|\/)\.(?:claude|agents|codex|gemini)\/(?:(agent|command)s\/(?:.+\/)?([^/]+)\.md|skills\/([^/]+)\/SKILL\.md)$/;
const WORD = /(?<![\w./:~-])([/@]?)([a-z][\w-]*(?::[\w-]+)*)(?![\w/-]|\.\w)/g;

type Kind = "agent" | "skill" | "command";

function definedBy(path: string): { kind: Kind; name: string } | null {
  const [, kind = "skill", file, folder] = PLACE.exec(path) ?? [];
  const name = file ?? folder;
  return name ? { kind: kind as Kind, name } : null;
}

/** What the words around a name say that it is. */
function kindSaid({ text }: Statement, at: number, sign: string, name: string): Kind | undefined {
  const [before, after] = [text.slice(Math.max(0, at - 20), at), text.slice(at + sign.length + name.length)];
  const noun = /^[*`"]+ (?:sub-?)?(agent|skill)\b/i.exec(after) ?? /\b(?:sub-?)?(agent|skill):? [*`"]+$/i.exec(before);
  if (noun) return noun[1]!.toLowerCase() as Kind;
  const isRoute = /\b(?:GET|POST|PUT|DELETE|route|endpoint|page|URL|path|folder|directory)/i.test(text);
  return sign === "/" && !isRoute ? "command" : undefined;
}

function pluginNames(dir: string): string[] {
  return installedPlugins(dir).flatMap((plugin) =>
    ["agents", "skills", "commands"].flatMap((folder) => entriesOf(join(plugin.dir, folder)) ?? [])
  ).map(({ name }) => name.replace(/\.md$/, ""));
}

function removalOf(history: History, name: string): Removal | undefined {
  return [...history.named(`${name}.md`), ...history.named(`${name}/SKILL.md`)].find(({ path }) => definedBy(path));
}

/** The names of all that is defined here or in the user's folder: by file, and by front matter. */
function definedNames({ harness }: LintInput, repository: Repository): Map<string, Kind> {
  const loaded = harness.pieces.map(({ path }) => path.replaceAll("\\", "/"));
  const names = new Map<string, Kind>();
  for (const { kind, path } of harness.pieces) {
    if (kind !== "agent" && kind !== "skill" && kind !== "command") continue;
    names.set(path.replace(/(?:[\\/]SKILL)?\.md$/, "").split(/[\\/]/).at(-1)!, kind);
  }
  for (const path of [...repository.files.filter((file) => file.endsWith(".md")), ...loaded]) {
    const defined = definedBy(path);
    if (!defined) continue;
    const text = textOrNote(resolve(repository.top, path), []);
    if (text === null && !repository.isSparse) continue;
    names.set(defined.name, defined.kind);
    const own = readHead(text ?? "").name;
    if (own) names.set(own, defined.kind);
  }
  return names;
}

/** Agents, skills and slash commands that the project had, or that look like one of its own, and that nothing defines. */
async function find(input: LintInput): Promise<Finding[]> {
  const { documents, repository, harness, settings: { namesPlugins }, skip } = input;
  const mentions = documents.flatMap(statementsOf).flatMap((statement) =>
    [...statement.text.matchAll(WORD)].flatMap(({ 1: sign, 2: word, index }) => {
      const [name, said] = [word!.split(":").at(-1)!, kindSaid(statement, index, sign!, word!)];
      const isPlainWord = !said && !name.includes("-");
      return isPlainWord || BUILT_IN.has(name) ? [] : [{ statement, word: word!, name, said }];
    })
  );
  if (!repository || mentions.length === 0) return [];
  const [history, defined] = [await repository.history(), definedNames(input, repository)];
  const unknown = mentions.filter(({ name }) => !defined.has(name));
  if (history.gap && unknown.some(({ said }) => said)) skip("missing-agent", history.gap);
  const suspects = unknown.filter(({ name, said }) => said || removalOf(history, name));
  const fromPlugins = suspects.length === 0 ? [] : unlessFixable(() => pluginNames(harness.dir), () => null);
  if (!fromPlugins) {
    skip("missing-agent", "The list of installed plugins cannot be read, and a name may be a plugin's.");
    return [];
  }
  const findings = new Map<string, Finding>();
  for (const { statement, word, name, said } of suspects) {
    const { document, line, passage, headings } = statement;
    const context = `${headings.at(-1)?.text} ${passage}`;
    const isElsewhere = fromPlugins.includes(name) || /plugin|~\/|global/i.test(context) ||
      repository.named(name).length + repository.named(`${name}.md`).length > 0;
    if (isElsewhere || isOfOtherTime(statement)) continue;
    const removal = removalOf(history, name);
    const kind = removal ? definedBy(removal.path)!.kind : said!;
    const peers = [...defined].filter(([, other]) => other === kind).map(([peer]) => peer);
    let message: string;
    if (removal) {
      // `a:b` is a plugin's unless it was in the folder `a`. "type-check" may be a plain word as well as a command.
      const isSame = word === name || removal.path.endsWith(`/${word.replaceAll(":", "/")}.md`);
      const isMeant = said ?? (kind === "agent" || /skill|command/i.test(context));
      if (!isSame || !isMeant || (!said && kind !== "agent" && statement.fence)) continue;
      message = `The ${kind} ${name} is gone: commit ${shortCommit(removal.commit)} removed ${removal.path}.`;
    } else {
      const peer = word.includes("-") && peers.find((peer) => peer.endsWith(name.slice(name.lastIndexOf("-"))));
      if (!peer || word !== name || kind === "command" || namesPlugins || isHypothetical(statement, name)) continue;
      message = `The project, your folder and your plugins have no ${kind} ${name}, though there is ${peer}.`;
    }
    const remedy = `Bring it back, or delete what is said of it.${didYouMean(name, peers)}`;
    const fix = removal && !namesPlugins ? cutOfEntry(statement, word) : undefined;
    const file = document.name;
    findings.set(`${file}:${line}:${name}`, { file, line, kind: "missing-agent", message, remedy, fix });
  }
  return [...findings.values()];
}

export const missingAgents: Check = {
  kinds: { "missing-agent": { summary: "An agent, skill or slash command that nothing defines", isFalse: true } },
  find,
};
