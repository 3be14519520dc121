import { homeDir, isInside } from "../store/paths.ts";
import type { Fault, Finding } from "./finding.ts";
import type { SettingsFile } from "./settings.ts";
import { mistypedTool } from "./tools.ts";

/** The strongest first, whichever file a rule is in. */
const EFFECTS = ["deny", "ask", "allow"] as const;
type Effect = typeof EFFECTS[number];

/** The client checks paths against Edit and Read rules only. */
const PATHS_GO_BY = new Map([["Write", "Edit"], ["MultiEdit", "Edit"], ["NotebookEdit", "Edit"], ["Glob", "Read"]]);

interface Rule {
  tool: string;
  pattern: string | undefined;
}

function parseRule(text: string): Rule | null {
  const match = /^([^()]+)(?:\(([^]*)\))?$/.exec(text);
  return match && { tool: match[1]!, pattern: match[2] };
}

function ownFault({ tool, pattern }: Rule, dir: string): Fault | null {
  const write = (name: string, inside = pattern): string => `Write ${name}${inside ? `(${inside})` : ""}.`;
  const meant = mistypedTool(tool);
  if (meant) return { message: `there is no tool ${tool}`, remedy: write(meant) };
  if (pattern === undefined) return null;
  if (pattern === "") return { message: "its parentheses are empty", remedy: write(tool) };
  const checker = PATHS_GO_BY.get(tool);
  if (checker && pattern !== "*" && !pattern.includes(":")) {
    return { message: `paths are checked against ${checker} rules only`, remedy: write(checker) };
  }
  if (tool === "WebFetch" && pattern !== "*" && (!pattern.includes(":") || /^https?:/.test(pattern))) {
    return { message: "WebFetch takes a domain", remedy: "Write WebFetch(domain:HOST), or WebFetch for all." };
  }
  if (tool.startsWith("mcp__") && pattern !== "*" && !pattern.includes(":")) {
    return { message: "an MCP rule takes only PARAMETER:VALUE in parentheses", remedy: write(tool, "") };
  }
  const absolute = /^\/[^/]/.test(pattern) &&
    [dir, homeDir()].some((top) => /\/.+\//.test(top) && isInside(top, pattern));
  if ((tool === "Read" || tool === "Edit") && absolute) {
    return { message: "a path with one leading slash is not absolute", remedy: write(tool, `/${pattern}`) };
  }
  return null;
}

/** The spellings of the rules that cover all that this one does. */
function coveringRules(text: string, { tool, pattern }: Rule, effect: Effect): string[] {
  if (tool !== "Bash" || pattern === undefined) return [text, tool];
  // An exact command to ask about wins over a wildcard that denies it.
  if (effect === "ask" && !pattern.includes("*")) return [text];
  const words = pattern.replace(/:\*$/, " *").split(" ", 20);
  const prefixes = words.map((_, at) => words.slice(0, at + 1).join(" ")).filter((prefix) => !prefix.includes("*"));
  return [text, tool, ...prefixes.flatMap((prefix) => [`Bash(${prefix}:*)`, `Bash(${prefix} *)`])];
}

/** Permission rules that the client skips, that repeat, or that a stronger one always beats. */
export function deadPermissions(files: readonly SettingsFile[], dir: string): Finding[] {
  const lists = files.flatMap((file) =>
    EFFECTS.map((effect) => ({ file, effect, rules: new Set(file.permissions[effect]) }))
  );
  return lists.flatMap(({ file, effect }) => {
    // A user's rule still counts in other projects, and a project's for teammates. Only a local one has no elsewhere.
    const stronger = lists.filter((other) =>
      EFFECTS.indexOf(other.effect) < EFFECTS.indexOf(effect) && (other.file === file || file.scope === "local")
    );
    const seen = new Set<string>();
    const faultOf = (text: string): Fault | null => {
      const rule = parseRule(text);
      if (!rule) return { message: "it is malformed", remedy: "Write it as Tool or Tool(pattern)." };
      if (seen.has(text)) return { message: "it is already in this list", remedy: "Delete it." };
      seen.add(text);
      const own = ownFault(rule, dir);
      if (own) return own;
      for (const other of stronger) {
        // Such a path starts at a folder that depends on the file.
        const anchored = other.file !== file && /^\/[^/]/.test(rule.pattern ?? "");
        const winner = (anchored ? [rule.tool] : coveringRules(text, rule, effect)).find((one) => other.rules.has(one));
        if (winner === undefined) continue;
        const message = `the ${other.effect} rule ${winner} in ${other.file.name} always wins`;
        return { message, remedy: `Delete it, or narrow the ${other.effect} rule.` };
      }
      return null;
    };
    return file.permissions[effect].flatMap((entry, at) => {
      const text = typeof entry === "string" ? entry : JSON.stringify(entry);
      const fault = text === entry ? faultOf(text) : { message: "it is not a string", remedy: "Delete it." };
      if (!fault) return [];
      const message = `The ${effect} rule ${text} does nothing: ${fault.message}.`;
      return [file.finding(["permissions", effect, at], "dead-permission", { ...fault, message })];
    });
  });
}
