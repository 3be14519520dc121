// Code in another language is searched, not parsed: for the REST endpoint, the GraphQL mutation, an SDK call or gh.
import { knownWord, type ShellCommand } from "../../core/base/shell/analysis.ts";
import { type CommandContext, implicitTargets } from "./gh.ts";
import { endpointTarget, GITHUB, graphqlTargets, type Target, targetOf, unresolved } from "./target.ts";

/** How far from a call its arguments are looked for. */
const REACH = 400;
const POST_CALL = /\bpost(?:_form|Json)?\s*[(.]|(?:::|->|\.)post\b|CURLOPT_POST/i;
const IMPLIED_POST =
  /\b(?:urlopen|Request)\([^\n]{0,400}(?:\bdata\s*=|,\s*(?:b["']|json\.dumps|data\b|body\b|payload\b))/;
const SENDS =
  /\b(?:requests|httpx|urllib|fetch|axios|https?(?!:\/)|request|got|file_get_contents|graphql|octokit|curl\w*|LWP|HTTP|subprocess)\b/i;
const SDK_CALL = /(?:\.|->)(?:create_pull(?:_request)?|pulls\.create|createPullRequest)\b\s*[("']/g;
const RUNS = /\b(?:subprocess|system|exec\w*|spawn\w*|popen|Command|qx|shell_exec|passthru)\b|%x|\$`|`gh /;
const GH_CREATE = /(?:["'`({]|&& |; )gh\W{1,12}(?:args\W{1,6})?pr\W{1,6}(?:create|new)\b/g;

/** The code that an interpreter is given inline, as a file or as input. "" for any other program. */
function codeOf({ program, source, code, codeFile }: ShellCommand, context: CommandContext): string {
  if (/\.(?:py|[cm]?[jt]s|rb|pl|php)$/.test(program)) {
    const path = source.split(/[\s"']+/).find((word) => word.endsWith(`/${program}`));
    return path ? context.file(knownWord(path)) : "";
  }
  return [code?.text, codeFile && context.file(codeFile)].filter(Boolean).join("\n");
}

/** Where an interpreter's code would open a pull request. */
export async function codeTargets(command: ShellCommand, context: CommandContext): Promise<Target[]> {
  const whole = codeOf(command, context);
  if (!/pull|\bpr\b/i.test(whole)) return [];
  const code = whole.replace(/^[ \t]*(?:#|\/\/).*/gm, "");
  const targets = [...restTargets(code), ...SENDS.test(code) ? graphqlTargets(code.replaceAll(".createPull", "")) : []];
  for (const { index } of code.matchAll(SDK_CALL)) targets.push(sdkTarget(code, index));
  for (const { index } of RUNS.test(code) ? code.matchAll(GH_CREATE) : []) {
    const call = code.slice(index, index + REACH);
    if (call.includes("--dry-run")) continue;
    const repo = /[\s"'](?:-R|--repo)[\s"',=]+([^\s"'`,\])]+)/.exec(call)?.[1];
    targets.push(...repo ? [targetOf(repo, "--repo in the code")] : await implicitTargets(context));
  }
  return targets;
}

function restTargets(code: string): Target[] {
  const posts = POST_CALL.test(code) || IMPLIED_POST.test(code) || (/\bpost\b/i.test(code) && SENDS.test(code));
  if (!posts) return [];
  return [...code.matchAll(/\/pulls\/?(?=["'`?)\s]|$)/g)].flatMap(({ index }) => {
    const before = code.slice(Math.max(0, index - REACH), index);
    const path = before.split(/["'`\s(]/).at(-1)!;
    const lead = before.slice(0, before.length - path.length);
    if (/(?:\bget\s*\(\s*f?["'`]|\bGET )$/i.test(lead)) return [];
    if (path.includes("{owner}")) return [sdkTarget(code, index)];
    // An empty path is the last piece of a URL that is put together.
    if (path === "") return [unresolved("a URL that is computed", "the code")];
    return endpointTarget(`${path}/pulls`, GITHUB) ?? [];
  });
}

function sdkTarget(code: string, index: number): Target {
  const after = code.slice(index, index + REACH);
  const before = code.slice(Math.max(0, index - 5 * REACH), index);
  const owner = /\bowner["']?\s*[:=]\s*["']([\w.-]+)["']/;
  const repo = /^\W+create_pull_request\W{1,3}([\w.-]+\/[\w.-]+)["']/.exec(after)?.[1] ??
    [...before.matchAll(/get_repo\(\s*["']([^"']+)/g)].at(-1)?.[1];
  const login = (owner.exec(after) ?? owner.exec(before))?.[1];
  if (repo ?? login) return targetOf(repo ?? `${login}/*`, "the code");
  return unresolved("a repository that is computed", "the code");
}
