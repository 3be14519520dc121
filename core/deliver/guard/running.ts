// What a shell command would run, as texts for a pattern, without what it only mentions.
import { type ShellAnalysis, type ShellCommand, textsOf } from "../../base/shell/analysis.ts";
import { wordSet } from "../../base/text.ts";

/** Their arguments are printed, searched for or looked up. */
const MENTIONERS = wordSet(
  "echo printf grep egrep fgrep rg ag ack man tldr help which whereis type command test [ : true",
);
/** Their quoted arguments and their input are statements that run somewhere. */
const RUNNERS = wordSet(
  "psql mysql mariadb sqlite3 duckdb sqlcmd mongosh mongo redis-cli cypher-shell clickhouse-client bq ssh docker " +
    "podman kubectl",
);
/** Their first operand is a program about text. */
const FILTERS = wordSet("sed awk gawk jq yq");
const PROSE_FLAGS = wordSet("--message --title --body --subject --notes --description --comment --grep --search");

/** An escape, a quotation, a comment, or the question whether a program exists. */
const INERT = /\\[^]|'[^']*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|(?<!\S)#.*|\bcommand -[vV] [\w.-]+/g;
const BLANK = "''";

function withoutHeredocs(line: string, bodies: readonly string[]): string {
  let [kept, done] = ["", 0];
  for (const body of bodies) {
    const at = line.indexOf(`\n${body}`, done);
    if (at !== -1) [kept, done] = [`${kept}${line.slice(done, at)}\n`, at + 1 + body.length];
  }
  return kept + line.slice(done);
}

function withoutQuotations(text: string): string {
  return text.replace(INERT, (part) => part === "\\\n" ? " " : part[0] === "\\" ? "_" : part[0] === "#" ? "" : BLANK);
}

/** For each argument, whether it is only talked about. */
function mentionsOf({ program, args }: ShellCommand, named: ReadonlySet<string>): boolean[] {
  const texts = textsOf(args);
  if (MENTIONERS.has(program)) return texts.map(() => !named.has(program));
  const verb = texts.findIndex((text) => !text.startsWith("-"));
  const [isGit, commits] = [program === "git", texts.includes("commit")];
  const searches = isGit && (texts[verb] === "log" || texts[verb] === "grep");
  return texts.map((text, at) => {
    const before = texts[at - 1] ?? "";
    if (PROSE_FLAGS.has(before) || (text.includes("=") && PROSE_FLAGS.has(text.split("=")[0]!))) return true;
    if (isGit && commits && /^-[a-z]*m$/.test(before)) return true;
    if (searches && at > verb && !named.has(texts[verb]!)) return true;
    if (FILTERS.has(program) && at === verb) return !named.has(program);
    return /\s/.test(text) && !RUNNERS.has(program) && !/^(?:\.{0,2}|~)\//.test(text);
  });
}

/**
 * Each command twice: as the program gets it, with variables and quotes resolved, and as it was typed, with its
 * wrappers, assignments and redirects. A pattern that names `echo` or `grep` sees their arguments, and one that spells
 * `|`, `&&` or `;` sees whole lines. What stands in script files is left out.
 */
export function runningTexts(line: string, { commands, heredocs }: ShellAnalysis, pattern: string): string[] {
  const named = new Set(pattern.replace(/\\./g, " ").match(/\w+/g));
  const typed = withoutQuotations(withoutHeredocs(line, heredocs));
  const texts: string[] = [];
  let [outline, done] = ["", 0];
  for (const command of commands.filter(({ script }) => !script)) {
    const { program, args, stdin } = command;
    const mentioned = mentionsOf(command, named);
    texts.push([program, ...args.map(({ text }, at) => mentioned[at] ? BLANK : text)].join(" "));
    if (stdin && RUNNERS.has(program)) texts.push(`${program} ${stdin.text}`);
    const hidden = new Set(args.filter((_, at) => mentioned[at]).map(({ text }) => text));
    const source = withoutQuotations(command.source);
    const shown = source.replace(/[^\s<>]+/g, (word) => hidden.has(word) ? BLANK : word);
    const at = shown === source ? -1 : typed.indexOf(source, done);
    if (at !== -1) [outline, done] = [outline + typed.slice(done, at) + shown, at + source.length];
    texts.push(shown.split("\n")[0]!);
  }
  const separators = /&&|;|\\[|&]|\[\|/.test(pattern) ? "\n" : /&&|[\n;|]/;
  return [...texts, ...(outline + typed.slice(done)).split(separators).map((text) => text.trim())].filter(Boolean);
}
