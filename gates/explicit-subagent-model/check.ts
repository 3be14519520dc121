import type { HookEvent } from "../../core/host/event.ts";
import { host } from "../../core/host/registry.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

function adviceOn(key: "model" | "effort" | "subagent_type"): string {
  const { defaultAgent, subagentModels } = host.tools;
  if (key === "effort") return "Set effort to what the job needs, such as low, medium or high.";
  if (key !== "model") return `Set subagent_type to one of the agents on offer, such as ${defaultAgent}.`;
  return `Set model to the cheapest one that can do the job${subagentModels ? `, such as ${subagentModels}` : ""}: ` +
    "a model named in the prompt selects nothing.";
}

export default function check(event: HookEvent, { config }: GateContext<Config>): Result {
  if (event.name === "sessionStart") {
    return config.route_card.trim() ? { context: [{ text: config.route_card, priority: 50 }] } : {};
  }
  const { call } = event;
  if (call.kind !== "subagent" || call.inherits) return {};
  const required = { model: true, effort: config.require_effort, agent: config.require_subagent_type };
  const missing = (["model", "effort", "agent"] as const).filter((key) => required[key] && call[key].trim() === "")
    .map((key) => key === "agent" ? "subagent_type" as const : key);
  if (missing.length === 0) return {};
  const sentences = [
    `This subagent call has no ${missing.join(" and no ")}.`,
    ...missing.map(adviceOn),
    "Then make the call again.",
    config.guidance,
  ];
  return { refuse: { class: `missing_${missing[0]}`, reason: sentences.join(" ").trimEnd() } };
}
