import { join } from "@std/path";
import {
  type Effect,
  EFFECTS,
  FILE_ACCESS,
  hiddenSpace,
  parseSpecifier,
  type Specifier,
  whySkipped,
} from "../permissions/syntax.ts";
import { kindOf } from "../../../base/store/folders.ts";
import { homeDir, isInside } from "../../../base/store/paths.ts";
import { mistypedTool } from "../names.ts";
import type { Fault, HostFinding } from "../../harness/faults.ts";
import type { SettingsFile } from "./settings.ts";

/** Folders at the top of a machine. A project that has none of the name does not mean its own. */
const SYSTEM_FOLDER = /^\/(Users|home|root|etc|usr|var|opt|mnt|private|Volumes)\//;

/** A fault, or the spelling that would work. */
type RuleFault = Fault | { message: string; meant: string };

/** One leading slash starts at the project, or in the user's settings at their folder. */
function isMeantAsAbsolute(pattern: string, dir: string): boolean {
  const top = SYSTEM_FOLDER.exec(pattern)?.[1];
  if (top !== undefined && kindOf(join(dir, top)) === "missing") return true;
  return /^\/[^/]/.test(pattern) && [dir, homeDir()].some((own) => /\/.+\//.test(own) && isInside(own, pattern));
}

/** What is wrong with a rule that the client keeps. */
function idleFault({ tool, content }: Specifier, dir: string): RuleFault | null {
  const checker = FILE_ACCESS.get(tool === "MultiEdit" ? "Edit" : tool);
  if (!checker || tool === "Grep" || content === null || content === "*" || content.includes(":")) return null;
  if (tool !== checker) {
    return { message: `paths are checked against ${checker} rules only`, meant: `${checker}(${content})` };
  }
  if (!isMeantAsAbsolute(content, dir)) return null;
  return { message: "a path with one leading slash is not absolute", meant: `${tool}(/${content})` };
}

function ownFault(text: string, effect: Effect, dir: string): RuleFault | null {
  const typed = text.split("(", 1)[0]!;
  const meant = /^\w+$/.test(typed) && mistypedTool(typed);
  if (meant) return { message: `there is no tool ${typed}`, meant: meant + text.slice(typed.length) };
  return whySkipped(text, effect) ?? hiddenSpace(text) ?? idleFault(parseSpecifier(text)!, dir);
}

/** The spellings of the rules that cover all that this one does. */
function coveringRules(text: string, { tool, content: pattern }: Specifier, effect: Effect): string[] {
  // A path also counts for the other tools that read or edit, which the bare name does not cover.
  if (FILE_ACCESS.has(tool) && pattern !== null) return [text];
  if (tool !== "Bash" || pattern === null) return [text, tool];
  // An exact command to ask about wins over a wildcard that denies it.
  if (effect === "ask" && !pattern.includes("*")) return [text];
  const words = pattern.replace(/:\*$/, " *").split(" ", 20);
  const prefixes = words.map((_, at) => words.slice(0, at + 1).join(" ")).filter((prefix) => !prefix.includes("*"));
  return [text, tool, ...prefixes.flatMap((prefix) => [`Bash(${prefix}:*)`, `Bash(${prefix} *)`])];
}

/** Permission rules that the client skips, that repeat, or that a stronger one always beats. */
export function deadPermissions(files: readonly SettingsFile[], dir: string): HostFinding[] {
  const lists = files.flatMap((file) =>
    EFFECTS.map((effect) => ({ file, effect, rules: new Set(file.permissions[effect]) }))
  );
  return lists.flatMap(({ file, effect, rules }) => {
    // A user's rule still counts in other projects, and a project's for teammates. Only a local one has no elsewhere.
    const stronger = lists.filter((other) =>
      EFFECTS.indexOf(other.effect) < EFFECTS.indexOf(effect) && (other.file === file || file.scope === "local")
    );
    const seen = new Set<string>();
    const faultOf = (text: string): Fault | null => {
      if (seen.has(text)) return { message: "it is already in this list", remedy: "Delete it." };
      seen.add(text);
      const own = ownFault(text, effect, dir);
      if (own && "meant" in own) {
        const remedy = rules.has(own.meant) ? `Delete it: ${own.meant} is there already.` : `Write ${own.meant}.`;
        return { message: own.message, remedy };
      }
      if (own) return own;
      const rule = parseSpecifier(text)!;
      for (const other of stronger) {
        // Such a path starts at a folder that depends on the file.
        const anchored = other.file !== file && rule.tool !== "Bash" && /^\/[^/]/.test(rule.content ?? "");
        const winner = coveringRules(text, rule, effect).find((one) => other.rules.has(one));
        if (winner === undefined || anchored) continue;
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
