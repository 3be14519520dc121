import { join } from "@std/path";
import { gitOutput } from "../../core/base/git/run.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { invoke, parseWords } from "../arguments.ts";
import { defineCommand, type Entry, EXIT, GLOBAL_FLAGS } from "../command.ts";
import { SIMULATED_MODEL, simulatedClient } from "../demo/simulated_model.ts";
import { STEPS } from "../demo/tour.ts";
import { interruptible } from "../interrupt.ts";
import { print } from "../output.ts";

const SIMULATED =
  "The model and its tools are simulated, so these numbers measure no real one. The rest is the real loop.";
const LIVE = "The model is real: this spends up to 150 runs through your own claude.";

async function tour(commands: readonly Entry[], scratch: string, live: boolean, signal: AbortSignal): Promise<number> {
  let dir = scratch;
  print(`${live ? LIVE : SIMULATED}\nIt works in a scratch folder, and touches none of your files.`, "yellow");
  for (const [index, { title, files, words, spends }] of STEPS.entries()) {
    const { default: command } = await commands.find(({ name }) => name === words[0])!.load();
    if (files) {
      dir = join(scratch, `${index}`);
      for (const [name, text] of Object.entries(files)) writeAtomic(join(dir, name), text);
      for (const words of [["init", "-q"], ["add", "-A"]]) gitOutput(dir, words);
    }
    if (title) print(`\n${title}`, "bold");
    print(`$ trimwrit ${words.map(shellQuote).join(" ")}`, "dim");
    const simulating = spends && !live
      ? ["--model", SIMULATED_MODEL, "--quiet", ...words.includes("--yes") ? [] : ["--yes"]]
      : [];
    const parsed = parseWords([...words.slice(1), ...simulating, "--root", dir], { ...GLOBAL_FLAGS, ...command.flags });
    const code = await invoke(words[0]!, command, parsed, { client: live ? undefined : simulatedClient });
    if (code !== EXIT.done || signal.aborted) return code;
  }
  if (!live) {
    print(
      "\nOnly the model and its tools were simulated. trimwrit demo --live does the same with your claude.",
      "yellow",
    );
  }
  return EXIT.done;
}

export default defineCommand({
  flags: { live: { type: "switch", help: "Use your claude in place of the simulated model: up to 150 paid runs" } },
  example: "trimwrit demo",
  run({ flags, commands = [] }): Promise<number> {
    return interruptible(async (signal) => {
      const dir = Deno.makeTempDirSync({ prefix: "trimwrit-demo-" });
      try {
        return await tour(commands, dir, flags.live, signal);
      } finally {
        Deno.removeSync(dir, { recursive: true });
      }
    });
  },
});
