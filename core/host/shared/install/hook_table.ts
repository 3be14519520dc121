// The table of hooks in the text of a settings file, which every host lays out in the same way.
import * as v from "valibot";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import {
  append,
  type JsonPath,
  remove,
  replace,
  replaceText,
  textAt,
  withoutComments,
} from "../../../base/install/json_text.ts";
import { validateJson } from "../../../base/validate.ts";
import { isRecord } from "../../event.ts";

const JsonObject = v.custom<Record<string, unknown>>(isRecord, "expected an object");
const Group = v.looseObject({ matcher: v.optional(v.unknown()), hooks: v.optional(v.array(v.unknown())) });
const Hooks = v.pipe(JsonObject, v.record(v.string(), v.array(Group)));
const Settings = v.pipe(JsonObject, v.looseObject({ hooks: v.optional(Hooks) }));

type Group = v.InferOutput<typeof Group>;

/** A handler, and where it stands. */
export interface Row {
  event: string;
  group: Group;
  handler: Record<string, unknown>;
  path: JsonPath;
}

/** The text of each object or list that was there, empty, before we filled it, by its path joined with `/`. */
type Originals = Record<string, string>;

/** Why the text is not settings, or null. The other functions here take only a text with no fault. */
export function faultIn(text: string, source: string, { comments }: { comments?: true }): string | null {
  if (text.trim() === "") return null;
  const json = (comments ? withoutComments(text) : text).replace(/^\ufeff/, "");
  const settings = orRefusal(() => validateJson(Settings, json, source));
  return settings instanceof Refusal ? settings.message.replace(/\.$/, "") : null;
}

function tableIn(text: string): Record<string, Group[]> | undefined {
  return v.parse(Settings, JSON.parse(withoutComments(text).trim() || "{}")).hooks;
}

export function rowsIn(text: string): Row[] {
  return Object.entries(tableIn(text) ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, groupAt) =>
      (group.hooks ?? []).flatMap((handler, at) =>
        isRecord(handler) ? [{ event, group, handler, path: ["hooks", event, groupAt, "hooks", at] }] : []
      )
    )
  );
}

function isEmptyAt(text: string, path: JsonPath): boolean {
  return textAt(text, path).slice(1, -1).trim() === "";
}

function withGroup(text: string, event: string, group: Group, originals: Originals): string {
  const table = tableIn(text);
  const [path, value, key]: [JsonPath, unknown, string?] = table === undefined
    ? [[], { [event]: [group] }, "hooks"]
    : table[event] === undefined
    ? [["hooks"], [group], event]
    : [["hooks", event], group];
  if (isEmptyAt(text, path)) originals[path.join("/")] = textAt(text, path);
  return append(text, path, value, key);
}

/** Removes a member, and then each container that was only there for it. */
function without(text: string, path: JsonPath, originals: Originals): string {
  const [rest, parent] = [remove(text, path), path.slice(0, -1)];
  if (!isEmptyAt(rest, parent)) return rest;
  const original = originals[parent.join("/")];
  if (original !== undefined) return replaceText(rest, parent, original);
  return parent.length > 0 ? without(rest, parent, originals) : rest;
}

/** The text with these as our only handlers. A new one goes last, and one that is there keeps its place. */
export function withHandlers(
  text: string,
  isOurs: (handler: Row["handler"]) => boolean,
  wanted: { event: string; matcher: string | undefined; handler: object }[],
  originals: Originals,
): string {
  const ours = (): Row[] => rowsIn(text).filter(({ handler }) => isOurs(handler));
  for (const name of new Set([...wanted, ...ours()].map(({ event }) => event))) {
    const [next, rows] = [wanted.find(({ event }) => event === name), ours().filter(({ event }) => event === name)];
    // Keys that the user added, such as `statusMessage`, stay.
    const group = next && { matcher: next.matcher, hooks: [{ ...rows[0]?.handler, type: "command", ...next.handler }] };
    // A group that also holds someone else's handler keeps its matcher, so ours moves out.
    const kept = group && rows[0]?.group.hooks?.length === 1 ? rows.shift() : undefined;
    for (const { path } of rows.reverse()) {
      text = remove(text, path);
      if (isEmptyAt(text, path.slice(0, -1))) text = without(text, path.slice(0, 3), originals);
    }
    if (!group) continue;
    if (!kept) text = withGroup(text, name, group, originals);
    else if (JSON.stringify({ matcher: kept.group.matcher, hooks: kept.group.hooks }) !== JSON.stringify(group)) {
      text = replace(text, kept.path.slice(0, 3), group);
    }
  }
  return text;
}
