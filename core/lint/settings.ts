import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { settingsPaths, userSettingsPath } from "../host/settings.ts";
import type { JsonPath } from "../install/json_text.ts";
import { textOrNote, type Unreadable } from "../inventory/piece.ts";
import { displayPath } from "../store/paths.ts";
import type { Fault, Finding, FindingKind } from "./finding.ts";

/** The client skips a bad entry and keeps the rest, so each entry is looked at alone. */
const Entries = v.fallback(v.array(v.unknown()), []);
const Settings = v.object({
  hooks: v.fallback(v.record(v.string(), v.unknown()), {}),
  permissions: v.fallback(v.object({ deny: Entries, ask: Entries, allow: Entries }), { deny: [], ask: [], allow: [] }),
});

export interface SettingsFile extends v.InferOutput<typeof Settings> {
  name: string;
  scope: "user" | "project" | "local";
  finding(at: JsonPath, kind: FindingKind, fault: Fault): Finding;
}

/** Nothing that is reported lies deeper than a key of a handler. */
const DEEPEST = 6;

/** The line on which each value of valid JSON starts, by its path as JSON. */
function linesOfValues(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  const path: (string | number)[] = [];
  let [line, awaitsKey] = [1, false];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],\n]|[^\s"{}[\],:]+/g)) {
    const step = path.at(-1);
    if (token === "\n") line++;
    else if (token === "}" || token === "]") {
      path.pop();
      awaitsKey = false;
    } else if (token === "," && typeof step === "number") path[path.length - 1] = step + 1;
    else if (token === ",") awaitsKey = true;
    else if (awaitsKey) [path[path.length - 1], awaitsKey] = [JSON.parse(token), false];
    else {
      if (path.length <= DEEPEST) lines.set(JSON.stringify(path), line);
      awaitsKey = token === "{";
      if (awaitsKey || token === "[") path.push(awaitsKey ? "" : 0);
    }
  }
  return lines;
}

/** The settings that apply in a project, weakest first, and a finding for each file that the client skips whole. */
export function readSettingsFiles(dir: string, unreadable: Unreadable[]): { files: SettingsFile[]; broken: Finding[] } {
  const [files, broken]: [SettingsFile[], Finding[]] = [[], []];
  for (const path of settingsPaths(dir)) {
    const text = textOrNote(path, unreadable);
    if (!text?.trim()) continue;
    const name = displayPath(dir, path);
    let settings: v.InferOutput<typeof Settings>;
    try {
      const value: unknown = JSON.parse(text);
      // The schema would take a list for an object with no keys.
      if (Array.isArray(value)) throw new TypeError("it must hold an object, not a list");
      settings = v.parse(Settings, value);
    } catch (error) {
      const position = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
      broken.push({
        file: name,
        line: text.slice(0, position).split("\n").length,
        kind: "unreadable",
        message: "This is not a valid JSON object, so the client skips all its hooks and permission rules.",
        remedy: "Correct it. Comments and trailing commas are not allowed.",
      });
      continue;
    }
    const lines = linesOfValues(text);
    files.push({
      ...settings,
      name,
      scope: path === userSettingsPath() ? "user" : path.endsWith(".local.json") ? "local" : "project",
      finding: (at, kind, fault) => ({ file: name, line: lines.get(JSON.stringify(at)) ?? 1, kind, ...fault }),
    });
  }
  return { files, broken };
}
