// What a tool's output shows, for when the exit status is not that of the command in question.
import type { Kind } from "./settings.ts";

const NEVER_RAN = [
  /command not found|missing script|no rule to make target|no module named/i,
  /^usage:|^<tool_use_error>|tool use was rejected|^\S{0,40} hook error|^Permission (?:to use|for this)/im,
];
const ERROR = [
  /^\W{0,6}(?:fatal|error|npm (?:ERR|error))\b/im,
  /permission denied|authentication failed|not authori[sz]ed|unauthori[sz]ed/i,
];

/** A runner's line of totals starts with a count or a label. A log line or a test's name starts with other words. */
const TOTALS =
  /^\W{0,80}(?:\d{1,7} [a-z]|(?:tests?|specs?|suites?|results?|summary|executed|ran|ok|pass|passed|fail|failed|failures)\b|(?:INFO|ERROR)\] Tests)/i;
const COUNTS_FAILED = [
  /(?:^\W{0,80}|(?:[,;:|.(]|\s\s|files|tests|with) {0,20})[1-9]\d{0,6} (?:tests? |specs? )?(?:failed|failing|failures?|fail)\b/i,
  /\b(?:failures|failed|errors|fail)(?:[:=] {0,6}[1-9]\d{0,6}\b(?! passed)| [1-9]\d{0,6}$)/i,
  /\b[1-9]\d{0,6} errors? in \d/,
];
const COUNTS_PASSED =
  /\b[1-9]\d{0,6} (?:tests? |specs? )?(?:passed|passing|pass)\b|\b0 (?:failures|failed)|\b(?:failures|failed): {1,6}0\b|^\W{1,3}pass [1-9]|^ok\s+\S+\s+(?:\(cached|[\d.]+s)/i;
const NO_TESTS = /^\W{0,80}(?:no tests? (?:ran|found|were found|files found)|(?:ran|collected) 0 (?:tests|items))/im;

const FAILURE: Record<Kind, RegExp[]> = {
  pushed: [/\[(?:remote )?rejected\]|failed to push|not mergeable/, ...ERROR],
  merged: [/\[(?:remote )?rejected\]|CONFLICT|merge failed|not mergeable|will be automatically merged/, ...ERROR],
  sent: [
    /^curl: \(\d+\)|^[45]\d\d$|connection refused|^[^{"\n]{0,80}(?:could not (?:resolve|send)|failed to|not sent)/im,
    /(?:HTTP\S{0,4}|status|status_?code)\W{1,4}[45]\d\d\b/i,
    /"(?:ok|success)": ?false|"errors?": ?(?:"[^"]|\{|\[\s?[{"])|invalid_(?:token|auth|payload)/,
    ...ERROR,
  ],
  deployed: [
    /(?:deploy|deployment|build|upgrade|publish|release) failed|failed to|\bfailed=[1-9]|timed out/i,
    ...ERROR,
  ],
  tests: [
    /^\W{0,6}(?:FAIL|FAILED|FAILURES|not ok)\b|test result: FAILED|BUILD FAIL|TEST FAILED/m,
    /^error: could not compile|^make.{0,8}: \*\*\*/m,
  ],
  verified: [],
};

const SUCCESS: Record<Kind, RegExp> = {
  pushed: /[\da-f]{7}\.{2,3}[\da-f]{7,40} .{1,200} -> |\[new (?:branch|tag)\]|Everything up-to-date/,
  merged: /Merge made by|^Fast-forward|merged pull request/im,
  sent: /\b(?:message|e?mail) sent\b|#issuecomment-|"ok": ?true/i,
  deployed: /\bdeployed\b|\bpublished\b|deploy(?:ment)? (?:is )?(?:complete|succe|live)|successfully rolled out/i,
  tests:
    /\b[1-9]\d{0,6} (?:tests? )?(?:passed|passing|pass)\b|^\W{0,6}(?:ok|OK|PASS|PASSED)\b|[Tt]ests? (?:[Pp]assed|PASSED|Succeeded|SUCCEEDED)|BUILD SUCCE|^DONE \d+ tests/m,
  verified: /\S/,
};

/** Colour codes, line numbers and a task runner's prefix would hide the start of a line. */
export function plain(output: string): string {
  return output.replaceAll("\x1b", "").replace(/\[[\d;]{1,20}m/g, "")
    .replace(/^(?: {0,6}\d{1,7}[→\t]|\[[\w:-]{0,30}test[\w:-]{0,30}\] |[\w@/.-]{1,60}[: ]test[\w:]{0,30}: )/gm, "");
}

/** What a test runner's totals say: true when all passed, and null when the output has none. */
export function totalsIn(output: string): boolean | null {
  const lines = output.split(/\r?\n/).filter((line) => line.length < 300 && TOTALS.test(line));
  if (lines.some((line) => /fail|error/i.test(line) && COUNTS_FAILED.some((count) => count.test(line)))) return false;
  if (lines.some((line) => COUNTS_PASSED.test(line))) return true;
  return NO_TESTS.test(output) ? false : null;
}

/** Whether the output shows that it worked or that it failed. Null when it shows neither. */
export function outcomeIn(kind: Kind, output: string): boolean | null {
  const totals = kind === "tests" ? totalsIn(output) : null;
  if (totals === false || FAILURE[kind].some((sign) => sign.test(output))) {
    // A push prints the branch's new range only when it worked, whatever else the line or its hooks complain of.
    return kind === "pushed" && SUCCESS.pushed.test(output) && !/rejected\]/.test(output);
  }
  if (totals || SUCCESS[kind].test(output)) return true;
  return kind !== "tests" && neverRan(output) ? false : null;
}

export function neverRan(output: string): boolean {
  return NEVER_RAN.some((sign) => sign.test(output));
}

/** The kinds that a read of the remote shows to be so. `about` is the command or the tool's name. */
export function shownByRemote(about: string, output: string): Kind[] {
  const kinds: Kind[] = [];
  const merged = /\bMERGED\b|"merged": ?true|state\W{1,4}merged/.test(output);
  if (merged) kinds.push("merged");
  if (merged || /\bpr view|\/(?:commits|branches)\b/.test(about) && !/\b(?:no|not) .{0,20}found/i.test(output)) {
    kinds.push("pushed");
  }
  const isRun = /checks|\brun (?:view|watch|list)|\bci\b|pipeline|workflow|check.runs|CheckRollup/.test(about);
  // A list starts with the newest run, and a watch ends with the verdict.
  if (/\brun list/.test(about)) {
    output = /^[^}\n]*/.exec(output.replace(/^\[\s+\{[^}]*/, (run) => run.replaceAll("\n", " ")))![0];
  }
  if (/\bwatch\b/.test(about)) {
    output = /completed with \W?\w+/.exec(output)?.[0] ?? output.split(/^Refreshing.*/m).at(-1)!;
  }
  // Other checks, such as a review bot's, say nothing about the tests.
  const testChecks = output.split("\n").filter((line) =>
    /^[^\t]{0,80}test[^\t]{0,80}\t(?:pass|fail|pending)\t/i.test(line)
  );
  if (testChecks.length > 0 && testChecks.every((line) => line.includes("\tpass\t"))) kinds.push("tests");
  const green = /\b(?:pass|passed|success|successful)\b|✓/i.test(output);
  if (isRun && green && !/(?<!\b0 )\b(?:fail|failed|failing|failure|pending|in_progress)\b/i.test(output)) {
    kinds.push("tests", "pushed");
    // What a whole workflow does cannot be seen from here, but a pull request's checks are named.
    if (!/\bchecks\b/.test(about) || /deploy|publish|release/i.test(output)) kinds.push("deployed");
  }
  return kinds;
}

/** The kinds that a git command which only reads shows to be so. */
export function shownByGit([verb = "", ...args]: string[], output: string): Kind[] {
  if (output.trim() === "" || /\bahead\b|diverged/.test(output) || outcomeIn("pushed", output) === false) return [];
  if (verb === "status") return /up.to.date with|^## \S{1,200}\.\.\.\S/m.test(output) ? ["pushed"] : [];
  if (verb === "ls-remote") return ["pushed"];
  if (verb === "branch" && args.includes("--merged")) return ["merged"];
  if (!["log", "branch", "rev-parse", "show"].includes(verb)) return [];
  const remote = args.some((arg) => /^(?:-r|@\{u|origin\/|upstream\/)/.test(arg) && !arg.includes(".."));
  if (remote || /HEAD -> [^)]{1,200}origin\//.test(output)) return ["pushed", "merged"];
  return /\bMerge (?:branch|pull request)/.test(output) ? ["merged"] : [];
}
