import { messageOf } from "../../core/base/errors.ts";
import type { Answer, HookEvent } from "../../core/host/event.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { fingerprint, SessionStore, sweepSessions } from "../../core/base/store/session.ts";
import { host } from "../../core/host/registry.ts";
import { answerFor, type Reply } from "./answer.ts";
import { type GateConfig, logPaths, readConfig, TRACE } from "./config.ts";
import { type Gate, handles } from "./gate.ts";
import { crashMarker, type Outcome, runGate, sharedContext } from "./run_gate.ts";
import { withOwnFiles } from "./own_files.ts";
import type { Health, LogEntries } from "./record.ts";
import { needsDecision, noteAllowOnce, withoutEcho } from "./objections.ts";

export interface HookCall {
  payload: string;
  /** Tells this handler from another that gets the same events. */
  handler: string;
  /** The gates to run, with a complaint for each name that is not one. */
  choose(event: HookEvent): Promise<{ gates: Gate[]; complaints: string[] }>;
  /** For faults that change no decision, such as a log that cannot be written. */
  warn(text: string): void;
}

/** Handlers of one event start together, so a claim need not outlast the slowest start. */
const CLAIM_MS = 30_000;

const ALLOW_ONCE = "allow-once";

/**
 * The gates that this handler is to run. A gate that is installed in two ways gets the same payload from two handlers,
 * and the first takes it. The same payload can also rightly come twice, as in a Stop retry, so handlers are counted.
 * Each appends a line, and the order of the lines decides: no lock is needed.
 */
function claimGates({ handler, payload }: HookCall, store: SessionStore, names: string[]): string[] {
  const [event, self, now] = [fingerprint(payload), fingerprint(handler), Date.now()];
  const mine = `${event} ${self} ${now} ${Deno.pid} ${names.join(" ")}`;
  const lines = store.appendLine("claims.log", mine);
  const earlier = lines.slice(0, lines.lastIndexOf(mine)).filter((line) => line.startsWith(event));
  if (earlier.every((line) => line.startsWith(`${event} ${self}`))) return names;
  const claims = earlier.map((line) => line.split(" ")).filter(([, , at]) => now - Number(at) < CLAIM_MS);
  return names.filter((name) => {
    const byHandler = Map.groupBy(claims.filter((words) => words.includes(name)), ([, handler]) => handler);
    return [...byHandler.values()].every(({ length }) => length <= (byHandler.get(self)?.length ?? 0));
  });
}

/** Only a running host, which names its process, sends one event to several handlers. */
function claim(call: HookCall, event: HookEvent, store: SessionStore, names: string[]): string[] {
  try {
    return names.length > 0 && event.host.pid ? claimGates(call, store, names) : names;
  } catch (error) {
    call.warn(`cannot claim this event, so a gate that is installed twice runs twice: ${messageOf(error)}`);
    return names;
  }
}

/** Stores the gate's state and performs its effects. A failure there is the gate's crash, but its answer stands. */
async function applyResult(
  outcome: Outcome,
  store: SessionStore,
  projectDir: string,
  notices: string[],
): Promise<void> {
  const { gate, config, result: { update, effects = [] } } = outcome;
  const call = { config: config.values, projectDir, say: (line: string) => notices.push(line) };
  try {
    if (update) store.update(gate.name, update);
    for (const effect of effects) await (await import("./effects.ts")).perform(gate, effect, call);
  } catch (error) {
    outcome.breakdown ??= { outcome: "crash", detail: messageOf(error) };
  }
}

function healthOf({ gate: { name: gate }, breakdown, config: { faults } }: Outcome, anyCrashed: boolean): Health[] {
  if (breakdown) return [{ gate, ...breakdown }];
  if (faults.length > 0) return [{ gate, outcome: "config", detail: faults.join("; ") }];
  return anyCrashed && statOf(crashMarker(gate)) ? [{ gate, outcome: "recovered", detail: "" }] : [];
}

/** A mistake in the config is shown on every call, and logged once in a conversation. */
function isFirstSeen(event: HookEvent | undefined, { detail }: Health): boolean {
  let known = false;
  try {
    new SessionStore(event?.sessionId ?? "").update<string[]>("config-faults", (seen = []) => {
      known = seen.includes(detail);
      return known ? seen : [...seen, detail];
    });
  } catch {
    // The log is beside it, and reports the same fault.
  }
  return !known;
}

