// What `codex exec --json` printed, and what only its transcript holds.
import * as v from "valibot";
import type { Action, Failure } from "../../client.ts";
import type { Reply } from "../../shared/run/client.ts";
import { apiFailure, crashOf, type Outages } from "../../shared/run/failure.ts";
import { fromProject, type ProjectFolders } from "../../shared/run/place.ts";
import { type Ended, linesFitting } from "../../shared/run/process.ts";
import { estimateTokens } from "../../tokens.ts";
import { toolCall } from "../tools.ts";
import { patchOf } from "../transcript/record.ts";

const text = v.nullish(v.string(), "");
const Usage = v.optional(v.object({ input_tokens: v.number(), output_tokens: v.number() }));

const Event = v.object({
  type: v.string(),
  item: v.optional(v.object({ type: v.string(), text })),
  error: v.optional(v.object({ message: text })),
  usage: Usage,
});

const Item = v.object({
  type: v.string(),
  status: text,
  command: v.optional(v.array(v.string()), []),
  aggregated_output: text,
  changes: v.optional(v.unknown()),
});
const Record = v.object({
  type: v.string(),
  payload: v.object({
    type: text,
    item: v.optional(Item),
    usage: Usage,
    state: v.optional(v.object({ agents_md: v.nullish(v.object({ text })) })),
  }),
});

const OUTAGES: Outages = [
  [/^You.ve hit your usage limit/, "usage limit"],
  [/^Quota exceeded|out of credits/i, "billing"],
  [/^Missing environment variable|could not be refreshed|sign in again/i, "login"],
  [/model_not_found|model\b.{0,200}\b(?:does not exist|is not supported)/i, "model"],
  [
    /^We.re currently experiencing|^Selected model is at capacity|^stream disconnected|^Connection failed|error sending request/i,
    "server",
  ],
];

export function failureIn(message: string): Failure {
  const status = /^rate limit/i.test(message) ? 429 : Number(/\bstatus:? (\d{3})\b/.exec(message)?.[1]);
  return apiFailure(message, status, OUTAGES, "the client reported an error");
}

function actionsOf(item: v.InferOutput<typeof Item>, place: ProjectFolders): Action[] {
  if (item.type === "FileChange") {
    const call = toolCall("apply_patch", { command: patchOf(item.changes, (path) => fromProject(place, path)) });
    return [{ call, refused: item.status !== "completed" }];
  }
  if (item.type !== "CommandExecution") return [];
  const call = toolCall("Bash", { command: (item.command.at(-1) ?? "").replaceAll(place.cwd, ".") });
  return [{ call, refused: item.status === "declined", resultTokens: estimateTokens(item.aggregated_output) }];
}

export function readReply(result: Ended, transcript: string, place: ProjectFolders): Reply {
  const events = linesFitting(Event, result.stdout);
  const payloads = linesFitting(Record, transcript);
  const end = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
  const usages = end?.usage
    ? [end.usage]
    : payloads.filter(({ type }) => type === "token_usage_record").flatMap(({ payload }) => payload.usage ?? []);
  const unfinished = result.failure ??
    (result.ending === "exit" ? crashOf(result, events.length > 0) : { reason: "stopped at the turn limit" });
  return {
    text: events.findLast(({ item }) => item?.type === "agent_message")?.item?.text ?? "",
    failure: !end ? unfinished : end.error ? failureIn(end.error.message) : null,
    tokens: usages.reduce((sum, usage) => sum + usage.input_tokens + usage.output_tokens, 0),
    cutShort: !end && events.length > 0,
    actions: payloads.flatMap(({ payload: { type, item } }) =>
      type === "item_completed" && item ? actionsOf(item, place) : []
    ),
    sent: payloads.map(({ payload }) => payload.state?.agents_md?.text ?? "").join("\n"),
  };
}
