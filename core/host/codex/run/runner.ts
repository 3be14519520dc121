import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import type { Trustable } from "../../../base/trust.ts";
import type { Client, LoginSource, SpendingUnit } from "../../client.ts";
import { type Call, headlessClient, inPlace, type Place, type Reply } from "../../headless/client.ts";
import { start, transcriptsUnder } from "../../headless/process.ts";
import { stageInto } from "../../headless/stage.ts";
import { checkModelId } from "../../model_id.ts";
import { type Login, moveIn, payerOf, readLogin, sourceOf } from "./login.ts";
import { preflight, settingsFor } from "./sandbox.ts";
import { readReply } from "./stream.ts";

export { COPY_FILES } from "./sandbox.ts";

export const DEFAULT_JUDGE_MODEL = "gpt-6.1-sol";
export const UNIT: SpendingUnit = "tokens";
export const stageHarness = stageInto("AGENTS.md");

/** The client has no limit on turns and does not mark them, so its tool calls are counted. */
const CALLS_A_TURN = 3;

const Catalog = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ models: v.array(v.object({ slug: v.string(), priority: v.number() })) }),
);

async function call(
  program: string,
  env: Record<string, string>,
  asked: Call,
  place: Place,
  signal: AbortSignal,
): Promise<Reply> {
  const stop = new AbortController();
  let calls = 0;
  const onLine = (line: string): void => {
    if (line.startsWith('{"type":"item.started"') && ++calls > asked.maxTurns * CALLS_A_TURN) stop.abort();
  };
  const argv = [program, "exec", "--json", "--skip-git-repo-check", "--model", asked.model, "-"];
  const result = await start(argv, place, asked, { env, signal, stop, onLine, tether: true });
  if ("reason" in result) return { text: "", failure: result, tokens: 0, cutShort: false, actions: [], sent: "" };
  const stopped = result.ending === "timeout"
    ? `timed out after ${asked.timeoutSeconds}s`
    : "stopped at the turn limit";
  return readReply(result, transcriptsUnder(join(env.CODEX_HOME!, "sessions")), place, stopped);
}

export function clientFor(program: string, rootDir: string): Client {
  // Read once, so that every call goes to the payer that was named.
  let read: Login | undefined;
  const login = (): Login => read ??= readLogin(rootDir);
  let executable: string | undefined;
  return headlessClient({
    title: "Codex CLI",
    payer: () => Promise.resolve().then(() => payerOf(login())),
    async preflight(copy, signal): Promise<null> {
      executable = await preflight(program, login(), copy, signal);
      return null;
    },
    call: async (asked, place, signal) =>
      await call(program, moveIn(place, login(), settingsFor(place.copy, executable)), asked, place, signal),
    whyCut(texts): string | null {
      const [size, most] = [new Blob([...texts]).size, login().config.project_doc_max_bytes];
      return size <= most ? null : `Codex cuts the rule files at ${most} bytes, and they have ${size}. ` +
        "Shorten them, or raise project_doc_max_bytes in config.toml";
    },
  });
}

export function checkModel(id: string, flag: string): void {
  checkModelId(id, flag, id.endsWith("-latest"), DEFAULT_JUDGE_MODEL);
}

/** With none in the settings, the client takes the first of its catalogue. */
export async function defaultModel(program: string, rootDir: string, signal: AbortSignal): Promise<string> {
  const login = readLogin(rootDir);
  if (login.config.model) return login.config.model;
  const result = await inPlace(undefined, (place) => {
    const env = moveIn(place, login, settingsFor());
    return start([program, "debug", "models", "--bundled"], place, { prompt: "", timeoutSeconds: 30 }, { env, signal });
  });
  if ("reason" in result) throw new Refusal(`${result.reason}. Install Codex CLI.`);
  const catalog = v.safeParse(Catalog, result.stdout);
  const [first] = catalog.success ? catalog.output.models.sort((a, b) => a.priority - b.priority) : [];
  if (!first) throw new Refusal(`${program} did not name its model. Give one with --model.`);
  return first.slug;
}

/** Another provider may lack the default, so there the user's own model judges. */
export function judgeModelIn(rootDir: string, asked: string): string {
  const { model, model_provider: provider = "openai" } = readLogin(rootDir).config;
  return asked === DEFAULT_JUDGE_MODEL && provider !== "openai" && model || asked;
}

export function loginSource(_program: string, rootDir: string): Promise<LoginSource | null> {
  return Promise.resolve(sourceOf(readLogin(rootDir)));
}

/** No part of the login is taken from a project. */
export function loginTrustables(): Trustable[] {
  return [];
}
