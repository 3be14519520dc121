import { landing } from "../../git/checkout.ts";
import { isInside } from "../../store/paths.ts";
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
const ONLY_READS = /^(?:cat|cd|echo|grep|head|ls|pwd|tail|true|wc|git (?:diff|log|show|status))(?: |$)/;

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

/** An allowed command still needs an `Edit` rule for a redirect, and for a change outside the session's folders. */
function mayWrite(rules: readonly PermissionRule[], { writes }: Part, folders: Folders): boolean {
  return writes.every(({ path, byRedirect }) =>
    path !== null &&
    ((!byRedirect && folders.some((folder) => isInside(landing(folder), landing(path)))) ||
      pathRule(rules, "Edit", path, folders[0])?.effect === "allow")
  );
}

function rulePart(rules: readonly PermissionRule[], part: Part, folders: Folders): PermissionRule | undefined {
  const own = rules.filter(({ tool }) => tool === "Bash");
  const refusing = own.filter((rule) => rule.effect !== "allow" && part.refusable.some((form) => fits(rule, form)));
  // The one exception to "deny first": an ask for this very command beats a deny by pattern.
  const exact = strongest(refusing.filter((rule) => rule.content === null || isExact(rule, part.text)));
  const byFile = [
    ...part.reads.map((path) => pathRule(rules, "Read", path, folders[0])),
    ...part.writes.map(({ path }) => path === null ? undefined : pathRule(rules, "Edit", path, folders[0])),
  ].filter((rule) => rule?.effect === "deny" && rule.content !== null);
  const refusal = strongest([exact?.content ? exact : strongest(refusing), ...byFile]);
  if (refusal || !mayWrite(rules, part, folders)) return refusal;
  return own.find((rule) => rule.effect === "allow" && part.allowable.some((form) => fits(rule, form)));
}

/** One part is enough to deny or ask. To allow, each must be allowed or only read. */
export function ruleCommand(rules: readonly PermissionRule[], command: string, folders: Folders): Ruling {
  const line = readCommandLine(command, folders[0]);
  const parts = line.parts.map((part) => ({ command: part.text, rule: rulePart(rules, part, folders) }));
  const whole = rules.filter((rule) =>
    rule.tool === "Bash" && (rule.content === null || isExact(rule, command.trim()))
  );
  const covered = !line.opaque &&
    line.parts.every(({ text, writes }, at) => parts[at]!.rule || (ONLY_READS.test(text) && writes.length === 0));
  const ofParts = parts.map(({ rule }) => rule).filter((rule) => covered || rule?.effect !== "allow");
  return { rule: strongest([...whole, ...ofParts]), parts };
}
