// `trimwrit gate` as the client calls it. Exit 2 would block the user's tools, so whatever is wrong goes in the answer.
import { join } from "@std/path";
import { messageOf, orRefusal, Refusal } from "../core/base/errors.ts";
import { writeAll } from "../core/base/store/files.ts";
import { stateDir, statOf } from "../core/base/store/paths.ts";
import { dispatch, type HookCall } from "../gates/kit/dispatch.ts";
import type { Gate } from "../gates/kit/gate.ts";
import { findGate, GATES } from "../gates/registry.ts";
import type { HookEvent } from "../core/host/event.ts";
import { host, HOST_NAMES, useOnlyHost } from "../core/host/registry.ts";

/** Well over the largest file that a model writes in one call. */
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Past the limit it stops reading, and the cut text is reported like any payload that is not JSON. */
function readPayload(): string {
  const decoder = new TextDecoder();
  const chunk = new Uint8Array(64 * 1024);
  let text = "";
  for (let size = 0, read; size < MAX_PAYLOAD_BYTES && (read = Deno.stdin.readSync(chunk)) !== null; size += read) {
    text += decoder.decode(chunk.subarray(0, read), { stream: true });
  }
  return text;
}

/** Takes `--host NAME` out of the words, and makes that the host. With none, the payload may show another's hand. */
async function chooseHost(given: readonly string[], payload: string): Promise<{ words: string[]; faults: string[] }> {
  const words = given.flatMap((word) => word.startsWith("--host=") ? ["--host", word.slice("--host=".length)] : word);
  const at = words.indexOf("--host");
  if (at === -1) {
    const sender = host.otherSender?.(payload);
    if (!sender) return { words, faults: [] };
    await useOnlyHost(sender);
    const fault = `${host.title} called a hook that has no --host. Replace it: trimwrit install --host ${sender} GATE.`;
    return { words, faults: [fault] };
  }
  const [, typed = ""] = words.splice(at, 2);
  const name = HOST_NAMES.find((name) => name === typed);
  if (!name) return { words, faults: [`the hook's --host must be ${HOST_NAMES.join(" or ")}, not "${typed}".`] };
  await useOnlyHost(name);
  return { words, faults: [] };
}

/** The words, with the gates that are listed for a scope in place of `--installed SCOPE`. */
async function withInstalled(words: readonly string[], event: HookEvent): Promise<readonly string[]> {
  const [flag, scope, ...rest] = words;
  if (flag !== "--installed" || (scope !== "user" && scope !== "project")) return words;
  return host.hooks.installedGates ? [...await host.hooks.installedGates(scope, event), ...rest] : words;
}

function chooser(given: readonly string[], faults: readonly string[]): HookCall["choose"] {
  return async (event) => {
    if ((event.name === "sessionStart" || event.name === "prompt") && statOf(join(stateDir(), "bin", "origin"))) {
      (await import("../core/base/install/launcher.ts")).refreshLauncher();
    }
    const words = await withInstalled(given, event);
    const enabled = words.includes("--enabled")
      ? await (await import("../gates/kit/enabled.ts")).enabledGates(event)
      : [];
    const complaints = [...faults];
    if (words.length === 0) complaints.push("this hook names no gate. trimwrit gate --list shows them.");
    const chosen = new Set<Gate>();
    for (const word of [...words.filter((word) => word !== "--enabled"), ...enabled]) {
      const gate = word.startsWith("-")
        ? new Refusal(`the hook's flag ${word} is not known to this version.`)
        : orRefusal(() => findGate(word));
      if (gate instanceof Refusal) complaints.push(gate.message);
      else chosen.add(gate);
    }
    return { gates: GATES.filter((gate) => chosen.has(gate)), complaints };
  };
}

/** Answers the event on stdin. */
export async function runHook(given: readonly string[]): Promise<void> {
  const warn = (text: string): void => writeAll(Deno.stderr, `trimwrit: ${text}\n`);
  try {
    const payload = readPayload();
    const { words, faults } = await chooseHost(given, payload);
    const handler = [Deno.execPath(), host.callingPlugin?.(), ...words].join(" ");
    const answer = await dispatch({ payload, handler, choose: chooser(words, faults), warn });
    if (answer) writeAll(Deno.stdout, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    warn(messageOf(error));
  }
}

/** Whether these arguments run gates, and do not ask about them. */
export function isHookCall([command, ...words]: readonly string[]): boolean {
  return command === "gate" && !words.some((word) => /^(-h|--help|--list)$/.test(word));
}
