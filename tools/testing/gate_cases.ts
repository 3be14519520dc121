// Judges gate cases in the form of gates/testdata/corpus.jsonl, in this process. Their commands are never run.
import { join } from "@std/path";
import { toEvent } from "../../core/host/claude/hooks.ts";
import type { Gate, Result } from "../../gates/kit/gate.ts";
import { Simulation } from "../../gates/kit/simulation.ts";
import { setEnv } from "./env.ts";
import { REPOSITORY, Sandbox } from "./sandbox.ts";
import { toolCall } from "../../core/host/claude/tools.ts";

interface GateCase {
  gate?: string;
  expect?: "block" | "allow";
  kind?: string;
  /** Default: Stop when there is a message, else PreToolUse. */
  event?: string;
  prompts?: string[];
  tools?: { name: string; input: Record<string, unknown>; result: string; is_error?: boolean }[];
  /** Task notifications that arrive after the tools. */
  notices?: string[];
  message?: string;
  /** Default: Bash. */
  tool?: string;
  /** `{MAIN}` and `{WORKTREE}` stand for those two folders. */
  input?: Record<string, unknown>;
  /** Default: plain. */
  where?: "main" | "worktree" | "plain" | "foreign";
  /** The content of a trusted config file. */
  config?: Record<string, object>;
}

/** The cases of one gate in a file under gates/testdata. */
export function gateCases(file: string, gate: string): GateCase[] {
  const lines = Deno.readTextFileSync(join(REPOSITORY, "gates", "testdata", file)).trim().split("\n");
  return lines.map((line) => JSON.parse(line) as GateCase).filter((one) => one.gate === gate);
}

/**
 * A sandbox with four checkouts: `main` (opted into worktrees, origin me/app), its linked `worktree` on the branch
 * feat, `plain` (not opted in) and `foreign` (origin other/lib).
 */
export async function gateWorld(): Promise<Sandbox> {
  const box = new Sandbox({ "main/.claude/auto-worktree": "", "plain/a.txt": "", "foreign/a.txt": "" });
  for (const [dir, origin] of [["main", "me/app"], ["plain", "me/app"], ["foreign", "other/lib"]] as const) {
    await box.git("init", "-q", "-b", "main", dir);
    await box.git("-C", dir, "remote", "add", "origin", `https://github.com/${origin}.git`);
    await box.git("-C", dir, "commit", "-q", "--allow-empty", "-m", "Start");
  }
  await box.git("-C", "main", "worktree", "add", "-q", "-b", "feat", box.path("worktree"));
  return box;
}

/** The gate's answer to a case. Without a `world` the case runs in a folder that does not exist. */
export async function judge(gate: Gate, one: GateCase, world?: Sandbox): Promise<Result> {
  const folder = (name: string): string => world?.path(name) ?? join("/nowhere", name);
  const cwd = folder(one.where ?? "plain");
  // A shell line takes `~` from the process, as a live hook does.
  using _ = setEnv(world ? { HOME: world.home } : {});
  const simulation = new Simulation(cwd, world?.env);
  const config = { ...gate.name === "no-third-party-pr" && { owners: ["me"] }, ...one.config?.[gate.name] };
  const common = { session_id: "case", cwd };
  for (const prompt of one.prompts ?? []) {
    await simulation.play(gate, toEvent({ ...common, hook_event_name: "UserPromptSubmit", prompt }), { config });
  }
  const input = JSON.stringify(one.input ?? {}).replaceAll("{MAIN}", folder("main")).replaceAll(
    "{WORKTREE}",
    folder("worktree"),
  );
  const event = toEvent({
    ...common,
    hook_event_name: one.event ?? (one.message === undefined ? "PreToolUse" : "Stop"),
    ...one.message === undefined ? { tool_name: one.tool ?? "Bash", tool_input: JSON.parse(input) } : {},
    last_assistant_message: one.message,
  });
  const tools = (one.tools ?? []).map(({ name, input, result, is_error = false }, at) => ({
    id: `${at}`,
    call: toolCall(name, input),
    result: result === null ? null : { text: result, failed: is_error },
  }));
  const notices = one.notices?.map((text) => ({ source: "task" as const, text, after: tools.length }));
  const turn = {
    prompts: one.prompts?.slice(-1) ?? [],
    tools,
    notices,
    message: one.message ?? "",
    previousMessage: "",
  };
  return await simulation.play(gate, event, { config, turn });
}

/** The cases that the gate judges otherwise than their label. */
export async function misjudged(gate: Gate, cases: readonly GateCase[], world?: Sandbox): Promise<GateCase[]> {
  const wrong: GateCase[] = [];
  for (const one of cases) {
    if (Boolean((await judge(gate, one, world)).refuse) !== (one.expect === "block")) wrong.push(one);
  }
  return wrong;
}

/** The messages that a Stop gate does not give `expect`, each tried with LF and with CRLF. */
export async function misjudgedMessages(
  gate: Gate,
  messages: readonly string[],
  expect: GateCase["expect"],
): Promise<GateCase["message"][]> {
  const saved = new Set(messages.flatMap((text) => [text, text.replaceAll("\n", "\r\n")]));
  return (await misjudged(gate, [...saved].map((message) => ({ message, expect })))).map(({ message }) => message);
}

/** Why a Stop gate with this config refuses the message, or null. */
export async function refusalOf(gate: Gate, message: string, config: object = {}): Promise<string | null> {
  return (await judge(gate, { message, config: { [gate.name]: config } })).refuse?.reason ?? null;
}
