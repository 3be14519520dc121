// Our handlers in the text of a settings file. Every host lays its hooks out in the same way.
import * as v from "valibot";
import { orRefusal, Refusal } from "../../base/errors.ts";
import {
  append,
  type JsonPath,
  remove,
  replace,
  replaceText,
  textAt,
  withoutComments,
} from "../../base/install/json_text.ts";
import { validateJson } from "../../base/validate.ts";
import { isRecord } from "../event.ts";

const JsonObject = v.custom<Record<string, unknown>>(isRecord, "expected an object");
const Group = v.looseObject({ matcher: v.optional(v.unknown()), hooks: v.optional(v.array(v.unknown())) });
const Hooks = v.pipe(JsonObject, v.record(v.string(), v.array(Group)));
const Settings = v.pipe(JsonObject, v.looseObject({ hooks: v.optional(Hooks) }));

export type Group = v.InferOutput<typeof Group>;

/** What differs between hosts. */
export interface Spelling {
  /** The gates that a handler runs, when `install` wrote it. Empty for anyone else's. */
  gatesOf(handler: Record<string, unknown>): string[];
  comments?: true;
}

/** A handler, and where it stands. */
export interface Placed {
  event: string;
  gates: string[];
  handler: Record<string, unknown>;
  group: Group;
  path: JsonPath;
}

/** The text of each object or list that was there, empty, before we filled it, by its path joined with `/`. */
type Empties = Record<string, string>;

function parse(text: string, source: string, { comments }: Spelling): Record<string, Group[]> | undefined {
  if (text.trim() === "") return undefined;
  return validateJson(Settings, (comments ? withoutComments(text) : text).replace(/^\ufeff/, ""), source).hooks;
}

/** Why the text is not settings, or null. */
export function faultIn(text: string, source: string, spelling: Spelling): string | null {
  const hooks = orRefusal(() => parse(text, source, spelling));
  return hooks instanceof Refusal ? hooks.message.replace(/\.$/, "") : null;
}

function hooksIn(text: string, source: string, spelling: Spelling): Record<string, Group[]> | undefined {
  const hooks = orRefusal(() => parse(text, source, spelling));
  if (!(hooks instanceof Refusal)) return hooks;
  throw new Refusal(`${hooks.message.replace(/\.$/, "")}. The file was left as it is: repair it and try again.`);
}

/** Ours or not. Refuses a text that is not settings. */
export function everyHandler(text: string, source: string, spelling: Spelling): Placed[] {
  return Object.entries(hooksIn(text, source, spelling) ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, groupAt) =>
      (group.hooks ?? []).flatMap((handler, at) => {
        const path = ["hooks", event, groupAt, "hooks", at];
        return isRecord(handler) ? [{ event, gates: spelling.gatesOf(handler), handler, group, path }] : [];
      })
    )
  );
}

/** Our handlers. */
export function placedIn(text: string, source: string, spelling: Spelling): Placed[] {
  return everyHandler(text, source, spelling).filter(({ gates }) => gates.length > 0);
}

/** The text with these as our only handlers. A new one goes last, and one that is there keeps its place. */
export function withGroups(
  text: string,
  source: string,
  spelling: Spelling,
  groups: { event: string; matcher: string | undefined; handler: object }[],
  empties: Empties,
): string {
  const [placed, settings] = [placedIn(text, source, spelling), new SettingsText(text, source, empties, spelling)];
  for (const { event, matcher, handler } of groups) {
    // Keys that the user added, such as `statusMessage`, stay.
    const present = placed.find((each) => each.event === event)?.handler;
    settings.set(event, { matcher, hooks: [{ ...present, type: "command", ...handler }] });
  }
  for (const { event } of placed) if (!groups.some((group) => group.event === event)) settings.set(event, null);
  return settings.text;
}

function isEmpty(container: string): boolean {
  return container.slice(1, -1).trim() === "";
}

/** A settings text under edit. */
export class SettingsText {
  constructor(public text: string, readonly source: string, readonly empties: Empties, readonly spelling: Spelling) {}

  /** Makes `group` our only one for the event, or with null leaves none. */
  set(event: string, group: Group | null): void {
    const placed = placedIn(this.text, this.source, this.spelling).filter((each) => each.event === event);
    // A group that also holds someone else's handler keeps its matcher, so ours moves out.
    const kept = group !== null && placed[0]?.group.hooks?.length === 1 ? placed.shift() : undefined;
    for (const { path } of placed.reverse()) this.#removeHandler(path);
    if (group === null) return;
    if (!kept) return this.#add(event, group);
    const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
    if (same(kept.group.matcher, group.matcher) && same(kept.group.hooks, group.hooks)) return;
    this.text = replace(this.text, kept.path.slice(0, 3), group);
  }

  #add(event: string, group: Group): void {
    const hooks = hooksIn(this.text, this.source, this.spelling);
    const [path, value, key]: [JsonPath, unknown, string?] = hooks === undefined
      ? [[], { [event]: [group] }, "hooks"]
      : hooks[event] === undefined
      ? [["hooks"], [group], event]
      : [["hooks", event], group];
    const container = textAt(this.text, path);
    if (isEmpty(container)) this.empties[path.join("/")] = container;
    this.text = append(this.text, path, value, key);
  }

  #removeHandler(path: JsonPath): void {
    this.text = remove(this.text, path);
    if (isEmpty(textAt(this.text, path.slice(0, -1)))) this.#prune(path.slice(0, 3));
  }

  /** Removes a member, and then each container that was only there for it. */
  #prune(path: JsonPath): void {
    this.text = remove(this.text, path);
    const parent = path.slice(0, -1);
    if (!isEmpty(textAt(this.text, parent))) return;
    const original = this.empties[parent.join("/")];
    if (original !== undefined) this.text = replaceText(this.text, parent, original);
    else if (parent.length > 0) this.#prune(parent);
  }
}
