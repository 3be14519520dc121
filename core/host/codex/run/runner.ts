import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import type { Copy, Runner } from "../../client.ts";
import { type Driver, type Reply, tokenClient } from "../../shared/run/client.ts";
import { checkModelId } from "../../shared/run/login.ts";
import { inPlace } from "../../shared/run/place.ts";
import { start, transcriptsUnder } from "../../shared/run/process.ts";
import { stageInto } from "../../shared/run/stage.ts";
import { type Login, payerOf, prepareHome, readLogin } from "./login.ts";
import { COPY_FILES, executablesOf, preflight, settingsFor, subcommand } from "./sandbox.ts";
import { readReply } from "./stream.ts";

const DEFAULT_JUDGE_MODEL = "gpt-6.1-sol";

/** The client has no limit on turns and does not mark them, so its tool calls are counted. */
const CALLS_A_TURN = 3;

const Catalog = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ models: v.array(v.object({ slug: v.string(), priority: v.number() })) }),
);

function driverFor(program: string, login: Login): Driver {
  let executables: string[] | undefined;
  const withExecutable = async (copy: Copy, signal: AbortSignal): Promise<Copy> => {
    executables ??= await executablesOf(program, login, signal);
    return { ...copy, readable: [...copy.readable, ...executables] };
  };
  return {
    title: "Codex CLI",
    payer: () => payerOf(login),
    preflight: async (copy, signal) => preflight(program, login, await withExecutable(copy, signal), signal),
    async call({ prompt, model, maxTurns, timeoutSeconds }, place, signal): Promise<Reply> {
      const env = prepareHome(place, login, settingsFor(place.copy && await withExecutable(place.copy, signal)));
      let calls = 0;
      const stopsAt = (line: string): boolean =>
        line.startsWith('{"type":"item.started"') && ++calls > maxTurns * CALLS_A_TURN;
      const argv = [program, "exec", "--json", "--skip-git-repo-check", "--model", model, "-"];
      const ended = await start(argv, place, { stdin: prompt, timeoutSeconds, env, signal, stopsAt, tether: true });
      return readReply(ended, transcriptsUnder(join(env.CODEX_HOME!, "sessions")), place);
    },
    whyCut(texts): string | null {
      const [size, most] = [new Blob([...texts]).size, login.config.project_doc_max_bytes];
      return size <= most ? null : `Codex cuts the rule files at ${most} bytes, and they have ${size}. ` +
        "Shorten them, or raise project_doc_max_bytes in config.toml";
    },
  };
}

/** With none in the settings, the client takes the first of its catalogue. */
async function defaultModel(program: string, rootDir: string, signal: AbortSignal): Promise<string> {
  const login = readLogin(rootDir);
  if (login.config.model) return login.config.model;
  const argv = [program, "debug", "models", "--bundled"];
  const { stdout } = await inPlace(
    undefined,
    (at) => subcommand(argv, at, prepareHome(at, login, settingsFor()), signal),
  );
  const catalog = v.safeParse(Catalog, stdout);
  const [first] = catalog.success ? catalog.output.models.sort((a, b) => a.priority - b.priority) : [];
  if (!first) throw new Refusal(`${program} did not name its model. Give one with --model.`);
  return first.slug;
}

export const RUNNER: Runner = {
  spendingUnit: () => "tokens",
  copyFiles: () => COPY_FILES,
  loginTrustables: () => [],
  stageHarness: stageInto("AGENTS.md"),
  clientFor: (program, rootDir) => tokenClient(() => driverFor(program, readLogin(rootDir))),
  checkModel: (id, flag) => checkModelId(id, flag, id.endsWith("-latest"), DEFAULT_JUDGE_MODEL),
  defaultModel,
  defaultJudgeModel: () => DEFAULT_JUDGE_MODEL,
  // Another provider may lack the default, so there the user's own model judges.
  judgeModelIn(rootDir, asked): string {
    const { model, model_provider: provider = "openai" } = readLogin(rootDir).config;
    return asked === DEFAULT_JUDGE_MODEL && provider !== "openai" && model || asked;
  },
};
