// A run that could not use its tools, or its hooks, says nothing about its rule.
import { Refusal } from "../../../base/errors.ts";
import type { RunRequest } from "../../client.ts";
import { isRecord } from "../../event.ts";
import { callOf, decide } from "../permissions/decide.ts";
import { permissionRules } from "../permissions/rules.ts";
import { hooksSwitchedOff, readSettingsLayers, type SettingsLayer } from "../settings.ts";
import { EDIT_TOOLS } from "../tools.ts";
import type { Stream } from "./stream.ts";

const nameOf = (tool: string): string => tool.trim().replace(/\(.*/s, "");

/** Refuses, for free, a run that the organisation's settings would leave without a hook or a tool that it needs. */
export function checkManaged({ stage, tools }: RunRequest, rootDir: string): void {
  const managed = readSettingsLayers(rootDir).filter(({ scope }) => scope === "managed");
  const hook = stage.arrivals.find(({ kind }) => kind === "hook");
  const off = hooksSwitchedOff(managed);
  if (hook && off) throw new Refusal(`${hook.source} cannot be measured here: ${off} keeps its hooks from running.`);
  const names = [...tools, ...stage.tools].map(nameOf);
  const ban = permissionRules(managed).find((rule) =>
    rule.effect === "deny" && rule.content === null && names.includes(rule.tool)
  );
  if (ban) throw new Refusal(`a case that uses ${ban.tool} cannot be measured here: ${ban.layer.path} denies it.`);
}

/** Whether the case allows this call. One outside a pattern such as `Bash(git *)` is denied by the case's own design. */
function allows(tools: readonly string[], name: string, input: unknown, cwd: string): boolean {
  const listed = tools.map((tool) => tool.trim()).filter((tool) => nameOf(tool) === name);
  if (listed.length === 0 || listed.includes(name)) return listed.length > 0;
  const allow = listed.map((tool) => EDIT_TOOLS.includes(name) ? tool.replace(name, "Edit") : tool);
  const layer: SettingsLayer = { scope: "project", path: cwd, values: { permissions: { allow } }, fault: null };
  return decide([layer], callOf(name, isRecord(input) ? input : {}, cwd), cwd).rule?.effect === "allow";
}

/** Why a run is unmeasured when a tool that it was allowed was denied, by anything but a hook under test. */
export function deniedTool(request: RunRequest, { events }: Stream, cwd: string): string | null {
  const { stage, plugins } = request;
  const testsHooks = stage.programs.length > 0 || plugins.length > 0;
  const byHook = new Set(events.flatMap((event) => [
    ...event.decision_reason_type === "hook" ? [event.tool_use_id] : [],
    ...(event.tool_result_meta ?? []).filter(({ refused_by }) => refused_by === "hook").map(({ id }) => id),
  ]));
  const denial = events.flatMap((event) => event.permission_denials ?? []).find((call) =>
    !(testsHooks && byHook.has(call.tool_use_id)) &&
    allows([...request.tools, ...stage.tools], call.tool_name ?? "", call.tool_input, cwd)
  );
  return denial ? `the client denied a call of ${denial.tool_name}, which the case allows` : null;
}
