// What a tool's output shows. An exit code is not enough: a pipe or `|| true` hides it.
import type { Kind } from "./settings.ts";

const NEVER_RAN = [/command not found|missing script|no rule to make target|no module named/i, /^npm (?:ERR!|error)/m];
const ERROR = [
  /^\W{0,6}(?:fatal|error)\b/im,
  /permission denied|authentication failed|not authori[sz]ed|unauthori[sz]ed/i,
];

const FAILURE: Record<Kind, RegExp[]> = {
  pushed: [/\[(?:remote )?rejected\]|failed to push|not mergeable/, ...ERROR],
  merged: [/\[(?:remote )?rejected\]|CONFLICT|merge failed|not mergeable|will be automatically merged/, ...ERROR],
  sent: [
    /^curl: \(\d+\)|^[45]\d\d$|connection refused|could not (?:resolve|send)|failed to|not sent/im,
    /(?:HTTP\S{0,4}|status|status_?code)\W{1,4}[45]\d\d\b/i,
    /"(?:ok|success)": ?false|"errors?": ?(?:"[^"]|\{|\[\s?[{"])|invalid_(?:token|auth|payload)/,
    ...ERROR,
  ],
  deployed: [
    /(?:deploy|deployment|build|upgrade|publish|release) failed|failed to|\bfailed=[1-9]|timed out/i,
    ...ERROR,
  ],
  tests: [
    /\b[1-9]\d{0,6} (?:tests? |specs? )?(?:failed|failing|failures?|fail|errors?)\b/i,
    /\b(?:failures|failed|errors|fail)[:=]? {1,6}[1-9]\d{0,6}\b(?! passed)|\b(?:failures|errors)=[1-9]/i,
    /^\W{0,6}(?:FAIL|FAILED|FAILURES|not ok)\b|test result: FAILED|BUILD FAIL|TEST FAILED/m,
    /no tests? (?:ran|found|were found|files found)|\b(?:ran|collected) 0 (?:tests|items)|could not compile/i,
    /^make.{0,8}: \*\*\*/m,
  ],
  verified: [],
};

const SUCCESS: Record<Kind, RegExp> = {
  pushed: /[\da-f]{7}\.{2,3}[\da-f]{7,40} .{1,200} -> |\[new (?:branch|tag)\]|Everything up-to-date/,
  merged: /Merge made by|^Fast-forward|merged pull request/im,
  sent: /\b(?:message|e?mail) sent\b|#issuecomment-|"ok": ?true/i,
  deployed: /\bdeployed\b|\bpublished\b|deploy(?:ment)? (?:is )?(?:complete|succe|live)|successfully rolled out/i,
  tests: /\b[1-9]\d{0,6} (?:tests? )?(?:passed|passing|pass)\b|\b0 failures|^(?:ok|OK|PASS)\b|all tests passed/m,
  verified: /\S/,
};

/** Colour codes would hide the start of a line. */
function plain(output: string): string {
  return output.replaceAll("\x1b", "").replace(/\[[\d;]{1,20}m/g, "");
}

export function showsFailure(kind: Kind, output: string): boolean {
  const text = plain(output);
  const neverRan = kind !== "verified" && !SUCCESS[kind].test(text) && NEVER_RAN.some((sign) => sign.test(text));
  return neverRan || FAILURE[kind].some((sign) => sign.test(text));
}

export function showsSuccess(kind: Kind, output: string): boolean {
  return SUCCESS[kind].test(plain(output)) && !showsFailure(kind, output);
}

/** Whether the output holds a test runner's totals. */
export function countsTests(output: string): boolean {
  return /\b[1-9]\d{0,6} (?:tests? )?(?:passed|passing)\b|\b0 failures|^Ran [1-9]\d{0,6} tests?\b/m.test(plain(output));
}

export function isStillRunning(output: string): boolean {
  return /running in (?:the )?background|moved to the background|<status>running|"?status"?: ?"?running/i.test(output);
}

export function exitedBadly(output: string): boolean {
  return /(?<!\/)exit[_ ]code\W{1,3}[1-9]|<status>(?:failed|killed)/i.test(output);
}

/** The kinds that a read of the remote shows to be so. `about` is the command or the tool's name. */
export function shownByRemote(about: string, output: string): Kind[] {
  const kinds: Kind[] = [];
  const merged = /\bMERGED\b|"merged": ?true|state\W{1,4}merged/.test(output);
  if (merged) kinds.push("merged");
  if (merged || /\bpr view|\/(?:commits|branches)\b/.test(about) && !/\b(?:no|not) .{0,20}found/i.test(output)) {
    kinds.push("pushed");
  }
  const isRun = /checks|\brun (?:view|watch|list)|\bci\b|pipeline|workflow|check_runs/.test(about);
  const green = /\b(?:pass|passed|success|successful)\b|✓/i.test(output);
  if (isRun && green && !/(?<!\b0 )\b(?:fail|failed|failing|failure|pending|in_progress)\b/i.test(output)) {
    kinds.push("tests", "pushed");
    if (/deploy|publish|release/i.test(`${about} ${output}`)) kinds.push("deployed");
  }
  return kinds;
}

/** The kinds that a git command which only reads shows to be so. */
export function shownByGit([verb = "", ...args]: string[], output: string): Kind[] {
  if (output.trim() === "" || /\bahead\b|diverged/.test(output) || showsFailure("pushed", output)) return [];
  if (verb === "status") return /up.to.date with|^## \S{1,200}\.\.\.\S/m.test(output) ? ["pushed"] : [];
  if (verb === "ls-remote") return ["pushed"];
  if (verb === "branch" && args.includes("--merged")) return ["merged"];
  if (!["log", "branch", "rev-parse", "show"].includes(verb)) return [];
  const remote = args.some((arg) => /^(?:-r|@\{u|origin\/|upstream\/)/.test(arg) && !arg.includes(".."));
  if (remote || /HEAD -> [^)]{1,200}origin\//.test(output)) return ["pushed", "merged"];
  return /\bMerge (?:branch|pull request)/.test(output) ? ["merged"] : [];
}
