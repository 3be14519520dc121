import { join } from "@std/path";
import { asRefusal, Refusal } from "../../base/errors.ts";
import { alone } from "../../base/store/command_lock.ts";
import { checkWritable } from "../../base/store/files.ts";
import type { Root } from "../../base/store/root.ts";
import { excerpt, oneLine, slug } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import type { Failure } from "../../host/client.ts";
import type { Calls, Spender } from "../../host/spender.ts";
import type { ToolUse } from "../sidecar.ts";
import { prepareCase, type PreparedCase } from "../write.ts";
import { usableCues } from "./cues.ts";
import { draftFault } from "./faults.ts";
import { gradersOf, patternFault } from "./graders.ts";
import { draftingPrompt, type Material, redacted } from "./instructions.ts";
import { DRAFT_JSON_SCHEMA, DraftSchema, type ParsedDraft } from "./schema.ts";
import { toolUsesIn } from "./tool_use.ts";

/** The time limit of the drafting call, and of each run of a drafted case. */
export const DRAFT_SECONDS = 120;

export const MAX_TEXT = 20_000;
export const TOO_LONG = { kind: "untestable", reason: "it is over 20,000 characters long" } as const;
const SAFETY_RULE = { kind: "safety", reason: "it guards against harm that a few runs cannot rule out" } as const;

interface DraftRequest extends Material {
  /** The text is known to be a safety rule. */
  isSafety?: boolean;
  root: Root;
  /** The id of the rule or correction. */
  group: string;
}

export interface DraftedCases {
  cases: PreparedCase[];
  cues: string[];
}

/** `rejected`: the model answered, and the answer is of no use. `failed`: the call gave no answer. */
export type DraftOutcome =
  | ({ kind: "cases" } & DraftedCases)
  | { kind: "safety" | "untestable" | "rejected"; reason: string }
  | { kind: "failed"; failure: Failure };

/** The client reports an answer in prose, or of the wrong shape, as a failure of the call. */
export function isNoDraft({ outage, reason }: Failure): boolean {
  return !outage && /no structured answer|did not fit the schema/.test(reason);
}

/** What the model says of tools, and what its translation shows whatever it says. A case so marked deletes nothing. */
function toolUsesOf({ tools, english }: ParsedDraft): ToolUse[] {
  return [...new Set([...tools === "none" ? [] : [tools], ...toolUsesIn(english)])];
}

/** Only prompts, patterns and samples come from the draft: it has no way to ask for a tool or a plugin. */
async function prepareAll(request: DraftRequest, draft: ParsedDraft, signal: AbortSignal): Promise<PreparedCase[]> {
  const { root, group, kind, text } = request;
  const tools = toolUsesOf(draft);
  const prepared: PreparedCase[] = [];
  for (const [at, drafted] of draft.cases.entries()) {
    const spec = {
      name: `${group}-${slug(text, 4).slice(0, 60) || "case"}-${at + 1}`,
      prompt: drafted.prompt,
      graders: gradersOf(drafted),
      description: excerpt(text, 200),
      origin: `Drafted by a model for ${kind} ${group}.`,
      tags: ["drafted"],
      timeoutSeconds: DRAFT_SECONDS,
      drafted: { group, inverted: draft.inverted, ...tools.length > 0 && { tools } },
    };
    const one = await prepareCase(root, spec, { strict: true, signal }).catch(asRefusal);
    // A list of failures comes under a headline, which is written for a person who typed the case.
    if (one instanceof Refusal) throw new Refusal(`prompt ${at + 1}: ${one.message.replace(/^.*\n/, "")}`);
    prepared.push(one);
  }
  return prepared;
}

/** Throws a `Refusal` that says why the draft is rejected. */
async function review(request: DraftRequest, answer: string, signal: AbortSignal): Promise<DraftOutcome> {
  const draft = validateJson(DraftSchema, answer, "the draft");
  if (draft.kind === "untestable" || (draft.kind === "safety" && request.kind === "rule")) {
    return { kind: draft.kind, reason: excerpt(draft.reason, 300) || "the model gave no reason" };
  }
  const early = draftFault(draft, request.text);
  if (early !== null) throw new Refusal(early);
  const cases = await prepareAll(request, draft, signal);
  const late = await patternFault(cases.map(({ testCase }) => testCase), signal);
  if (late !== null) throw new Refusal(late);
  return { kind: "cases", cases, cues: usableCues(draft.cues) };
}

/**
 * Asks the model once for cases, and checks them. Writes nothing. No call is made for a text that is too long, or for a
 * safety rule, since no answer could change the outcome. Rejects when aborted.
 */
export async function draftCases(
  request: DraftRequest,
  calls: Pick<Calls, "ask">,
  model: string,
  signal: AbortSignal,
): Promise<{ costUsd: number; outcome: DraftOutcome }> {
  if (request.isSafety) return { costUsd: 0, outcome: SAFETY_RULE };
  if (request.text.length > MAX_TEXT) return { costUsd: 0, outcome: TOO_LONG };
  const subject = redacted(request);
  const question = { prompt: draftingPrompt(subject), model, timeoutSeconds: DRAFT_SECONDS, schema: DRAFT_JSON_SCHEMA };
  const { costUsd, text, failure } = await calls.ask(question);
  if (failure !== null) {
    const noDraft = isNoDraft(failure);
    return { costUsd, outcome: noDraft ? { kind: "rejected", reason: failure.reason } : { kind: "failed", failure } };
  }
  const outcome = await review({ ...request, ...subject }, text, signal).catch(asRefusal);
  if (outcome instanceof Refusal) return { costUsd, outcome: { kind: "rejected", reason: oneLine(outcome.message) } };
  return { costUsd, outcome };
}

/** A draft that is a command's one call. It refuses first when the cases could not be stored, or are being drafted. */
export function payForDraft(request: DraftRequest, spender: Spender, signal: AbortSignal): Promise<DraftOutcome> {
  const { root, group } = request;
  for (const path of [root.ledger, join(root.evals, group)]) checkWritable(path);
  const claim = { key: `${root.evals} ${group}`, busy: `another trimwrit is drafting cases for ${group}` };
  return alone(claim, async () => (await draftCases(request, spender, spender.model, signal)).outcome);
}
