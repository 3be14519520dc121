import { readStatusInput } from "../../core/host/claude/status_line.ts";
import { chooseSession, currentSession, UNSEEN, workState, workStatus } from "../../core/work/sessions.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson } from "../output.ts";

const WAITING = { plan: "approval of the plan", tests: "approval of the tests", drift: "approval of the changed plan" };

async function printLine(named: string | undefined, dir: string): Promise<void> {
  const input = readStatusInput(Deno.stdin.isTerminal() ? "" : await new Response(Deno.stdin.readable).text());
  const session = named ?? input.session ?? currentSession(dir);
  const status = session === null ? null : workStatus(session);
  const parts = [
    status?.mode ?? "no mode",
    status?.phase,
    status?.pending === "drift" && "plan changed",
    input.contextUsed !== null && `context ${input.contextUsed}%`,
  ];
  print(parts.filter(Boolean).join(" | "));
}

export default defineCommand({
  args: ["[SESSION_ID]"],
  flags: {
    line: { type: "switch", help: "One line for a status bar, from the JSON that Claude Code gives it on stdin" },
    json: JSON_FLAG,
  },
  example: "trimwrit work status",
  async run({ args: [named], flags, root }): Promise<void> {
    if (flags.line) return await printLine(named, root.dir);
    const status = workStatus(chooseSession(named, root.dir));
    if (!workState(status.session).seen) note(UNSEEN);
    if (flags.json) return printJson<"work status">(status);
    print(`session  ${status.session}`);
    print(`mode     ${status.mode ? `${status.mode} (set by ${status.set_by})` : "none"}`);
    if (status.phase) print(`phase    ${status.phase}`);
    if (status.plan) print(`plan     ${status.plan} (${status.fingerprint})`);
    if (status.pending) print(`waiting  ${WAITING[status.pending]}`);
    if (status.manual_test) print("tests    by hand, as you granted");
    if (status.heard) print(`heard    "${status.heard}", which counts from the agent's next step`);
  },
});
