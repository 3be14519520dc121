// A `Client` for a program that takes one prompt, prints lines of JSON and counts tokens. Each call has a home folder of
// its own, which holds the user's login and nothing of their harness.
import { join } from "@std/path";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { plainText } from "../../../base/text.ts";
import type {
  Action,
  AskRequest,
  AskResult,
  Client,
  Copy,
  Failure,
  Payer,
  Preflight,
  RunRequest,
  RunResult,
  Spend,
} from "../../client.ts";
import { writeSeeds } from "../../scratch.ts";
import { notReached } from "./failure.ts";
import { inPlace, type Place } from "./place.ts";

const SANDBOX_NOTE = "This conversation is a replay in a scratch folder. The repository it may mention is not here, " +
  "there is no network, and you have no tools. Work from what the prompt tells you.";

export type Call = Pick<RunRequest, "prompt" | "model" | "maxTurns" | "timeoutSeconds">;

export interface Reply {
  text: string;
  failure: Failure | null;
  tokens: number;
  /** It was stopped, so `tokens` lacks the request that was under way. */
  cutShort: boolean;
  actions: Action[];
  /** The rules that the client says it sent, from its own record of the session. */
  sent: string;
  /** The rule files that it loaded later on, relative to the folder. */
  loadedLater?: string[];
}

/** One client, with one login. With no copy it offers no tool. */
export interface Driver {
  title: string;
  payer(): Payer;
  preflight: Preflight;
  call(call: Call, place: Place, signal: AbortSignal): Promise<Reply>;
  /** Why the client would not send all of these rule files, where that is known beforehand. */
  whyCut?(texts: readonly string[]): string | null;
  /** Whether the client sends this line of a rule file otherwise than it is written. */
  rewrites?(line: string): boolean;
}

function spendOf({ tokens, cutShort }: Reply, model: string): Spend {
  return {
    costUsd: 0,
    tokens,
    modelUsage: tokens > 0 ? { [model]: { tokens } } : {},
    ...cutShort && { costIncomplete: true },
  };
}

function whyNotRun({ title }: Driver, { stage, plugins, tools, isolated }: RunRequest): string | null {
  const other = stage.arrivals.find(({ kind }) => kind !== "instructions");
  if (other) return `only rule files are measured on ${title}, and ${other.source} is none`;
  if (!isolated) return `runs on ${title} are always isolated`;
  if (plugins.length + tools.length === 0) return null;
  return `the case names tools or plugins of Claude Code, which ${title} does not have`;
}

function linesOf(text: string): string[] {
  return plainText(text).split("\n").map((line) => line.trim()).filter(Boolean);
}

async function run(driver: Driver, request: RunRequest, place: Place, signal: AbortSignal): Promise<RunResult> {
  const { stage, model, copy } = request;
  writeSeeds(place.cwd, stage.files);
  const expected = stage.arrivals.filter((arrival) => arrival.kind === "instructions");
  const texts = new Map(expected.map(({ path }) => [path, readText(join(place.cwd, path)) ?? ""]));
  const unfit = whyNotRun(driver, request) ?? notReached(driver.whyCut?.([...texts.values()]));
  if (unfit !== null) {
    const answer = { text: "", toolCalls: [], created: new Map() };
    return { answer, failure: { reason: unfit }, costUsd: 0, tokens: 0, modelUsage: {} };
  }

  const prompt = request.sandboxNote ? `${SANDBOX_NOTE}\n\n${request.prompt}` : request.prompt;
  const reply = await driver.call({ ...request, prompt }, place, signal);
  const { text, actions, tokens, loadedLater = [] } = reply;
  const sent = new Set(linesOf(reply.sent));
  const missed = expected.find(({ path }) =>
    linesOf(texts.get(path)!).some((line) => !sent.has(line) && !driver.rewrites?.(line))
  );
  const reason = notReached(missed && `the client did not load all of ${missed.source}`) ??
    (text.trim() === "" && actions.length === 0 ? "the answer was empty" : null);
  const loaded = [...new Set([...texts.keys(), ...loadedLater])];
  const work = copy && { mode: copy.mode, actions, changes: [], commits: [], loaded, tokens, endedEarly: false };
  const toolCalls = actions.map(({ call: { name, input } }) => ({ name, input }));
  return {
    ...spendOf(reply, model),
    answer: { text, toolCalls, created: new Map(), ...work && { work } },
    failure: reply.failure ?? (reason === null ? null : { reason }),
  };
}

/** The schema goes in the prompt: one client has no flag for it, and the other's takes only a subset of schemas. */
async function ask(driver: Driver, request: AskRequest, place: Place, signal: AbortSignal): Promise<AskResult> {
  const { schema, model } = request;
  const form = schema
    ? `\n\nAnswer with one JSON object alone, which fits this JSON Schema:\n${JSON.stringify(schema)}`
    : "";
  const reply = await driver.call({ ...request, prompt: request.prompt + form, maxTurns: 1 }, place, signal);
  const { text, failure } = reply;
  const spend = spendOf(reply, model);
  if (failure) return { ...spend, text, failure };
  if (!schema) return { ...spend, text, failure: text.trim() === "" ? { reason: "the answer was empty" } : null };
  const value = attempt(() => JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)));
  return value
    ? { ...spend, text: JSON.stringify(value), failure: null }
    : { ...spend, text, failure: { reason: "the model gave no structured answer" } };
}

/** The driver is made once, so that every call goes to the payer that was named. */
export function tokenClient(makeDriver: () => Driver): Client {
  let made: Driver | undefined;
  const driver = (): Driver => made ??= makeDriver();
  const inRepository = <T>(copy: Copy | undefined, work: (place: Place) => Promise<T>): Promise<T> =>
    inPlace(copy, (place) => {
      // A client looks upward for rule files as far as the nearest repository.
      if (!copy) writeSeeds(place.cwd, [{ path: ".git/HEAD", text: "ref: refs/heads/main\n" }]);
      return work(place);
    });
  return {
    payer: () => Promise.resolve().then(() => driver().payer()),
    preflight: async (copy, signal) => await driver().preflight(copy, signal),
    run: (request, signal) => inRepository(request.copy, (place) => run(driver(), request, place, signal)),
    ask: (request, signal) => inRepository(undefined, (place) => ask(driver(), request, place, signal)),
  };
}
