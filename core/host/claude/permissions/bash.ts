import { resolvedPath } from "../../../base/git/checkout.ts";
import { analyseShell } from "../../../base/shell/analyse.ts";
import { isInside } from "../../../base/store/paths.ts";
import { type Part, readCommandLine } from "./parts.ts";
import { pathRule } from "./paths.ts";
import { fitsWildcard, type PermissionRule, strongest } from "./rules.ts";

/** What the rules say of a call, and of each command in it. No rule means that the client's own default decides. */
export interface Ruling {
  rule: PermissionRule | undefined;
  parts: { command: string; rule: PermissionRule | undefined }[];
}

/** Where a session works: the project, then its `additionalDirectories`. */
type Folders = readonly [project: string, ...others: string[]];

/** The common ones of the commands that the client runs with no rule, since they only read. */
const ONLY_READS = new RegExp(
  "^(?:cat|cd|cut|date|diff|echo|grep|head|jq|ls|nl|printf|pwd|rg|sleep|sort|stat|tail|test|tr|true|wc|which|whoami|" +
    "git (?:diff|log|rev-parse|show|status|branch$))(?: |$)",
);

/** `x:*` and `x *` end at a word boundary, and cover a bare `x`. */
function fits({ content }: PermissionRule, command: string): boolean {
  if (content === null) return true;
  const stem = content.slice(0, -2);
  if (content.endsWith(":*")) return command === stem || command.startsWith(`${stem} `);
  return fitsWildcard(content, command) || (content.endsWith(" *") && command === stem);
}

function isExact(rule: PermissionRule, command: string): boolean {
  return rule.content === command && !command.includes("*");
}

/** An allowed command still needs a path rule for a redirect, and for a file outside the session's folders. */
function mayReach(rules: readonly PermissionRule[], { reads, writes }: Part, folders: Folders): boolean {
  const isNear = (path: string): boolean =>
    folders.some((folder) => isInside(resolvedPath(folder), resolvedPath(path)));
  const isAllowed = (access: "Read" | "Edit", path: string): boolean =>
    pathRule(rules, access, path, folders[0])?.effect === "allow";
  return reads.every((path) => isNear(path) || isAllowed("Read", path)) &&
    writes.every(({ path, byRedirect }) => path !== null && ((!byRedirect && isNear(path)) || isAllowed("Edit", path)));
}

function rulePart(rules: readonly PermissionRule[], part: Part, folders: Folders): PermissionRule | undefined {
  const own = rules.filter(({ tool }) => tool === "Bash");
  const refusing = own.filter((rule) => rule.effect !== "allow" && part.refusable.some((form) => fits(rule, form)));
  // The one exception to "deny first": an ask for this very command beats a deny by pattern.
  const exact = strongest(refusing.filter((rule) => rule.content === null || isExact(rule, part.text)));
  const byFile = [
    ...part.reads.map((path) => pathRule(rules, "Read", path, folders[0])),
    ...part.writes.map(({ path }) => path === null ? undefined : pathRule(rules, "Edit", path, folders[0])),
  ].filter((rule) => rule?.effect === "deny");
  const refusal = strongest([exact?.content ? exact : strongest(refusing), ...byFile]);
  if (refusal || !mayReach(rules, part, folders)) return refusal;
  return own.find((rule) => rule.effect === "allow" && part.allowable.some((form) => fits(rule, form)));
}

/** One part is enough to deny or ask. To allow, each must be allowed or only read. */
export function ruleCommand(rules: readonly PermissionRule[], command: string, folders: Folders): Ruling {
  const line = readCommandLine(command, folders[0]);
  const parts = line.parts.map((part) => ({ command: part.text, rule: rulePart(rules, part, folders) }));
  const onlyReads = (part: Part): boolean =>
    ONLY_READS.test(part.text) && part.writes.length === 0 && mayReach(rules, part, folders);
  const covered = !line.opaque && line.parts.every((part, at) => parts[at]!.rule || onlyReads(part));
  // A pattern such as `curl * | sh` refuses the line as it is written, unless other patterns allow each part.
  const cleared = covered && parts.every(({ rule }) => !rule || (rule.effect === "allow" && rule.content !== null));
  const refusesLine = (rule: PermissionRule): boolean =>
    !cleared && rule.effect !== "allow" && /[|&;]/.test(rule.content ?? "") && fits(rule, command.trim());
  const whole = rules.filter((rule) =>
    rule.tool === "Bash" && (rule.content === null || isExact(rule, command.trim()) || refusesLine(rule))
  );
  const ofParts = parts.map(({ rule }) => rule).filter((rule) => covered || rule?.effect !== "allow");
  return { rule: strongest([...whole, ...ofParts]), parts };
}

/** The same for PowerShell's own rules, which have no letter case. Each part is matched as it is written. */
export function rulePowerShell(rules: readonly PermissionRule[], command: string, cwd: string): Ruling {
  const { commands, unreadable } = analyseShell(command, cwd, "powershell");
  const parts = [...new Set(commands.map(({ source }) => source))].map((text) => ({
    command: text,
    rule: strongest(
      rules.filter((rule) => fits({ ...rule, content: rule.content?.toLowerCase() ?? null }, text.toLowerCase())),
    ),
  }));
  const covered = unreadable === null && parts.every(({ rule }) => rule);
  return {
    rule: strongest(parts.map(({ rule }) => rule).filter((rule) => covered || rule?.effect !== "allow")),
    parts,
  };
}
