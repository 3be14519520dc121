import * as v from "valibot";
import { lenient } from "../../../base/validate.ts";
import type { RawToolCall, Spend } from "../../client.ts";
import { linesFitting } from "../../shared/run/process.ts";

// Another version of the client, or a stand-in for it, may omit any field or fill it differently.
const text = lenient(v.string());
const number = lenient(v.number());
const flag = lenient(v.boolean());

const Block = v.object({
  type: text,
  text,
  id: text,
  name: text,
  input: v.optional(v.unknown()),
  tool_use_id: text,
  is_error: flag,
  content: v.optional(v.unknown()),
});

const HookInput = v.object({
  hook_event_name: text,
  tool_use_id: text,
  tool_name: text,
  tool_input: v.optional(v.unknown()),
  file_path: text,
});

const Event = v.object({
  type: text,
  subtype: text,
  model: text,
  skills: lenient(v.array(v.string())),
  plugin_errors: lenient(v.array(v.unknown())),
  message: lenient(v.object({ content: lenient(v.array(Block)) })),
  parent_tool_use_id: text,
  tool_use_result: lenient(v.object({ success: flag, commandName: text })),
  error: text,
  attempt: number,
  retry_delay_ms: number,
  error_status: number,
  rate_limit_info: lenient(v.object({ status: text, resetsAt: number, isUsingOverage: flag })),
  response: lenient(v.object({ response: v.object({ memoryFiles: v.array(v.object({ path: v.string() })) }) })),
  tool_use_id: text,
  decision_reason_type: text,
  tool_result_meta: lenient(v.array(v.object({ id: text, refused_by: text }))),
  permission_denials: lenient(
    v.array(v.object({ tool_name: text, tool_use_id: text, tool_input: v.optional(v.unknown()) })),
  ),
  request_id: text,
  request: lenient(v.object({ input: HookInput })),
  terminal_reason: text,
  hook_event: text,
  exit_code: number,
  outcome: text,
  output: text,
  result: text,
  structured_output: v.optional(v.unknown()),
  is_error: flag,
  errors: lenient(v.array(v.string())),
  num_turns: number,
  api_error_status: number,
  total_cost_usd: number,
  modelUsage: lenient(v.record(v.string(), v.unknown())),
});

/** One line of `--output-format stream-json`. */
export type StreamEvent = v.InferOutput<typeof Event>;

export interface Stream {
  events: StreamEvent[];
  init: StreamEvent | undefined;
  /** The last one: a background agent makes the client print several. */
  result: StreamEvent | undefined;
  text: string;
  toolCalls: RawToolCall[];
  spend: Spend;
}

export function eventsIn(stdout: string): StreamEvent[] {
  return linesFitting(Event, stdout);
}

export function readStream(stdout: string): Stream {
  const events = eventsIn(stdout);
  const result = events.findLast((event) => event.type === "result" || (!event.type && event.result !== undefined));
  const said = events.filter(({ type }) => type === "assistant");
  const blocks = (from: StreamEvent[]): v.InferOutput<typeof Block>[] => from.flatMap((e) => e.message?.content ?? []);
  const lastText = blocks(said.filter((event) => !event.parent_tool_use_id)).findLast((block) => block.text?.trim());
  return {
    events,
    init: events.find(({ subtype }) => subtype === "init"),
    result,
    text: result?.result || (lastText?.text ?? ""),
    toolCalls: blocks(said).flatMap(({ type, name = "", input }) => type === "tool_use" ? [{ name, input }] : []),
    spend: { costUsd: result?.total_cost_usd ?? 0, modelUsage: result?.modelUsage ?? {} },
  };
}
