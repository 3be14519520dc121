// Changes to Claude Code's settings that would switch gates off. Every other change to them is none of our business.
import { Refusal } from "../../core/base/errors.ts";
import { type HookEvent, inputText, isRecord } from "../../core/host/event.ts";
import { enabledPlugins } from "../../core/host/permissions/layers.ts";
import { settingsPaths } from "../../core/host/settings.ts";
import { realPath } from "../../core/store/paths.ts";
import { placedIn } from "../install/settings_text.ts";
import type { GateContext } from "./gate.ts";

/** The shell analysis follows every branch, so it cannot tell a write that is only for a missing or empty file. */
const FILE_TEST = /(?:\[|\btest)\s+(?:!\s+)?-[efrs]\s/;

interface Switches {
  /** Our handlers, as `GATE at EVENT`, and our plugins. */
  on: string[];
  off: string[];
}

/** Null for a text that is not known or is not settings, as it may be between two edits. */
function switchesIn(text: string | null, path: string): Switches | null {
  if (text === null) return null;
  const json = text.trim() || "{}";
  try {
    const handlers = placedIn(json, path).flatMap(({ event, gates }) => gates.map((gate) => `${gate} at ${event}`));
    const values = JSON.parse(json);
    const plugins = Object.keys(isRecord(values.enabledPlugins) ? values.enabledPlugins : {})
      .filter((id) => id.endsWith("@trimwrit"));
    const enabled = enabledPlugins([{ scope: "user", path, values, fault: null }]);
    return {
      on: [...handlers, ...plugins.filter((id) => enabled.includes(id))],
      off: [...plugins.filter((id) => !enabled.includes(id)), ...values.disableAllHooks === true ? ["every hook"] : []],
    };
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** The first thing of ours that the call is seen to switch off, with its file. */
export async function switchedOff(
  event: HookEvent,
  context: GateContext,
): Promise<{ what: string; path: string } | null> {
  // A static import would split that gate's chunk in two, which its passing calls would pay for.
  const { writesOf } = await import("../check-gate/check.ts");
  const loaded = settingsPaths(context.projectDir).map((path) => realPath(path).toLowerCase());
  const testsFiles = FILE_TEST.test(inputText(event, "command"));
  for (const { path, deletes, ...write } of await writesOf(event, context)) {
    if (!loaded.includes(realPath(path).toLowerCase()) || (testsFiles && !deletes)) continue;
    const before = switchesIn(await write.before(), path);
    const after = switchesIn(deletes ? "" : await write.after(), path);
    if (!before || !after) continue;
    const what = before.on.find((one) => !after.on.includes(one)) ?? after.off.find((one) => !before.off.includes(one));
    if (what) return { what, path };
  }
  return null;
}
