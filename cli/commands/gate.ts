import { Refusal } from "../../core/base/errors.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { findGate, GATES } from "../../gates/registry.ts";
import { defineCommand, HOST_FLAG, JSON_FLAG } from "../command.ts";
import { runHook } from "../hook.ts";
import { print, printJson } from "../output.ts";
import { printTable } from "../table.ts";
import type { Json } from "../json.ts";
import { host } from "../../core/host/registry.ts";

function gateJson({ name, summary, events, settings, passive, recommended }: Gate): Json["gate"]["gates"][number] {
  const keys = Object.entries(settings).map(([key, { type, default: fallback, help, guarded }]) => (
    { key, type, default: fallback, help, needs_trust: guarded === true }
  ));
  return {
    name,
    summary,
    events: host.hooks.hooksFor(events),
    refuses: !passive,
    recommended: recommended === true,
    unsupported: host.hooks.whyNotServed?.(events) ?? null,
    settings: keys,
  };
}

function printUnsupported({ name, events }: Pick<Gate, "name" | "events">): void {
  const why = host.hooks.whyNotServed?.(events);
  if (why) print(`${name} cannot work in ${host.title}: ${why}.`, "yellow");
}

function printGate({ name, summary, events, settings, recommended, tasks = {} }: Gate): void {
  print(`${name}: ${summary}.${recommended ? " Recommended." : ""}`, "bold");
  printUnsupported({ name, events });
  for (const [event, only] of Object.entries(host.hooks.hooksFor(events))) {
    print(`  on ${event}${only.length > 0 ? `: ${only.join(", ")}` : ""}`);
  }
  const rows = Object.entries(settings)
    .map(([key, setting]) => [key, `${setting.help} (default: ${JSON.stringify(setting.default)})`]);
  printTable([{ gap: 2 }, { gap: 2 }], rows);
  for (const [task, { summary }] of Object.entries(tasks)) {
    if (summary) print(`  trimwrit task ${name} ${task}: ${summary}`);
  }
}

export default defineCommand({
  args: ["[NAME...]"],
  details: "As a hook it reads one event on stdin, runs the named gates in this process, and always exits 0. " +
    "With --list and a name, it shows that gate's events and settings.",
  flags: {
    list: { type: "switch", help: "Describe the gates" },
    enabled: { type: "switch", help: "Run the gates whose plugins are on" },
    installed: {
      type: "text",
      value: "SCOPE",
      choices: ["user", "project"],
      help: "Run the gates that install listed for Codex CLI",
    },
    host: HOST_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit gate --list",
  run({ args, flags }): Promise<void> | void {
    if (!flags.list) {
      if (Deno.stdin.isTerminal()) {
        throw new Refusal("a hook calls this, with an event on stdin. Try trimwrit gate --list.");
      }
      return runHook([
        ...flags.host ? ["--host", flags.host] : [],
        ...flags.installed ? ["--installed", flags.installed] : [],
        ...flags.enabled ? ["--enabled"] : [],
        ...args,
      ]);
    }
    const gates = args.length > 0 ? args.map(findGate) : GATES;
    if (flags.json) printJson<"gate">({ gates: gates.map(gateJson) });
    else if (args.length > 0) gates.forEach(printGate);
    else {
      printTable(
        [{ title: "gate" }, { title: "what it does", gap: 2 }],
        gates.map(({ name, summary, recommended }) => [recommended ? `${name} *` : name, summary]),
      );
      print("\n* trimwrit install --recommended switches these on.", "dim");
      gates.forEach(printUnsupported);
    }
  },
});
