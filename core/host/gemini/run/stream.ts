// What `gemini -o stream-json` printed, and what only its transcript holds.
import * as v from "valibot";
import type { ProcessResult } from "../../../base/process/spawn.ts";
import { excerpt } from "../../../base/text.ts";
import type { Action, Failure } from "../../client.ts";
import type { Call, Place, Reply } from "../../headless/client.ts";
import { crashOf, fromProject, linesFitting } from "../../headless/process.ts";
import { outageOfStatus, WAIT_SECONDS } from "../../outage.ts";
import { estimateTokens } from "../../tokens.ts";
import { GEMINI_TOOLS } from "../tools.ts";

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

const OUTAGES: [RegExp, Failure["outage"]][] = [
  [/exhausted your (?:daily quota|capacity)/i, "usage limit"],
  [/API key (?:not valid|expired)|API_KEY_INVALID/i, "login"],
  [/fetch failed|ECONNREFUSED|ENOTFOUND/, "server"],
];

/** The client exits with the HTTP status, modulo 256. */
export function failureIn(message: string, code: number): Failure {
  if (code === EXIT.turnLimit) return { reason: "stopped at the turn limit" };
  const reason = excerpt(message, 200) || "the answer was empty";
  const named = OUTAGES.find(([pattern]) => pattern.test(message))?.[1];
  const quoted = Number(/"code\\?":\s*(\d{3})\b/.exec(message)?.[1]);
  const status = quoted || (code >= 144 ? code + 256 : code === 1 && /not found/i.test(message) ? 404 : 0);
  const outage = named ?? outageOfStatus(status);
  return { reason, ...outage && { outage }, ...!named && status === 429 && { retryAfterSeconds: WAIT_SECONDS.usual } };
}

function failureOf(events: readonly Event[], result: ProcessResult, { model, timeoutSeconds }: Call): Failure | null {
  if (result.ending === "timeout") return { reason: `timed out after ${timeoutSeconds}s` };
  const end = events.findLast(({ type }) => type === "result");
  if (!end) return { ...crashOf(result, events.length > 0), ...result.code === EXIT.noLogin && { outage: "login" } };
  if (end.status !== "success") return failureIn(end.error?.message ?? "", result.code);
  if (events.some(({ message }) => message.startsWith("Loop detected"))) return { reason: "the client stopped a loop" };
  const models = Object.keys(end.stats?.models ?? {});
  if (models.length === 0 || models.includes(model)) return null;
  return { reason: `the client called ${excerpt(models.join(", "), 100)} in place of ${model}`, outage: "model" };
}

function actionsOf(events: readonly Event[], place: Pick<Place, "cwd" | "copy">): Action[] {
  const results = new Map(events.filter(({ type }) => type === "tool_result").map((event) => [event.tool_id, event]));
  return events.filter(({ type }) => type === "tool_use").map(({ tool_id: id, tool_name: name, parameters }) => {
    const input = { ...parameters };
    for (const key of ["file_path", "dir_path"]) {
      if (typeof input[key] === "string") input[key] = fromProject(place, input[key]);
    }
    if (typeof input.command === "string") input.command = input.command.replaceAll(place.cwd, ".");
    const { status, output = "" } = results.get(id) ?? {};
    return {
      call: GEMINI_TOOLS.call(name, input),
      refused: status !== "success",
      resultTokens: estimateTokens(output),
    };
  });
}

export function readReply(
  result: ProcessResult,
  transcript: string,
  place: Pick<Place, "cwd" | "copy">,
  call: Call,
): Reply {
  const events = linesFitting(Event, result.stdout);
  const stats = events.findLast(({ type }) => type === "result")?.stats;
  // A message is written again when it changes.
  const answered = new Map(linesFitting(Answered, transcript).map(({ id, tokens }) => [id, tokens.total]));
  const last = events.slice(events.findLastIndex(({ type }) => type === "tool_result" || type === "error") + 1);
  return {
    text: last.filter(({ role }) => role === "assistant").map(({ content }) => content).join(""),
    failure: failureOf(events, result, call),
    tokens: Math.max(stats?.total_tokens ?? 0, [...answered.values()].reduce((sum, total) => sum + total, 0)),
    cutShort: !stats && events.length > 0,
    actions: actionsOf(events, place),
    sent: linesFitting(Start, transcript)[0]?.$set.messages[0]?.content[0]?.text ?? "",
    loadedLater: [...transcript.matchAll(/--- Context from: (.{1,1024}?) ---/g)].map(([, path]) =>
      fromProject(place, path!)
    ),
  };
}
