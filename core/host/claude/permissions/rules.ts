import { redactFully } from "../../../base/secrets.ts";
import { isRecord } from "../../event.ts";
import { managedSwitch, type SettingsLayer } from "../settings.ts";
import {
  type Effect,
  EFFECTS,
  FILE_ACCESS,
  hiddenSpace,
  parseSpecifier,
  type Specifier,
  whySkipped,
} from "./syntax.ts";

export interface PermissionRule extends Specifier {
  effect: Effect;
  /** As it is written. */
  text: string;
  layer: SettingsLayer;
}

/** The texts of one list under `permissions`. */
export function permissionList({ values: { permissions } }: SettingsLayer, key: string): string[] {
  const list = isRecord(permissions) ? permissions[key] : undefined;
  return Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
}

function writtenIn(layer: SettingsLayer): Pick<PermissionRule, "effect" | "text" | "layer">[] {
  return EFFECTS.flatMap((effect) => permissionList(layer, effect).map((text) => ({ effect, text, layer })));
}

/** The rules in force, those of the strongest layer first. One that is malformed is left out, as by the client. */
export function permissionRules(layers: readonly SettingsLayer[]): PermissionRule[] {
  const managedOnly = managedSwitch(layers, "allowManagedPermissionRulesOnly");
  const written = layers.filter(({ scope }) => !managedOnly || scope === "managed").reverse().flatMap(writtenIn);
  return written.filter(({ text, effect }) => !whySkipped(text, effect)).map((rule) => {
    const { tool, content } = parseSpecifier(rule.text)!;
    // `Edit(*)` allows only the session's folders, where `Edit` allows every path.
    const coversAll = content === "*" && !(rule.effect === "allow" && FILE_ACCESS.has(tool));
    return { ...rule, tool, content: coversAll ? null : content?.replace(/\\([()])/g, "$1") ?? null };
  });
}

/** A message for each rule that looks as if it works: a malformed one, or one with a character that cannot be seen. */
export function suspectRules(layers: readonly SettingsLayer[]): string[] {
  return layers.flatMap(writtenIn).flatMap(({ effect, text, layer }) => {
    const fault = whySkipped(text, effect) ?? hiddenSpace(text);
    return fault ? [`${layer.path}: the rule "${redactFully(text)}" does nothing: ${fault.message}.`] : [];
  });
}

/** Whether the whole text fits a pattern in which `*` is any text and `\*` a star. Nothing backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll("\\*", "*"));
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, from);
    if (at === -1) return false;
    from = at + piece.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}

/** The first rule of the strongest effect. */
export function strongest(rules: readonly (PermissionRule | undefined)[]): PermissionRule | undefined {
  return EFFECTS.map((effect) => rules.find((rule) => rule?.effect === effect)).find(Boolean);
}
