import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";
import { notIdle } from "./idle.ts";

const TMUX = { TMUX: "socket,1,0", TMUX_PANE: "%0" };
const row = (type, text, more) =>
  `${JSON.stringify({ type, message: { content: [{ type: "text", text }] }, ...more })}\n`;
const failed = (error) => row("user", "go on") + row("assistant", "API Error", { isApiErrorMessage: true, error });

/** The seconds that it would wait, or null. */
async function fail(session, payload, now) {
  const { effects } = await session.play(
    gate,
    toEvent({ hook_event_name: "StopFailure", ...payload }, (name) => session.env[name]),
    { now },
  );
  assertEquals(effects[0].kind, "append");
  const wait = effects.find(({ name }) => name === "resume");
  return wait ? Number(wait.args[0]) : null;
}

describe("resume-on-api-error", () => {
  for (
    const [error, last_assistant_message, expected] of [
      ["server_error", "API Error: 500", [60, 60, 60, 60, 60, 120, 240, 480, 960, 1920, 3600, 3600]],
      ["rate_limit", "", [120, 120, 120, 120, 120, 240]],
      ["", "", [60, 60, 60, 60]],
      ["invalid_request", "API Error: 400", [60, null, null]],
      ["model_not_found", "", [60, 60, 60, null]],
      ["authentication_failed", "", [null]],
      ["billing_error", "", [null]],
      ["account_on_hold", "", [null]],
      ["unknown", "API Error: 402 payment required", [null]],
      ["invalid_request", "Prompt is too long", [null]],
      ["unknown", "API Error: 400 image exceeds 5 MB maximum", [null]],
      ["invalid_request", "API Error: the model's safeguards flagged this message", [null]],
    ]
  ) {
    it(`waits ${JSON.stringify(expected)} after ${error} ${last_assistant_message}`, async () => {
      const session = new Simulation("/", TMUX);
      for (const seconds of expected) assertEquals(await fail(session, { error, last_assistant_message }), seconds);
    });
  }

  it("only logs with no pane of its own", async () => {
    assertEquals(await fail(new Simulation("/"), {}), null);
    assertEquals(await fail(new Simulation("/", { ...TMUX, CLAUDE_CODE_SESSION_ATTENDED: "0" }), {}), null);
    assertEquals(await fail(new Simulation("/", TMUX), { agent_id: "a1" }), null);
  });

  it("counts from the last answer in the transcript", async () => {
    using box = new Sandbox({ t: failed("invalid_request").repeat(2) });
    const [session, payload] = [new Simulation("/", TMUX), {
      error: "invalid_request",
      transcript_path: box.path("t"),
    }];
    assertEquals(await fail(session, payload), null);
    box.write({ t: box.read("t") + row("assistant", "Done.", { uuid: "a" }) + failed("invalid_request") });
    assertEquals(await fail(session, payload), 60);
    assertEquals(await fail(session, payload), null, "a failure that the transcript does not hold yet counts too");
  });

  it("does not take text that hit the output limit for an answer", async () => {
    const error = "max_output_tokens";
    const turn = row("user", "go on") + row("assistant", "Long") +
      row("assistant", "", { isApiErrorMessage: true, error });
    using box = new Sandbox({ t: turn.repeat(4) });
    assertEquals(await fail(new Simulation("/", TMUX), { error, transcript_path: box.path("t") }), null);
  });

  it("forgets its own count after six hours", async () => {
    const session = new Simulation("/", TMUX);
    await fail(session, { error: "invalid_request" }, new Date(0));
    assertEquals(await fail(session, { error: "invalid_request" }, new Date(7 * 3600_000)), 60);
  });
});

describe("notIdle", () => {
  const rule = "\u2500".repeat(40);
  const box = (inside, footer = "? for shortcuts") => `API Error\n${rule}\n${inside}\n${rule}\n  ${footer}\n\n`;
  for (
    const [name, screen, expected] of [
      ["an empty prompt", box("\u276f\u00a0"), null],
      ["a dim hint", box("\x1b[39m\u276f \x1b[7mA\x1b[0;2mny hint at all"), null],
      ["a draft", box("\u276f wait\x1b[7m"), "the prompt is not empty"],
      ["a draft of one letter", box("\u276f w"), "the prompt is not empty"],
      ["a draft on its second line", box("\u276f\n  wait"), "the prompt is not empty"],
      ["a command with a dim hint", box("\u276f /model \x1b[2m[name]"), "the prompt is not empty"],
      ["work in progress", box("\u276f ", "esc to interrupt"), "the session is working"],
      ["shell mode", box("! "), "the pane shows no prompt"],
      ["a dialog", `${rule}\n Do you want to proceed?\n \u276f 1. Yes\n   2. No`, "the pane shows no prompt"],
      ["a shell", "~/app\n\u276f ", "the pane shows no prompt"],
    ]
  ) it(`reads ${name}`, () => assertEquals(notIdle(screen), expected));
});
