import { join } from "@std/path";
import { realPath } from "../../../base/store/paths.ts";
import { excerpt } from "../../../base/text.ts";
import type { Arrival } from "../../client.ts";
import { notReached } from "../../shared/run/failure.ts";
import type { Stream } from "./stream.ts";

/** What one run showed. */
interface Shown {
  prompt: string;
  stream: Stream;
  cwd: string;
}

/**
 * The client's input in `stream-json`: a request for the rule files in its context, then the prompt. The client answers
 * that by itself, with no hook or process, and says nothing to the model. A callback would race with the loading.
 */
export function inputListingLoaded(prompt: string): string {
  return [
    { type: "control_request", request_id: "loaded", request: { subtype: "get_context_usage", detail: "summary" } },
    { type: "user", message: { role: "user", content: prompt } },
  ].map((message) => `${JSON.stringify(message)}\n`).join("");
}

/** Why a run says nothing about its rule, or null when everything expected reached the model. */
export function missedArrival(arrivals: readonly Arrival[], shown: Shown): string | null {
  const files = shown.stream.events.flatMap(({ response }) => response?.response.memoryFiles ?? []);
  const loaded = new Set(files.map(({ path }) => realPath(path).normalize()));
  for (const arrival of arrivals) {
    const cause = arrival.kind === "skill"
      ? missedSkill(arrival, shown)
      : arrival.kind === "hook"
      ? missedHook(arrival, shown.stream)
      : !loaded.has(join(shown.cwd, arrival.path).normalize()) && `the client did not load ${arrival.source}`;
    if (cause) return notReached(cause);
  }
  const [pluginError] = shown.stream.init?.plugin_errors ?? [];
  if (pluginError === undefined) return null;
  return notReached(`a plugin did not load: ${excerpt(JSON.stringify(pluginError), 200)}`);
}

function missedSkill({ name, hasBody }: Arrival & { kind: "skill" }, { prompt, stream }: Shown): string | null {
  const typed = prompt.split(/\s/, 1)[0] === `/${name}`;
  const called = stream.events.some(({ tool_use_result: used }) => used?.success && used.commandName === name);
  if (called) return null;
  if (!stream.init?.skills?.includes(name)) return `the client did not list the skill ${name}`;
  return typed || !hasBody ? null : `the model did not open the skill ${name}`;
}

function missedHook({ source, events }: Arrival & { kind: "hook" }, stream: Stream): string | null {
  const answers = stream.events.filter((e) => e.subtype === "hook_response" && events.includes(e.hook_event ?? ""));
  if (answers.length === 0) return `no ${events.join(" or ")} hook of ${source} ran`;
  // Exit 2 is how a hook refuses. After any other failure the client carries on as if there were no hook.
  const broken = answers.find(({ outcome, exit_code }) => outcome !== "success" && exit_code !== 2);
  return broken ? `a ${broken.hook_event} hook failed: ${excerpt(broken.output || `${broken.outcome}`, 160)}` : null;
}
