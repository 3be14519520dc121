import { isInside, userPath } from "../../../base/store/paths.ts";
import type { SettingsLayer } from "../settings.ts";
import { dialectOf, runsCommand } from "../tools.ts";
import { ruleCommand, rulePowerShell, type Ruling } from "./bash.ts";
import type { Call } from "./call.ts";
import { pathRule } from "./paths.ts";
import { fitsWildcard, permissionList, type PermissionRule, permissionRules, strongest } from "./rules.ts";
import { FILE_ACCESS } from "./syntax.ts";

/** `mcp__server` names every tool of the server. */
function namesTool({ tool: pattern }: PermissionRule, tool: string): boolean {
  if (pattern.includes("*")) return fitsWildcard(pattern, tool);
  return pattern === tool ||
    (pattern.startsWith("mcp__") && !/^mcp__.+__/.test(pattern) && tool.startsWith(`${pattern}__`));
}

function namesSubject({ content }: PermissionRule, { tool, subject }: Call): boolean {
  if (content === null || subject === "") return false;
  if (tool === "WebFetch") return fitsWildcard(content.toLowerCase(), `domain:${subject}`);
  return fitsWildcard(content.replace(/[: ]\*$/, tool === "Skill" ? "*" : "$&"), subject);
}

/** What the client's permission rules say of a call: deny, then ask, then allow, whichever layer a rule is in. */
export function decide(layers: readonly SettingsLayer[], call: Call, projectDir: string): Ruling {
  const rules = permissionRules(layers);
  const own = rules.filter((rule) => namesTool(rule, call.tool));
  const whole = own.filter(({ content }) => content === null);
  const access = FILE_ACCESS.get(call.tool);
  if (dialectOf(call.tool) === "bash" && call.subject !== "") {
    const others = layers.flatMap((layer) => permissionList(layer, "additionalDirectories"));
    const folders = [projectDir, ...others.map((folder) => userPath(projectDir, folder))] as const;
    const { rule, parts } = ruleCommand(rules, call.subject, folders);
    return { rule: strongest([rule, ...whole]), parts };
  }
  if (runsCommand(call.tool) && call.subject !== "") {
    const { rule, parts } = rulePowerShell(own, call.subject, projectDir);
    return { rule: strongest([rule, ...whole]), parts };
  }
  const particular = access && call.subject !== ""
    ? [
      pathRule(rules, access, call.subject, projectDir),
      ...own.filter(({ content }) => content === "*" && isInside(projectDir, call.subject)),
    ]
    : own.filter((rule) => namesSubject(rule, call));
  return { rule: strongest([...particular, ...whole]), parts: [] };
}
