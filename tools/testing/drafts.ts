import { MATERIAL_LINE } from "../../core/cases/draft/instructions.ts";
import type { Draft } from "../../core/cases/draft/schema.ts";
import { draftCases } from "../../core/cases/draft/draft.ts";
import type { MockRequest, Reply } from "./mock_api.ts";
import type { Root } from "../../core/base/store/root.ts";
import { writeCase } from "../../core/cases/write.ts";
import { adoptUnit } from "../../core/rules/units/adopt.ts";
import { wordsHash } from "../../core/rules/units/fingerprint.ts";
import type { Unit } from "../../core/rules/units/units.ts";

interface DraftScript {
  prompts: string[];
  forbid?: string;
  require?: string;
  bad: string;
  good: string;
  inverted: string;
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A draft with the same graders for every prompt. With no `require`, an answer has to hold `good` to pass. */
export function scriptedDraft({ prompts, inverted, ...graders }: DraftScript): Draft {
  const attempt = graders.require ? "" : `${literal(graders.good)}|${literal(graders.bad)}`;
  const cases = prompts.map((prompt) => ({ prompt, ...graders, attempt }));
  return { reason: "An answer shows it.", kind: "testable", inverted, cases };
}

/** The text of the rule or correction that a request asks cases for. Null for any other request. */
export function draftingFor({ text }: Pick<MockRequest, "text">): string | null {
  const material = text.split(`${MATERIAL_LINE}\n`)[1];
  return material === undefined ? null : JSON.parse(material.split("\n")[0]!).text;
}

/** The mock's reply that hands a draft to the real client. */
export function draftReply(draft: Draft): Reply {
  return { tool: "StructuredOutput", input: draft };
}

/** Gives a unit drafted cases of its own, as earlier releases did. */
export async function giveCases(root: Root, unit: Unit, draft: Draft): Promise<void> {
  const { id, text } = unit;
  const ask = () => Promise.resolve({ text: JSON.stringify(draft), failure: null, costUsd: 0, modelUsage: {} });
  const { signal } = new AbortController();
  const { outcome } = await draftCases({ root, group: id, kind: "correction", text }, { ask }, "m", signal);
  if (outcome.kind !== "cases") throw new Error(`the draft gave no cases: ${JSON.stringify(outcome)}`);
  for (const prepared of outcome.cases) writeCase(prepared);
  adoptUnit(root, unit, { cases: [id], details: { drafted_for: wordsHash(text) } });
}
