// The plugins' hooks. gates/kit/enabled.ts reads the markers that these shell lines write.
import { SHELL_STATE_DIR } from "../../core/base/install/launcher.ts";
import { toMatcher } from "../../core/host/claude/install/handlers.ts";
import { markerFolder, RELAY } from "../../gates/kit/enabled.ts";
import { DEFAULT_TIMEOUT_SECONDS, type Gate } from "../../gates/kit/gate.ts";
import { type Subscription, subscriptions } from "../../gates/kit/subscriptions.ts";

const FOLDER = `${SHELL_STATE_DIR}/${markerFolder("$CLAUDE_CODE_SESSION_ID", "$CLAUDE_PID")}`;

/** How long a gate's plugin waits at SessionStart for the core plugin to say where the program is. */
const WAIT_SECONDS = 10;
const POLLS_A_SECOND = 20;

function sessionStart(gates: readonly Gate[]): Subscription | undefined {
  return subscriptions(gates).find(({ event }) => event === "SessionStart");
}

/** One handler per event, for every gate that there is. It hears every SessionStart, where it opens the session. */
export function coreHooks(gates: readonly Gate[]): object {
  const timeoutSeconds = sessionStart(gates)?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const needs = [...subscriptions(gates), { event: "SessionStart", only: [], timeoutSeconds }];
  const handler = { type: "command", command: "${CLAUDE_PLUGIN_ROOT}/bin/trimwrit", args: ["gate", "--enabled"] };
  const groups = needs.map(({ event, only, timeoutSeconds: timeout }) => [
    event,
    [{ matcher: toMatcher(only), hooks: [{ ...handler, timeout }] }],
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
