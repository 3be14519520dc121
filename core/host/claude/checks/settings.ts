import * as v from "valibot";
import { messageOf } from "../../../base/errors.ts";
import { type JsonPath, lineFinder } from "../../../base/install/json_text.ts";
import { displayPath } from "../../../base/store/paths.ts";
import { isRecord } from "../../event.ts";
import type { Fault, HostFinding } from "../../harness/faults.ts";
import { textOrNote, type Unreadable } from "../../harness/piece.ts";
import { type Scope, SCOPES } from "../../settings.ts";
import { settingsFile, settingsPaths } from "../settings.ts";
import { fatalMistakes } from "../settings_shape.ts";

/** The client skips a bad entry and keeps the rest, so each entry is looked at alone. */
const Entries = v.optional(v.array(v.unknown()), []);
const Settings = v.object({
  env: v.optional(v.record(v.string(), v.unknown()), {}),
  hooks: v.optional(v.unknown(), {}),
  claudeMdExcludes: Entries,
  permissions: v.optional(v.object({ deny: Entries, ask: Entries, allow: Entries }), {}),
});

export interface SettingsFile extends v.InferOutput<typeof Settings> {
  name: string;
  scope: Scope;
  finding(at: JsonPath, kind: HostFinding["kind"], fault: Fault): HostFinding;
}

const SKIPS_ALL = "so the client skips this file, with all its hooks and permission rules.";

/** One settings file, or the findings for which the client skips it whole. */
function readSettingsFile(text: string, name: string, scope: Scope): SettingsFile | HostFinding[] {
  let values: unknown;
  let position = 0;
  try {
    values = JSON.parse(text);
  } catch (error) {
    position = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
  }
  if (!isRecord(values)) {
    return [{
      file: name,
      line: text.slice(0, position).split("\n").length,
      kind: "unreadable",
      message: `This is not a valid JSON object, ${SKIPS_ALL}`,
      remedy: "Correct it. Comments and trailing commas are not allowed.",
    }];
  }
  const lineOf = lineFinder(text);
  const finding: SettingsFile["finding"] = (at, kind, fault) => ({ file: name, line: lineOf(at), kind, ...fault });
  const fatal = fatalMistakes(values).map(({ at, problem }) =>
    finding(at, "unreadable", { message: `${problem}, ${SKIPS_ALL}`, remedy: "Correct that entry, or delete it." })
  );
  return fatal.length > 0 ? fatal : { ...v.parse(Settings, values), name, scope, finding };
}

/** The settings that apply in a project, weakest first, and findings for each file that the client skips whole. */
export function readSettingsFiles(
  dir: string,
  unreadable: Unreadable[],
): { files: SettingsFile[]; broken: HostFinding[] } {
  const [files, broken]: [SettingsFile[], HostFinding[]] = [[], []];
  for (const path of settingsPaths(dir)) {
    const text = textOrNote(path, unreadable);
    if (!text?.trim()) continue;
    const scope = SCOPES.find((scope) => settingsFile(scope, dir) === path)!;
    const read = readSettingsFile(text, displayPath(dir, path), scope);
    if (Array.isArray(read)) broken.push(...read);
    else files.push(read);
  }
  return { files, broken };
}
