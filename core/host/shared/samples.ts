// The payloads with which `doctor` tries our hooks.
import * as v from "valibot";
import type { Samples } from "../host.ts";
import type { EventNames } from "./hooks.ts";

const Answer = v.object({ systemMessage: v.optional(v.string(), "") });

interface SampleForm extends Pick<Samples, "variables"> {
  /** The tool that an event is tried with, where that serves. */
  shell: string;
  inputOf(tool: string, cwd: string): object;
  /** Keys of its own, for every payload. */
  fields?: object;
  /** All the keys that an answer may have, where the client drops one with any other. */
  only?: v.ObjectEntries;
}

export function samplesOf(events: EventNames, { shell, inputOf, fields, only, variables }: SampleForm): Samples {
  const payloadOf = (event: string, sample: string, cwd: string): string =>
    JSON.stringify({
      hook_event_name: event,
      session_id: "doctor",
      cwd,
      ...fields,
      ...[events.beforeTool, events.afterTool, events.toolFailed].includes(event) &&
        { tool_name: sample, tool_input: inputOf(sample, cwd), tool_use_id: "doctor" },
      ...event === events.sessionStart && { source: sample },
      ...event === events.prompt && { prompt: "Say hello." },
      ...[events.stop, events.subagentStop].includes(event) && { last_assistant_message: "Hello." },
    });
  return {
    variables,
    payloads(event, wanted, cwd): string[] {
      const usual = event === events.sessionStart ? "startup" : shell;
      const picks = wanted.map((names) =>
        names.length === 0 || names.includes(usual) ? usual : names[0]!.replaceAll("*", "sample")
      );
      return [...new Set(picks.length > 0 ? picks : [usual])].map((sample) => payloadOf(event, sample, cwd));
    },
    noticeIn(stdout): string {
      const answer = JSON.parse(stdout.trim() || "{}");
      if (only) v.parse(v.strictObject({ ...Answer.entries, ...only }), answer);
      return v.parse(Answer, answer).systemMessage;
    },
  };
}
