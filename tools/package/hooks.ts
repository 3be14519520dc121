// The plugins' hooks. gates/kit/enabled.ts reads the markers that these shell lines write.
import { SHELL_STATE_DIR } from "../../core/base/install/launcher.ts";
import { toMatcher } from "../../core/host/claude/install/handlers.ts";
import { toPattern } from "../../core/host/shared/install/installer.ts";
import { markerFolder, RELAY } from "../../gates/kit/enabled.ts";
import { DEFAULT_TIMEOUT_SECONDS, type Gate } from "../../gates/kit/gate.ts";
import { subscriptions } from "../../gates/kit/subscriptions.ts";
import type { Hook } from "../../core/host/settings.ts";

const FOLDER = `${SHELL_STATE_DIR}/${markerFolder("$CLAUDE_CODE_SESSION_ID", "$CLAUDE_PID")}`;

/** How long a gate's plugin waits at SessionStart for the core plugin to say where the program is. */
const WAIT_SECONDS = 10;
const POLLS_A_SECOND = 20;

function sessionStart(gates: readonly Gate[]): Hook | undefined {
  return subscriptions(gates).find(({ event }) => event === "SessionStart");
}

const PROGRAM = "${CLAUDE_PLUGIN_ROOT}/bin/trimwrit";

/** Markers are being written during these events, so a shell that looked at once could miss one. */
const MARKING = ["SessionStart", "UserPromptSubmit"];

/** Starts the program only when one of these gates is on, by the markers that it would read, or when it cannot tell. */
function whenOn(names: readonly string[]): string {
  const tests = ['[ ! -d "$d" ]', ...names.map((name) => `[ -e "$d/${name}" ]`)];
  return `d="${FOLDER}"; ${tests.join(" || ")} || exit 0; exec "${PROGRAM}" gate --enabled`;
}

/** Tools that concern the same gates share a group, and a last one takes all others. So a call matches one at most. */
function groupsOf(event: string, gates: readonly Gate[]): object[] {
  const needs = gates.flatMap((gate) =>
    subscriptions([gate]).filter((need) => need.event === event).map((need) => ({ ...need, name: gate.name }))
  );
  const concerned = (tool?: string): typeof needs =>
    needs.filter(({ only }) => only.length === 0 || only.some((one) => one === tool));
  const group = (matcher: string | undefined, those: typeof needs): object => {
    const timeout = Math.max(...those.map(({ timeoutSeconds }) => timeoutSeconds));
    return { matcher, hooks: [{ type: "command", command: whenOn(those.map(({ name }) => name)), timeout }] };
  };
  const named = [...new Set(needs.flatMap(({ only }) => only))];
  const alike = Map.groupBy(named, (tool) => concerned(tool).map(({ name }) => name).join());
  const groups = [...alike.values()].map((tools) => group(toMatcher(tools), concerned(tools[0])));
  const others = named.length > 0 ? `^(?!${toPattern(named)})` : undefined;
  return concerned().length > 0 ? [...groups, group(others, concerned())] : groups;
}

/** The handlers for every gate that there is. It hears every SessionStart, where it opens the session. */
export function coreHooks(gates: readonly Gate[]): object {
  const timeoutSeconds = sessionStart(gates)?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const needs = [...subscriptions(gates), { event: "SessionStart", timeoutSeconds }];
  const always = { type: "command", command: PROGRAM, args: ["gate", "--enabled"] };
  const groups = needs.map(({ event, timeoutSeconds: timeout }) => [
    event,
    MARKING.includes(event) ? [{ hooks: [{ ...always, timeout }] }] : groupsOf(event, gates),
  ]);
  return { hooks: Object.fromEntries(groups) };
}

/** Marks the gate as on: at SessionStart, and at each prompt for a plugin that was enabled in mid-session. */
export function gateHooks(gate: Gate): object {
  const mark = `d="${FOLDER}"; [ -e "$d/${gate.name}" ] || (umask 077; mkdir -p "$d" && touch "$d/${gate.name}")`;
  const relay = `n=0; until [ -e "$d/${RELAY}" ] || [ $n -ge ${WAIT_SECONDS * POLLS_A_SECOND} ]; ` +
    `do sleep ${1 / POLLS_A_SECOND}; n=$((n + 1)); done; exec sh "$d/${RELAY}"`;
  const own = sessionStart([gate]);
  const groups = (command: string, timeout: number): object[] => [{ hooks: [{ type: "command", command, timeout }] }];
  const marking = groups(`${mark} || exit 1`, DEFAULT_TIMEOUT_SECONDS);
  return {
    hooks: {
      SessionStart: own ? groups(`${mark}; ${relay}`, WAIT_SECONDS + own.timeoutSeconds) : marking,
      UserPromptSubmit: marking,
    },
  };
}
