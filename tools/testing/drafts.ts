import { MATERIAL_LINE } from "../../core/cases/draft/instructions.ts";
import type { Draft } from "../../core/cases/draft/draft.ts";
import type { MockRequest, Reply } from "./mock_api.ts";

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
