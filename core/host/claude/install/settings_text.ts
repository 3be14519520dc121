// Our handlers in the text of a settings file.
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import { validateJson } from "../../../base/validate.ts";
import { isRecord } from "../../event.ts";
import { append, type JsonPath, remove, replace, replaceText, textAt } from "../../../base/install/json_text.ts";
import { gatesOf } from "./handlers.ts";

const JsonObject = v.custom<Record<string, unknown>>(isRecord, "expected an object");
const Group = v.looseObject({ matcher: v.optional(v.unknown()), hooks: v.optional(v.array(v.unknown())) });
const Hooks = v.pipe(JsonObject, v.record(v.string(), v.array(Group)));
const Settings = v.pipe(JsonObject, v.looseObject({ hooks: v.optional(Hooks) }));

export type Group = v.InferOutput<typeof Group>;

/** One of our handlers. */
export interface Placed {
  event: string;
  gates: string[];
  handler: Record<string, unknown>;
  group: Group;
  path: JsonPath;
}

/** The text of each object or list that was there, empty, before we filled it, by its path joined with `/`. */
export type Empties = Record<string, string>;

function hooksIn(text: string, source: string): Record<string, Group[]> | undefined {
  try {
    return validateJson(Settings, text.replace(/^\ufeff/, ""), source).hooks;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`${error.message.replace(/\.$/, "")}. The file was left as it is: repair it and try again.`);
  }
}

/** Refuses a text that is not settings. */
export function placedIn(text: string, source: string): Placed[] {
  return Object.entries(hooksIn(text, source) ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, groupAt) =>
      (group.hooks ?? []).flatMap((handler, at) => {
        const gates = gatesOf(handler);
        const path = ["hooks", event, groupAt, "hooks", at];
        return isRecord(handler) && gates.length > 0 ? [{ event, gates, handler, group, path }] : [];
      })
    )
  );
}

function isEmpty(container: string): boolean {
  return container.slice(1, -1).trim() === "";
}

/** A settings text under edit. */
export class SettingsText {
  constructor(public text: string, readonly source: string, readonly empties: Empties) {}

  /** Makes `group` our only one for the event, or with null leaves none. */
  set(event: string, group: Group | null): void {
    const placed = placedIn(this.text, this.source).filter((each) => each.event === event);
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
    const hooks = hooksIn(this.text, this.source);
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
