import { type ConfigOf, GUARDED, REASON_SUFFIX, type Setting, setting } from "../kit/settings.ts";

export const KINDS = ["pushed", "merged", "sent", "deployed", "tests", "verified"] as const;
/** What a claim says was done. */
export type Kind = typeof KINDS[number];

function unknownKind(map: Record<string, string[]>, known: readonly string[]): string | null {
  const kind = Object.keys(map).find((key) => !known.includes(key));
  return kind === undefined ? null : `has the unknown kind ${JSON.stringify(kind)}: use ${known.join(", ")}`;
}

function keyedBy(known: readonly string[]): Pick<Setting<"pattern map">, "fault" | "limits"> {
  return { fault: (map) => unknownKind(map, known), limits: { propertyNames: { enum: known } } };
}

export const SETTINGS = {
  claims_extra: setting("pattern map", {}, "For each kind, more patterns that make a sentence a claim", keyedBy(KINDS)),
  receipts_extra: setting("pattern map", {}, "For each kind, more patterns that make a tool call its receipt", {
    ...GUARDED,
    ...keyedBy(KINDS.filter((kind) => kind !== "verified")),
  }),
  void_extra: setting("patterns", [], "Patterns that make a sentence no claim", GUARDED),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;
