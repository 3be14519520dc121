import { delay } from "@std/async/delay";
import { dirname } from "@std/path";
import { messageOf } from "../../core/base/errors.ts";
import { runProcess } from "../../core/base/process/spawn.ts";
import type { GateTask } from "../kit/gate.ts";
import { hasGoneOn, logLine, withoutControls } from "./history.ts";
import { isInForeground, notIdle } from "./idle.ts";
import { ownPane, type Pane } from "./pane.ts";
import type { Config } from "./gate.ts";
import { waitAlone } from "./wait.ts";

/** Keys that arrive together are read as a paste, in which Enter sends nothing. */
const KEY_GAP_MS = 400;

/** What the hook hands to the task. `client` is the host's process id, or "". */
type Failure = Record<"seconds" | "category" | "transcript" | "client", string>;

async function obstacle(pane: Pane, { transcript, client }: Failure, { held_check }: Config): Promise<string | null> {
  if (held_check.length > 0) {
    const { code, ending } = await runProcess([...held_check, pane.name], { timeoutMs: 10_000 });
    if (ending !== "exit") return "held_check gave no answer";
    if (code === 0) return "held_check holds it";
  }
  if (client && !await isInForeground(client)) return "the session has ended or is suspended";
  if (hasGoneOn(transcript)) return "the session has gone on";
  return notIdle(await pane.read());
}

async function waitAndType(failure: Failure, config: Config): Promise<string> {
  if (!await waitAlone(Number(failure.seconds))) {
    return "not resumed: a later failure or the end of the session called the wait off";
  }
  const pane = await ownPane();
  const why = await obstacle(pane, failure, config);
  if (why !== null) return `not resumed: ${why}`;
  const prompt = withoutControls(`${config.text} (${failure.category})`);
  for (const keys of config.vim_mode ? ["\x1b", "i", prompt] : [prompt]) {
    await pane.send(keys);
    await delay(KEY_GAP_MS);
  }
  await pane.send("\r");
  return "resumed";
}

/** Waits, and types if the session is still where the failure left it. Nobody sees its output, so it logs the outcome. */
const resume: GateTask<Config> = async ({ args, config }) => {
  const [seconds = "", category = "", session = "", transcript = "", client = ""] = args;
  const outcome = await waitAndType({ seconds, category, transcript, client }, config)
    .catch((error) => `not resumed: ${messageOf(error)}`);
  const { path, text } = logLine(config, new Date(), [session, category, outcome]);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, { append: true });
};

export default resume;
