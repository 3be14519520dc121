// What `gemini -o stream-json` printed, and what only its transcript holds.
import * as v from "valibot";
import { excerpt } from "../../../base/text.ts";
import type { Action, Failure } from "../../client.ts";
import type { Reply } from "../../shared/run/client.ts";
import { apiFailure, crashOf, type Outages } from "../../shared/run/failure.ts";
import { fromProject, inputFromProject, type ProjectFolders } from "../../shared/run/place.ts";
import { type Ended, linesFitting } from "../../shared/run/process.ts";
import { estimateTokens } from "../../tokens.ts";
import { toolCall } from "../tools.ts";

const text = v.nullish(v.string(), "");

const Event = v.object({
  type: v.string(),
  ...{ role: text, content: text, message: text, status: text, output: text, tool_id: text, tool_name: text },
  parameters: v.optional(v.record(v.string(), v.unknown()), {}),
  error: v.optional(v.object({ message: text })),
  stats: v.optional(v.object({ total_tokens: v.number(), models: v.optional(v.record(v.string(), v.unknown()), {}) })),
});
type Event = v.InferOutput<typeof Event>;

const Start = v.object({ $set: v.object({ messages: v.array(v.object({ content: v.array(v.object({ text })) })) }) });
const Answered = v.object({ id: v.string(), tokens: v.object({ total: v.number() }) });

const EXIT = { noLogin: 41, turnLimit: 53 };

const OUTAGES: Outages = [
  [/exhausted your (?:daily quota|capacity)/i, "usage limit"],
  [/API key (?:not valid|expired)|API_KEY_INVALID/i, "login"],
  [/fetch failed|ECONNREFUSED|ENOTFOUND/, "server"],
];

/** The client exits with the HTTP status, modulo 256. */
export function failureIn(message: string, code: number): Failure {
  if (code === EXIT.turnLimit) return { reason: "stopped at the turn limit" };
  const quoted = Number(/"code\\?":\s*(\d{3})\b/.exec(message)?.[1]);
  const status = quoted || (code >= 144 ? code + 256 : code === 1 && /not found/i.test(message) ? 404 : 0);
  return apiFailure(message, status, OUTAGES, "the answer was empty");
}

function failureOf(events: readonly Event[], result: Ended, model: string): Failure | null {
  if (result.failure) return result.failure;
  const end = events.findLast(({ type }) => type === "result");
  if (!end) return { ...crashOf(result, events.length > 0), ...result.code === EXIT.noLogin && { outage: "login" } };
  if (end.status !== "success") return failureIn(end.error?.message ?? "", result.code);
  if (events.some(({ message }) => message.startsWith("Loop detected"))) return { reason: "the client stopped a loop" };
  const models = Object.keys(end.stats?.models ?? {});
  if (models.length === 0 || models.includes(model)) return null;
  return { reason: `the client called ${excerpt(models.join(", "), 100)} in place of ${model}`, outage: "model" };
}

function actionsOf(events: readonly Event[], place: ProjectFolders): Action[] {
  const results = new Map(events.filter(({ type }) => type === "tool_result").map((event) => [event.tool_id, event]));
  return events.filter(({ type }) => type === "tool_use").map(({ tool_id: id, tool_name: name, parameters }) => {
    const { status, output = "" } = results.get(id) ?? {};
    const call = toolCall(name, inputFromProject(place, parameters));
    return { call, refused: status !== "success", resultTokens: estimateTokens(output) };
  });
}

export function readReply(result: Ended, transcript: string, place: ProjectFolders, model: string): Reply {
  const events = linesFitting(Event, result.stdout);
  const stats = events.findLast(({ type }) => type === "result")?.stats;
  // A message is written again when it changes.
  const answered = new Map(linesFitting(Answered, transcript).map(({ id, tokens }) => [id, tokens.total]));
  const last = events.slice(events.findLastIndex(({ type }) => type === "tool_result" || type === "error") + 1);
  return {
    text: last.filter(({ role }) => role === "assistant").map(({ content }) => content).join(""),
    failure: failureOf(events, result, model),
    tokens: Math.max(stats?.total_tokens ?? 0, [...answered.values()].reduce((sum, total) => sum + total, 0)),
    cutShort: !stats && events.length > 0,
    actions: actionsOf(events, place),
    sent: linesFitting(Start, transcript)[0]?.$set.messages[0]?.content[0]?.text ?? "",
    loadedLater: [...transcript.matchAll(/--- Context from: (.{1,1024}?) ---/g)].map(([, path]) =>
      fromProject(place, path!)
    ),
  };
}
