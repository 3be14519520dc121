import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";
import type { State } from "./check.ts";

const SETTINGS = {
  reviewers: setting("texts", ["trimwrit:reviewer"], "The agent types whose reports count", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "review-gate",
  summary: "Asks before a commit while the reviewer agent has an open CRITICAL finding",
  events: { beforeTool: ["shell"], subagentStart: [], subagentStop: [] },
  settings: SETTINGS,
  toleratesBadConfig: true,
  concerns: (event, context) =>
    event.name !== "beforeTool" || Boolean((context.state() as State | undefined)?.open.length),
  load: () => import("./check.ts"),
};

export default gate;
