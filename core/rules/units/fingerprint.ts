import * as v from "valibot";
import { shortHash } from "../../base/hash.ts";
import { redact } from "../../base/redact.ts";
import { oneLine } from "../../base/text.ts";
import type { Rule } from "../ledger/rule.ts";
import type { Piece } from "./split.ts";
import { UNIT_HASHES } from "../ledger/details.ts";

/** A unit as it stands, or once stood, in a file. `text` has no secrets. */
export interface Fingerprint extends v.InferOutput<typeof UNIT_HASHES> {
  file: string;
  text: string;
}

/** A fingerprint that was given an id. `text` is empty when it was too private to record. */
export interface Known extends Fingerprint {
  id: string;
}

/** The same for the same words, whatever their wrapping, bullet or number. */
export function wordsHash(text: string): string {
  return shortHash(oneLine(redact(text).normalize()).replace(/^(?:[-*+]|\d+[.)]) /, ""));
}

export function sectionHash(headings: readonly string[]): string {
  return shortHash(headings.join("\n").normalize());
}

/** The fingerprint of each piece of one file. */
export function fingerprints(file: string, pieces: readonly Pick<Piece, "text" | "headings">[]): Fingerprint[] {
  const prints = pieces.map((piece) => {
    const text = redact(piece.text).normalize();
    const hash = wordsHash(piece.text);
    return { file, text, hash, section: sectionHash(piece.headings), copy: "" };
  });
  for (const twins of Map.groupBy(prints, ({ hash, section }) => hash + section).values()) {
    for (const [index, twin] of twins.entries()) twin.copy = `${index + 1}/${twins.length}`;
  }
  return prints;
}

/** What the ledger knows of an adopted rule's unit, or null for any other rule. */
export function knownOf(rule: Rule): Known | null {
  const { unit } = rule.details;
  if (rule.origin !== "adopted" || rule.target === null || !unit) return null;
  return { ...unit, id: rule.id, file: rule.target, text: rule.text ?? "" };
}