/** Writes the logs, and tells the user of whatever is broken. */
async function report(call: HookCall, files: GateConfig, entries: LogEntries): Promise<string[]> {
  const { event, objections = [], sequels = [], health } = entries;
  const trace = await files.resolve(TRACE);
  // A crash for this reason has a notice and a line in the log of its own.
  const broken = files.layers.flatMap(({ fault }) =>
    fault && !health.some(({ detail }) => detail === fault) ? fault : []
  );
  const skipped = broken.map((fault) => `${fault}. Its settings are skipped, but for the paths seen to be protected.`);
  const notices = [...skipped, ...trace.withheld, ...files.strays, ...trace.faults].map((text) => `trimwrit: ${text}`);
  for (const { gate, outcome, detail } of health.filter(({ outcome }) => outcome !== "recovered")) {
    const refused = objections.some((one) => one.gate === gate && one.action === "refused");
    const unrefused = outcome === "config" ? " It runs without that key." : " The action went ahead unguarded.";
    const effect = refused ? "" : unrefused;
    notices.push(`trimwrit ${gate}: ${outcome} (${detail}).${effect} Recorded in ${logPaths(trace.values).health}.`);
  }
  const mistakes = broken.map((detail): Health => ({ gate: "gate", outcome: "config", detail }));
  const logged = [...health, ...mistakes].filter((row) => row.outcome !== "config" || isFirstSeen(event, row));
  if (objections.length + sequels.length + logged.length > 0) {
    await (await import("./record.ts")).record(trace.values, { ...entries, health: logged })
      .catch((error) => call.warn(`cannot write the gates' log: ${messageOf(error)}`));
  }
  return notices;
}

async function judge(call: HookCall, sent: HookEvent): Promise<Reply> {
  const store = new SessionStore(sent.sessionId || "unknown");
  const event = sent.host.promptsWithRefusal ? withoutEcho(sent, store) : sent;
  if (!event) return { notices: [] };
  const { gates, complaints } = await call.choose(event);
  const notices = complaints.map((text) => `trimwrit: ${text}`);
  const concerned = withOwnFiles(gates).filter((gate) => handles(gate, event));
  const listens = event.name === "prompt" && gates.some((gate) => !gate.passive);
  const claimed = claim(call, event, store, [...concerned.map(({ name }) => name), ...listens ? [ALLOW_ONCE] : []]);
  if (claimed.length === 0) return { notices };

  const shared = sharedContext(event, store);
  const files = await readConfig(shared.projectDir, event.cwd);
  const running = concerned.filter(({ name }) => claimed.includes(name));
  const outcomes = await Promise.all(running.map((gate) => runGate(gate, event, files, shared)));
  const decided = needsDecision(event, outcomes, store)
    ? await (await import("./decide.ts")).decideObjections(event, outcomes, store, shared.turn)
    : undefined;
  for (const outcome of outcomes) await applyResult(outcome, store, shared.projectDir, notices);
  const allowOnce = claimed.includes(ALLOW_ONCE) ? noteAllowOnce(event, store) : {};
  if (event.name === "prompt" && Math.random() < 0.01) sweepSessions(shared.now);

  const anyCrashed = statOf(crashMarker()) !== null;
  const health = outcomes.flatMap((outcome) => healthOf(outcome, anyCrashed));
  const contexts = outcomes.flatMap(({ result }) => result.context ?? []);
  if (allowOnce.context) contexts.push({ text: allowOnce.context, priority: Infinity });
  notices.push(
    ...allowOnce.notice ? [allowOnce.notice] : [],
    ...decided?.notices ?? [],
    ...outcomes.flatMap(({ result, config }) => [...result.notice ? [result.notice] : [], ...config.withheld]),
    ...await report(call, files, { event, projectDir: shared.projectDir, ...decided, health }),
  );
  return { objections: decided?.objections, contexts, notices };
}

/** The context is left as it is, since it holds the user's own rules. */
async function withRunnableCommands(answer: Answer): Promise<Answer> {
  const { refusal, question, notice } = answer;
  if (!refusal && !question && !notice) return answer;
  const { runnable } = await import("../../core/base/install/own_command.ts");
  return { ...answer, refusal: runnable(refusal), question: runnable(question), notice: runnable(notice) };
}

/** Runs every chosen gate that handles the event, and gives the one answer, or null for a pass. Never throws. */
export async function dispatch(call: HookCall): Promise<object | null> {
  const protocol = host.hooks;
  let event: HookEvent | undefined;
  try {
    event = protocol.decode(JSON.parse(call.payload), (name) => Deno.env.get(name));
    const answer = answerFor(await judge(call, event), protocol.contextRoom(event));
    return protocol.encode(event, await withRunnableCommands(answer));
  } catch (error) {
    const detail = error instanceof SyntaxError ? `the payload is not JSON: ${error.message}` : messageOf(error);
    const health = [{ gate: "gate", outcome: "crash" as const, detail }];
    const notices = await readConfig(Deno.cwd(), Deno.cwd())
      .then((files) => report(call, files, { event, health }))
      .catch(() => [`trimwrit gate: crash (${detail}). The action went ahead unguarded.`]);
    return protocol.encode(null, answerFor({ notices }, 0));
  }
}
