import type { Delivered } from "../retrieval/stored.ts";
import { fingerprint } from "../../base/store/session.ts";
import type { Item, Section } from "./compose.ts";

const PROVISIONAL = "(provisional: proposed by an agent, not approved by the user) ";

/** Further lines are indented, so that none can pass for an item or a heading of ours. */
function bullet(text: string): string {
  return `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
}

export function ruleItem({ id, uid, text, provisional }: Delivered): Item {
  const words = `${provisional ? PROVISIONAL : ""}${text}`;
  return { key: fingerprint(`${uid} ${words}`), text: bullet(`[${id}] ${words}`), rule: { id, uid } };
}

export function ruleSection(heading: string, rules: readonly Delivered[]): Section {
  return { heading, items: rules.map(ruleItem) };
}

export function noteSection(heading: string, notes: readonly { id: string; text: string }[]): Section {
  return { heading, items: notes.map(({ id, text }) => ({ key: fingerprint(`${id} ${text}`), text: bullet(text) })) };
}

/** For a text that has its own layout. */
export function textSection(heading: string, text: string | null): Section {
  return { heading, items: text ? [{ key: fingerprint(text), text }] : [] };
}
